"""What the default forecaster knows of each publication at the end of a year.

Counts are compared with the average publication of the same cohort, so that a feature means the
same in any year and what is learned at earlier cutoffs carries over.
"""

import numpy as np
from scipy.sparse import csr_array, sparray

from citedyn.platform.forecast.volumes import AgePeriodModel
from citedyn.platform.network import Network

# The first columns, which other modules use by position. All three are logarithms.
STANDING, RECENT_CITATIONS, AGE = range(3)

# The share of a citation's weight that is left a year later.
_MEMORIES = np.array([0.01, 0.5, 0.75, 0.9, 1.0])
_LAST_YEAR, _SHORT, _MIDDLE, _LONG, _EVER = range(5)
_PRIOR_CITATIONS = 0.5
_HOPS = 2


def describe(
    network: Network, counts: csr_array, origin: int, baseline: AgePeriodModel
) -> np.ndarray:
    """(N, F) for the publications up to `origin`. counts: citations by publication and age."""
    network = network.until(origin)
    graph, age = network.adjacency(), origin - network.years
    cohort = network.years - network.first_year
    sizes = np.maximum(np.bincount(cohort), 1)

    def cohort_mean(values: np.ndarray) -> np.ndarray:
        return (np.bincount(cohort, values) / sizes).astype(np.float32)[cohort]

    fading = (_MEMORIES ** np.arange(age[0] + 1)[:, None] + 1e-20).astype(np.float32)[age]
    got = graph.T @ fading
    usual = np.column_stack([baseline.expected_until(origin, memory) for memory in _MEMORIES])
    usual = usual.astype(np.float32)[cohort]
    standing = _log_ratio(got, usual)
    momentum = standing[:, _SHORT] - standing[:, _EVER]
    references = network.references.astype(np.float32)
    length = np.log((references + 1) / (cohort_mean(references) + 1))
    log_age = np.log1p(age, dtype=np.float32)
    own = [
        standing[:, _MIDDLE],
        np.log(got[:, _MIDDLE] + _PRIOR_CITATIONS),
        log_age,
        *(standing[:, m] - standing[:, _MIDDLE] for m in (_LAST_YEAR, _SHORT, _LONG, _EVER)),
        np.log1p(got[:, _EVER]),
        age == 0,
        age == 1,
        length,
        length / (1 + got[:, _MIDDLE]),
        _log_ratio(_spread_out(counts, age), got[:, _MIDDLE]),
    ]

    freshness = np.log((got[:, _SHORT] + 0.5) / (got[:, _EVER] + 1))
    of_references = _averages(
        graph, [momentum, standing[:, _SHORT], log_age, freshness], np.ones_like(length)
    )
    of_references = [values - cohort_mean(values) for values in of_references]
    # A citer's references are the co-cited works.
    of_citers = _averages(
        graph.T, [standing[:, _SHORT], momentum, length, *of_references], fading[:, _MIDDLE]
    )

    # Ratios of sums over the neighbourhood: its momentum, youth, last year and standing.
    hubs = np.sqrt(1 + got[:, _EVER:])
    expected = usual[:, _SHORT] * np.exp(standing[:, _EVER])
    above = np.column_stack([got[:, [_SHORT, _LAST_YEAR, _EVER]] / hubs, fading[:, _SHORT]])
    below = np.column_stack([expected, got[:, _MIDDLE], usual[:, _EVER]]) / hubs
    around = np.column_stack([above, below, fading[:, _LONG]])
    for _ in range(_HOPS):
        around += graph @ around + graph.T @ around
        around /= (1 + references + got[:, _EVER])[:, None]
    above, below = np.hsplit(around, 2)
    growth = _log_ratio(above, below, prior=0.02).T
    of_neighbourhood = [values - cohort_mean(values) for values in growth]
    return np.stack([*own, *of_references, *of_citers, *of_neighbourhood], dtype=np.float32).T


def _log_ratio(above: np.ndarray, below: np.ndarray, prior: float = _PRIOR_CITATIONS) -> np.ndarray:
    return np.log((above + prior) / (below + prior))


def _spread_out(counts: csr_array, age: np.ndarray) -> np.ndarray:
    """Recent citations with each year's under a root: a burst says less than a steady flow."""
    cells = counts[: len(age)].tocoo()
    lag = age[cells.row] - cells.col
    weights = np.append(_MEMORIES[_MIDDLE] ** np.arange(age[0] + 1), 0)[lag.clip(min=-1)]
    return np.bincount(cells.row, weights * np.sqrt(cells.data), len(age))


def _averages(links: sparray, columns: list[np.ndarray], weights: np.ndarray) -> list[np.ndarray]:
    """Weighted means over each row's links, less the overall mean, shrunk where links are few."""
    sums = links @ np.column_stack([weights, *(column * weights for column in columns)])
    overall = sums.sum(axis=0, dtype=np.float64)
    mean = (overall[1:] / max(overall[0], 1e-9)).astype(np.float32)
    return list(((sums[:, 1:] - mean * sums[:, :1]) / (sums[:, :1] + 1.5)).T)
