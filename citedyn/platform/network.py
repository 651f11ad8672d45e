"""The citation graph as arrays: what models read, and what simulations return."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from citedyn.platform.provenance import digest

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def pair(citing: np.ndarray, cited: np.ndarray) -> np.ndarray:
    """Both ends in one integer, which sorts by citing and then cited."""
    return citing.astype(np.int64) << 32 | cited


def unpair(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (pairs >> 32).astype(np.int32), pairs.astype(np.int32)


def distinct(pairs: np.ndarray) -> np.ndarray:
    pairs = np.sort(pairs)
    return pairs[np.diff(pairs, prepend=-1) != 0]


def adjacency(size: int, citing: np.ndarray, cited: np.ndarray, dtype: type) -> csr_array:
    """(N, N) with a row for each citing publication. The citations are sorted by citing."""
    from scipy.sparse import csr_array

    starts = np.searchsorted(citing, np.arange(size + 1, dtype=citing.dtype)).astype(np.int32)
    return csr_array((np.ones(len(cited), dtype=dtype), cited, starts), shape=(size, size))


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
        kept = (years[cited] <= years[citing]) & (citing != cited)
        return cls(years, *unpair(distinct(pair(citing, cited)[kept])), partial_year)

    @cached_property
    def fingerprint(self) -> str:
        """Of the years and the citations, which are all that a model is fitted to."""
        return digest(self.years.data, self.citing.data, self.cited.data)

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

    def citation_ages(self) -> np.ndarray:
        """(E,) how old the cited work was at each citation."""
        return np.asarray(self.citation_years - self.years[self.cited])

    @cached_property
    def citations(self) -> np.ndarray:
        """(N,) citations received."""
        return np.bincount(self.cited, minlength=self.size)

    @cached_property
    def references(self) -> np.ndarray:
        """(N,) citations made."""
        return np.bincount(self.citing, minlength=self.size)

    @cached_property
    def linked(self) -> np.ndarray:
        """(N,) whether each cites or is cited."""
        return np.asarray(self.citations + self.references > 0)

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
        earlier = Network(self.years[:size], self.citing[:edges], self.cited[:edges], partial_year)
        if "citation_years" in vars(self):  # worked out already, and as large as the citations
            vars(earlier)["citation_years"] = self.citation_years[:edges]
        return earlier

    def adjacency(self, dtype: type = np.float32) -> csr_array:
        return adjacency(self.size, self.citing, self.cited, dtype)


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
