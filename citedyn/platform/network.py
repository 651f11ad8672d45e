"""The citation graph as arrays: what models read, and what simulations return."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# A last year with less than this share of the recent yearly output is taken as partly covered.
PARTIAL_YEAR_SHARE = 0.6
_STRAY_SHARE = 0.15
_LARGEST_TAIL = 0.05


@dataclass(frozen=True, eq=False)
class Network:
    """Dated publications in order of time, and their citations to the same or an earlier year.

    years: (N,) int32, ascending. A publication is its position here.
    citing, cited: (E,) int32 positions, sorted by citing and then cited, without repeats.
    partial_year: the first year that the source does not cover in full, if there is one.
    """

    years: np.ndarray
    citing: np.ndarray
    cited: np.ndarray
    partial_year: int | None = None

    @classmethod
    def from_edges(
        cls, years: ArrayLike, citing: ArrayLike, cited: ArrayLike, partial_year: int | None = None
    ) -> Network:
        """Build from ascending years and edges in any order.

        Repeats, self-citations and citations to a later year are left out.
        """
        years = np.asarray(years, dtype=np.int32)
        if np.any(years[1:] < years[:-1]):
            raise ValueError("years must be ascending")
        citing, cited = np.asarray(citing, dtype=np.int64), np.asarray(cited, dtype=np.int64)
        pairs = (citing << 32 | cited)[(years[cited] <= years[citing]) & (citing != cited)]
        pairs.sort()
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        return cls(years, (pairs >> 32).astype(np.int32), pairs.astype(np.int32), partial_year)

    @property
    def size(self) -> int:
        return len(self.years)

    @property
    def citation_count(self) -> int:
        return len(self.citing)

    @property
    def first_year(self) -> int:
        return int(self.years[0])

    @property
    def last_year(self) -> int:
        return int(self.years[-1])

    @property
    def last_complete_year(self) -> int:
        ended = self.last_year if self.partial_year is None else self.partial_year - 1
        return min(self.last_year, ended)

    @cached_property
    def citation_years(self) -> np.ndarray:
        """(E,) the year in which each citation was made, ascending."""
        return self.years[self.citing]

    @cached_property
    def citations(self) -> np.ndarray:
        """(N,) citations received."""
        return np.bincount(self.cited, minlength=self.size)

    @cached_property
    def references(self) -> np.ndarray:
        """(N,) citations made."""
        return np.bincount(self.citing, minlength=self.size)

    def size_by(self, year: int) -> int:
        """How many publications have appeared by the end of a year."""
        return int(np.searchsorted(self.years, np.int32(year), side="right"))

    def citation_count_by(self, year: int) -> int:
        """How many citations have been made by the end of a year."""
        return int(np.searchsorted(self.citing, np.int32(self.size_by(year))))

    def until(self, year: int) -> Network:
        """The corpus as it stood at the end of a year. Positions do not change."""
        size, edges = self.size_by(year), self.citation_count_by(year)
        partial_year = (
            self.partial_year if self.partial_year and self.partial_year <= year else None
        )
        return Network(self.years[:size], self.citing[:edges], self.cited[:edges], partial_year)

    def adjacency(self, dtype: type = np.float32) -> csr_array:
        """(N, N) with a row for each citing publication."""
        from scipy.sparse import csr_array

        starts = np.zeros(self.size + 1, dtype=np.int32)
        np.cumsum(self.references, out=starts[1:])
        ones: np.ndarray = np.ones(self.citation_count, dtype=dtype)
        return csr_array((ones, self.cited, starts), shape=(self.size, self.size))


@dataclass(frozen=True, eq=False)
class Volumes:
    """Publications for a simulation to create.

    years: (M,) ascending. references: (M,) how many citations each makes.
    """

    years: np.ndarray
    references: np.ndarray

    @classmethod
    def of(cls, network: Network, after: int | None = None) -> Volumes:
        """The true volumes of a corpus, or of its years after a cutoff."""
        start = 0 if after is None else network.size_by(after)
        return cls(network.years[start:], network.references[start:])


def find_partial_year(years: np.ndarray) -> int | None:
    """The year from which coverage ends: it has far fewer publications than the three before it,
    and any later year has only strays, such as forthcoming or misdated works."""
    if len(years) == 0:
        return None
    first = int(np.quantile(years, 1 - _LARGEST_TAIL)) - 3
    counts = np.bincount(years[years >= first] - first)
    for index in range(3, len(counts)):
        usual = float(np.median(counts[index - 3 : index]))
        beyond_chance = usual - counts[index] > 3 * np.sqrt(usual)
        has_ended = counts[index + 1 :].max(initial=0) < _STRAY_SHARE * usual
        if counts[index] < PARTIAL_YEAR_SHARE * usual and beyond_chance and has_ended:
            return first + index
    return None
