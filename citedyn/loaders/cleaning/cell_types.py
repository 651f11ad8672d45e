"""Which type a column of text cells can take without losing anything."""

import ast
import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

# What R, pandas, spreadsheets and databases write for a missing value.
MISSING = ("-", "NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NULL", "null", "None")

# Reads cells as one type, and raises ValueError if one of them is of another.
Reading = Callable[[pa.Array], pa.Array]

# A spreadsheet keeps 15 digits, so longer runs are codes rather than quantities.
_WHOLE = r"(0|-?[1-9]\d{0,14})"
_FRACTION = r"-?(0|[1-9]\d{0,14})?\.\d+"
# Without a point or a sign, as in 12e3, an exponent is likelier to be part of a code.
_NUMBER = rf"{_WHOLE}|-0|{_WHOLE}[eE][-+]\d\d?|{_FRACTION}([eE][-+]?[0-2]?\d?\d)?|-?[iI]nf"
_ARXIV_ID = r"\d\d(0[1-9]|1[0-2])\.\d{4,5}"  # its last zeros matter
_DATE = r"[1-9]\d{3}-\d\d-\d\d"
_YEAR_FIRST = r"([1-9]\d{3})[/.](\d\d?)[/.](\d\d?)"
_YEAR_LAST = r"(\d\d?)[-/.](\d\d?)[-/.]([1-9]\d{3})"
_DAY_OR_MONTH_FIRST = r"((0?[1-9]|1[0-2])[-/.]){2}\d{4}"
_TIME = r"[T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?"
_DOUBLE_DIGITS = 17  # these tell all doubles apart, so a longer number would be rounded
_TOO_PRECISE = rf"^[^eE]*[1-9](\.?\d){{{_DOUBLE_DIGITS - 1}}}[\d.]*[1-9]"
# Python would join the names in NumPy's ['a' 'b'], so the commas are required.
_PYTHON_TEXT = r"""('([^'\\]|\\.)*+'|"([^"\\]|\\.)*+")"""
_PYTHON_LIST = rf"\[{_PYTHON_TEXT}(, ?{_PYTHON_TEXT})*+\]"
_FIRST_CELLS = 64  # which rule out most types
_ITEM_TYPES = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), str: pa.string()}


def without_empty(cells: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(cells, ""), None, cells)


def without_missing(cells: pa.Array) -> pa.Array:
    return pc.if_else(pc.is_in(cells, pa.array(MISSING)), None, cells)


def _matching(pattern: str, type_: pa.DataType, cells: pa.Array) -> pa.Array:
    for tried in (cells[:_FIRST_CELLS], cells):
        if pc.all(pc.match_substring_regex(tried, f"^({pattern})$")).as_py() is False:
            raise ValueError(f"not all {type_}")
    return cells.cast(type_)


def _numbers(cells: pa.Array) -> pa.Array:
    numbers = _matching(_NUMBER, pa.float64(), cells)
    long = cells.filter(pc.greater(pc.binary_length(cells), _DOUBLE_DIGITS))
    if pc.any(pc.match_substring_regex(long, _TOO_PRECISE)).as_py():
        raise ValueError("too many digits")
    return numbers


def _numbers_with_commas(cells: pa.Array) -> pa.Array:
    _matching(r"-?(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?", pa.string(), cells)
    return _numbers(pc.replace_substring(pc.replace_substring(cells, ".", ""), ",", "."))


def _dates(pattern: str, iso_order: str, cells: pa.Array) -> pa.Array:
    iso = pc.replace_substring_regex(_matching(pattern, pa.string(), cells), pattern, iso_order)
    return pc.replace_substring_regex(iso, r"-(\d)\b", r"-0\1").cast(pa.date32())


def parse_list(cell: str | None) -> list[Any] | None:
    """The list in a cell, if it has one: in JSON, as exports write it, or as pandas does."""
    if cell and cell[0] == "[" and cell[-1] == "]":
        with suppress(ValueError, RecursionError):
            return json.loads(cell, parse_constant=lambda _: None)
        if re.fullmatch(_PYTHON_LIST, cell):
            with suppress(ValueError, SyntaxError):
                return ast.literal_eval(cell)
    return None


def _lists(item: type, cells: pa.Array) -> pa.Array:
    allowed = {int, float} if item is float else {item}
    lists = []
    for cell in _matching(r"(?s)\[.*\]", pa.string(), cells).to_pylist():
        values = parse_list(cell)
        if cell and (values is None or not allowed.issuperset(map(type, values))):
            raise ValueError(f"not all {item}")
        lists.append(values)
    try:
        return pa.array(lists, pa.list_(_ITEM_TYPES[item]))
    except OverflowError as error:
        raise ValueError(error) from error


_BOOLEANS = partial(_matching, "(?i)true|false", pa.bool_())
_TIMES: tuple[Reading, ...] = (
    partial(_matching, _DATE, pa.date32()),
    partial(_matching, f"{_DATE}({_TIME})?", pa.timestamp("us")),
    partial(_matching, rf"{_DATE}{_TIME}(Z|[-+]\d\d(:?\d\d)?)", pa.timestamp("us", "UTC")),
)

# In each of these, the first reading that fits every cell wins.
LISTS: tuple[Reading, ...] = tuple(partial(_lists, item) for item in (str, int, float, bool))
ANY_CELLS: tuple[Reading, ...] = (
    partial(_matching, _WHOLE, pa.int64()),
    partial(_matching, _ARXIV_ID, pa.string()),
    _numbers,
    _BOOLEANS,
    *_TIMES,
    partial(_matching, _DAY_OR_MONTH_FIRST, pa.string()),
    partial(_dates, _YEAR_LAST, r"\3-\2-\1"),
    partial(_dates, _YEAR_LAST, r"\3-\1-\2"),
    partial(_dates, _YEAR_FIRST, r"\1-\2-\3"),
    *LISTS,
)
# Where the comma may be the decimal mark, 1.400 and 1,400 may each be 1.4 or 1400, unless another
# cell settles it.
LOCAL_CELLS: tuple[Reading, ...] = (
    ANY_CELLS[0],
    partial(_matching, r"0|-?[1-9]\d{0,2}([.,]\d{3})?", pa.string()),
    *ANY_CELLS[1:],
    _numbers_with_commas,
)
# Cells that are known not to be text, so that digits are a number however many they are.
VALUES: tuple[Reading, ...] = (
    partial(_matching, r"-?\d+", pa.int64()),
    partial(_matching, ".*", pa.float64()),
    _BOOLEANS,
    *_TIMES,
)
