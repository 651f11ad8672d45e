"""Citations by publication and age. Real and simulated curves are all measured on this."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from citedyn.platform.network import Network

_AGE_BITS = 20


@dataclass(frozen=True, eq=False)
class YearlyCitations:
    """An entry for each year in which a publication was cited, sorted by publication and age.

    years: (N,) of publication, ascending. publication, age, count: (M,).
    last_complete_year: later years are only partly covered.
    """

    years: np.ndarray
    publication: np.ndarray
    age: np.ndarray
    count: np.ndarray
    last_complete_year: int

    @classmethod
    def of(cls, network: Network) -> Self:
        complete = network.last_complete_year if network.size else 0
        return cls.count_up(network.years, network.cited, network.citation_years, complete)

    @classmethod
    def count_up(
        cls, years: np.ndarray, cited: np.ndarray, citing_years: np.ndarray, complete: int
    ) -> Self:
        """From the works' ascending years, and the target and the year of each citation."""
        ages = citing_years - years[cited]
        keys, count = np.unique(cited.astype(np.int64) << _AGE_BITS | ages, return_counts=True)
        publication, age = (part.astype(np.int32) for part in np.divmod(keys, 1 << _AGE_BITS))
        return cls(years, publication, age, count, complete)

    @property
    def size(self) -> int:
        return len(self.years)

    @cached_property
    def year(self) -> np.ndarray:
        """(M,) the calendar year of each entry."""
        return np.asarray(self.years[self.publication] + self.age)

    @cached_property
    def citations(self) -> np.ndarray:
        """(N,) citations received."""
        return self.total(self.count).astype(np.int64)

    @cached_property
    def earlier(self) -> np.ndarray:
        """(M,) the citations that the publication had received before the entry's year."""
        of_others = np.cumsum(self.citations) - self.citations
        return np.asarray(np.cumsum(self.count) - self.count - of_others[self.publication])

    @cached_property
    def peak_count(self) -> np.ndarray:
        """(N,) the most citations received in one year."""
        most = np.zeros(self.size, dtype=self.count.dtype)
        np.maximum.at(most, self.publication, self.count)
        return most

    @cached_property
    def peak_age(self) -> np.ndarray:
        """(N,) the first age at which that many came."""
        peaks = np.flatnonzero(self.count == self.peak_count[self.publication])
        peaks = peaks[np.diff(self.publication[peaks], prepend=-1) != 0]
        ages = np.zeros(self.size, dtype=np.int64)
        ages[self.publication[peaks]] = self.age[peaks]
        return ages

    @cached_property
    def first_count(self) -> np.ndarray:
        """(N,) citations received in the year of publication."""
        return self.total(self.count * (self.age == 0)).astype(np.int64)

    def total(self, values: np.ndarray) -> np.ndarray:
        """(N,) the sum of (M,) values for each publication."""
        return np.bincount(self.publication, values, minlength=self.size)
