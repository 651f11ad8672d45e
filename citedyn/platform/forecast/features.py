"""What the default forecaster knows of each publication from the citations within the corpus.

Counts are compared with the average publication of the same cohort, so that a feature means the
same in any year and what is learned at earlier cutoffs carries over.

The graph multiplies one column at a time. That stays in the cache, and is faster than all at once.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.sparse import sparray

from citedyn.platform.forecast.focus import Focus
from citedyn.platform.forecast.snapshot import (
    EVER,
    LAST_YEAR,
    LONG,
    MIDDLE,
    PRIOR_CITATIONS,
    SHORT,
    log_ratio,
)

# The first columns, which other modules use by position. All three are logarithms.
STANDING, RECENT_CITATIONS, AGE = range(3)
CITATION_FEATURES = 28

_PRIOR_LINKS = 1.5  # by which a mean over links leans towards the overall one


def citation_features(focus: Focus) -> Iterator[np.ndarray]:
    """(R,) columns."""
    now, rows = focus.now, focus.rows
    momentum = now.standing[SHORT] - now.standing[EVER]
    length = log_ratio(now.references, now.cohort_mean(now.references), prior=1)
    log_age = np.log1p(now.age, dtype=np.float32)
    got, standing, age = now.got[:, rows], now.standing[:, rows], now.age[rows]
    yield from (standing[MIDDLE], np.log(got[MIDDLE] + PRIOR_CITATIONS), log_age[rows])
    yield from (standing[m] - standing[MIDDLE] for m in (LAST_YEAR, SHORT, LONG, EVER))
    yield from (np.log1p(got[EVER]), age == 0, age == 1)
    yield from (length[rows], length[rows] / (1 + got[MIDDLE]))
    yield log_ratio(_spread_out(focus), got[MIDDLE])

    freshness = np.log((now.got[SHORT] + 0.5) / (now.got[EVER] + 1))
    columns = [momentum, now.standing[SHORT], log_age, freshness]
    of_references = [
        now.centred(_average(now.graph, column, now.references, _mean(column, now.got[EVER])))
        for column in columns
    ]
    yield from (column[rows] for column in of_references)
    # A citer's references are the co-cited works.
    yield from of_citers(focus, [now.standing[SHORT], momentum, length, *of_references])
    yield from _of_neighbourhood(focus)


def of_citers(focus: Focus, columns: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """(R,) from (N,) columns. Recent citers count for more."""
    now = focus.now
    for column in columns:
        faded = column * now.fading[MIDDLE]
        overall = _mean(column, now.fading[MIDDLE] * now.references)
        yield _average(focus.citers, faded, now.got[MIDDLE][focus.rows], overall)


def _mean(column: np.ndarray, weights: np.ndarray) -> float:
    return float((column * weights).sum()) / max(float(weights.sum()), 1e-9)


def _average(links: sparray, column: np.ndarray, weight: np.ndarray, overall: float) -> np.ndarray:
    """The mean over each row's links, which have this `weight` in all, less the `overall` mean."""
    return (links @ column - overall * weight) / (weight + _PRIOR_LINKS)


def _of_neighbourhood(focus: Focus) -> Iterator[np.ndarray]:
    """Ratios of sums within two links: the momentum, last year, standing and youth there."""
    now, rows = focus.now, focus.rows
    got, usual, citers = now.got, now.usual, now.graph.T
    hubs, members = np.sqrt(1 + got[EVER]), 1 + now.references + got[EVER]

    def around(values: np.ndarray) -> np.ndarray:
        near = (values + now.graph @ values + citers @ values) / members
        return (near[rows] + focus.references @ near + focus.citers @ near) / members[rows]

    def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
        return focus.centred(log_ratio(around(above), around(below), prior=0.02))

    yield ratio(got[SHORT] / hubs, usual[SHORT] * np.exp(now.standing[EVER]) / hubs)
    yield ratio(got[LAST_YEAR] / hubs, got[MIDDLE] / hubs)
    yield ratio(got[EVER] / hubs, usual[EVER] / hubs)
    yield ratio(now.fading[SHORT], now.fading[LONG])


def _spread_out(focus: Focus) -> np.ndarray:
    """Recent citations with each year's under a root: a burst says less than a steady flow."""
    now, rows = focus.now, focus.rows
    roots = now.counts[now.rows[rows]]
    np.sqrt(roots.data, out=roots.data)
    return roots @ now.year_weights[MIDDLE] + np.sqrt(now.seen[rows])
