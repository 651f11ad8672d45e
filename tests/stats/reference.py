"""Each statistic computed plainly from its definition, and random graphs to compare on."""

from collections import Counter

import numpy as np
from hypothesis import strategies as st

from citedyn.platform.network import Network


@st.composite
def corpora(draw, most=40):
    """Small corpora with ties, gaps in time, hubs, and circles within a year."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    size, span = draw(st.integers(3, most)), draw(st.integers(1, 15))
    years = np.sort(2000 + rng.integers(span, size=size))
    count = draw(st.integers(1, 8 * size))
    citing, cited = rng.integers(size, size=count), (size * rng.random(count) ** 2).astype(int)
    partial = int(years[-1]) if draw(st.booleans()) else None
    return Network.from_edges(years, [size - 1, *citing], [0, *cited], partial)


def cited_once(history, year=2000):
    """A corpus whose first publication has these yearly citations."""
    years = [year, *(year + age for age, count in enumerate(history) for _ in range(count))]
    return Network.from_edges(years, range(1, len(years)), [0] * (len(years) - 1))


def edges(network):
    return list(zip(network.citing.tolist(), network.cited.tolist(), strict=True))


def history(network, work):
    counts = Counter(network.years[a] for a, b in edges(network) if b == work)
    return [counts[year] for year in range(network.years[work], network.last_year + 1)]


def beauty(counts):
    peak = counts.index(max(counts))
    if peak == 0:
        return 0
    slope = (counts[peak] - counts[0]) / peak
    return sum((slope * t + counts[0] - counts[t]) / max(1, counts[t]) for t in range(peak + 1))


def turning_age(counts):
    peak = counts.index(max(counts))
    rise = counts[peak] - counts[0]
    return max(range(peak + 1), key=lambda t: abs(rise * t - peak * counts[t] + peak * counts[0]))


def has_slept(counts):
    """Three years or more, far below the peak, and then five citations or more."""
    age = turning_age(counts)
    rate, peak = np.mean(counts[: age + 1]), max(counts)
    lay_low = (rate <= 2 and peak >= 4 * rate) or peak >= 10 * rate
    return age >= 3 and lay_low and beauty(counts) > 0 and peak >= 3 and sum(counts[age + 1 :]) >= 5


def later_citers(network, window):
    """i, j and k of each work; NaN while its window is open."""
    references = [set() for _ in range(network.size)]
    for citing, cited in edges(network):
        references[citing].add(cited)
    values = []
    for work, year in enumerate(network.years):
        kinds = Counter(
            (work in theirs, bool(theirs & references[work]))
            for theirs, later in zip(references, network.years, strict=True)
            if year < later <= year + window
        )
        counts = kinds[True, False], kinds[True, True], kinds[False, True]
        values.append(counts if year + window <= network.last_complete_year else [np.nan] * 3)
    return values


def disruption(network, window):
    return [
        (i - j) / (i + j + k) if references and i + j + k else np.nan
        for (i, j, k), references in zip(
            later_citers(network, window), network.references, strict=True
        )
    ]
