"""Who cites each venue: a Poisson model of the citations between venues, year by year.

A work of venue u in year t cites an issue of venue v, which is one year's publications, at the rate

    volume[t] * affinity[v, u] * the issue's size * its fitness * aging[its age]

So a venue's citations rise and fall with the issues of the venues that cite it, itself included.
Citations within a year take no part: the papers of one workshop may all cite each other.

The constants were chosen on generated venues and on archaeology journals up to 2014.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import coo_array, csr_array

IMPACT_WINDOW = 5
# Enough citing years to hold two issues of a triennial venue.
CITING_YEARS = 7
_AGES = np.arange(1, IMPACT_WINDOW + 1)
# What a year's evidence is worth one year later.
MEMORY = 0.7
# The gamma shape of one publication's fitness. An issue's is the sum over its publications.
_FITNESS_SHAPE = 0.7
# A venue's audience leans on the corpus's as if it had this many more citations.
_BORROWED_CITATIONS = 1
# Each year and age leans on the mean of all by this many citations (Jeffreys' prior).
_PRIOR_CITATIONS = 0.5
# How many times its habit a venue's works may cite next year.
_LONGEST = 1.5
_ROUNDS = 20
TINY = 1e-9


class Citations(NamedTuple):
    """(E,) the citing and the cited venue, the citing year's column, and the cited work's age."""

    source: np.ndarray
    target: np.ndarray
    year: np.ndarray
    age: np.ndarray


@dataclass(frozen=True, eq=False)
class Audiences:
    """affinity = own + borrowed (a column) * habit (a row), which keeps it sparse.

    own: (V, V). borrowed: (V,). habit: (V,) how much a work of each venue cites.
    volume: (Y,) of the last citing years. stock: (V, Y + 1) size * fitness * aging, summed over
    the issues that count in each of them and in the next. covered: (Y + 1,) the share of aging
    that falls on years of the corpus, which is under 1 in its first five.
    """

    own: csr_array
    borrowed: np.ndarray
    habit: np.ndarray
    volume: np.ndarray
    stock: np.ndarray
    covered: np.ndarray

    @classmethod
    def of(cls, published: np.ndarray, citations: Citations) -> Self:
        """published: (V, IMPACT_WINDOW + Y), oldest first. Citations are of the last Y years."""
        citing = published[:, IMPACT_WINDOW:]
        venues, span = citing.shape
        source, target, year, age = citations
        weight = MEMORY ** np.arange(span)[::-1]
        counts = np.zeros((venues, span, IMPACT_WINDOW))
        np.add.at(counts, (target, year, age - 1), weight[year])
        pairs = coo_array((weight[year], (target, source)), shape=(venues, venues))
        pairs.sum_duplicates()
        # (Y + 1, ages) the column of the issue that has each age in each year.
        issue = np.arange(span + 1)[:, None] + IMPACT_WINDOW - _AGES
        by_issue = np.eye(published.shape[1])[issue[:-1]]
        prior = _FITNESS_SHAPE * published + TINY
        shape = prior + np.tensordot(counts, by_issue)
        fitness, aging, volume = np.ones(published.shape), np.ones(IMPACT_WINDOW), np.ones(span)
        for _ in range(_ROUNDS):
            offered = (published * fitness)[:, issue[:-1]] * aging * (weight * volume)[:, None]
            own, borrowed, habit = _affinities(pairs, offered.sum(2), citing)
            rates = offered * (own @ citing + np.outer(borrowed, habit @ citing))[..., None]
            by_year = _shortfall(counts, rates, volume, (0, 2))
            rates *= by_year[:, None]
            by_age = _shortfall(counts, rates, aging, (0, 1))
            volume, aging = volume * by_year, aging * by_age
            fitness = shape / (prior + np.tensordot(rates * by_age, by_issue) / fitness)
        stock = ((published * fitness)[:, issue] * aging).sum(2)
        covered = (published.sum(0).cumsum() > 0)[issue] @ aging / aging.sum()
        return cls(own, borrowed, habit, volume, stock, covered)

    def coming(self, issues: np.ndarray) -> np.ndarray:
        """(V, B) next year's citations at a volume of 1, given (V, B) issue sizes.

        Reference lists lengthen only so far when their favourite venues grow. Otherwise a small
        venue that cites itself and then grows would soar.
        """
        stock = self.stock[:, -1]
        lengths = stock @ self.own + (stock @ self.borrowed) * self.habit
        kept = np.minimum(_LONGEST * self.habit * stock.sum() / (lengths + TINY), 1)
        return stock[:, None] * self.reach(issues * kept[:, None])

    def reach(self, published: np.ndarray) -> np.ndarray:
        """(V, B) each venue's citations at a stock and a volume of 1, given (V, B) issue sizes."""
        return self.own @ published + np.outer(self.borrowed, self.habit @ published)


def _affinities(
    pairs: coo_array, offered: np.ndarray, citing: np.ndarray
) -> tuple[csr_array, np.ndarray, np.ndarray]:
    """`own`, `borrowed` and `habit`. offered, citing: (V, Y) the weighted stock, and the citers."""
    habit = pairs.sum(0) / (citing @ offered.sum(0) + TINY)
    borrowed = _BORROWED_CITATIONS / (offered @ (habit @ citing) + _BORROWED_CITATIONS)
    target, source = pairs.coords
    exposure = sum(a[target] * b[source] for a, b in zip(offered.T, citing.T, strict=True))
    own = (1 - borrowed[target]) * pairs.data / exposure
    return csr_array((own, pairs.coords), shape=pairs.shape), borrowed, habit


def _shortfall(
    counts: np.ndarray, rates: np.ndarray, factors: np.ndarray, axes: tuple[int, int]
) -> np.ndarray:
    """What to multiply the factors of one axis by, for the rates to add up to the counts."""
    exposure = rates.sum(axes) / factors
    lent = _PRIOR_CITATIONS * exposure.sum() / counts.sum()
    return (counts.sum(axes) + _PRIOR_CITATIONS) / (exposure + lent) / factors
