"""The h-indices of groups in many outcomes at once, from their works in any order."""

import numpy as np

from citedyn.platform.stats.indicators import h_index

_HIGHEST = 1_000  # three times any on record; it bounds the memory for a huge group


class HIndices:
    """A group of n works has a slot for each count from n or more down to 0, so none is sorted."""

    def __init__(self, sizes: np.ndarray, outcomes: int) -> None:
        self._highest = np.minimum(sizes, _HIGHEST)
        self._zero = (self._highest + 1).cumsum() - 1
        self._works = np.zeros((self._zero[-1] + 1, outcomes), dtype=np.int32)

    def add(self, owner: np.ndarray, citations: np.ndarray) -> None:
        """(B,) the groups of some works, and (B, outcomes) their citations."""
        outcomes = self._works.shape[1]
        cells = np.minimum(citations, self._highest[owner, None], dtype=np.intp, casting="unsafe")
        cells *= -outcomes
        cells += self._zero[owner, None] * outcomes
        cells += np.arange(outcomes)
        np.add.at(self._works.reshape(-1), cells.reshape(-1), np.int32(1))

    def result(self) -> np.ndarray:
        """(G, outcomes)."""
        found = np.zeros((len(self._zero), self._works.shape[1]), dtype=np.int16)
        reaching = np.zeros(found.shape, dtype=np.int32)
        for count in range(self._highest.max(), 0, -1):
            able = np.flatnonzero(self._highest >= count)
            reaching[able] += self._works[self._zero[able] - count]
            found[able] += reaching[able] >= count
        return found


def h_indices(sizes: np.ndarray, citations: np.ndarray) -> np.ndarray:
    """(G,) in one outcome. citations: of the groups' works, group by group."""
    return h_index(np.repeat(np.arange(len(sizes)), sizes), citations.astype(np.int64), len(sizes))
