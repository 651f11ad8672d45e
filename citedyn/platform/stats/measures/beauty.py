"""The beauty coefficient: how long and deep a sleep was, and how high the peak after it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from citedyn.deferred import np
from citedyn.platform.properties import Property
from citedyn.platform.stats.measures.base import Measure

if TYPE_CHECKING:
    from citedyn.platform.stats.yearly import YearlyCitations


def beauty(yearly: YearlyCitations) -> np.ndarray:
    """(N,) the coefficient of Ke et al. (2015).

    B is the sum of (l_t - c_t) / max(1, c_t) from age 0 to the first peak, where c_t counts the
    citations at age t, and l is the line from c_0 to the peak.

    >>> from citedyn.platform.network import Network
    >>> from citedyn.platform.stats.yearly import YearlyCitations
    >>> late = Network.from_edges([0] + [4] * 10, range(1, 11), [0] * 10)
    >>> float(beauty(YearlyCitations.of(late))[0])
    15.0
    """
    publication, age, count = yearly.publication, yearly.age, yearly.count
    first, height, peak = yearly.first_count, yearly.peak_count, yearly.peak_age
    line = first[publication] + ((height - first) / np.maximum(peak, 1))[publication] * age
    # A quiet year adds the whole height of the line. So add that for all, and correct the rest.
    corrections = yearly.total((line / count - 1 - line) * (age <= peak[publication]))
    return np.where(peak > 0, (peak + 1) * (first + height) / 2 + corrections, 0.0)


def beauty_threshold(coefficients: np.ndarray) -> float:
    """What a high coefficient passes: the 99th percentile, which suits any span, and at least 1."""
    return max(float(np.quantile(coefficients, 0.99)), 1.0)


MEASURE = Measure(
    [Property("beauty", float, "The beauty coefficient of Ke et al. (2015)")],
    lambda measuring: {"beauty": beauty(measuring.yearly)},
)
