"""The Caselaw Access Project as it is published today: a `CasesMetadata.json` for each volume."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.loaders.batches import Batch
from citedyn.loaders.lists import is_first_in_row, nest, unnest
from citedyn.loaders.report import Report
from citedyn.loaders.tables.json_documents import json_items, parse_values
from citedyn.loaders.tables.opening import (
    explaining_read_errors,
    find_files,
    members,
    open_bytes,
    open_member,
)
from citedyn.progress import progress

_VOLUME_NAME = r".*CasesMetadata.*\.json(\.(gz|bz2|xz))?$"  # downloads get numbered
_TEXT = pa.string()
_CITE = pa.struct({"cite": _TEXT, "category": _TEXT, "case_ids": pa.list_(pa.int64())})
_CASE = pa.schema(
    {
        "id": pa.int64(),
        **dict.fromkeys(("name", "name_abbreviation", "decision_date"), _TEXT),
        "citations": pa.list_(pa.struct({"cite": _TEXT})),
        "court": pa.struct({"name_abbreviation": _TEXT, "id": pa.int64()}),
        "jurisdiction": pa.struct({"name": _TEXT}),
        "cites_to": pa.list_(_CITE),
    }
)


def has_volumes(paths: Sequence[Path]) -> bool:
    return bool(find_files(paths, _VOLUME_NAME)) or any(map(_zipped, _zips(paths)))


def read_volumes(paths: Sequence[Path], report: Report) -> Iterator[Batch]:
    loose = find_files(paths, _VOLUME_NAME)
    unzipped = {folder for file in loose for folder in file.parents[:2]}
    archives = [path for path in _zips(paths) if path.with_suffix("") not in unzipped]
    with progress("Reading volumes", len(loose) + len(archives)) as advance:
        for path in loose:
            with open_bytes(path) as stream:
                yield from _batches(stream, path, report)
            advance(1)
        for path in archives:
            names = _zipped(path)
            report.add("files_passed_over", not names, [(path, None, "no CasesMetadata.json")])
            for name in names:
                with _archive(path) as archive, open_member(archive, name, path) as stream:
                    yield from _batches(stream, path / name, report)
            advance(1)


def _zips(paths: Sequence[Path]) -> list[Path]:
    return find_files(paths, r".*\.zip$")


@contextmanager
def _archive(path: Path) -> Iterator[zipfile.ZipFile]:
    with explaining_read_errors(path), zipfile.ZipFile(path) as archive:
        yield archive


def _zipped(path: Path) -> list[str]:
    with _archive(path) as archive:
        return [name for name in members(archive) if re.fullmatch(_VOLUME_NAME, name, re.I)]


def _batches(stream: IO[bytes], file: Path, report: Report) -> Iterator[Batch]:
    """A case's row is its place in the volume."""
    for rows in parse_values(enumerate(json_items(stream, file), 1), _CASE, file, report):
        for cases in rows.combine_chunks().to_batches():
            yield Batch("publications", file, _publications(cases))
            yield Batch("citations", file, _citations(cases, file, report))


def _publications(cases: pa.RecordBatch) -> pa.Table:
    printings, case = unnest(cases["citations"])
    cites = pc.struct_field(printings, "cite")
    return pa.table(
        {
            "id": cases["id"],
            "date": cases["decision_date"],
            "title": pc.coalesce(cases["name_abbreviation"], cases["name"]),
            "venue": pc.struct_field(cases["court"], "name_abbreviation"),
            "venue_id": pc.struct_field(cases["court"], "id"),
            "field": pc.struct_field(cases["jurisdiction"], "name"),
            "cites_as": nest(cites, case, len(cases), is_first_in_row(cites, case)),
            "row": cases["row"],
        }
    )


def _citations(cases: pa.RecordBatch, file: Path, report: Report) -> pa.Table:
    """The citations that name exactly one case. The others are counted."""
    cites, case = unnest(cases["cites_to"])
    rows = pa.table([*cites.flatten(), cases["row"].take(case)], [*_CITE.names, "row"])
    rows = rows.append_column("citing", cases["id"].take(case))

    def cases_named() -> pa.ChunkedArray:
        return pc.list_value_length(rows["case_ids"]).fill_null(0)

    is_statute = pc.and_(pc.starts_with(rows["category"], "laws"), pc.equal(cases_named(), 0))
    rows = report.leave_out("citations_to_statutes", file, rows, is_statute, "cite")
    is_unknown = pc.equal(cases_named(), 0)
    rows = report.leave_out("citations_to_no_known_case", file, rows, is_unknown, "cite")
    rows = report.leave_out("ambiguous_citations", file, rows, pc.greater(cases_named(), 1), "cite")
    return rows.select(["citing", "row"]).append_column("cited", pc.list_flatten(rows["case_ids"]))
