"""Adjusting the shipped ranker to one corpus, by hiding references of its latest publications.

Only the last layer moves. On a corpus that the weights had never seen, this won back half of what
training on it would have given.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from citedyn.platform.suggesting.features import describe
from citedyn.platform.suggesting.index import CitationIndex
from citedyn.platform.suggesting.neighbourhood import Neighbourhood
from citedyn.platform.suggesting.ranker import score_works
from citedyn.platform.suggesting.snapshot import Snapshot
from citedyn.progress import progress

# Chosen at earlier cutoffs, where 800 examples did no better than 300.
_EXAMPLES = 300
_RIDGE = 60.0
_CONTENDERS = 200
_STEPS = 40
_LATEST, _MOST_TRIED = 1_200, 5_000  # publications
_FEWEST_REFERENCES = 3
_FEWEST_EXAMPLES = 30
_HALVED_SHARE = 0.6  # the other examples show any number of references
_LIST_POWER = 0.75  # a long list counts for more than a short one, but not in proportion
NOT_TUNED = np.empty(0, np.float32)


class Example(NamedTuple):
    """hidden: (L,) a weight for each hidden reference among the works, and otherwise 0."""

    near: Neighbourhood
    features: np.ndarray
    hidden: np.ndarray


def hide_references(snapshot: Snapshot, work: int, rng: np.random.Generator) -> Example | None:
    """Of a publication after the snapshot. None if its references have nothing to teach."""
    references = snapshot.index.references_of(work)
    references = rng.permutation(references[snapshot.has(references)])
    if (count := len(references)) < _FEWEST_REFERENCES:
        return None
    shown = (count + 1) // 2 if rng.random() < _HALVED_SHARE else int(rng.integers(1, count))
    near = Neighbourhood.of(snapshot, np.sort(references[:shown]))
    hidden = np.isin(near.works, references[shown:]) / (count - shown) ** _LIST_POWER
    return Example(near, describe(near), hidden.astype(np.float32)) if hidden.any() else None


def tune(index: CitationIndex, year: int) -> np.ndarray:
    """Weights for the ranker's `evidence`, to add to its scores. Nothing after `year` is used."""
    rows = []
    with progress("Adjusting the ranker to this corpus", _EXAMPLES) as advance:
        for near, features, hidden in islice(_examples(index, year), _EXAMPLES):
            scores, evidence = score_works(features, near.cites)
            scores[near.is_given] = np.finfo(np.float32).min / 2
            best = np.argsort(-scores, kind="stable")[:_CONTENDERS]
            # Every example gets as many contenders, by repeating one that has no chance.
            best = np.pad(best, (0, _CONTENDERS - len(best)), "edge")
            rows.append((scores[best], evidence[best], hidden[best]))
            advance(1)
    if len(rows) < _FEWEST_EXAMPLES:
        return NOT_TUNED
    return _fit(*map(np.stack, zip(*rows, strict=True)))


def _examples(index: CitationIndex, year: int) -> Iterator[Example]:
    rng, end = np.random.default_rng(0), index.published_by(year)
    start = max(min(index.published_by(year - 1), end - _LATEST), 0)
    for work in rng.permutation(np.arange(start, end))[:_MOST_TRIED]:
        if example := hide_references(Snapshot(index, year, index.years[work] - 1), work, rng):
            yield example


def _fit(scores: np.ndarray, evidence: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    """A ridge-penalised softmax regression. scores, hidden: (E, C). evidence: (E, C, K)."""
    flat, wanted = evidence.reshape(scores.size, -1), hidden.sum(axis=1, keepdims=True)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        change = (flat @ weights.astype(np.float32)).reshape(scores.shape)
        logs = log_softmax(scores + change, axis=1)
        gradient = (np.exp(logs) * wanted - hidden).ravel() @ flat + _RIDGE * weights
        return _RIDGE / 2 * weights @ weights - (hidden * logs).sum(dtype=float), gradient

    start, options = np.zeros(flat.shape[1]), {"maxiter": _STEPS}
    return minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x.astype(np.float32)
