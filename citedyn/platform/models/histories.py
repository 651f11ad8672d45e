"""Citations by publication and age: what the models of single publications are fitted to."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from citedyn.errors import CitedynError
from citedyn.platform.network import Network


@dataclass(frozen=True, eq=False)
class Histories:
    """counts: (N, A) citations at each age.

    ages: (N,) the last age observed, so that what follows is censored; -1 if there is none.
    """

    counts: csr_array
    ages: np.ndarray

    @classmethod
    def of(cls, network: Network) -> Self:
        """A partly covered last year counts as not yet observed: it would read as a collapse."""
        until = network.last_complete_year
        kept = network.citation_years <= until
        if not kept.any():
            raise CitedynError(
                f"Every citation is from {network.last_year}, which is only partly covered. "
                "Load at least one complete year of citations."
            )
        cited = network.cited[kept]
        age = network.citation_years[kept] - network.years[cited]
        shape = (network.size, until - network.first_year + 1)
        counts = csr_array((np.ones(len(cited), np.int32), (cited, age)), shape=shape)
        return cls(counts, until - network.years)

    def dense(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(B, A) counts and whether each was observed, up to the oldest age among `rows`."""
        width = max(int(self.ages[rows].max()) + 1, 1)
        observed = np.arange(width) <= self.ages[rows, None]
        return self.counts[rows][:, :width].toarray(), observed


def blocks(rows: np.ndarray, size: int) -> Iterator[np.ndarray]:
    for start in range(0, len(rows), size):
        yield rows[start : start + size]
