"""Predictive distributions of counts, for B publications in H coming years."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import betainc
from scipy.stats import nbinom

POISSON_SIZE = 1e6
_LARGEST_SUMMED_MEAN = 30
_LEAST_MEAN = 1e-12


class Counts(ABC):
    """An array of distributions. Each kind also has a `mean` of that array's shape."""

    @abstractmethod
    def last(self) -> Self:
        """The last year alone."""

    @abstractmethod
    def at_least(self, counts: np.ndarray) -> np.ndarray:
        """The chance of these counts or more."""

    @abstractmethod
    def quantiles(self, levels: Sequence[float]) -> np.ndarray:
        """(L, ...) at ascending levels."""

    def summary(self, level: float) -> np.ndarray:
        """(3, ...) the low end of the central interval, the median, and the high end."""
        return self.quantiles([(1 - level) / 2, 0.5, (1 + level) / 2])


@dataclass(frozen=True, eq=False)
class NegativeBinomial(Counts):
    """Variance = mean + mean^2 / size. Both arrays have one shape."""

    mean: np.ndarray
    size: np.ndarray

    @classmethod
    def from_moments(cls, mean: np.ndarray, variance: np.ndarray) -> Self:
        square = np.maximum(mean, _LEAST_MEAN) ** 2
        return cls(mean, square / np.maximum(variance - mean, square / POISSON_SIZE))

    def last(self) -> Self:
        return type(self)(self.mean[:, -1], self.size[:, -1])

    def log_chance(self, counts: np.ndarray) -> np.ndarray:
        """Of exactly these counts."""
        return np.asarray(nbinom.logpmf(counts, self.size, self.size / (self.size + self.mean)))

    def at_least(self, counts: np.ndarray) -> np.ndarray:
        chance = betainc(np.maximum(counts, 1), self.size, self.mean / (self.size + self.mean))
        return np.where(counts <= 0, 1, chance)

    def quantiles(self, levels: Sequence[float]) -> np.ndarray:
        mean, size = self.mean.ravel().astype(float), self.size.ravel().astype(float)
        wanted, large = np.array(levels), mean > _LARGEST_SUMMED_MEAN
        exact = nbinom.ppf(wanted[:, None], size[large], (size / (size + mean))[large])
        # Most means are small, and adding up their few terms is far faster than a root search.
        rows, found = np.flatnonzero(~large), np.zeros((len(levels), len(mean)))
        odds, size = (mean / (size + mean))[rows], size[rows]
        term = reached = np.exp(size * np.log1p(-odds))
        count = 0
        while (short := reached < levels[-1]).any():
            rows, odds, size, term, reached = (x[short] for x in (rows, odds, size, term, reached))
            found[wanted.searchsorted(reached, side="right"), rows] += 1  # and each level above
            term = term * odds * (size + count) / (count + 1)
            reached, count = reached + term, count + 1
        found = found.cumsum(axis=0)
        found[:, large] = exact
        return found.reshape(len(levels), *self.mean.shape)


@dataclass(frozen=True, eq=False)
class PartlySeen(NegativeBinomial):
    """Counts of which some are `seen` already. `mean` includes them; `size` is that of the rest."""

    seen: np.ndarray

    @property
    def rest(self) -> NegativeBinomial:
        return NegativeBinomial(np.maximum(self.mean - self.seen, _LEAST_MEAN), self.size)

    def last(self) -> Self:
        return type(self)(self.mean[:, -1], self.size[:, -1], self.seen[:, -1])

    def log_chance(self, counts: np.ndarray) -> np.ndarray:
        return self.rest.log_chance(counts - self.seen)

    def at_least(self, counts: np.ndarray) -> np.ndarray:
        return self.rest.at_least(counts - self.seen)

    def quantiles(self, levels: Sequence[float]) -> np.ndarray:
        return self.rest.quantiles(levels) + self.seen


class Rule(NegativeBinomial):
    """A naive rule's own number in place of a median, with Poisson margins."""

    @classmethod
    def of(cls, numbers: np.ndarray) -> Self:
        return cls(numbers, np.full(numbers.shape, POISSON_SIZE))

    def summary(self, level: float) -> np.ndarray:
        low, _, high = super().summary(level)
        return np.stack([np.minimum(low, self.mean), self.mean, np.maximum(high, self.mean)])


@dataclass(frozen=True, eq=False)
class Draws(Counts):
    """Simulated counts, with the runs on the last axis."""

    counts: np.ndarray

    @property
    def mean(self) -> np.ndarray:
        return self.counts.mean(axis=-1)

    def last(self) -> Self:
        return type(self)(self.counts[:, -1])

    def at_least(self, counts: np.ndarray) -> np.ndarray:
        return (self.counts >= counts[..., None]).mean(axis=-1)

    def quantiles(self, levels: Sequence[float]) -> np.ndarray:
        ranks = np.ceil(np.round(np.array(levels) * self.counts.shape[-1], 9)).astype(int) - 1
        return np.moveaxis(np.sort(self.counts)[..., ranks], -1, 0)


def uncertain_rates(total: NegativeBinomial | Draws) -> tuple[np.ndarray, np.ndarray]:
    """The citations still expected, and the squared coefficient of variation of that."""
    if isinstance(total, Draws):
        total = NegativeBinomial.from_moments(total.mean, total.counts.var(axis=-1))
    rest = total.rest if isinstance(total, PartlySeen) else total
    return rest.mean, 1 / rest.size


class Forecast(NamedTuple):
    """Each year's new citations, and their running sum from the cutoff."""

    yearly: NegativeBinomial | Draws
    total: NegativeBinomial | Draws

    @classmethod
    def from_moments(
        cls, mean: np.ndarray, variance: np.ndarray, total_variance: np.ndarray
    ) -> Self:
        return cls(
            NegativeBinomial.from_moments(mean, variance),
            NegativeBinomial.from_moments(mean.cumsum(axis=1), total_variance),
        )


# Takes (B,) positions in the corpus. Its memory grows with B, so callers go block by block.
Predictor = Callable[[np.ndarray], Forecast]
BLOCK = 8192
