"""Tables that citedyn exported, which load again as the corpus was."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.files import FORMULA_START
from citedyn.loaders.tables.sheets import TextSheet
from citedyn.platform.staged import CITATIONS, PUBLICATIONS

_FIRST_COLUMNS = PUBLICATIONS.names[1:]
# `files` writes an apostrophe before text that a spreadsheet would run as a formula.
_GUARDED_FORMULA = f"^'{FORMULA_START}"


def is_export(header: Sequence[str]) -> bool:
    return [name for name in header if name][: len(_FIRST_COLUMNS)] == _FIRST_COLUMNS


def derived_columns(header: Sequence[str], derived: Collection[str]) -> set[str]:
    """The columns that we computed. We count citations and references together, so a table with
    only one of the two has it from elsewhere."""
    if not is_export(header):
        return set()
    found, degrees = set(header) & set(derived), {"citations", "references"} & set(derived)
    return found if degrees <= found else found - degrees


def without_apostrophes(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, _GUARDED_FORMULA, r"\1")


def is_as_written(sheet: TextSheet) -> bool:
    """Whether a file starts as our CSV does, and so has not been saved again by another program."""
    starts = (",".join(f'"{n}"' for n in names) for names in (_FIRST_COLUMNS, CITATIONS.names))
    with closing(sheet.lines()) as lines:
        return next(lines, "").startswith(tuple(starts))


def quoted_columns(sheet: TextSheet, width: int) -> dict[int, bool]:
    """Our CSV quotes all text and nothing else, so the first value of a column shows which it is.

    Empty if the file is not written that way.
    """
    quoted: dict[int, bool] = {}
    if is_as_written(sheet):
        with closing(sheet.lines()) as lines:
            next(lines)
            for record in _records(lines):
                cells = re.sub(r'("[^"]*")+', '"', record).rstrip("\r\n").split(",")
                quoted = {at: cell == '"' for at, cell in enumerate(cells) if cell} | quoted
                if all(at in quoted for at in (1, *range(len(_FIRST_COLUMNS), width))):
                    break
    return {} if quoted.get(_FIRST_COLUMNS.index("year")) else quoted


def _records(lines: Iterator[str]) -> Iterator[str]:
    record, is_open = [], False
    for line in lines:
        record.append(line)
        is_open ^= line.count('"') % 2 == 1
        if not is_open:
            yield "".join(record)
            record = []
