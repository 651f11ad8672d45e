"""The Caselaw Access Project: today's volumes, or the citation graph that it once published."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.loaders.batches import Batch, with_columns
from citedyn.loaders.formats.cap_volumes import has_volumes, read_volumes
from citedyn.loaders.lists import split_cells
from citedyn.loaders.report import Report
from citedyn.loaders.tables.columns import Dialect, read_columns
from citedyn.loaders.tables.opening import (
    explaining_read_errors,
    find_files,
    first_line_has,
    line_blocks,
    require_file,
)

SYSTEM = "law"

_CASES = {
    "id": ["id"],
    "date": ["decision_date_original", "decision_date"],
    "title": ["name_abbreviation"],
    "venue": ["court__name_abbreviation"],
    "field": ["jurisdiction__name"],
    "venue_id": ["court_id"],
    "cites_as": ["cites"],  # a case's own reporter citations, not its references
}
_CASES_NAME = r"metadata.*\.csv"


def recognises(files: Sequence[Path]) -> bool:
    return _has_graph(files) or has_volumes(files)


def read(paths: Sequence[Path], report: Report) -> Iterator[Batch]:
    if not _has_graph(paths) and has_volumes(paths):
        return read_volumes(paths, report)
    return _read_graph(paths, report)


def _has_graph(files: Sequence[Path]) -> bool:
    """The names alone could be anyone's two tables."""
    tables = find_files(files, _CASES_NAME)
    return any(first_line_has(table, rb"decision_date_original") for table in tables)


def _read_graph(paths: Sequence[Path], report: Report) -> Iterator[Batch]:
    cases = require_file(paths, _CASES_NAME, "CasesMetadata.json or metadata.csv.gz")
    citations = require_file(paths, r"citations.*\.csv", "citations.csv.gz")
    for rows in read_columns(cases, report, _CASES, Dialect(), _CASES.keys() - {"id", "date"}):
        if "cites_as" in rows.column_names:
            rows = with_columns(rows, cites_as=split_cells(rows["cites_as"].combine_chunks(), ";"))
        yield Batch("publications", cases, rows)
    for first_line, block in line_blocks(citations):
        with explaining_read_errors(citations):
            rows = _pairs(block.decode(), first_line)
        yield Batch("citations", citations, rows)


def _pairs(text: str, first_line: int) -> pa.Table:
    """Each line is a case, and then all that it cites."""
    cells = pc.split_pattern(pc.ascii_rtrim(pa.array(text.splitlines()), ", "), ",")
    ids, starts = pc.ascii_trim(cells.flatten(), '" '), cells.offsets.to_numpy()
    line = pc.list_parent_indices(cells).to_numpy()
    is_cited = np.arange(len(ids)) != starts[line]
    line = line[is_cited]
    return pa.table(
        {"citing": ids.take(starts[line]), "cited": ids.filter(is_cited), "row": line + first_line}
    )
