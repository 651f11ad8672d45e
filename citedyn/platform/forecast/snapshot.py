"""The corpus as it stood at one time: the end of a year, or part of the way into the next."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.forecast.volumes import AgePeriodModel
from citedyn.platform.network import Network

# The share of a citation's weight that is left a year later.
MEMORIES = np.array([0.01, 0.5, 0.75, 0.9, 1.0])
LAST_YEAR, SHORT, MIDDLE, LONG, EVER = range(5)
PRIOR_CITATIONS = 0.5
_LEAST_WEIGHT = 1e-20  # smaller float32 numbers are slow to compute with


class Cohorts(NamedTuple):
    """(C,) the runs of equal years among ascending ones."""

    years: np.ndarray
    starts: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, years: np.ndarray) -> Self:
        starts = np.append(0, np.flatnonzero(years[1:] != years[:-1]) + 1)
        return cls(years[starts], starts, np.diff(starts, append=len(years)))

    def means(self, values: np.ndarray) -> np.ndarray:
        return (np.add.reduceat(values, self.starts) / self.sizes).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`network` has the years up to `origin`, and `share` of the next one's citations.

    counts: the task's citations by publication and calendar year, of which it reads its own years.
    newcomers: the rows that its publications of that next year have in the task's own network.
    """

    network: Network
    origin: int
    baseline: AgePeriodModel
    counts: csr_array
    share: float
    newcomers: np.ndarray

    @property
    def complete(self) -> int:
        """How many publications are of complete years."""
        return self.network.size - len(self.newcomers)

    @cached_property
    def rows(self) -> np.ndarray:
        """(N,) where each publication is in the task's own network."""
        return np.append(np.arange(self.complete), self.newcomers)

    @cached_property
    def graph(self) -> csr_array:
        return self.network.adjacency()

    @cached_property
    def references(self) -> np.ndarray:
        return np.diff(self.graph.indptr).astype(np.float32)

    @cached_property
    def cohorts(self) -> Cohorts:
        return Cohorts.of(self.network.years)

    @cached_property
    def age(self) -> np.ndarray:
        """(N,) in the latest year that has begun."""
        return self.origin + bool(self.share) - self.network.years

    @cached_property
    def seen(self) -> np.ndarray:
        """(N,) the citations of the unfinished year."""
        cited = self.network.cited[self.network.citation_count_by(self.origin) :]
        return np.bincount(cited, minlength=self.network.size)

    @cached_property
    def decay(self) -> np.ndarray:
        """(5, Y) what is left under each memory of the weight of each year that has begun."""
        lags = np.arange(self.age[0] + 1.0)[::-1]
        if self.share:
            lags = (lags - 1 + self.share).clip(min=0)
        return MEMORIES[:, None] ** lags + _LEAST_WEIGHT

    @cached_property
    def fading(self) -> np.ndarray:
        """(5, N) what is left of the weight of each publication's year."""
        return self._of_each(self.decay)

    @cached_property
    def got(self) -> np.ndarray:
        """(5, N) citations so far, faded."""
        got = np.ascontiguousarray((self.own_rows(self.counts) @ self.year_weights.T).T)
        if self.share:
            got += self.seen.astype(np.float32)
        return got

    @cached_property
    def year_weights(self) -> np.ndarray:
        """(5, years of `counts`) the decay of the complete years, and 0 for all later ones."""
        weights = np.zeros((len(MEMORIES), self.counts.shape[1]), np.float32)
        span = self.origin - self.network.first_year + 1
        weights[:, :span] = self.decay[:, :span]
        return weights

    @cached_property
    def usual(self) -> np.ndarray:
        """(5, N) what `got` is for an average publication of each one's cohort."""
        weights = self.decay.copy()
        weights[:, -1] *= self.share or 1
        return self._of_each(np.stack([*map(self.baseline.expected_so_far, weights)]))

    @cached_property
    def standing(self) -> np.ndarray:
        """(5, N)."""
        return log_ratio(self.got, self.usual)

    def expected(self, rows: np.ndarray, horizon: int) -> np.ndarray:
        """(B, H) the citations still to come to an average publication of each row's cohort."""
        expected = self.baseline.expected_after(self.network.years[rows], self.origin, horizon)
        expected[:, 0] *= 1 - self.share
        return expected

    def own_rows(self, matrix: csr_array) -> csr_array:
        """(N, ?) of a matrix with the task's rows. They are not copied if they are its first."""
        size = self.network.size
        if len(self.newcomers) and self.newcomers[-1] >= size:
            return matrix[self.rows]
        parts = matrix.data, matrix.indices, matrix.indptr[: size + 1]
        return csr_array(parts, shape=(size, matrix.shape[1]))

    def cohort_mean(self, values: np.ndarray) -> np.ndarray:
        return self.cohorts.means(values).repeat(self.cohorts.sizes)

    def centred(self, values: np.ndarray) -> np.ndarray:
        return values - self.cohort_mean(values)

    def _of_each(self, by_year: np.ndarray) -> np.ndarray:
        """(5, N) from (5, Y)."""
        of_cohorts = by_year[:, self.cohorts.years - self.network.first_year]
        return of_cohorts.astype(np.float32).repeat(self.cohorts.sizes, axis=1)


def log_ratio(above: np.ndarray, below: np.ndarray, prior: float = PRIOR_CITATIONS) -> np.ndarray:
    ratio = above + prior
    ratio /= below + prior
    return np.log(ratio, out=ratio)
