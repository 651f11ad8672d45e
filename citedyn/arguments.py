"""The forms in which users give lists of names and ranges of years."""

import re
from collections.abc import Iterable
from numbers import Integral

from citedyn.errors import CitedynError

Names = str | Iterable[str] | None
Years = str | int | tuple[int | None, int | None]
_ALL_ROWS = 2**31 - 1


def as_names(given: Names) -> list[str]:
    """None, one name or several, as a list without repeats. A lone id is not read as letters."""
    if given is None:
        return []
    return list(dict.fromkeys(map(str, [given] if isinstance(given, str | Integral) else given)))


def check_limit(limit: int | None) -> None:
    is_count = isinstance(limit, Integral) and not isinstance(limit, bool) and limit >= 1
    if limit is not None and not is_count:
        raise CitedynError(f"Cannot list {limit!r} rows. Give a whole --limit of 1 or more.")


def most_rows(limit: int | None) -> int:
    """A limit that has been checked. None is no limit."""
    check_limit(limit)
    return _ALL_ROWS if limit is None else int(limit)


def check_false_discoveries(share: float) -> None:
    if not 0 < share < 1:
        raise CitedynError(f"Give --false-discoveries between 0 and 1, not {share}.")


def parse_years(years: Years | None) -> tuple[int | None, int | None]:
    """The ends of `1990-2010`, `1990-`, `-2010` or `1990`."""
    if years is None:
        return None, None
    if isinstance(years, str | int):
        ends = re.fullmatch(r"(\d{4})?\s*(-|:|\.\.)?\s*(\d{4})?", str(years).strip())
        if not ends or not (ends[1] or ends[3]) or (ends[3] and not ends[2]):
            raise CitedynError(
                f"Cannot read the years {years!r}. Write 1990-2010, 1990-, -2010 or 1990."
            )
        first, last = (int(end) if end else None for end in (ends[1], ends[3]))
        years = (first, last if ends[2] else first)
    first, last = years
    if first is not None and last is not None and first > last:
        raise CitedynError(f"The years {first}-{last} run backwards. Write {last}-{first}.")
    return first, last
