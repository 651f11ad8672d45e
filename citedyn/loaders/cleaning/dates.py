"""Years and dates as sources write them."""

import calendar
import re
import unicodedata
from functools import lru_cache
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import CitedynError

# Years outside this range are placeholders, such as 0 and 9999, or not years at all.
YEARS = range(1000, 2201)

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH_NAME = re.compile(rf"(?<![a-z])({_MONTHS.replace(' ', '|')})[a-z]*")
_YEAR_ALONE = re.compile(r"(\d)[,.' ]?(\d{3})(?:[.,]0+)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:\.0)?")
# A spreadsheet counts days from 1900, which takes five digits from 1927 on.
_SERIAL_DATE = r"^\s*[1-6]\d{4}([.,]\d+)?\s*$"
_TIME = re.compile(r"[t ]\d\d?:\d\d.*")


@lru_cache(maxsize=1 << 17)
def parse_date(text: str) -> tuple[int | None, str | None]:
    """The year, and the ISO date as far as the text fixes it beyond doubt.

    >>> parse_date("1966-02-30"), parse_date("13 June 1966"), parse_date("01/02/1966")
    ((1966, '1966-02'), (1966, '1966-06-13'), (1966, '1966'))
    """
    text = _TIME.sub("", unicodedata.normalize("NFKC", text).strip().lower())
    if alone := _YEAR_ALONE.fullmatch(text):
        text = "".join(alone.groups())
    compact = _COMPACT.fullmatch(text)
    numbers = list(compact.groups()) if compact else re.findall(r"\d+", text)
    years = [number for number in numbers if len(number) == 4]
    is_other_number = text.startswith("-") or any(len(number) > 4 for number in numbers)
    if is_other_number or not years or int(years[0]) not in YEARS:
        return None, None
    year, year_leads = int(years[0]), numbers[0] == years[0]
    rest = [int(number) for number in numbers if len(number) <= 2]
    if name := _MONTH_NAME.search(text):
        rest.insert(0, _MONTHS.split().index(name[1]) + 1)
    elif not year_leads and len(rest) == 2:
        # Day and month may come in either order, which only a day past 12 settles.
        rest = sorted(rest) if max(rest) > 12 or rest[0] == rest[1] else []
    month, day = [*rest, 0, 0][:2]
    if len(years) > 1 or not 1 <= month <= 12:
        return year, str(year)
    if not 1 <= day <= calendar.monthrange(year, month)[1]:
        return year, f"{year}-{month:02}"
    return year, f"{year}-{month:02}-{day:02}"


def parse_dates(texts: pa.ChunkedArray) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    """`parse_date` for a column, once for each distinct value."""
    encoded = pc.dictionary_encode(texts.combine_chunks())
    parsed = [parse_date(text) for text in encoded.dictionary.to_pylist()]
    years = pa.array([year for year, _ in parsed], pa.int32())
    dates = pa.array([date for _, date in parsed], pa.string())
    return years.take(encoded.indices), dates.take(encoded.indices)


def year_and_date(
    years: pa.ChunkedArray, dates: pa.ChunkedArray
) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    """Settle a source's two columns, either of which may hold a year, a date or nothing."""
    (stated, stated_date), (implied, date) = parse_dates(years), parse_dates(dates)
    year = pc.coalesce(stated, implied)
    more_than_year = pc.greater(pc.binary_length(stated_date), 4)
    return year, pc.coalesce(
        pc.if_else(pc.equal(year, implied), date, None),
        pc.if_else(more_than_year, stated_date, None),
    )


class YearCheck:
    """Follows the rows of a table, to refuse it if its dates give no years."""

    def __init__(self) -> None:
        self._dated = self._serial = 0
        self._first_unread = self._first_serial = ""

    def notice(self, file: Path, rows: pa.Table) -> None:
        given = [rows[name].fill_null("") for name in ("year", "date") if name in rows.column_names]
        if not given or not len(rows):
            return
        years = pc.coalesce(*(parse_dates(texts)[0] for texts in given))
        self._dated += len(years) - years.null_count
        for texts in given:
            unread = pa.table({"text": texts, "row": rows["row"]})
            unread = unread.filter(pc.and_(years.is_null(), pc.not_equal(texts, "")))
            serial = unread.filter(pc.match_substring_regex(unread["text"], _SERIAL_DATE))
            self._serial += len(serial)
            self._first_unread = self._first_unread or _first_place(file, unread)
            self._first_serial = self._first_serial or _first_place(file, serial)

    def refuse_unreadable(self, needs_years: bool) -> None:
        # The serial numbers of 1902 to 1906 pass for years, so a few of those prove nothing.
        if self._serial > self._dated:
            raise CitedynError(
                f"The years cannot be read: {self._first_serial}, which is a spreadsheet's serial "
                "date, a count of days. Format the column as dates, as in 2008-06-13, and save the "
                "file again, or check --year-column."
            )
        if needs_years and not self._dated and self._first_unread:
            raise CitedynError(
                f"No publication has a year that can be read: {self._first_unread}. Years need "
                "four digits, as in 2008 or 2008-06-13. Check --year-column."
            )


def _first_place(file: Path, rows: pa.Table) -> str:
    if not len(rows):
        return ""
    return f"{file}, row {rows['row'][0]} has {rows['text'][0].as_py()[:100]!r}"
