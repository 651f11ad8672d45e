"""Files that people save by hand, as rows of text cells: delimited text and workbooks.

Python's `csv` splits the text. Arrow would let a stray quote swallow later rows, and numbers rows
rather than lines.
"""

import csv
import io
from collections import Counter, deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from citedyn.errors import CitedynError
from citedyn.loaders.cleaning.dates import parse_date
from citedyn.loaders.tables.opening import encoding_of, open_bytes
from citedyn.loaders.tables.workbooks import Worksheet, is_workbook, worksheets

SAMPLE_ROWS = 300
LONGEST_LINE = 1 << 22
# Cleaning holds rows by the thousand, so only a few lines may be that long.
_LONGEST_MEAN_LINE = 1 << 17
_SPARE_CHARACTERS = 8 * LONGEST_LINE
_SAMPLE_CHARACTERS = 1 << 21
_DELIMITERS = "\t;,|"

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
        return text_lines(self.path, self.encoding)

    def rows(self) -> Iterator[Row]:
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
        with closing(self.lines()) as lines:
            yield from _parse(lines, self.delimiter)


Sheet = TextSheet | Worksheet


def candidate_sheets(path: Path, encoding: str) -> list[Sheet]:
    """The ways to read a file, likeliest first: each sheet of a workbook, or each delimiter."""
    if is_workbook(path):
        return [*worksheets(path)]
    encoding = encoding_of(path, encoding)
    with closing(text_lines(path, encoding)) as lines:
        start = first_rows((number, [line]) for number, line in enumerate(lines))
    sample = [line for _, [line] in start if not line.startswith(("#", "%"))]

    def regularity(delimiter: str) -> float:
        rows = [cells for _, cells in _parse(iter(sample), delimiter) if "".join(cells).strip()]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        share = max(widths.values(), default=0) / max(len(rows), 1)
        # Spaces also follow other delimiters and fill titles, so they must win clearly.
        return share / 2 if delimiter == " " else share

    ranked = sorted(_DELIMITERS + " ", key=regularity, reverse=True)
    quoted = any('"' in line for line in sample)
    return [TextSheet(path, delimiter, encoding, quoted) for delimiter in ranked]


def first_rows(rows: Iterable[Row]) -> list[Row]:
    """Enough rows to tell the layout, and fewer if they are long."""
    sample, size = [], 0
    for row in islice(rows, SAMPLE_ROWS):
        sample.append(row)
        if (size := size + len(row[1]) + sum(map(len, row[1]))) > _SAMPLE_CHARACTERS:
            break
    return sample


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


def text_lines(path: Path, encoding: str) -> Generator[str, None, None]:
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, encoding, newline="")
        line = text.readline(LONGEST_LINE).removeprefix("\ufeff")
        spare = _SPARE_CHARACTERS
        while line:
            spare += _LONGEST_MEAN_LINE - len(line)
            if len(line) == LONGEST_LINE or spare < 0:
                finding = f"a line of more than {LONGEST_LINE:,} characters"
                if len(line) < LONGEST_LINE:
                    finding = f"lines of more than {_LONGEST_MEAN_LINE:,} characters on average"
                raise CitedynError(
                    f"{path} has {finding}. Check that it is a table, with one row on each line."
                )
            yield line
            line = text.readline(LONGEST_LINE)
