"""What a corpus has beside its years and citations, as arrays."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

AUTHOR, VENUE, WORD, OUTSIDE = "author", "venue", "word", "outside"


@dataclass(frozen=True, eq=False)
class Covariates:
    """For the N rows of a network. What a corpus lacks is absent.

    traits: by kind, (N, T) ones for each publication's authors, venue, words or outside works.
    season: (N,) how far into its year each appeared, from 0 to 1; NaN where that is not known.
    """

    traits: dict[str, csr_array] = field(default_factory=dict)
    season: np.ndarray | None = None


def incidence(size: int, row: np.ndarray, trait: np.ndarray) -> csr_array:
    """(N, T) from pairs in order of row, for the traits that two rows or more have.

    The columns are ordered by who has them and not by their names, so that sums round alike
    however a trait is spelt.
    """
    from scipy.sparse import csr_array

    counts = np.bincount(trait)
    shared = np.flatnonzero(counts > 1)
    centres = np.bincount(trait, np.sqrt(row + 1.0))[shared] / counts[shared]
    column = np.full(len(counts), -1, dtype=np.int32)
    column[shared[np.argsort(centres)]] = np.arange(len(shared))
    columns = column[trait]
    kept = columns >= 0
    starts = np.zeros(size + 1, dtype=np.int32)
    np.cumsum(np.bincount(row[kept], minlength=size), out=starts[1:])
    ones = np.ones(starts[-1], dtype=np.float32)
    return csr_array((ones, columns[kept], starts), shape=(size, len(shared))).sorted_indices()
