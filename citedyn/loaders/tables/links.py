"""From the rows of a user's table to pairs of a citing and a cited id."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import CitedynError
from citedyn.loaders.batches import with_columns
from citedyn.loaders.cleaning.cell_types import MISSING
from citedyn.loaders.report import Report
from citedyn.loaders.tables.columns import match_columns
from citedyn.loaders.tables.headers import REFERENCE_LISTS, Layout
from citedyn.loaders.tables.ids import main_ids, without_exponents
from citedyn.loaders.tables.lists import IdLists
from citedyn.loaders.tables.user_tables import UserTable

ENDS = ("citing", "cited")
_NOTHING = pa.array(["", *MISSING])


def is_reference_list(layout: Layout) -> bool:
    return bool(match_columns([layout.described()["cited"]], {"cited": REFERENCE_LISTS}))


def pairs_of(
    table: UserTable,
    parts: Iterable[pa.Table],
    lists: IdLists,
    report: Report,
    *,
    is_listing: bool,
    may_be_counts: bool,
) -> Iterator[pa.Table]:
    """One row for each id that a cell lists.

    is_listing: whether each row is a publication, which need not cite anything.
    may_be_counts: whether the cited column is known only by a header such as `references`.
    """
    numbers = 0
    for rows in parts:
        for end in ENDS:
            if not pa.types.is_list(rows[end].type):
                rows = with_columns(rows, **{end: main_ids(rows[end])})
                rows = with_columns(rows, **{end: without_exponents(rows, end, table.file)})
        found = {end: ids for end in ENDS if (ids := lists.split(rows[end])) is not None}
        if may_be_counts and not found:
            cells = _filled(rows, "cited")["cited"]
            are_numbers = pc.all(pc.match_substring_regex(cells, r"^\s*\d+(\.0)?\s*$"), min_count=0)
            may_be_counts, numbers = are_numbers.as_py(), numbers + len(cells)
        may_be_counts &= not found
        rows = with_columns(rows, **found)
        if len(found) == len(ENDS):  # lists at both ends do not say who cites whom
            are_many = (pc.greater(pc.list_value_length(ids), 1) for ids in found.values())
            rows = report.leave_out("malformed_rows", table.file, rows, pc.and_(*are_many), *ENDS)
        for end in found:
            listed = rows[end].combine_chunks()
            rows = rows.drop_columns(end).take(pc.list_parent_indices(listed))
            rows = with_columns(rows, **{end: listed.flatten()})
        for end in ENDS if is_listing else found:
            rows = _filled(rows, end)
        yield rows
    if may_be_counts and numbers:
        heading = table.layout.described()["cited"]
        raise CitedynError(
            f"The column {heading!r} of {table.file} has one number in each cell, so it seems to "
            "count references rather than list them. Give a table of citations after this one "
            f"or, if the numbers are ids, add --cited-column {heading!r}."
        )


def _filled(rows: pa.Table, end: str) -> pa.Table:
    cells = pc.ascii_trim_whitespace(rows[end]).fill_null("")
    return rows.filter(pc.invert(pc.is_in(cells, _NOTHING)))
