"""Any table of publications, with a table of citing and cited ids."""

import codecs
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import CitedynError
from citedyn.loaders.batches import ID_COLUMNS, Batch, with_columns, without_point_zero
from citedyn.loaders.cleaning.cell_types import MISSING, parse_list
from citedyn.loaders.cleaning.own_columns import MOST_OWN_COLUMNS, CellColumn, Name, name_columns
from citedyn.loaders.report import Report
from citedyn.loaders.tables import exports
from citedyn.loaders.tables.frames import Source
from citedyn.loaders.tables.headers import Expected, Layout, TableKind
from citedyn.loaders.tables.sheets import TextSheet
from citedyn.loaders.tables.user_tables import CellTable, UserTable, kinds_held, open_table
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
    tables: dict[TableKind, UserTable] = {}  # both headers are checked before either file is read
    for kind, source in _sources(paths, chosen, base is not None, encoding).items():
        expected = Expected(kind, chosen[kind], base is None, stored)
        tables[kind] = open_table(source, expected, encoding)
        report.facts.setdefault("columns", {}).update(tables[kind].layout.described())
    for kind, table in tables.items():
        is_exported = _is_exported_text(table, tables.get("publications"))
        own, parts = table.read(_own_names(kind, table.layout, derived, report), report)
        for column in own:
            if isinstance(column, CellColumn) and stored.get(column.name.kept) == pa.string():
                column.keep_as_text()
        for rows in parts:
            if is_exported:
                texts = (name for name in rows.column_names if name != "row")
                rows = with_columns(
                    rows, **{n: exports.without_apostrophes(rows[n]) for n in texts}
                )
            yield Batch(kind, table.file, _clean(rows, kind, table, report), own)


def _checked(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError as error:
        raise CitedynError(f"There is no encoding {encoding!r}. Try cp1252 or utf-16.") from error
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _sources(
    paths: Sequence[Source],
    chosen: Mapping[TableKind, Mapping[str, str]],
    adding: bool,
    encoding: str,
) -> dict[TableKind, Source]:
    """Which table is which. An addition may have only one of them."""
    if len(paths) == 2:
        both = zip(chosen, paths, strict=True)
        return {kind: path for kind, path in both if not adding or kinds_held(path, encoding)}
    if len(paths) == 1 and adding:
        kinds = kinds_held(paths[0], encoding)
        if kinds and len(kinds) == 1:
            kinds = {kind for kind, names in chosen.items() if names} or kinds
        return {kind: paths[0] for kind in chosen if kind in kinds}
    raise CitedynError("The table format takes two files: the publications, then the citations.")


def _own_names(
    kind: TableKind, layout: Layout, derived: Collection[str], report: Report
) -> dict[int, Name]:
    """The user's columns by position. Those that are left out are reported."""
    rest = {
        at: name for at, name in enumerate(layout.header) if at not in layout.positions.values()
    }
    computed = exports.derived_columns(layout.header, derived)
    own = [
        at
        for at, name in rest.items()
        if kind == "publications" and name not in computed
        if not name.startswith(_PANDAS_ROW_LABELS)
    ][:MOST_OWN_COLUMNS]
    report.ignore(name.strip() or f"column {at + 1}" for at, name in rest.items() if at not in own)
    return name_columns({at: rest[at] for at in own}, derived)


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
    ids, file, layout = ID_COLUMNS[kind], table.file, table.layout
    texts = [name for name in (*ids, "title") if name in rows.column_names]
    rows = with_columns(rows, **{name: pc.utf8_trim(rows[name], " \xa0") for name in texts})
    if kind == "citations":
        empty = pc.and_(*(pc.equal(rows[name], "") for name in ids))
        remark = pc.or_(pc.equal(rows["citing"], "#"), pc.starts_with(rows["citing"], "# "))
        rows = report.leave_out("comment_or_empty_rows", file, rows, pc.or_(empty, remark), *ids)
    # A header can come again where files were joined.
    titles = [title for name in ids if (title := layout.header[layout.positions[name]].strip())]
    not_ids = pa.array([*_NOT_IDS, *(titles if isinstance(table, CellTable) else ())])
    unusable = reduce(pc.or_, (pc.is_in(rows[name], not_ids) for name in ids))
    rows = report.leave_out("malformed_rows", file, rows, unusable, *ids)
    if "authors" in rows.column_names:
        rows = with_columns(rows, authors=_authors(rows["authors"]))
    return without_point_zero(rows, *ids)


def _authors(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Lists of names, from lists, from cells that spell one, or from names between semicolons."""
    if pa.types.is_list(cells.type):
        if not pc.list_flatten(cells).null_count:
            return cells
        lists = cells.to_pylist()
    else:
        listed = pc.utf8_trim(cells, "; ")
        split = pc.split_pattern_regex(
            pc.if_else(pc.equal(listed, ""), None, listed), r"\s*;[\s;]*"
        )
        if not pc.any(pc.starts_with(listed, "[")).as_py():
            return split
        lists = list(map(_listed_names, listed.to_pylist(), split.to_pylist()))
    present = ([name for name in names or () if name is not None] or None for names in lists)
    return pa.chunked_array([pa.array(present, pa.list_(pa.string()))])


def _listed_names(cell: str | None, otherwise: list[str] | None) -> list[str] | None:
    names = parse_list(cell)
    return names if names is not None and all(isinstance(n, str) for n in names) else otherwise
