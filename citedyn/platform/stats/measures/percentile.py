"""A publication's standing among those of its year."""

from __future__ import annotations

from citedyn.deferred import np, pd
from citedyn.platform.properties import Property
from citedyn.platform.stats.measures.base import Measure, Measuring


def cohort_percentile(years: np.ndarray, citations: np.ndarray) -> np.ndarray:
    """(N,) the percentage of the same year's publications with fewer citations; ties count half.

    >>> cohort_percentile(np.zeros(4), np.array([0, 0, 3, 9])).tolist()
    [25.0, 25.0, 62.5, 87.5]
    """
    cohorts = pd.Series(citations).groupby(years)
    return np.asarray(100 * (cohorts.rank() - 0.5) / cohorts.transform("size"))


def _compute(measuring: Measuring) -> dict[str, np.ndarray]:
    selection = measuring.selection
    citations = measuring.corpus.citation_counts[selection.positions]
    return {"cohort_percentile": cohort_percentile(selection.network.years, citations)}


MEASURE = Measure(
    [Property("cohort_percentile", float, "Percent of its year's works that are cited less")],
    _compute,
)
