"""Columns of lists, and of counts, as releases have them."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.loaders.batches import with_columns
from citedyn.loaders.cleaning.cell_types import MISSING
from citedyn.loaders.report import Report
from citedyn.platform.network import pair


def unnest(lists: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """All items, and the row that each belongs to."""
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    return lists.flatten(), np.repeat(np.arange(len(lists)), lengths)


def nest(items: pa.Array, owners: np.ndarray, rows: int, keep: np.ndarray) -> pa.Array:
    """The reverse of `unnest`, for the items to keep. A row without any has no list."""
    counts = np.bincount(owners[keep], minlength=rows)
    offsets = pa.array(np.concatenate([[0], np.cumsum(counts)]), pa.int32())
    return pa.ListArray.from_arrays(offsets, items.filter(keep), mask=pa.array(counts == 0))


def is_filled(texts: pa.Array) -> np.ndarray:
    return pc.binary_length(texts).fill_null(0).to_numpy() > 0


def is_first_in_row(texts: pa.Array, owners: np.ndarray) -> np.ndarray:
    """Which texts are filled, and have not occurred before in their row."""
    codes = pc.dictionary_encode(texts.fill_null("")).indices.to_numpy()
    first = np.zeros(len(texts), bool)
    first[np.unique(pair(owners, codes), return_index=True)[1]] = True
    return first & is_filled(texts)


def split_cells(cells: pa.Array, separator: str) -> pa.Array:
    """A list for each cell, of its trimmed parts that are not empty."""
    parts, owners = unnest(pc.split_pattern(cells, separator))
    parts = pc.utf8_trim_whitespace(parts)
    return nest(parts, owners, len(cells), is_filled(parts))


def as_count(texts: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Whole numbers, also as written from floats. Anything else is missing."""
    digits = pc.extract_regex(texts, r"^\s*(?P<digits>\d{1,15})(?:\.0+)?\s*$")
    return pc.struct_field(digits, "digits").cast(pa.int64())


def with_source_citations(rows: pa.Table, file: Path, report: Report) -> pa.Table:
    """With that column, if they have it, as numbers. Cells that hold none are reported."""
    name = "source_citations"
    if name not in rows.column_names:
        return rows
    counts, cells = as_count(rows[name]), pc.utf8_trim_whitespace(rows[name].fill_null(""))
    is_unreadable = pc.and_not(counts.is_null(), pc.is_in(cells, pa.array(["", *MISSING])))
    report.leave_out("unreadable_source_citations", file, rows, is_unreadable, name)
    return with_columns(rows, source_citations=counts)
