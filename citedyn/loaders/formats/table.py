"""Any table of publications, with a table of citing and cited ids or with lists of references."""

import codecs
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import CitedynError
from citedyn.loaders.batches import ID_COLUMNS, Batch, with_columns, without_point_zero
from citedyn.loaders.cleaning.cell_types import MISSING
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
from citedyn.loaders.tables.finding import find_tables, listed_ends
from citedyn.loaders.tables.frames import Source
from citedyn.loaders.tables.headers import Expected, Layout, TableKind, missing_columns
from citedyn.loaders.tables.links import ENDS, is_reference_list, pairs_of
from citedyn.loaders.tables.lists import IdLists, listed_authors
from citedyn.loaders.tables.sheets import TextSheet
from citedyn.loaders.tables.user_tables import CellTable, UserTable, with_positions
from citedyn.platform.staged import Base

SYSTEM = "science"

_NOT_IDS = (*MISSING, "Total", "TOTAL")  # people write the last two under the last row
_PANDAS_ROW_LABELS = "__index_level_"  # how Parquet files name an index that has no name


def read(
    paths: Sequence[Source],
    report: Report,
    *,
    derived: Collection[str] = (),
    base: Base | None = None,
    encoding: str = "utf-8",
    id_column: str | None = None,
    year_column: str | None = None,
    title_column: str | None = None,
    venue_column: str | None = None,
    field_column: str | None = None,
    citing_column: str | None = None,
    cited_column: str | None = None,
) -> Iterator[Batch]:
    encoding = _checked(encoding)
    named: dict[TableKind, dict[str, str | None]] = {
        "publications": {
            "id": id_column,
            "year": year_column,
            "title": title_column,
            "venue": venue_column,
            "field": field_column,
        },
        "citations": {"citing": citing_column, "cited": cited_column},
    }
    chosen = {
        kind: {column: str(name) for column, name in names.items() if name is not None}
        for kind, names in named.items()
    }
    stored = base.own_columns if base else {}
    expected = {kind: Expected(kind, chosen[kind], base is None, stored) for kind in named}
    # All headers are checked before any file is read.
    works, links = find_tables(paths, expected, encoding, report).values()
    listed = _listed_ends(works[0], expected["citations"], base) if works and not links else {}
    if works:
        layout = works[0].layout
        using, ends = (links[0], links[0].layout.positions) if links else (works[0], listed)
        at = ids.id_position(works[0], expected["publications"], using if ends else None, ends)
        layout = replace(layout, positions=layout.positions | {"id": at})
        positions = layout.positions | further.further_positions(layout, stored)
        works = [with_positions(table, positions) for table in works]
        if listed:
            links = [with_positions(table, dict.fromkeys(ENDS, at) | listed) for table in works]
    for table in (*works[:1], *links[:1]):
        report.facts.setdefault("columns", {}).update(table.layout.described())

    lists = IdLists()
    if base:
        lists.notice(base.ids)
    if works:
        names = _own_names(works[0].layout, listed.values(), derived, report)
        yield from _publications(works, names, base, lists, report)
    for table in links:
        if not listed:
            report.ignore(_unused(table.layout, table.layout.positions.values()).values())
        # Lists are read in a second pass, and the first has counted the faulty rows.
        parts = _parts(table, table.read({}, Report() if listed else report)[1], works)
        may_be_counts = "cited" not in chosen["citations"] and is_reference_list(table.layout)
        for rows in pairs_of(
            table, parts, lists, report, is_listing=bool(listed), may_be_counts=may_be_counts
        ):
            yield Batch("citations", table.file, _clean(rows, "citations", table, report))


def _publications(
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
        for rows in _parts(table, parts, tables):
            rows = _clean(rows, "publications", table, report)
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


def _listed_ends(table: UserTable, expected: Expected, base: Base | None) -> dict[str, int]:
    ends = listed_ends(table, expected)
    if not ends and expected.chosen:
        raise missing_columns(table.file, table.layout.header, expected)
    if not ends and not base:
        raise CitedynError(
            f"{table.file} lists publications, but has no column of references. Its columns are: "
            f"{', '.join(table.layout.header)[:300]!r}. Give a table of citations after it, or "
            "name the column that lists the cited ids with --cited-column."
        )
    return ends


def _checked(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError as error:
        raise CitedynError(f"There is no encoding {encoding!r}. Try cp1252 or utf-16.") from error
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _unused(layout: Layout, used: Collection[int]) -> dict[int, str]:
    headings = enumerate(layout.header)
    return {at: name.strip() or f"column {at + 1}" for at, name in headings if at not in used}


def _own_names(
    layout: Layout, listed: Iterable[int], derived: Collection[str], report: Report
) -> dict[int, Name]:
    """The user's columns by position. Those that are left out are reported."""
    ours = (at for name, at in layout.positions.items() if not further.is_also_own(layout, name))
    rest, header = _unused(layout, {*ours, *listed}), layout.header
    computed = exports.derived_columns(header, derived)
    own = [
        at
        for at in rest
        if header[at] not in computed and not header[at].startswith(_PANDAS_ROW_LABELS)
    ][:MOST_OWN_COLUMNS]
    report.ignore(name for at, name in rest.items() if at not in own)
    return name_columns({at: header[at] for at in own}, derived)


def _parts(
    table: UserTable, parts: Iterable[pa.Table], works: Sequence[UserTable]
) -> Iterator[pa.Table]:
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


def _clean(rows: pa.Table, kind: TableKind, table: UserTable, report: Report) -> pa.Table:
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
