"""Extrapolating how much will be published and cited."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from citedyn.platform.models.hawkes.curves import known_ages, pooled_rate
from citedyn.platform.network import Network, Volumes

_TREND_WINDOWS = (3, 6, 15)
_STEADINESS_WINDOW = 10
_DAMPING = 0.9
_LEAST_SMOOTHING = 0.3
_STEEPEST = 0.5
# Output can grow fast for long. Citations per publication do so only while a corpus is starting up.
_STEEPEST_INTENSITY = 0.07
_AGING_MEMORY = 7
_TRUSTED_CITATIONS = 200
_LEAST_AGING = 1e-4
_ROUNDS = 50
_FEWEST_AGES = 5
_RECENT_YEARS = 3


def extrapolate(series: np.ndarray, horizon: int, steepest: float = _STEEPEST) -> np.ndarray:
    """(H,) a positive yearly series carried on, with a damped trend in its logarithm.

    The trend is the median of a short, a middle and a long one. It counts as far as the series
    has moved steadily, and an unsteady series is averaged over more years.
    """
    logs = np.log(series[-max(_TREND_WINDOWS) :])
    if len(logs) < 2:
        return np.full(horizon, series[-1])
    slope = np.median([_slope(logs[-window:]) for window in _TREND_WINDOWS])
    logs = logs[-_STEADINESS_WINDOW:]
    steadiness = abs(logs[-1] - logs[0]) / (np.abs(np.diff(logs)).sum() + 1e-9)
    slope = np.clip(slope * steadiness, -steepest, steepest)
    lags = np.arange(len(logs))[::-1]
    weights = ((1 - _LEAST_SMOOTHING) * (1 - steadiness)) ** lags
    level = np.average(np.exp(logs + slope * lags), weights=weights)
    return level * np.exp(slope * np.cumsum(_DAMPING ** np.arange(1, horizon + 1)))


def future_volumes(past: Network, cutoff: int, horizon: int, rng: np.random.Generator) -> Volumes:
    """Extrapolated yearly sizes, with reference counts like those of the latest publications."""
    published, cited = (
        by_year(years, past, cutoff)[_quiet_years(past) :]
        for years in (past.years, past.citation_years)
    )
    sizes = np.round(extrapolate(published + 0.5, horizon) - 0.5).clip(min=0).astype(int)
    lengths = extrapolate((cited + 0.5) / (published + 0.5), horizon, _STEEPEST_INTENSITY)
    recent = past.references[past.size_by(past.last_year - _RECENT_YEARS) :]
    scaled = rng.choice(recent, sizes.sum()) * np.repeat(lengths, sizes) / max(recent.mean(), 1e-9)
    years = np.repeat(np.arange(cutoff + 1, cutoff + horizon + 1, dtype=np.int32), sizes)
    return Volumes(years, (scaled + rng.random(len(scaled))).astype(np.int64))


@dataclass(frozen=True, eq=False)
class AgePeriodModel:
    """An average publication gets aging[its age] * intensity[the year] citations.

    The intensity is the year's citations over the publications that compete for them, so it
    holds all change in volume. Both run on past the cutoff; intensity starts at `first_year`.
    """

    first_year: int
    aging: np.ndarray
    intensity: np.ndarray
    quiet_years: int

    @classmethod
    def of(cls, past: Network, cutoff: int, horizon: int) -> Self:
        published = by_year(past.years, past, cutoff)
        cited, span = by_year(past.citation_years, past, cutoff) + 0.5, len(published)
        # Aging drifts, so recent years count for more.
        weights = np.exp(-np.arange(span)[::-1] / _AGING_MEMORY) + 1e-9
        ages = past.citation_ages()
        by_age = np.bincount(ages, weights[past.citation_years - past.first_year], span)
        aging = np.ones(span)
        for _ in range(_ROUNDS):
            intensity = cited / np.convolve(published, aging)[:span]
            exposure = np.correlate(intensity * weights, published, "full")[span - 1 :]
            aging = pooled_rate(by_age + 1e-3 * weights[::-1], exposure)
            aging = np.maximum(aging / aging.max(), _LEAST_AGING)
        citations = aging * exposure * (by_age.sum() / (aging @ exposure))
        known = known_ages(published, least=_FEWEST_AGES)
        aging = _smoothed(aging[:known], citations[:known], span + horizon)
        intensity = cited / np.convolve(published, aging)[:span]
        quiet = _quiet_years(past)
        coming = extrapolate(intensity[quiet:], horizon, _STEEPEST_INTENSITY)
        return cls(past.first_year, aging, np.concatenate([intensity, coming]), quiet)

    def expected_after(self, published: np.ndarray, origin: int, horizon: int) -> np.ndarray:
        """(B, H) the average citations, in the years after `origin`, by year of publication."""
        years = origin + np.arange(1, horizon + 1)
        return self.aging[years - published[:, None]] * self.intensity[years - self.first_year]

    def expected_so_far(self, weights: np.ndarray) -> np.ndarray:
        """For each cohort, the average citations of the first years, which have these weights."""
        span = len(weights)
        return np.correlate(self.intensity[:span] * weights, self.aging[:span], "full")[span - 1 :]

    def extrapolation_ratio(self, origin: int, horizon: int) -> np.ndarray:
        """(H,) the intensity as extrapolated from an earlier year, over what it turned out."""
        span = origin - self.first_year + 1
        guess = extrapolate(self.intensity[self.quiet_years : span], horizon, _STEEPEST_INTENSITY)
        return guess / self.intensity[span : span + horizon]


def _quiet_years(past: Network) -> int:
    """The years before the first citation, which a stated --covered-from can stretch far."""
    return int(past.citation_years[0]) - past.first_year


def by_year(years: np.ndarray, past: Network, cutoff: int) -> np.ndarray:
    return np.bincount(years - past.first_year, minlength=cutoff - past.first_year + 1)


def _smoothed(aging: np.ndarray, citations: np.ndarray, length: int) -> np.ndarray:
    """The curve up to any age: a log-normal, bent to the data as far as there are citations.

    The oldest ages rest on a cohort or two, and their noise would otherwise steer the tail.
    Past them it goes on as a power law that does not rise.
    """
    x, seen = np.log(np.arange(length) + 0.5), len(aging)
    weights = np.sqrt(citations[1:] + 1e-6)
    shape = np.polyfit(x[1:seen], np.log(aging[1:]), 2, w=weights)
    if shape[0] > 0:
        shape = np.polyfit(x[1:seen], np.log(aging[1:]), 1, w=weights)
    fit = np.polyval(shape, x)
    fit[seen:] = fit[seen - 1] + np.polyval(np.polyder(shape), x[seen - 1]) * (
        x[seen:] - x[seen - 1]
    )
    fit[0], fit[seen - 1 :] = np.log(aging[0]), np.minimum.accumulate(fit[seen - 1 :])
    bend = np.log(aging) - fit[:seen]
    bend *= citations / (citations + _TRUSTED_CITATIONS)
    return np.exp(fit + np.pad(bend, (0, length - seen), mode="edge")).clip(min=_LEAST_AGING)


def _slope(values: np.ndarray) -> float:
    return float(np.polyfit(np.arange(len(values)), values, 1)[0])
