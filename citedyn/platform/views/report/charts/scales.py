"""The range and the ticks of an axis."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

_MOST_TICKS = 7
_MARGIN = 0.03  # of the range, beyond the data
_FLAT = 1e-4  # a relative range that ticks of six digits could not tell apart
_LEAST_LOG_RANGE = 4  # the ratio below which even steps label a logarithmic axis best
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Axis:
    """from_zero: a linear axis that takes in 0. whole: of years or counts, with no tick between.

    grouped: whether thousands have commas.
    names: of the places 0, 1, ... on an axis of categories. reach: that of an axis without ticks.
    """

    label: str = ""
    log: bool = False
    from_zero: bool = False
    whole: bool = False
    grouped: bool = True
    names: Sequence[str] = ()
    reach: tuple[float, float] | None = None

    @property
    def caption(self) -> str:
        return f"{self.label} (log scale)" if self.log else self.label

    def can_show(self, values: np.ndarray) -> np.ndarray:
        return np.asarray(np.isfinite(values) & (values > 0 if self.log else True))


YEAR = Axis("Year", whole=True, grouped=False)


class Scale(NamedTuple):
    low: float
    high: float
    log: bool
    ticks: dict[float, str]

    def shares(self, values: np.ndarray) -> np.ndarray:
        """How far along the axis they lie: from 0 to 1 within it, and NaN if they have no place."""
        low, high = self.low, self.high
        if self.log:
            values, low, high = np.log(np.where(values > 0, values, np.nan)), *np.log([low, high])
        return np.asarray((values - low) / (high - low))


def scale_of(axis: Axis, values: np.ndarray, enclosing: bool) -> Scale:
    """With `enclosing`, the axis ends in ticks, so that every value can be read off.

    >>> list(scale_of(Axis(log=True), np.array([53, 174]), True).ticks.values())
    ['50', '100', '150', '200']
    >>> list(scale_of(Axis(log=True), np.array([2, 1500]), True).ticks.values())
    ['1', '10', '100', '1,000', '10,000']
    """
    if axis.reach:
        return Scale(*axis.reach, False, {})
    if axis.names:
        return Scale(-0.5, len(axis.names) - 0.5, False, dict(enumerate(axis.names)))
    values = np.append(values, [0] * axis.from_zero) if len(values) else np.ones(1)
    low, high = float(values.min()), float(values.max())
    if np.isclose(low, high, rtol=_FLAT, atol=0):
        low, high = (low / 2, low * 2) if axis.log else (low - (low != 0), high + 1)
    is_wide = axis.log and high > _LEAST_LOG_RANGE * low
    for ticks in _log_ticks(low, high) if is_wide else _even_ticks(low, high, axis.whole):
        ticks = ticks[ticks > 0] if axis.log else ticks
        first = max(int(np.searchsorted(ticks, low * (1 + 1e-9), side="right")) - 1, 0)
        ticks = ticks[first : np.searchsorted(ticks, high * (1 - 1e-9)) + 1]
        if len(ticks) <= _MOST_TICKS:
            break
    if enclosing:
        low, high = min(ticks[0], low), ticks[-1]
    elif axis.log:
        low, high = low / (high / low) ** _MARGIN, high * (high / low) ** _MARGIN
    else:
        low, high = low - _MARGIN * (high - low), high + _MARGIN * (high - low)
    shown = ticks[(ticks >= low) & (ticks <= high)]
    name = _number if axis.grouped else "{:.0f}".format
    return Scale(low, high, axis.log, {tick: name(tick) for tick in shown})


def _even_ticks(low: float, high: float, whole: bool) -> Iterator[np.ndarray]:
    """Ever sparser sets."""
    finest = int(np.log10(high - low) // 1) - 1
    for power in count(max(finest, 0) if whole else finest):
        for step in np.array([1, 2, 5]) * 10.0**power:
            yield (step * np.arange(low // step, high // step + 2)).round(12) + 0.0


def _log_ticks(low: float, high: float) -> Iterator[np.ndarray]:
    """Ever sparser sets."""
    first, last = int(np.log10(low) // 1), int(np.log10(high) // 1) + 1
    for steps in ([1, 2, 5], [1, 3]):
        yield np.outer(10.0 ** np.arange(first, last + 1), steps).ravel()
    for stride in count(1):
        yield 10.0 ** np.arange(first - first % stride, last + stride, stride)


def _number(value: float) -> str:
    if value == 0 or 0.9e-4 < abs(value) < 1e6:
        return f"{value:,.9g}".replace("-", "\N{MINUS SIGN}")
    digits, power = f"{value:.5e}".split("e")
    return f"{float(digits):g}·10".removeprefix("1·") + str(int(power)).translate(_SUPERSCRIPTS)
