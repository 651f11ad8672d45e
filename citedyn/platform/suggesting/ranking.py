"""The works that a reference list most likely lacks, best first."""

from collections.abc import Callable

import numpy as np
from scipy.special import softmax

from citedyn.platform.suggesting.features import describe
from citedyn.platform.suggesting.neighbourhood import WORKS, Neighbourhood
from citedyn.platform.suggesting.ranker import score_works
from citedyn.platform.suggesting.snapshot import Snapshot

WIDE_WORKS = 20_000  # about all that the walk reaches

# Says which of some works may be listed.
Listable = Callable[[np.ndarray], np.ndarray]


def rank(
    snapshot: Snapshot, references: np.ndarray, limit: int, listable: Listable, tuning: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Works, and for each its chance of being any one further reference, among those nearby.

    If the usual neighbourhood has too few to list, a wider one adds to them, so a longer or a
    narrower list keeps the order of a plain one.
    """
    near = Neighbourhood.of(snapshot, references)
    works, chances = _ranked(near, listable, tuning)
    if len(works) < limit and len(near.works) >= WORKS:
        more, slimmer = _ranked(
            Neighbourhood.of(snapshot, references, WIDE_WORKS), listable, tuning
        )
        is_new = ~np.isin(more, works)
        works, chances = np.append(works, more[is_new]), np.append(chances, slimmer[is_new])
    return works[:limit], np.minimum.accumulate(chances[:limit])


def _ranked(
    near: Neighbourhood, listable: Listable, tuning: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    works = near.works[~near.is_given]
    if len(works) == 0:
        return works, np.empty(0)
    scores, evidence = score_works(describe(near), near.cites)
    if len(tuning):
        scores += evidence @ tuning
    chances = softmax(scores[~near.is_given].astype(float))
    order = np.argsort(-chances, kind="stable")
    order = order[listable(works[order])]
    return works[order], chances[order]
