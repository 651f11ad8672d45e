"""The sheets of a workbook, which is read whole."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from citedyn.errors import CitedynError
from citedyn.loaders.tables.opening import BLOCK_BYTES, explaining_read_errors, require_unzipped

LARGEST_WORKBOOK_BYTES = 1 << 30
# Calamine takes some 40 bytes for each place up to a sheet's last row and column, filled or not.
_MOST_EMPTY_PLACES = 5_000_000
_MOST_PLACES_PER_CELL = 20
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


@dataclass(frozen=True)
class Worksheet:
    path: Path
    cells: Sequence[Sequence[object]]

    def may_have_decimal_commas(self, position: int, skip: int) -> bool:
        """A number that was typed as text has the marks of whoever typed it."""
        column = (cell for row in self.cells[skip:] for cell in row[position : position + 1])
        return any(isinstance(cell, str) and re.search(r"\d[.,]\d", cell) for cell in column)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        for number, cells in enumerate(self.cells, 1):
            yield number, [cell_text(cell) for cell in cells]


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods")


def worksheets(path: Path) -> list[Worksheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    require_unzipped(path)
    if zipfile.is_zipfile(path):
        with explaining_read_errors(path), zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_WORKBOOK_BYTES:
                raise CitedynError(f"{path} unpacks to more than 1 GB. Save its tables as CSV.")
            for name in archive.namelist():
                with archive.open(name) as member:
                    _refuse_stray_cells(member, path)
    try:
        with explaining_read_errors(path), CalamineWorkbook.from_path(path) as book:
            sheets = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
            return [Worksheet(path, sheet.to_python(skip_empty_area=False)) for sheet in sheets]
    except CalamineError as error:
        raise CitedynError(f"Cannot read {path}: {error}. Save it again as xlsx or CSV.") from error


def cell_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _refuse_stray_cells(xml: IO[bytes], path: Path) -> None:
    count, last_row, columns, rest = 0, 0, {b"A"}, b""
    while block := xml.read(BLOCK_BYTES):
        whole, _, rest = (rest[-1000:] + block).rpartition(b">")
        cells = _FILLED_CELL.findall(whole + b">")
        count += len(cells)
        columns.update(column for column, _ in cells)
        last_row = max([last_row, *(int(row) for _, row in cells)])
    last_column = max(columns, key=lambda letters: (len(letters), letters)).decode()
    width = sum(26**n * (ord(letter) - ord("@")) for n, letter in enumerate(last_column[::-1]))
    if width * last_row > _MOST_EMPTY_PLACES + _MOST_PLACES_PER_CELL * count:
        raise CitedynError(
            f"A sheet of {path} has only {count:,} cells, but reaches to {last_column}{last_row}. "
            "Delete the stray cells far from the table, or copy the table to a new workbook."
        )
