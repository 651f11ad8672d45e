"""The Caselaw Access Project as it is published today: a `CasesMetadata.json` for each volume."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.loaders.batches import Batch
from citedyn.loaders.downloads.walking import contents
from citedyn.loaders.lists import is_first_in_row, nest, unnest
from citedyn.loaders.report import Report
from citedyn.loaders.tables.json_documents import json_items, parse_values
from citedyn.loaders.tables.opening import (
    find_files,
    open_bytes,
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
        for path in (*loose, *archives):
            volumes = _zipped(path) if path.suffix.lower() == ".zip" else [path]
            report.add("files_passed_over", not volumes, [(path, None, "no CasesMetadata.json")])
            for volume in volumes:
                with open_bytes(volume) as stream:
                    yield from _batches(stream, volume, report)
            advance(1)


def _zips(paths: Sequence[Path]) -> list[Path]:
    return find_files(paths, r".*\.zip$")


def _zipped(path: Path) -> list[Path]:
    members = (member.name for member in contents(path))
    return [member for member in members if re.match(_VOLUME_NAME, member.name, re.IGNORECASE)]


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
    rows = report.leave_out(
        "ambiguous_references", file, rows, pc.greater(cases_named(), 1), "cite"
    )
    return rows.select(["citing", "row"]).append_column("cited", pc.list_flatten(rows["case_ids"]))
