"""Any table of publications, with a table of citing and cited ids."""

import codecs
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import CitedynError
from citedyn.loaders import headers, sheets
from citedyn.loaders.batches import ID_COLUMNS, Batch, Kind, replaced, without_point_zero
from citedyn.loaders.columns import (
    BATCH_ROWS,
    Dialect,
    from_cells,
    is_parquet,
    read_delimited,
    read_header,
    read_parquet,
)
from citedyn.loaders.headers import Chosen, Layout
from citedyn.loaders.report import Report

SYSTEM = "science"

_SYNONYMS = {"publications": headers.PUBLICATION_COLUMNS, "citations": headers.CITATION_COLUMNS}
# What tools write for a missing value, and what people write under the last row.
_NOT_IDS = ("-", "NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "Total", "TOTAL")


def read(
    paths: Sequence[Path],
    report: Report,
    *,
    encoding: str = "utf-8",
    id_column: str | None = None,
    year_column: str | None = None,
    title_column: str | None = None,
    venue_column: str | None = None,
    field_column: str | None = None,
    citing_column: str | None = None,
    cited_column: str | None = None,
) -> Iterator[Batch]:
    if len(paths) != 2:
        raise CitedynError(
            "The table format takes two files: the publications, then the citations."
        )
    try:
        "".encode(encoding)
    except LookupError as error:
        raise CitedynError(f"There is no encoding {encoding!r}. Try cp1252 or utf-16.") from error
    if codecs.lookup(encoding).name == "utf-8":
        encoding = "utf-8-sig"
    named: dict[Kind, dict[str, str | None]] = {
        "publications": {
            "id": id_column,
            "year": year_column,
            "title": title_column,
            "venue": venue_column,
            "field": field_column,
        },
        "citations": {"citing": citing_column, "cited": cited_column},
    }
    tables = []  # both headers are checked before either file is read
    for path, (kind, names) in zip(paths, named.items(), strict=True):
        chosen = {column: str(name) for column, name in names.items() if name is not None}
        layout, parts = _open(path, kind, chosen, encoding, report)
        report.facts.setdefault("columns", {}).update(layout.described())
        tables.append((kind, path, layout, parts))
    for kind, file, layout, parts in tables:
        for rows in parts:
            yield Batch(kind, file, _clean(rows, kind, file, layout, report))


def _open(
    path: Path, kind: Kind, chosen: Chosen, encoding: str, report: Report
) -> tuple[Layout, Iterator[pa.Table]]:
    synonyms = _SYNONYMS[kind]
    if is_parquet(path):
        header = read_header(path, Dialect())
        positions = headers.match_header(header, synonyms, chosen)
        if positions is None:
            raise headers.missing_columns(path, header, synonyms, chosen)
        names = {column: header[position] for column, position in positions.items()}
        return Layout(header, positions, 0), read_parquet(path, names)

    sheet, layout = headers.find_layout(sheets.readings(path, encoding), synonyms, chosen)
    report.add("comment_or_empty_rows", max(layout.skip - 1, 0))
    fit = partial(_fit, layout=layout, file=path, report=report)
    if (
        kind == "citations"
        and isinstance(sheet, sheets.TextSheet)
        and (len(layout.header) == 2 or not sheet.quoted)
    ):
        # Edge lists are long and hold no prose, so Arrow splits their lines. It is blind to quotes
        # here, since it would let a stray one swallow the rows that follow.
        return layout, read_delimited(
            path,
            Dialect(sheet.delimiter, quote=None, encoding=encoding),
            layout.positions,
            len(layout.header),
            layout.skip,
            repair=lambda row, text: fit(row, sheets.split_line(text, sheet.delimiter)),
        )

    def parts() -> Iterator[pa.Table]:
        rows = {}
        for number, cells in sheet.rows():
            if number > layout.skip and (fitted := fit(number, cells)):
                rows[number] = fitted
            if len(rows) == BATCH_ROWS:
                yield from_cells(rows, layout.positions)
                rows = {}
        yield from_cells(rows, layout.positions)

    return layout, parts()


def _fit(
    row: int, cells: list[str], layout: Layout, file: Path, report: Report
) -> list[str] | None:
    """The cells at the width of the header. Only empty or optional ones may be cut or added."""
    width = len(layout.header)
    if headers.is_comment(cells, width) or not "".join(cells).strip():
        report.note("comment_or_empty_rows", file, row, " ".join(cells).strip())
        return None
    if len(cells) == width:
        return cells
    missing = {column for column, position in layout.positions.items() if position >= len(cells)}
    if "".join(cells[width:]).strip() or missing & {"id", "year", "date", "citing", "cited"}:
        report.note("malformed_rows", file, row, ", ".join(cells))
        return None
    return cells + [""] * (width - len(cells))


def _clean(rows: pa.Table, kind: Kind, file: Path, layout: Layout, report: Report) -> pa.Table:
    ids = ID_COLUMNS[kind]
    texts = [name for name in (*ids, "title") if name in rows.column_names]
    rows = replaced(rows, **{name: pc.utf8_trim(rows[name], " \xa0") for name in texts})
    if kind == "citations":
        rows = replaced(rows, **{name: pc.ascii_trim(rows[name], '" ') for name in ids})
        empty = pc.and_(*(pc.equal(rows[name], "") for name in ids))
        remark = pc.or_(pc.equal(rows["citing"], "#"), pc.starts_with(rows["citing"], "# "))
        rows = report.leave_out("comment_or_empty_rows", file, rows, pc.or_(empty, remark), *ids)
    # A header can come again where files were joined.
    titles = [title for name in ids if (title := layout.header[layout.positions[name]].strip())]
    not_ids = pa.array([*_NOT_IDS, *titles])
    unusable = reduce(pc.or_, (pc.is_in(rows[name], not_ids) for name in ids))
    rows = report.leave_out("malformed_rows", file, rows, unusable, *ids)
    if "authors" in rows.column_names and pa.types.is_string(rows["authors"].type):
        listed = pc.utf8_trim(rows["authors"], "; ")
        listed = pc.if_else(pc.equal(listed, ""), None, listed)
        rows = replaced(rows, authors=pc.split_pattern_regex(listed, r"\s*;[\s;]*"))
    return without_point_zero(rows, *ids)
