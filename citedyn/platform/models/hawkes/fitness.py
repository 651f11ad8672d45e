"""Telling a publication's fitness from what its age and the volume of the citing years bring."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from citedyn.platform.models.hawkes.curves import TINY, gamma_shape, pooled_rate

# The paper's window for fitness.
EARLY_YEARS = 3
# Volume is read from citations to works this young: how older ones are cited drifts over decades.
_VOLUME_AGES = 5
_ROUNDS = 200
# Enough to keep a year without citations above zero, and too few to move a year that has some.
_BORROWED_CITATIONS = 0.1
# A cohort's means lean on the corpus's as if it had this many more publications.
_BORROWED_PUBLICATIONS = 5


@dataclass(frozen=True, eq=False)
class AveragePublication:
    """An average publication gets aging[its age] * volume[the year] direct citations.

    A year's volume is its citations over the publications that compete for them. Both leave out
    what appeared before the corpus began, so their ratio does not fall in its first years as the
    reference counts do. Citing within the year is a habit of its own, which preprints brought to
    some fields, so `same_year` has each cohort's mean at age 0. All are (A,), and aging sums to 1.
    """

    aging: np.ndarray
    volume: np.ndarray
    same_year: np.ndarray

    @classmethod
    def of(cls, published: np.ndarray, years: np.ndarray, ages: np.ndarray) -> Self:
        """A Poisson fit. published: (A,) by year. years, ages: (E,) of each direct citation."""
        span = len(published)

        def aging_at(volume: np.ndarray, by_age: np.ndarray) -> np.ndarray:
            return pooled_rate(by_age, np.correlate(volume, published, "full")[span - 1 :]) + TINY

        young = (ages >= 1) & (ages <= _VOLUME_AGES)
        by_age, by_year = (np.bincount(each[young], minlength=span) for each in (ages, years))
        volume = np.ones(span)
        for _ in range(_ROUNDS):
            competing = np.convolve(published, aging_at(volume, by_age))[:span]
            volume = (by_year + _BORROWED_CITATIONS) / (competing + _BORROWED_CITATIONS)
        aging = aging_at(volume, np.bincount(ages, minlength=span))
        lent = _BORROWED_PUBLICATIONS * aging[0] * volume
        within = np.bincount(years[ages == 0], minlength=span)
        same_year = (within + lent) / (published + _BORROWED_PUBLICATIONS)
        return cls(aging / aging.sum(), volume * aging.sum(), same_year)

    def earned(self, cohort: np.ndarray, years: int | None = None) -> np.ndarray:
        """(N,) its citations so far, or in its first `years`; 0 for a cohort not yet observed."""
        later = np.append(0, self.aging[1:years])
        earned = self.same_year + np.correlate(self.volume, later, "full")[len(later) - 1 :]
        return np.append(earned, 0)[cohort.clip(max=len(earned))]


def early_fitness(
    average: AveragePublication, cohort: np.ndarray, cited: np.ndarray, ages: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """The (N,) means and (N,) shapes of the gamma posteriors, and the shape of their prior.

    cohort: (N,) years since the first. cited, ages: (E,) of each direct citation.

    A first year or two spread wider than all three do, since January's publications have a head
    start on December's. That excess is no fitness, so the youngest cohorts' counts weigh less.
    """
    observed = (len(average.volume) - cohort).clip(0, EARLY_YEARS)
    shapes = np.ones(observed.max() + 1)
    for years in range(1, len(shapes)):
        counts = np.bincount(cited[ages < years], minlength=len(cohort))
        exposure = average.earned(cohort, years)
        usual = _cohort_means(counts, exposure, cohort)
        shapes[years] = gamma_shape(*(x[observed >= years] for x in (counts, usual * exposure)))
    shape = float(shapes[-1])
    weight = 1 / (1 + exposure * (1 / shapes[observed] - 1 / shape).clip(min=0))
    posterior = shape + weight * counts
    return posterior / (shape / usual + weight * exposure), posterior, shape


def lifetime_fitness(
    direct: np.ndarray, exposure: np.ndarray, shape: float
) -> tuple[np.ndarray, np.ndarray]:
    """The means and shapes of the gamma posteriors, given all the direct citations so far."""
    return (shape + direct) / (shape + exposure), shape + direct


def _cohort_means(counts: np.ndarray, exposure: np.ndarray, cohort: np.ndarray) -> np.ndarray:
    lent = _BORROWED_PUBLICATIONS * exposure.mean()
    return ((np.bincount(cohort, counts) + lent) / (np.bincount(cohort, exposure) + lent))[cohort]
