"""Whether a share's trend is beyond chance."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from citedyn.platform.stats.blocks import blocks
from citedyn.platform.stats.trends.shares import Line, Shares

LEVEL = 0.95  # of the intervals
_BURST_DEVIANCE = 6.63  # which one ordinary year in a hundred exceeds
_FEWEST_TO_SEE_A_BURST = 5  # years; the line through fewer others may lead anywhere
# Four standard deviations, among ten or more a year. In smaller counts, setting the bursts aside
# hid how common lesser ones are, and raised the false discoveries of benchmarks/trends.py.
_GLARING_DEVIANCE, _GLARING_MEAN = 16, 10
# Estimates of dispersion are skewed, so their mean lies about here. Unlike it, this ignores strays.
_USUAL_QUANTILE = 2 / 3
# An estimate of dispersion below this share of the usual is luck, which its log would exaggerate.
_LEAST_DISPERSION = 1 / 3
_SMALLEST_CLASS = 20  # shares, whose usual dispersion is then known to about a tenth
_LEAST_BORROWED = 2  # degrees of freedom, however much dispersions differ
_FEWEST_FOR_DRIFT = 3  # of fewer, none is typical
_TEMPORARIES = 20  # arrays that a fit holds for each of its counts


class Trends(NamedTuple):
    """(G,) the yearly change in log odds with its interval, and the two-sided p-value."""

    slope: np.ndarray
    low: np.ndarray
    high: np.ndarray
    luck: np.ndarray


def find_trends(shares: Shares) -> Trends:
    """A quasi-binomial likelihood ratio test of each of some `testable` shares.

    - The dispersion is a share's own about its line, and at least 1 and the usual at its size.
    - One that soars takes from all others. So a slope between 0 and the median slope is no trend.
    - If the strongest year is a burst, such as a special issue, the trend must hold without it.
    """
    if not len(shares):
        return Trends(*np.empty((4, 0)))
    shares = _without_glaring_bursts(shares)
    line = Line(*np.hstack([shares[rows].fit() for rows in _blocks(shares)]))
    freedom = shares.years_seen - 2.0
    own, usual = line.pearson / freedom, np.ones(len(shares))
    for alike in _size_classes(shares.yearly_mean):
        usual[alike] = max(np.quantile(own[alike], _USUAL_QUANTILE), 1)
        freedom[alike] += _borrowed_freedom(own[alike] / usual[alike], freedom[alike])
    dispersion = np.maximum(own, usual)

    drift = np.median(line.slope) if len(shares) >= _FEWEST_FOR_DRIFT else 0
    null = np.clip(line.slope, min(drift, 0), max(drift, 0))
    deviance = [
        _deviance(shares[rows], Line(*(part[rows] for part in line)), null[rows], usual[rows])
        for rows in _blocks(shares)
    ]
    luck = 2 * stdtr(freedom, -np.sqrt(np.concatenate(deviance) / dispersion))
    margin = stdtrit(freedom, (1 + LEVEL) / 2) * np.sqrt(dispersion * line.variance)
    return Trends(line.slope, line.slope - margin, line.slope + margin, luck)


def _without_glaring_bursts(shares: Shares) -> Shares:
    """One would swell the dispersion, and so hide a trend in the other years."""
    rows = np.flatnonzero(
        (shares.yearly_mean >= _GLARING_MEAN) & (shares.years_seen > _FEWEST_TO_SEE_A_BURST)
    )
    large, left_out = shares[rows], np.full(len(shares), -1)
    year = large.highest_year(large.fit())
    calm = large.without(year).fit()
    dispersion = np.maximum(calm.pearson / (large.years_seen - 3), 1)
    is_glaring = large.surprise(calm, year) > _GLARING_DEVIANCE * dispersion
    left_out[rows[is_glaring]] = year[is_glaring]
    return shares.without(left_out)


def _size_classes(sizes: np.ndarray) -> list[np.ndarray]:
    """Dispersion grows with size. The largest form a class, and each class is twice the last."""
    ends = _SMALLEST_CLASS * (2 ** np.arange(1, len(sizes).bit_length()) - 1)
    return np.split(np.argsort(-sizes, kind="stable"), ends[ends <= len(sizes) // 2])


def _borrowed_freedom(dispersions: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """The more alike the dispersions, the more the others tell of each (Smyth 2004).

    The log of an estimate with d degrees of freedom has a variance of about 2 / d.
    """
    spread = np.log(np.maximum(dispersions, _LEAST_DISPERSION)).var() - np.mean(2 / freedom)
    of_others = (freedom.sum() - freedom) / 2
    return np.asarray(
        np.minimum(of_others, max(2 / spread, _LEAST_BORROWED) if spread > 0 else np.inf)
    )


def _deviance(shares: Shares, line: Line, null: np.ndarray, dispersion: np.ndarray) -> np.ndarray:
    """Of the null slope. Where the strongest year may be a burst, no more than it is without it."""
    direction = np.sign(line.slope - null)
    year = shares.strongest_year(direction)
    rest = shares.without(year)
    calm = rest.fit()
    gain = line.log_likelihood - shares.fit(null).log_likelihood
    calm_gain = calm.log_likelihood - rest.fit(null).log_likelihood
    calm_gain[np.sign(calm.slope - null) != direction] = 0
    is_burst = shares.surprise(calm, year) > _BURST_DEVIANCE * dispersion
    is_burst |= shares.years_seen < _FEWEST_TO_SEE_A_BURST
    return 2 * np.maximum(np.where(is_burst, np.minimum(gain, calm_gain), gain), 0)


def _blocks(shares: Shares) -> Iterator[slice]:
    return blocks(np.full(len(shares), shares.counts.shape[1] * _TEMPORARIES))
