"""Years and dates as sources write them."""

import calendar
import re
import unicodedata
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

# Years outside this range are placeholders, such as 0 and 9999, or not years at all.
YEARS = range(1000, 2201)

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH_NAME = re.compile(rf"(?<![a-z])({_MONTHS.replace(' ', '|')})[a-z]*")
_YEAR_ALONE = re.compile(r"(\d)[,.' ]?(\d{3})(?:[.,]0+)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:\.0)?")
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
