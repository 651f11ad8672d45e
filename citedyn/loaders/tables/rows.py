"""What is tidied in the rows of both of a user's tables."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.loaders.batches import ID_COLUMNS, with_columns, without_point_zero
from citedyn.loaders.cleaning.cell_types import MISSING
from citedyn.loaders.report import Report
from citedyn.loaders.tables import exports
from citedyn.loaders.tables.headers import TableKind
from citedyn.loaders.tables.sheets import TextSheet
from citedyn.loaders.tables.user_tables import CellTable, UserTable

_NOT_IDS = (*MISSING, "Total", "TOTAL")  # people write the last two under the last row


def unguarded(
    table: UserTable, parts: Iterable[pa.Table], works: Sequence[UserTable]
) -> Iterator[pa.Table]:
    """Without the apostrophes that our own CSV puts before formulas."""
    is_exported = _is_exported_text(table, table if table in works else next(iter(works), None))
    for rows in parts:
        texts = (name for name in rows.column_names if is_exported and name != "row")
        yield with_columns(rows, **{n: exports.without_apostrophes(rows[n]) for n in texts})


def _is_exported_text(table: UserTable, publications: UserTable | None) -> bool:
    """Two columns are too few to recognise, so citations need our quoting or our publications."""
    if not isinstance(table, CellTable):
        return False
    if table is publications:
        return exports.is_export(table.layout.header)
    return (isinstance(table.sheet, TextSheet) and exports.is_as_written(table.sheet)) or (
        publications is not None and _is_exported_text(publications, publications)
    )


def with_usable_ids(rows: pa.Table, kind: TableKind, table: UserTable, report: Report) -> pa.Table:
    ends, file, layout = ID_COLUMNS[kind], table.file, table.layout
    texts = [name for name in (*ends, "title") if name in rows.column_names]
    rows = with_columns(rows, **{name: pc.utf8_trim(rows[name], " \xa0") for name in texts})
    if kind == "citations":
        empty = pc.and_(*(pc.equal(rows[name], "") for name in ends))
        remark = pc.or_(pc.equal(rows["citing"], "#"), pc.starts_with(rows["citing"], "# "))
        rows = report.leave_out("comment_or_empty_rows", file, rows, pc.or_(empty, remark), *ends)
    # A header can come again where files were joined.
    titles = [title for name in ends if (title := layout.header[layout.positions[name]].strip())]
    not_ids = pa.array([*_NOT_IDS, *(titles if isinstance(table, CellTable) else ())])
    unusable = reduce(pc.or_, (pc.is_in(rows[name], not_ids) for name in ends))
    rows = report.leave_out("malformed_rows", file, rows, unusable, *ends)
    return without_point_zero(rows, *ends)
