"""Which years a corpus covers. This is decided once, and every statistic and model follows it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import erfc, exp, log, pi, sqrt
from typing import NamedTuple

from citedyn.deferred import np
from citedyn.errors import CitedynError

# A year with less than this share of the usual output is a trickle, and not a year of the corpus.
_TRICKLE = 0.1
_MOST_STRAYS = 0.05  # as a share of the dated publications, at each end
_FEWEST_BODY_YEARS = 4  # fewer say too little about what is usual
_SHORTEST_LEAD_IN = 3  # a founding work can precede the works that cite it by a year or two
_STRAY_DEVIATIONS = 3.5  # Poisson standard deviations by which a stretch of years is too empty

_TREND_YEARS = 10
_LEAST_VARIATION = 0.03  # of yearly output about its trend, however smooth it has been
_SHORTFALL_DEVIATIONS = 1.645  # Poisson, one-sided at 5%
_FEWEST_JUDGED = 10  # publications a year
_LEAST_SHORTFALL = 0.15  # whole years of real corpora often fall short of their trend by less
# Taking a short year for whole biases every rate; the reverse only gives up a year of history.
_COST_OF_A_MISS = 2
_BIENNIAL_ADVANTAGE = 0.6  # two years back must predict this much better than one to be used

# A year is unfinished if the one before had this share of its output later in the calendar.
_MISSING_MONTHS_SHARE = 0.15
_FEWEST_MONTHS = 30

# The ISO dates of a year's publications.
Dates = Callable[[int], Iterable[str | None]]


class Stated(NamedTuple):
    """What the user says of the years, which overrules what their output suggests."""

    covered_from: int | None = None
    complete_through: int | None = None

    def over(self, earlier: Stated) -> Stated:
        """These statements, and the earlier ones that they leave standing."""
        return earlier._replace(**{k: v for k, v in self._asdict().items() if v is not None})


NOTHING_STATED = Stated()


@dataclass(frozen=True)
class Coverage:
    """The years from `first_year` to `last_year`, of which `partial_year` is the first unfinished.

    strays: how many publications are dated outside them. Those count as undated.
    reason: why the last years are taken as complete or not.
    """

    first_year: int | None = None
    last_year: int | None = None
    partial_year: int | None = None
    strays: int = 0
    reason: str = ""

    @property
    def complete_through(self) -> int | None:
        return self.last_year if self.partial_year is None else self.partial_year - 1

    @property
    def years(self) -> range:
        if self.first_year is None or self.last_year is None:
            return range(0)
        return range(self.first_year, self.last_year + 1)

    def facts(self) -> dict[str, int | str | None]:
        """As a load report and the `Corpus` node give it."""
        years = {"first_year": self.first_year, "last_year": self.last_year}
        return {
            **years,
            "partial_year": self.partial_year,
            "strays": self.strays,
            "coverage": str(self),
        }

    def covers(self, years: np.ndarray) -> np.ndarray:
        if self.first_year is None or self.last_year is None:
            return np.zeros(len(years), dtype=bool)
        return (years >= self.first_year) & (years <= self.last_year)

    def __str__(self) -> str:
        if self.first_year is None:
            return "No publication is dated."
        said = f"The corpus covers {self.first_year} to {self.last_year}. {self.reason}"
        if self.strays:
            are = "publication is" if self.strays == 1 else "publications are"
            said += f" {self.strays:,} stray {are} dated outside these years, and taken as undated."
        return said


def decide_coverage(
    years: np.ndarray,
    stated: Stated = NOTHING_STATED,
    dates: Dates = lambda year: (),
    read_in: int | None = None,
) -> Coverage:
    """Judge the `years` of the dated publications, from files that were read in `read_in`.

    >>> years = np.repeat([1960, *range(2000, 2006)], [1, 300, 310, 320, 330, 340, 240])
    >>> found = decide_coverage(years)
    >>> found.first_year, found.last_year, found.partial_year, found.strays
    (2000, 2005, 2005, 1)
    """
    if len(years) == 0:
        return Coverage()
    earliest = int(years.min())
    output = np.bincount(years - earliest)
    first, last = _covered_span(output, earliest, stated, read_in)
    covered = output[first - earliest : last - earliest + 1]
    if (through := stated.complete_through) is not None:
        partial = through + 1 if through < last else None
        reason = f"It is complete through {min(through, last)}, as stated."
    else:
        partial, reason = _unfinished_year(covered, first, dates, read_in)
    return Coverage(first, last, partial, int(len(years) - covered.sum()), reason)


def _covered_span(
    output: np.ndarray, earliest: int, stated: Stated, read_in: int | None
) -> tuple[int, int]:
    present = earliest + np.flatnonzero(output)
    last = int(present[-1]) - _stray_years(output[::-1], after_gap=True)
    if read_in is not None:
        last = min(last, _last_before_the_future(present, output[present - earliest], read_in))
    if (through := stated.complete_through) is not None:
        last = int(present[present <= through].max(initial=last))
    if (start := stated.covered_from) is None:
        start = earliest + _stray_years(output[: last - earliest + 1], after_gap=False)
    if start > last:
        raise CitedynError(f"The corpus ends in {last}. Give --covered-from {last} or earlier.")
    first = int(present[present >= start][0])
    if through is not None and through < first:
        raise CitedynError(
            f"The corpus covers {first} to {last}. Give --complete-through {first} or later."
        )
    return first, last


def _stray_years(output: np.ndarray, after_gap: bool) -> int:
    """How many years at the start of `output` are only a trickle before the body of the corpus.

    At the end of a corpus a trickle is its unfinished years, unless an empty year cuts it off.
    """
    before, present = np.cumsum(output) - output, np.flatnonzero(output)
    starts = present[1 : 1 - _FEWEST_BODY_YEARS]
    for start in starts[before[starts] <= _MOST_STRAYS * output.sum()][::-1]:
        usual = output[start : start + _FEWEST_BODY_YEARS].mean()
        expected, nearest = usual * start, output[max(start - _SHORTEST_LEAD_IN, 0) : start]
        if after_gap:
            is_cut_off = output[start - 1] == 0
        else:
            is_cut_off = start >= _SHORTEST_LEAD_IN and nearest.max() < _TRICKLE * usual
        is_empty = expected - before[start] > _STRAY_DEVIATIONS * sqrt(expected)
        if is_cut_off and is_empty and before[start] < _TRICKLE * expected:
            return int(start)
    return 0


def _last_before_the_future(present: np.ndarray, output: np.ndarray, read_in: int) -> int:
    """Forthcoming works have next year's date. Later ones are slips, unless the years are made up,
    in which case they run on without a gap."""
    future = present > read_in + 1
    if future.all() or not future.any():
        return int(present[-1])
    last = int(present[~future][-1])
    are_slips = present[future][0] > last + 1 and output[future].sum() < output[~future].sum()
    return last if are_slips else int(present[-1])


def _unfinished_year(
    output: np.ndarray, first: int, dates: Dates, read_in: int | None
) -> tuple[int | None, str]:
    """The first year that is not covered in full, and why. Only a trickle may follow it."""
    last = first + len(output) - 1
    for at in range(1, len(output)):
        year, usual = first + at, np.median(output[max(at - 3, 0) : at])
        if year == read_in and last <= read_in + 1:
            return year, f"{year} had not ended when it was loaded."
        if year < last and output[at + 1 :].max() >= 2 * _TRICKLE * usual:
            continue
        if expected := _shortfall(output[: at + 1]):
            return year, (
                f"{year} is taken as unfinished: the trend gives {expected:,.0f} publications, and "
                f"it has {output[at]:,}."
            )
        if month := _last_month_if_early(dates, year):
            return year, f"{year} is taken as unfinished: its dates stop in month {month}."
    return None, f"{last} is taken as complete: its output gives no sign of a shortfall."


def _shortfall(output: np.ndarray) -> float | None:
    """The trend's output for the last year, if it is safer to take that year as cut short.

    The odds start even, since most files are downloaded in mid-year, and a year that is cut short
    may hold any share of its output. So the less regular a corpus, the larger a shortfall must be.
    """
    logs, came = np.log(output[-_TREND_YEARS - 2 : -1] + 0.5), output[-1] + 0.5
    lag = 2 if _is_biennial(logs) else 1
    changes = logs[lag:] - logs[:-lag]
    trend = _trend(changes)
    expected = exp(logs[-lag] + trend)
    least = max(_LEAST_SHORTFALL * expected, _SHORTFALL_DEVIATIONS * sqrt(expected))
    if expected < _FEWEST_JUDGED or expected - came < least:
        return None
    errors = [changes[at] - _trend(changes[:at]) for at in range(1, len(changes))]
    # The median absolute error of a normal distribution is 0.6745 standard deviations.
    spread = float(np.median(np.abs(errors))) / 0.6745 if errors else 0.0
    spread = max(spread, sqrt(_LEAST_VARIATION**2 + 2 / expected))
    deviation = log(came / expected) / spread
    if_complete = exp(-(deviation**2) / 2) / (sqrt(2 * pi) * spread * came / expected)
    if_cut_short = erfc(deviation / sqrt(2)) / 2
    return expected if _COST_OF_A_MISS * if_cut_short > if_complete else None


def _trend(changes: np.ndarray) -> float:
    """The growth that the last changes agree on. A young corpus's first surge does not last."""
    if len(changes) == 0:
        return 0.0
    return float(np.median([0, changes[-1], np.median(changes[-5:])]))


def _is_biennial(logs: np.ndarray) -> bool:
    """Whether output alternates, as where a field's conferences meet every other year."""
    if len(logs) < 4:
        return False
    yearly, biennial = (np.abs(s - s.mean()).mean() for s in (np.diff(logs), logs[2:] - logs[:-2]))
    alternates = np.mean(np.diff(np.sign(np.diff(logs))) != 0) > 0.75
    return bool(alternates and biennial < _BIENNIAL_ADVANTAGE * yearly)


def _last_month_if_early(dates: Dates, year: int) -> int | None:
    before, latest = (
        np.array([int(date[5:7]) for date in dates(each) if date and date[5:7].isdigit()])
        for each in (year - 1, year)
    )
    if min(len(before), len(latest)) < _FEWEST_MONTHS:
        return None
    return int(latest.max()) if np.mean(before > latest.max()) > _MISSING_MONTHS_SHARE else None
