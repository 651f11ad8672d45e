"""The fitted curves, and the rates that they give publications in the past or in years to come."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.models.hawkes.curves import at_ages
from citedyn.platform.models.hawkes.fitness import AveragePublication
from citedyn.platform.models.hawkes.process import Process, Rates

# Coming years have the mean volume of two, so that a biennial conference is in it once.
_RECENT_YEARS = 2


@dataclass(frozen=True, eq=False)
class Dynamics:
    """`average` has the curves of direct citations. Years count from the corpus's first."""

    average: AveragePublication
    indirect_aging: np.ndarray
    indirect_volume: np.ndarray
    process: Process

    @property
    def last_year(self) -> int:
        return len(self.indirect_volume) - 1

    def from_birth(
        self, fitness: np.ndarray, years: int, cohort: np.ndarray | None = None
    ) -> Rates:
        """The first years of (B,) publications: as their cohorts had them, or else as of now."""
        ages, size = np.arange(years), len(fitness)
        if cohort is None:
            direct, gain = self._held(ages[None], self.last_year)
        else:
            lived = cohort[:, None] + ages
            direct = self.average.volume[lived] * at_ages(self.average.aging, ages)
            direct[:, 0] = self.average.same_year[cohort]
            gain = self.indirect_volume[lived] * at_ages(self.indirect_aging, ages)
        gain = np.broadcast_to(gain, (size, years))
        return Rates(fitness[:, None] * direct, gain, np.zeros((size, years)), np.zeros(size))

    def after(
        self, year: int, ahead: np.ndarray, fitness: np.ndarray, ages: np.ndarray, by_lag: csr_array
    ) -> Rates:
        """The consecutive years `ahead` of `year`, at the volumes that it ended with.

        ages: (B,) in that year. by_lag: (B, A) citations, by how long before it they were made.
        """
        direct, gain = self._held(ages[:, None] + ahead, year)
        kernel = at_ages(self.process.kernel, np.arange(by_lag.shape[1])[:, None] + ahead)
        return Rates(fitness[:, None] * direct, gain, by_lag @ kernel, by_lag.sum(axis=1))

    def _held(self, ages: np.ndarray, year: int) -> tuple[np.ndarray, np.ndarray]:
        """The direct rate of a fitness of 1, and the gain, at the volumes up to a year."""
        every_age = np.arange(ages.max(initial=0) + 1)

        def held(volume: np.ndarray, aging: np.ndarray) -> np.ndarray:
            return (volume[: year + 1][-_RECENT_YEARS:].mean() * at_ages(aging, every_age))[ages]

        direct = held(self.average.volume, self.average.aging)
        return direct, held(self.indirect_volume, self.indirect_aging)
