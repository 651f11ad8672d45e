"""Measures of a forecast against what came, and their bootstrap intervals."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from citedyn.platform.models.distributions import Counts

_CRPS_LEVELS = (np.arange(40) + 0.5) / 40
_RESAMPLES = 400
_CONFIDENCE = 0.95


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, means: np.ndarray) -> Self:
        """From `Bootstrap.means`, or from sums and differences of them."""
        tail = (1 - _CONFIDENCE) / 2
        low, high = np.nanquantile(means[1:], [tail, 1 - tail])
        return cls(float(means[0]), float(low), float(high))


def as_row(measures: Mapping[str, Estimate]) -> dict[str, float]:
    """Each measure under its name, and the ends of its interval under `_low` and `_high`."""
    return {
        f"{name}{suffix}": number
        for name, estimate in measures.items()
        for suffix, number in zip(("", "_low", "_high"), estimate, strict=True)
    }


def log_error(predicted: np.ndarray, actual: np.ndarray) -> np.ndarray:
    return np.abs(np.log1p(predicted) - np.log1p(actual))


def top_share(values: np.ndarray, share: float) -> np.ndarray:
    """(B,) 1 for those in the top share and 0 for the rest; ties split the places left."""
    places = max(round(share * len(values)), 1)
    bar = np.sort(values)[-places]
    above, tied = values > bar, values == bar
    return above + tied * (places - above.sum()) / tied.sum()


def coverage(forecast: Counts, actual: np.ndarray, level: float) -> np.ndarray:
    """The chance that the randomised probability integral transform lies in the central interval.

    Counts tie so often that plainly asking whether low <= actual <= high would flatter.
    """
    start, end = 1 - forecast.at_least(actual), 1 - forecast.at_least(actual + 1)
    low, high = (1 - level) / 2, (1 + level) / 2
    end = np.maximum(end, start + 1e-9)  # an outcome may lie between two draws
    return np.asarray((end.clip(low, high) - start.clip(low, high)) / (end - start))


def crps(forecast: Counts, actual: np.ndarray) -> np.ndarray:
    """(B,) the continuous ranked probability score: twice the mean quantile loss."""
    excess = forecast.quantiles(list(_CRPS_LEVELS)) - actual
    return 2 * (excess * ((excess > 0) - _CRPS_LEVELS[:, None])).mean(axis=0)


class Bootstrap:
    """Resamples of B publications, the same for every forecaster and measure."""

    def __init__(self, size: int, seed: int) -> None:
        rng = np.random.default_rng(seed)
        draws = (rng.integers(size, size=size) for _ in range(_RESAMPLES))
        self._repeats = np.stack([np.bincount(rows, minlength=size) for rows in draws], dtype=float)

    def mean(self, values: np.ndarray, weights: np.ndarray | None = None) -> Estimate:
        if len(values) == 0:
            return Estimate(np.nan, np.nan, np.nan)
        return Estimate.of(self.means(values, weights))

    def means(self, values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """The mean itself, and then that of each resample; NaN where one has no weight.

        The resamples are shared, so the difference of two such arrays is a paired one.
        """
        weights = np.ones(len(values)) if weights is None else weights
        sums, totals = self._repeats @ (values * weights), self._repeats @ weights
        resampled = sums / np.where(totals > 0, totals, np.nan)
        return np.append(np.average(values, weights=weights), resampled)
