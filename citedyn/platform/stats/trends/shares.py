"""Yearly shares, and the logistic line through each."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, logit, rel_entr

LEAST_COUNT = 10  # fewer, however they fall, are hardly ever beyond chance
LEAST_YEARS = 3  # two must be left when one is set aside
# Jeffreys' prior, spread over the years. It keeps a slope finite when one year has everything.
_PRIOR_COUNT = 0.5
_MOST_STEPS, _LONGEST_STEP, _TOLERANCE = 100, 2.0, 1e-6  # of Newton's method, in log odds


class Line(NamedTuple):
    """(G,) the yearly change in log odds, its binomial variance, and how well the line fits."""

    slope: np.ndarray
    intercept: np.ndarray  # the log odds in the first year
    variance: np.ndarray
    log_likelihood: np.ndarray
    pearson: np.ndarray


@dataclass(frozen=True, eq=False)
class Shares:
    """(G, T) `counts` out of `totals` in consecutive years. A total of 0 leaves its year out."""

    counts: np.ndarray
    totals: np.ndarray

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, rows: slice | np.ndarray) -> Self:
        return type(self)(self.counts[rows], self.totals[rows])

    @cached_property
    def years_seen(self) -> np.ndarray:
        return np.asarray(np.count_nonzero(self.totals, axis=1))

    @cached_property
    def yearly_mean(self) -> np.ndarray:
        return np.asarray(self.counts.sum(axis=1) / self.years_seen)

    @cached_property
    def testable(self) -> np.ndarray:
        """(G,) whether each has enough to go by, and enough others to be compared with."""
        own, whole = self.counts.sum(axis=1), self.totals.sum(axis=1)
        return (np.minimum(own, whole - own) >= LEAST_COUNT) & (self.years_seen >= LEAST_YEARS)

    def halves(self) -> Self:
        """(G, 2) summed over the earlier and the later half of each one's years."""
        is_later = np.cumsum(self.totals > 0, axis=1) > self.years_seen[:, None] // 2
        counts, totals = (
            np.stack([values.sum(axis=1, where=half) for half in (~is_later, is_later)], axis=1)
            for values in (self.counts, self.totals)
        )
        return type(self)(counts, totals)

    def strongest_year(self, direction: np.ndarray) -> np.ndarray:
        """(G,) the year that does most for a slope of each one's sign."""
        level = self.counts.sum(axis=1, keepdims=True) / self.totals.sum(axis=1, keepdims=True)
        pull = (self.counts - level * self.totals) * self._time * direction[:, None]
        return np.asarray(pull.argmax(axis=1))

    def highest_year(self, line: Line) -> np.ndarray:
        """(G,) the year that lies the most standard deviations above a line."""
        log_odds = line.intercept[:, None] + np.outer(line.slope, np.arange(self.totals.shape[1]))
        expected = self.totals * expit(log_odds)
        return np.asarray(
            ((self.counts - expected) / np.sqrt(expected + _PRIOR_COUNT)).argmax(axis=1)
        )

    def without(self, year: np.ndarray) -> Self:
        is_kept = np.arange(self.totals.shape[1]) != year[:, None]
        return type(self)(self.counts * is_kept, self.totals * is_kept)

    def surprise(self, line: Line, year: np.ndarray) -> np.ndarray:
        """(G,) the binomial deviance of one year of each from a line."""
        rows, chance = np.arange(len(self)), expit(line.intercept + line.slope * year)
        count, total = self.counts[rows, year], self.totals[rows, year]
        rest = rel_entr(total - count, total * (1 - chance))
        return np.asarray(2 * (rel_entr(count, total * chance) + rest))

    def fit(self, slope: np.ndarray | None = None) -> Line:
        """By maximum likelihood: the best line, or the best with the given slopes."""
        prior = _PRIOR_COUNT * self.totals / self.totals.sum(axis=1, keepdims=True)
        counts, totals, time = self.counts + prior, self.totals + 2 * prior, self._time
        level = logit(counts.sum(axis=1) / totals.sum(axis=1))
        is_free, slope = slope is None, np.zeros(len(self)) if slope is None else slope
        for _ in range(_MOST_STEPS):
            log_odds = level[:, None] + slope[:, None] * time
            chance = expit(log_odds)
            residual, weight = counts - totals * chance, totals * chance * (1 - chance)
            centre = np.vecdot(weight, time) / weight.sum(axis=1)
            offset = time - centre[:, None]
            information = np.vecdot(weight, offset**2)
            tilt = is_free * np.vecdot(residual, offset) / information
            lift = residual.sum(axis=1) / weight.sum(axis=1) - tilt * centre
            step = np.abs(lift) + np.abs(tilt) * time.std(axis=1)
            if step.max(initial=0) < _TOLERANCE:
                break
            damping = _LONGEST_STEP / np.maximum(step, _LONGEST_STEP)
            level, slope = level + damping * lift, slope + damping * tilt
        likelihood = np.vecdot(counts, log_odds) - np.vecdot(totals, np.logaddexp(0, log_odds))
        # A count where the line expects next to none would otherwise outweigh all the others.
        pearson = (residual**2 / np.maximum(weight, _PRIOR_COUNT / time.shape[1])).sum(axis=1)
        return Line(slope, log_odds[:, 0], 1 / information, likelihood, pearson)

    @cached_property
    def _time(self) -> np.ndarray:
        """(G, T) years from the middle of each one's totals."""
        years = np.arange(self.totals.shape[1])
        return np.asarray(years - (self.totals @ years / self.totals.sum(axis=1))[:, None])
