"""Measures of single publications that follow from their yearly citations."""

import numpy as np
import pandas as pd

from citedyn.platform.stats.timelines import Timelines


def beauty(timelines: Timelines) -> np.ndarray:
    """(N,) the beauty coefficient of Ke et al. (2015), for corpora that are not in the graph.

    B is the sum of (l_t - c_t) / max(1, c_t) from age 0 to the first peak, where c_t counts the
    citations at age t, and l is the line from c_0 to the peak. Stored corpora get the same
    values from stats/publications.cypher.

    >>> from citedyn.platform.network import Network
    >>> late = Network.from_edges([0] + [4] * 10, range(1, 11), [0] * 10)
    >>> float(beauty(Timelines.of(late))[0])
    15.0
    """
    publication, age, count = timelines.publication, timelines.age, timelines.count
    first = timelines.total(count * (age == 0))
    height = timelines.peak_count
    peaks = np.flatnonzero(count == height[publication])
    peaks = peaks[np.diff(publication[peaks], prepend=-1) != 0]
    peak = np.zeros(timelines.size)
    peak[publication[peaks]] = age[peaks]

    line = first[publication] + ((height - first) / np.maximum(peak, 1))[publication] * age
    # A quiet year adds the whole height of the line. So add that for all, and correct the rest.
    corrections = timelines.total((line / count - 1 - line) * (age <= peak[publication]))
    return np.where(peak > 0, (peak + 1) * (first + height) / 2 + corrections, 0.0)


def beauty_threshold(coefficients: np.ndarray) -> float:
    """What a sleeping beauty passes: the 99th percentile, which suits any span, and at least 1."""
    return max(float(np.quantile(coefficients, 0.99)), 1.0)


def citations_within(timelines: Timelines, years: int) -> np.ndarray:
    """(N,) citations at ages 0 to `years`; NaN until the last of them is covered in full."""
    counts = timelines.total(timelines.count * (timelines.age <= years))
    return np.where(timelines.years + years <= timelines.last_complete_year, counts, np.nan)


def cohort_percentile(years: np.ndarray, citations: np.ndarray) -> np.ndarray:
    """(N,) the percentage of the same year's publications with fewer citations; ties count half.

    >>> cohort_percentile(np.zeros(4), np.array([0, 0, 3, 9])).tolist()
    [25.0, 25.0, 62.5, 87.5]
    """
    cohorts = pd.Series(citations).groupby(years)
    return np.asarray(100 * (cohorts.rank() - 0.5) / cohorts.transform("size"))
