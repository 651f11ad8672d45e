"""A weighted sample of citation histories, which bounds the cost of fitting the dynamics."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from citedyn.platform.network import Network

# This many cost under half a second to fit. The much cited are preferred, as they tell the most.
_MOST_HISTORIES = 10_000
# A corpus of many centuries gets fewer, since each history has a cell for every year.
_MOST_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    """counts, direct: (B, A) citations by calendar year. cohort: (B,) years since the first.

    weights: (B,) how many publications each stands for.
    """

    counts: np.ndarray
    direct: np.ndarray
    cohort: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, network: Network, indirect: np.ndarray, seed: int) -> Self:
        """indirect: (E,) mask. A publication's chance rises with its citations."""
        chance, span = np.ones(network.size), network.last_year - network.first_year + 1
        if network.size > (wanted := min(_MOST_HISTORIES, _MOST_CELLS // span)):
            chance = _capped_shares(network.citations + 1.0, wanted)
        is_drawn = np.random.default_rng(seed).random(network.size) < chance
        rows, edges = np.flatnonzero(is_drawn), np.flatnonzero(is_drawn[network.cited])
        cells = np.searchsorted(rows, network.cited[edges]) * span
        cells += network.citation_years[edges] - network.first_year
        counts, direct = (
            np.bincount(cells, kept, len(rows) * span).reshape(-1, span).astype(float)
            for kept in (None, ~indirect[edges])
        )
        return cls(counts, direct, network.years[rows] - network.first_year, 1 / chance[rows])

    @property
    def span(self) -> int:
        return int(self.counts.shape[1])

    def ages(self, years: np.ndarray) -> np.ndarray:
        """(B, Y) in these years since the first, and 0 before publication."""
        return (years - self.cohort[:, None]).clip(min=0)


def _capped_shares(sizes: np.ndarray, wanted: int) -> np.ndarray:
    """Chances in proportion to size, of at most 1, that add up to about `wanted`."""
    chance = sizes * (wanted / sizes.sum())
    is_sure = chance >= 1
    return np.minimum(sizes * ((wanted - is_sure.sum()) / sizes[~is_sure].sum()), 1)
