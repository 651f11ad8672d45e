"""From the rows of a user's table to batches of publications."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import pyarrow as pa

from citedyn.errors import CitedynError
from citedyn.loaders.batches import Batch, with_columns
from citedyn.loaders.cleaning.dates import YearCheck
from citedyn.loaders.cleaning.own_columns import (
    MOST_OWN_COLUMNS,
    CellColumn,
    Name,
    OwnColumn,
    name_columns,
)
from citedyn.loaders.report import Report
from citedyn.loaders.tables import exports, further, ids
from citedyn.loaders.tables.headers import Layout
from citedyn.loaders.tables.lists import IdLists, listed_authors
from citedyn.loaders.tables.rows import unguarded, with_usable_ids
from citedyn.loaders.tables.user_tables import UserTable
from citedyn.platform.staged import Base

_PANDAS_ROW_LABELS = "__index_level_"  # how Parquet files name an index that has no name


def publication_batches(
    tables: Sequence[UserTable],
    names: Mapping[int, Name],
    base: Base | None,
    lists: IdLists,
    report: Report,
) -> Iterator[Batch]:
    years, first = YearCheck(), tables[0]
    readings = [table.read(names, report) for table in tables]
    own = readings[0][0]
    for table, (columns, _) in zip(tables, readings, strict=True):
        if table.layout.header != first.layout.header or _types(columns) != _types(own):
            raise CitedynError(
                f"{first.file} and {table.file} both list publications, but in different columns. "
                "Load one with its citations, and then the other with --add."
            )
    stored = base.own_columns if base else {}
    for column in own:
        if isinstance(column, CellColumn) and stored.get(column.name.kept) == pa.string():
            column.keep_as_text()
    for table, (_, parts) in zip(tables, readings, strict=True):
        for rows in unguarded(table, parts, tables):
            rows = with_usable_ids(rows, "publications", table, report)
            yield Batch.of("aliases", table.file, ids.other_ids(rows))
            rows = with_columns(rows, id=ids.main_ids(rows["id"]))
            rows = with_columns(rows, id=ids.without_exponents(rows, "id", table.file))
            if "authors" in rows.column_names:
                rows = with_columns(rows, authors=listed_authors(rows["authors"]))
            lists.notice(rows["id"])
            years.notice(table.file, rows)
            rows = further.with_further_columns(rows, table.file, report)
            yield Batch("publications", table.file, rows, own)
    years.refuse_unreadable(needs_years=base is None)


def _types(columns: Sequence[OwnColumn]) -> list[tuple[type, pa.DataType]]:
    return [(type(column), column.spooled_type) for column in columns]


def unused_columns(layout: Layout, used: Collection[int]) -> dict[int, str]:
    headings = enumerate(layout.header)
    return {at: name.strip() or f"column {at + 1}" for at, name in headings if at not in used}


def own_names(
    layout: Layout, listed: Iterable[int], derived: Collection[str], report: Report
) -> dict[int, Name]:
    """The user's columns by position. Those that are left out are reported."""
    ours = (at for name, at in layout.positions.items() if not further.is_also_own(layout, name))
    rest, header = unused_columns(layout, {*ours, *listed}), layout.header
    computed = exports.derived_columns(header, derived)
    own = [
        at
        for at in rest
        if header[at] not in computed and not header[at].startswith(_PANDAS_ROW_LABELS)
    ][:MOST_OWN_COLUMNS]
    report.ignore(name for at, name in rest.items() if at not in own)
    return name_columns({at: header[at] for at in own}, derived)
