"""What the default forecaster knows of each publication from the citations within the corpus.

Counts are compared with the average publication of the same cohort, so that a feature means the
same in any year and what is learned at earlier cutoffs carries over.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, sparray

from citedyn.platform.forecast.snapshot import (
    EVER,
    LAST_YEAR,
    LONG,
    MIDDLE,
    PRIOR_CITATIONS,
    SHORT,
    Snapshot,
    log_ratio,
)

# The first columns, which other modules use by position. All three are logarithms.
STANDING, RECENT_CITATIONS, AGE = range(3)
CITATION_FEATURES = 28

_HOPS = 2


def citation_features(now: Snapshot, counts: csr_array) -> Iterator[np.ndarray]:
    """(N,) columns. counts: the complete years' citations by publication and age."""
    got, standing = now.got, now.standing
    momentum = standing[:, SHORT] - standing[:, EVER]
    references = now.network.references.astype(np.float32)
    length = np.log((references + 1) / (now.cohort_mean(references) + 1))
    log_age = np.log1p(now.age, dtype=np.float32)
    yield from (standing[:, MIDDLE], np.log(got[:, MIDDLE] + PRIOR_CITATIONS), log_age)
    yield from (standing[:, m] - standing[:, MIDDLE] for m in (LAST_YEAR, SHORT, LONG, EVER))
    yield from (np.log1p(got[:, EVER]), now.age == 0, now.age == 1)
    yield from (length, length / (1 + got[:, MIDDLE]))
    yield log_ratio(_spread_out(now, counts), got[:, MIDDLE])

    freshness = np.log((got[:, SHORT] + 0.5) / (got[:, EVER] + 1))
    of_references = averages(
        now.graph, [momentum, standing[:, SHORT], log_age, freshness], np.ones_like(length)
    )
    of_references = [now.centred(values) for values in of_references]
    yield from of_references
    # A citer's references are the co-cited works.
    yield from of_citers(now, [standing[:, SHORT], momentum, length, *of_references])
    yield from _of_neighbourhood(now, references)


def of_citers(now: Snapshot, columns: list[np.ndarray]) -> list[np.ndarray]:
    return averages(now.graph.T, columns, now.fading[:, MIDDLE])


def averages(links: sparray, columns: list[np.ndarray], weights: np.ndarray) -> list[np.ndarray]:
    """Weighted means over each row's links, less the overall mean, shrunk where links are few."""
    sums = links @ np.column_stack([weights, *(column * weights for column in columns)])
    overall = sums.sum(axis=0, dtype=np.float64)
    mean = (overall[1:] / max(overall[0], 1e-9)).astype(np.float32)
    return list(((sums[:, 1:] - mean * sums[:, :1]) / (sums[:, :1] + 1.5)).T)


def _of_neighbourhood(now: Snapshot, references: np.ndarray) -> list[np.ndarray]:
    """Ratios of sums over the neighbourhood: its momentum, last year, standing and youth."""
    graph, got, usual, fading = now.graph, now.got, now.usual, now.fading
    hubs = np.sqrt(1 + got[:, EVER:])
    expected = usual[:, SHORT] * np.exp(now.standing[:, EVER])
    above = np.column_stack([got[:, [SHORT, LAST_YEAR, EVER]] / hubs, fading[:, SHORT]])
    below = np.column_stack([expected, got[:, MIDDLE], usual[:, EVER]]) / hubs
    around = np.column_stack([above, below, fading[:, LONG]])
    for _ in range(_HOPS):
        around += graph @ around + graph.T @ around
        around /= (1 + references + got[:, EVER])[:, None]
    above, below = np.hsplit(around, 2)
    return [now.centred(values) for values in log_ratio(above, below, prior=0.02).T]


def _spread_out(now: Snapshot, counts: csr_array) -> np.ndarray:
    """Recent citations with each year's under a root: a burst says less than a steady flow."""
    cells = counts[: now.complete].tocoo()
    lag = now.age[cells.row] - cells.col
    weights = np.where(lag >= bool(now.share), now.decay[:, MIDDLE][lag.clip(min=0)], 0)
    return np.bincount(cells.row, weights * np.sqrt(cells.data), len(now.age)) + np.sqrt(now.seen)
