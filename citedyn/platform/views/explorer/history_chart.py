"""Citations through time, with the forecast as a fan.

Positions are percentages of the plot, so the page stretches it without stretching the text.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from matplotlib.ticker import MaxNLocator

from citedyn.platform.views.explorer.formats import counted, number
from citedyn.platform.views.explorer.requests import Row

Point = tuple[Any, ...]


@dataclass(frozen=True)
class Chart:
    """`observed` has (year, value). `fan` has (year, low, median, high)."""

    observed: list[Point]
    fan: list[Point]
    tips: dict[int, str]

    @cached_property
    def years(self) -> range:
        return range(min(self.tips), max(self.tips) + 1)

    @property
    def year_ticks(self) -> list[int]:
        return [year for year in _ticks(self.years[0], self.years[-1], 6) if year in self.years]

    @cached_property
    def value_ticks(self) -> list[int]:
        return _ticks(0, max(point[-1] for point in (*self.observed, *self.fan)), 5)

    @property
    def year_width(self) -> float:
        return 100 / len(self.years)

    def x(self, year: float) -> float:
        return round((year - self.years[0] + 0.5) * self.year_width, 3)

    def y(self, value: float) -> float:
        return round(100 - 100 * value / self.value_ticks[-1], 3)

    @property
    def line(self) -> str:
        return self._points(self.observed)

    @property
    def median(self) -> str:
        return self._points([(year, median) for year, _, median, _ in self.fan])

    @property
    def band(self) -> str:
        lows = [(year, low) for year, low, _, _ in self.fan]
        return self._points([(year, high) for year, _, _, high in self.fan] + lows[::-1])

    def _points(self, points: list[Point]) -> str:
        return " ".join(f"{self.x(year)},{self.y(value)}" for year, value in points)


def yearly_chart(
    history: list[Row], forecast: list[Row], column: str = "citations", noun: str = "citation"
) -> Chart:
    observed = [(row["year"], row[column]) for row in history]
    fan = [(row["year"], row["low"], row["median"], row["high"]) for row in forecast]
    # Each year's range is as wide as its bar would be.
    steps = [(year + edge, *values) for year, *values in fan for edge in (-0.5, 0.5)]
    return Chart(observed, steps, _tips(observed, fan, noun))


def total_chart(history: list[Row]) -> Chart:
    totals = accumulate(row["citations"] for row in history)
    observed = [(row["year"], total) for row, total in zip(history, totals, strict=True)]
    return Chart(observed, [], _tips(observed, []))


def fan_chart(forecast: list[Row]) -> Chart:
    """Citations to come, summed from zero: on top of a long history the fan would be a sliver."""
    cutoff = forecast[0]["year"] - 1
    fan = [
        (row["year"], row["total_low"], row["total_median"], row["total_high"]) for row in forecast
    ]
    return Chart([], [(cutoff, 0, 0, 0), *fan], {cutoff: f"{cutoff} · cutoff"} | _tips([], fan))


def _ticks(low: float, high: float, most: int) -> list[int]:
    """Round whole numbers from at most `low` to at least `high`."""
    locator = MaxNLocator(most, integer=True, steps=[1, 2, 5, 10])
    return [round(tick) for tick in locator.tick_values(low, max(high, low + 1))]


def _tips(observed: list[Point], fan: list[Point], noun: str = "citation") -> dict[int, str]:
    tips = {year: f"{year} · {counted(value, noun)}" for year, value in observed}
    for year, low, median, high in fan:
        so_far = f"{tips[year]} so far" if year in tips else year
        tips[year] = f"{so_far} · forecast {number(median)} ({number(low)} to {number(high)})"
    return tips
