"""The corpus as it stood at one time: the end of a year, or part of the way into the next."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.forecast.volumes import AgePeriodModel
from citedyn.platform.network import Network

# The share of a citation's weight that is left a year later.
MEMORIES = np.array([0.01, 0.5, 0.75, 0.9, 1.0])
LAST_YEAR, SHORT, MIDDLE, LONG, EVER = range(5)
PRIOR_CITATIONS = 0.5


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`network` has the years up to `origin`, and `share` of the next one's citations.

    newcomers: the rows that its publications of that next year have in the task's own network.
    """

    network: Network
    origin: int
    baseline: AgePeriodModel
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
        """(A, 5) what is left of a year's weight under each memory, by how long ago it was."""
        lags = np.arange(self.age[0] + 1.0)
        if self.share:
            lags = (lags - 1 + self.share).clip(min=0)
        return MEMORIES ** lags[:, None]

    @cached_property
    def fading(self) -> np.ndarray:
        """(N, 5) what is left of the weight of each publication's year."""
        return (self.decay + 1e-20).astype(np.float32)[self.age]

    @cached_property
    def got(self) -> np.ndarray:
        """(N, 5) citations so far, faded."""
        return self.graph.T @ self.fading

    @cached_property
    def usual(self) -> np.ndarray:
        """(N, 5) the same, for an average publication of each one's cohort."""
        weights = self.decay.copy()
        weights[0] *= self.share or 1
        by_cohort = [self.baseline.expected_so_far(memory[::-1]) for memory in weights.T]
        return np.column_stack(by_cohort).astype(np.float32)[self._cohort]

    @cached_property
    def standing(self) -> np.ndarray:
        """(N, 5)."""
        return log_ratio(self.got, self.usual)

    def expected(self, rows: np.ndarray, horizon: int) -> np.ndarray:
        """(B, H) the citations still to come to an average publication of each row's cohort."""
        expected = self.baseline.expected_after(self.network.years[rows], self.origin, horizon)
        expected[:, 0] *= 1 - self.share
        return expected

    def cohort_mean(self, values: np.ndarray) -> np.ndarray:
        means = np.bincount(self._cohort, values) / self._cohort_sizes
        return means.astype(np.float32)[self._cohort]

    def centred(self, values: np.ndarray) -> np.ndarray:
        return values - self.cohort_mean(values)

    @cached_property
    def _cohort(self) -> np.ndarray:
        return self.network.years - self.network.first_year

    @cached_property
    def _cohort_sizes(self) -> np.ndarray:
        return np.maximum(np.bincount(self._cohort), 1)


def log_ratio(above: np.ndarray, below: np.ndarray, prior: float = PRIOR_CITATIONS) -> np.ndarray:
    return np.log((above + prior) / (below + prior))
