"""Files that people save by hand, as rows of text cells: delimited text and workbooks.

Python's `csv` splits the text. Arrow would let a stray quote swallow later rows, and numbers rows
rather than lines.
"""

import csv
import io
import re
import zipfile
from collections import Counter, deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from citedyn.errors import CitedynError
from citedyn.loaders.cleaning.dates import parse_date
from citedyn.loaders.tables.opening import explaining_read_errors, open_bytes

SAMPLE_ROWS = 300
LONGEST_LINE = 1 << 22
LARGEST_WORKBOOK_BYTES = 1 << 30  # a workbook is read whole
_DELIMITERS = "\t;,|"
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")

# The number of the line on which a row starts, and its cells.
Row = tuple[int, list[str]]


@dataclass(frozen=True)
class TextSheet:
    """A text file, read with one delimiter. `quoted` tells whether its start has any quotes."""

    path: Path
    delimiter: str
    encoding: str
    quoted: bool

    def may_have_decimal_commas(self, position: int, skip: int) -> bool:
        """Spreadsheets write semicolons where the comma is the decimal mark."""
        return self.delimiter == ";"

    def lines(self) -> Generator[str, None, None]:
        return _lines(self.path, self.encoding)

    def rows(self) -> Iterator[Row]:
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
        with closing(self.lines()) as lines:
            yield from _parse(lines, self.delimiter)


@dataclass(frozen=True)
class Worksheet:
    path: Path
    cells: Sequence[Sequence[object]]

    def may_have_decimal_commas(self, position: int, skip: int) -> bool:
        """A number that was typed as text has the marks of whoever typed it."""
        column = (cell for row in self.cells[skip:] for cell in row[position : position + 1])
        return any(isinstance(cell, str) and re.search(r"\d[.,]\d", cell) for cell in column)

    def rows(self) -> Iterator[Row]:
        for number, cells in enumerate(self.cells, 1):
            yield number, [cell_text(cell) for cell in cells]


Sheet = TextSheet | Worksheet


def candidate_sheets(path: Path, encoding: str) -> list[Sheet]:
    """The ways to read a file, likeliest first: each sheet of a workbook, or each delimiter."""
    if path.suffix.lower() in _WORKBOOKS:
        return _worksheets(path)
    with closing(_lines(path, encoding)) as lines:
        sample = [line for line in islice(lines, SAMPLE_ROWS) if not line.startswith(("#", "%"))]

    def regularity(delimiter: str) -> float:
        rows = [cells for _, cells in _parse(iter(sample), delimiter) if "".join(cells).strip()]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        share = max(widths.values(), default=0) / max(len(rows), 1)
        # Spaces also follow other delimiters and fill titles, so they must win clearly.
        return share / 2 if delimiter == " " else share

    ranked = sorted(_DELIMITERS + " ", key=regularity, reverse=True)
    quoted = any('"' in line for line in sample)
    return [TextSheet(path, delimiter, encoding, quoted) for delimiter in ranked]


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of one line, whose quotes may not follow the rules of CSV."""
    line = line.strip() if delimiter == " " else line.rstrip("\r\n")
    for escape in (None, "\\"):
        with suppress(csv.Error):
            return next(_strict_reader([line], delimiter, escape))
    return line.split(delimiter)


def _strict_reader(
    lines: Iterable[str], delimiter: str, escape: str | None = None
) -> Iterator[list[str]]:
    return csv.reader(
        lines, delimiter=delimiter, escapechar=escape, strict=True, skipinitialspace=True
    )


def _parse(lines: Iterator[str], delimiter: str) -> Iterator[Row]:
    """Read CSV strictly, so that a stray quote is kept as text and swallows no later rows."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    number = 1
    while True:
        with suppress(csv.Error):
            for cells in _strict_reader(feed(), delimiter):
                if len(taken) > 1 and _are_rows(taken, delimiter):
                    break
                yield number, cells
                number += len(taken)
                taken.clear()
            else:
                return
        yield number, split_line(taken[0], delimiter)
        number += 1
        again.extendleft(reversed(taken[1:]))
        taken.clear()


def _are_rows(lines: Sequence[str], delimiter: str) -> bool:
    """Whether lines between two quotes are each a dated row, rather than one long cell."""
    rows = [line.split(delimiter) for line in lines]
    return len(set(map(len, rows))) == 1 < len(rows[0]) and any(
        all(len(cell) < 30 and parse_date(cell)[0] for cell in column)
        for column in zip(*rows, strict=True)
    )


def _lines(path: Path, encoding: str) -> Generator[str, None, None]:
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, encoding, newline="")
        line = text.readline(LONGEST_LINE).removeprefix("\ufeff")
        while line:
            if len(line) == LONGEST_LINE:
                raise CitedynError(
                    f"{path} has a line of more than {LONGEST_LINE:,} characters. "
                    "Check that it is a table, with one row on each line."
                )
            yield line
            line = text.readline(LONGEST_LINE)


def _worksheets(path: Path) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    if zipfile.is_zipfile(path):
        with explaining_read_errors(path), zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_WORKBOOK_BYTES:
                raise CitedynError(f"{path} unpacks to more than 1 GB. Save its tables as CSV.")
    try:
        with explaining_read_errors(path), CalamineWorkbook.from_path(path) as book:
            sheets = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
            return [Worksheet(path, sheet.to_python(skip_empty_area=False)) for sheet in sheets]
    except CalamineError as error:
        raise CitedynError(f"Cannot read {path}: {error}. Save it again as xlsx or CSV.") from error


def cell_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
