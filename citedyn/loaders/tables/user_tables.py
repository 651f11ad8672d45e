"""A user's table, from any kind of file or from memory, as rows under our names for its columns."""

import copy
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from citedyn.errors import CitedynError
from citedyn.loaders.batches import own_key, rows_per_batch, with_columns
from citedyn.loaders.cleaning import cell_types
from citedyn.loaders.cleaning.own_columns import CellColumn, Name, OwnColumn
from citedyn.loaders.report import Report
from citedyn.loaders.tables import exports, frames, headers, layouts, sheets
from citedyn.loaders.tables.columns import (
    Dialect,
    as_text,
    in_batches,
    is_parquet,
    parquet_batches,
    read_delimited,
    read_header,
)
from citedyn.loaders.tables.frames import Source
from citedyn.loaders.tables.headers import Expected
from citedyn.loaders.tables.json_lines import JsonTable, is_json
from citedyn.loaders.tables.opening import explaining_read_errors, require_unzipped
from citedyn.loaders.tables.workbooks import is_workbook

Parts = Generator[pa.Table, None, None]


class TypedTable:
    """A Parquet file, a DataFrame or an Arrow table."""

    def __init__(self, source: Source, expected: Expected) -> None:
        self.source = source
        self.file = source if isinstance(source, Path) else Path(f"the {expected.kind} DataFrame")
        self.layout = headers.typed_layout(self.file, typed_header(source), expected)

    def read(self, names: Mapping[int, Name], report: Report) -> tuple[list[OwnColumn], Parts]:
        """The own columns at these positions, and the rows with those and ours."""
        ours = self.layout.positions
        size = rows_per_batch(len(names))
        with explaining_read_errors(self.file):
            if isinstance(self.source, Path):
                schema = parquet.read_schema(self.source)
                fields = {at: schema.field(at) for at in names}
                batches = self._parquet_batches(size, everything=bool(names))
            else:
                table = frames.as_arrow(self.source, ours.values(), names)
                fields = {at: table.field(str(at)) for at in names}
                batches = iter(table.to_batches(size))
        own = [
            OwnColumn(names[at], field.type, is_json=field.metadata == frames.JSON_TEXT)
            for at, field in fields.items()
        ]
        return own, self._rows(batches, names)

    def _parquet_batches(self, size: int, everything: bool) -> Iterator[pa.RecordBatch]:
        header = self.layout.header
        used = range(len(header)) if everything else sorted(set(self.layout.positions.values()))
        columns = None if everything else [header[at] for at in used]
        for batch in parquet_batches(self.file, size, columns):
            yield batch.rename_columns([str(at) for at in used])

    def _rows(self, batches: Iterator[pa.RecordBatch], own: Iterable[int]) -> Parts:
        done = 0
        with explaining_read_errors(self.file):
            for batch in batches:
                yield pa.table(
                    {column: self._as_text(batch, column) for column in self.layout.positions}
                    | {own_key(n): batch[str(at)] for n, at in enumerate(own)}
                    | {"row": np.arange(len(batch)) + done + 1}
                )
                done += len(batch)

    def _as_text(self, batch: pa.RecordBatch, column: str) -> pa.Array:
        at = self.layout.positions[column]
        try:
            return as_text(batch[str(at)], column)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
            raise CitedynError(
                f"The column {self.layout.header[at]!r} of {self.file} holds "
                f"{batch[str(at)].type}, which cannot be the {column}. Make it text, or rename it."
            ) from error


