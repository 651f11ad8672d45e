"""OpenAlex works: a snapshot, what was saved from the API or the website, or the API itself."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from citedyn.errors import CitedynError
from citedyn.loaders.batches import Batch, with_columns
from citedyn.loaders.formats.openalex_csv import csv_works
from citedyn.loaders.formats.openalex_files import (
    WORK_LAYOUTS,
    Found,
    find_works,
    is_data,
    look_into,
)
from citedyn.loaders.formats.openalex_parquet import parquet_works
from citedyn.loaders.formats.openalex_works import WORK, work_batches, work_ids, work_numbers
from citedyn.loaders.report import Report
from citedyn.loaders.tables.columns import Dialect, read_columns
from citedyn.loaders.tables.json_documents import json_items, parse_records, parse_values
from citedyn.loaders.tables.opening import (
    line_blocks,
    open_bytes,
)
from citedyn.progress import progress

SYSTEM = "science"
INSTEAD_OF_FILES = ("query", "filter")

_MERGES = {"alias": ["id"], "id": ["merge_into_id"]}
_DELETIONS = {"id": ["work_id"]}
_MOST_FILES_TRIED = 20


def recognises(files: Sequence[Path]) -> bool:
    """An export without references is ours too, unless a table of citations may go with it."""
    named = [file for file in files if is_data(file)]
    named.sort(key=lambda file: "works" not in file.parts)  # a snapshot starts with its authors
    tried = islice((part for file in named for part in look_into(file)), _MOST_FILES_TRIED)
    layouts = [file.layout for file in tried]
    return set(layouts) == {"bare csv"} or any(layout in WORK_LAYOUTS for layout in layouts)


def read(
    paths: Sequence[Path], report: Report, *, query: str | None = None, filter: str | None = None
) -> Iterator[Batch]:
    if not paths:
        from citedyn.loaders.formats.openalex_download import downloaded

        with downloaded(query, filter, report) as pages:
            yield from _batches([Found(page, "document") for page in pages], report)
        return
    found = list(find_works(paths))
    _require_works(found, paths)
    yield from _batches(found, report)


def _require_works(found: Sequence[Found], paths: Sequence[Path]) -> None:
    if any(file.layout in WORK_LAYOUTS for file in found):
        return
    for file in found:
        if file.layout == "bare csv":
            raise CitedynError(
                f"{file.path} is an OpenAlex export without references: it has no column "
                "referenced_works. Export it again with all columns, or fetch the same works: "
                "citedyn load openalex --query TEXT"
            )
    raise CitedynError(
        f"There are no OpenAlex works in {', '.join(map(str, paths))}. Give the snapshot's "
        "folder, works saved as JSON, or the website's CSV with referenced_works in its first "
        "line, all in UTF-8."
    )


def _batches(found: Sequence[Found], report: Report) -> Iterator[Batch]:
    deletions = [np.empty(0, np.int64)]
    for path, layout, _ in found:
        if layout == "merges":
            for rows in read_columns(path, report, _MERGES, Dialect()):
                ends = {name: work_ids(rows[name]) for name in _MERGES}
                yield Batch("aliases", path, with_columns(rows, **ends))
        elif layout == "deletions":
            listed = read_columns(path, report, _DELETIONS, Dialect())
            deletions += [work_numbers(rows["id"]) for rows in listed]
        elif layout in (None, "bare csv"):
            report.note("files_passed_over", path, None, "no works with references")
    deleted = np.sort(np.concatenate(deletions))
    with progress("Reading works", len(found)) as advance:
        for file in found:
            for works in _works(file, report):
                yield from work_batches(works, file.path, report, deleted)
            advance(1)


def _works(file: Found, report: Report) -> Iterator[pa.Table]:
    path, layout, header = file
    if layout == "parquet":
        yield from parquet_works(path)
    elif layout == "csv":
        yield from parse_values(csv_works(path, header, report), WORK, path, report)
    elif layout == "document":
        with open_bytes(path) as stream:
            works = (work for item in json_items(stream, path) for work in _unpaged(item))
            yield from parse_values(enumerate(works, 1), WORK, path, report)
    elif layout == "lines":
        for first_line, block in line_blocks(path):
            numbered = enumerate(block.split(b"\n"), first_line)
            lines = [(row, text) for row, line in numbered if (text := line.strip())]
            yield from parse_records(lines, WORK, path, report)


def _unpaged(item: Any) -> list[Any]:
    """The works of an API page, or of a list saved from one; or else the item itself."""
    works = item.get("results") if isinstance(item, dict) else item
    return works if isinstance(works, list) else [item]
