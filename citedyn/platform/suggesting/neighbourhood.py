"""The works near a reference list, found by a random walk whose cost has a bound."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.suggesting.snapshot import Snapshot

# These bound a request's work. Chosen at earlier cutoffs, where more gained nothing.
WORKS = 700
STEPS = 3
_WALKERS = 250  # the works with most of the walk's weight take the next step
_CITERS_A_STEP = 20_000  # shared out among them; a hub gives its latest
_LONGEST_LIST = 2_000
_MOST_STARTS = 400
_DAMPING = 0.7


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """works: (L,) ascending. is_given: those of the reference list. visits: (steps, L) the walk's.

    cites: (L, L) the citations among them, with a row for each citing work.
    """

    snapshot: Snapshot
    works: np.ndarray
    is_given: np.ndarray
    visits: np.ndarray
    cites: csr_array

    @classmethod
    def of(cls, snapshot: Snapshot, references: np.ndarray, size: int = WORKS) -> Self:
        """`references` are ascending, and in the snapshot. A long list starts from a sample."""
        starts = references[:: -(-len(references) // _MOST_STARTS)]
        steps = [(starts, np.full(len(starts), 1 / len(starts)))]
        for _ in range(STEPS):
            steps.append(_step(snapshot, *steps[-1], max(_WALKERS, len(starts))))
        reached, weight = _summed(
            np.concatenate([works for works, _ in steps]),
            np.concatenate([weight * _DAMPING**n for n, (_, weight) in enumerate(steps)]),
        )
        works = np.union1d(starts, reached[_heaviest(weight, size + len(starts))])

        visits = np.zeros((STEPS, len(works)), dtype=np.float32)
        for row, (stepped, weight) in zip(visits, steps[1:], strict=True):
            found, at = _places(works, stepped)
            row[at] = weight[found]
        citing, cited = snapshot.references(works, _LONGEST_LIST)
        found, at = _places(works, cited)
        row_starts = np.searchsorted(citing[found], np.arange(len(works) + 1))
        cites = csr_array((np.ones(len(at), np.float32), at, row_starts), shape=(len(works),) * 2)
        return cls(snapshot, works, np.isin(works, references), visits, cites)


def _step(
    snapshot: Snapshot, works: np.ndarray, weight: np.ndarray, walkers: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each work shares its weight equally among its references and its citers."""
    kept = _heaviest(weight, walkers)
    works, weight = works[kept], weight[kept]
    citers = snapshot.citers(works, _CITERS_A_STEP // max(len(works), 1))
    row, reached = np.hstack([citers, snapshot.references(works, _LONGEST_LIST)])
    return _summed(reached, weight[row] / np.bincount(row)[row])


def _heaviest(weight: np.ndarray, count: int) -> np.ndarray:
    """Ascending places of the largest weights. Of equals, the last."""
    if len(weight) <= count:
        return np.arange(len(weight))
    bar = np.partition(weight, -count)[-count]
    above, tied = np.flatnonzero(weight > bar), np.flatnonzero(weight == bar)
    return np.sort(np.append(above, tied[len(above) - count :]))


def _summed(works: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    distinct, inverse = np.unique(works, return_inverse=True)
    return distinct, np.bincount(inverse, weight, len(distinct))


def _places(among: np.ndarray, works: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which of `works` are in an ascending array, and where those are."""
    at = np.searchsorted(among, works).clip(max=len(among) - 1)
    found = among[at] == works
    return found, at[found]