class CellTable:
    """Delimited text, or a sheet of a workbook."""

    def __init__(self, path: Path, expected: Expected, encoding: str) -> None:
        self.file, self.kind = path, expected.kind
        self.sheet, self.layout = layouts.find_layout(
            sheets.candidate_sheets(path, encoding), expected
        )

    def read(self, names: Mapping[int, Name], report: Report) -> tuple[list[OwnColumn], Parts]:
        """The own columns at these positions, and the rows with those and ours."""
        sheet, layout = self.sheet, self.layout
        report.add("comment_or_empty_rows", max(layout.skip - 1, 0))
        quoted: dict[int, bool] = {}
        if isinstance(sheet, sheets.TextSheet):
            if self.kind == "citations" and (len(layout.header) == 2 or not sheet.quoted):
                return [], self._edges(sheet, report)
            quoted = exports.quoted_columns(sheet, len(layout.header)) if names else {}

        def readings(at: int) -> Sequence[cell_types.Reading]:
            if at in quoted:
                return cell_types.LISTS if quoted[at] else cell_types.VALUES
            is_local = sheet.may_have_decimal_commas(at, layout.skip)
            return cell_types.LOCAL_CELLS if is_local else cell_types.ANY_CELLS

        own: list[OwnColumn] = [
            CellColumn(name, readings(at), trim=not quoted.get(at)) for at, name in names.items()
        ]
        positions = layout.positions | {own_key(n): at for n, at in enumerate(names)}
        return own, self._rows(positions, report)

    def _rows(self, positions: Mapping[str, int], report: Report) -> Parts:
        fitted = (
            (number, whole)
            for number, cells in self.sheet.rows()
            if number > self.layout.skip and (whole := self._fit(report, number, cells))
        )
        return in_batches(fitted, positions, len(positions) - len(self.layout.positions))

    def _edges(self, sheet: sheets.TextSheet, report: Report) -> Parts:
        """Edge lists are long and hold no prose, so Arrow splits their lines.

        It is blind to quotes here, since it would let a stray one swallow the rows that follow.
        """

        def repair(row: int, text: str) -> list[str] | None:
            cells = self._fit(report, row, sheets.split_line(text, sheet.delimiter))
            return cells and [_quoted(cell) for cell in cells]

        layout, dialect = self.layout, Dialect(sheet.delimiter, None, encoding=sheet.encoding)
        read = partial(read_delimited, self.file, dialect, layout.positions, len(layout.header))
        for rows in read(layout.skip, repair):
            yield with_columns(rows, **{end: _unquoted(rows[end]) for end in layout.positions})

    def _fit(self, report: Report, row: int, cells: list[str]) -> list[str] | None:
        """The cells at the width of the header. Only empty or optional ones may be cut or added."""
        width = len(self.layout.header)
        if len(cells) == width and cells[0][:1].isalnum():  # nearly every row
            return cells
        if layouts.is_comment(cells, width) or not "".join(cells).strip():
            report.note("comment_or_empty_rows", self.file, row, " ".join(cells).strip())
            return None
        if len(cells) == width:
            return cells
        missing = {column for column, at in self.layout.positions.items() if at >= len(cells)}
        if "".join(cells[width:]).strip() or missing & {"id", "year", "date", "citing", "cited"}:
            report.note("malformed_rows", self.file, row, ", ".join(cells))
            return None
        return cells + [""] * (width - len(cells))


UserTable = TypedTable | CellTable | JsonTable


def open_table(source: Source, expected: Expected, encoding: str) -> UserTable:
    if not isinstance(source, Path) or is_parquet(source):
        return TypedTable(source, expected)
    if not is_workbook(source) and is_json(source, encoding):
        return JsonTable(source, expected, encoding)
    return CellTable(source, expected, encoding)


def with_positions(table: UserTable, positions: Mapping[str, int]) -> UserTable:
    """The same table, to be read for other columns."""
    other = copy.copy(table)
    other.layout = replace(table.layout, positions=dict(positions))
    return other


def typed_header(source: Source) -> list[str]:
    if not isinstance(source, Path):
        return frames.header_of(source)
    require_unzipped(source)
    return read_header(source, Dialect())


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if '"' in cell else cell


def _unquoted(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    bare = pc.ascii_trim(cells, '" ')
    if pc.sum(pc.binary_length(bare)) == pc.sum(pc.binary_length(cells)):
        return cells
    inner = pc.replace_substring_regex(cells.filter(doubled := _has_quote(cells)), '^ *"|" *$', "")
    return pc.replace_with_mask(
        bare.combine_chunks(), doubled, pc.replace_substring(inner, '""', '"').combine_chunks()
    )


def _has_quote(cells: pa.ChunkedArray) -> pa.Array:
    return pc.and_(pc.match_substring(cells, '""'), pc.not_equal(cells, '""')).combine_chunks()
