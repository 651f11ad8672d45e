"""The two label rules of PST-Bench, and its metric."""

from collections.abc import Sequence

import numpy as np

from citedyn.platform.tracing.tei.document import Document
from citedyn.platform.tracing.tei.matching import matching_titles


def complete_labels(document: Document, source_titles: Sequence[str]) -> np.ndarray:
    """(entries,) whether an entry's title, of either kind, is that of a source."""
    return np.asarray(matching_titles(document.entries, source_titles).any(axis=1))


def official_vector(document: Document, values: np.ndarray) -> np.ndarray:
    """Scores or labels as the benchmark takes them.

    Place N holds entry bN, up to the last entry with an analytic title. Other entries get 0.
    """
    places = {
        int(entry.key[1:]): value
        for entry, value in zip(document.entries, values, strict=True)
        if entry.analytic and entry.key[1:].isdecimal() and len(entry.key) <= 5
    }
    vector = np.zeros(max(places, default=-1) + 1, dtype=values.dtype)
    vector[list(places)] = list(places.values())
    return vector


def average_precision(labels: np.ndarray, scores: np.ndarray) -> float:
    """The mean, over sources, of the precision among entries that score at least as high.

    This is scikit-learn's definition, ties included. It is NaN for a paper with no source.

    >>> average_precision(np.array([False, True, True]), np.array([0.9, 0.5, 0.1]))
    0.5833333333333333
    """
    if not labels.any():
        return float("nan")
    as_high = scores >= scores[labels, None]
    return float(np.mean((as_high & labels).sum(axis=1) / as_high.sum(axis=1)))
