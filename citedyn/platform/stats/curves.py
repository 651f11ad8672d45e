"""The curves of Kojaku et al.'s figure 1, and others like them, as small tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from citedyn.platform.network import Network
from citedyn.platform.stats.blocks import blocks
from citedyn.platform.stats.yearly import YearlyCitations

AGING_LEVEL = 100  # the paper shows a quarter of this, half of it, and all of it
_PUBLICATIONS_PER_AGING_CURVE = 200
_BEAUTY_STEPS_PER_DECADE = 8
_BINS_PER_DOUBLING = 3


def yearly_counts(network: Network) -> pd.DataFrame:
    """Publications and the citations that they make, for every year from the first to the last."""
    elapsed = network.years - network.first_year
    published = np.bincount(elapsed)
    return pd.DataFrame(
        {
            "year": network.first_year + np.arange(len(published)),
            "publications": published,
            "citations": np.bincount(elapsed, network.references).astype(np.int64),
        }
    )


def degree_distribution(yearly: YearlyCitations) -> pd.DataFrame:
    """How many publications have each count of citations, and the share with as many or more."""
    citations, publications = np.unique(yearly.citations, return_counts=True)
    share = np.cumsum(publications[::-1])[::-1] / yearly.size
    return pd.DataFrame({"citations": citations, "publications": publications, "share": share})


def beauty_distribution(beauty: np.ndarray) -> pd.DataFrame:
    """How many publications, and what share, reach each coefficient on a log scale from 1."""
    steps = _BEAUTY_STEPS_PER_DECADE * np.log10(beauty.max(initial=1))
    levels = 10 ** (np.arange(int(steps) + 1) / _BEAUTY_STEPS_PER_DECADE)
    # Coefficients often equal a level exactly, and rounding must not decide those.
    publications = len(beauty) - np.searchsorted(np.sort(beauty), levels - 1e-9)
    table = {"beauty": levels, "publications": publications, "share": publications / len(beauty)}
    return pd.DataFrame(table)[publications > 0]


def attachment_curve(yearly: YearlyCitations) -> pd.DataFrame:
    """New citations in a year against the citations held at its start, in logarithmic bins.

    A publication counts in each complete year after its own. `mean` is new citations per
    publication-year. Well-cited works exist mostly in late years, when more is cited anyway, so
    `rate` takes out a factor for each year, and keeps the total.
    """
    exposure, held, gained = _exposures(yearly)
    seen = exposure.sum(axis=0) > 0
    exposure, held, gained = exposure[:, seen], held[:, seen], gained[:, seen]
    years, new = exposure.sum(axis=0), gained.sum(axis=0)
    rate = new / years
    for _ in range(500 if new.any() else 0):  # the Poisson fit of rate[bin] * factor[year]
        factor = gained.sum(axis=1) / np.maximum(exposure @ rate, 1e-300)
        rate = new / np.maximum(factor @ exposure, 1e-300)
        rate *= new.sum() / (rate @ years)
    return pd.DataFrame(
        {
            "citations": held.sum(axis=0) / years,
            "publication_years": years.astype(np.int64),
            "new_citations": new.astype(np.int64),
            "mean": new / years,
            "rate": rate,
        }
    )


def _exposures(yearly: YearlyCitations) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(years, bins) each: publications, the citations that they hold, and those that they gain."""
    first = int(yearly.years[0])
    span = int(yearly.years[-1]) - first + 2
    width = int(_bin(yearly.citations.max())) + 1
    year, before, count = yearly.year - first, yearly.earlier, yearly.count

    def tally(years: np.ndarray, counts: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        cells = np.bincount(years * width + _bin(counts), weights, minlength=span * width)
        return cells.reshape(span, width)

    # A publication enters at no citations, and moves between bins in the year after each entry.
    after = before + count
    moves = tally(year + 1, after, None) - tally(year + 1, before, None)
    moves[:, 0] += np.bincount(yearly.years - first + 1, minlength=span)
    held = tally(year + 1, after, after) - tally(year + 1, before, before)
    gained = tally(year, before, count * (yearly.age > 0))
    complete = slice(0, max(yearly.last_complete_year - first + 1, 0))
    return moves.cumsum(axis=0)[complete], held.cumsum(axis=0)[complete], gained[complete]


def _bin(citations: np.ndarray) -> np.ndarray:
    return np.asarray(_BINS_PER_DOUBLING * np.log2(citations + 1) + 1e-9).astype(np.int32)


def aging_levels(yearly: YearlyCitations) -> list[int]:
    """25, 50 and 100 citations, scaled down until enough publications pass the highest."""
    passing = min(_PUBLICATIONS_PER_AGING_CURVE, yearly.size // 10 + 1)
    highest = min(AGING_LEVEL, int(np.partition(yearly.citations, -passing)[-passing]) - 1)
    highest -= highest % (20 if highest >= 20 else 4 if highest >= 4 else 1)
    return sorted({max(highest, 0) // part for part in (4, 2, 1)})


def aging_function(yearly: YearlyCitations, levels: Sequence[int]) -> pd.DataFrame:
    """Eq. 6: the probability of each age at which a publication with x citations gets its next.

    Each publication is weighted by one over all citations made in that year, against inflation.
    A partly covered year is left out, because its few citations would weigh too much.
    """
    year = yearly.year - yearly.years[0]
    made = np.bincount(year, yearly.count)
    complete = yearly.year <= yearly.last_complete_year
    tables = []
    for level in levels:
        passing = (yearly.earlier <= level) & (level < yearly.earlier + yearly.count)
        ages, years = yearly.age[passing & complete], year[passing & complete]
        weight = np.bincount(ages, 1 / made[years])
        table = {
            "citations": level,
            "age": np.arange(len(weight)),
            "publications": np.bincount(ages),
            "probability": weight / weight.sum(),
        }
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True)


def median_age(aging: pd.DataFrame) -> int | None:
    """The median of one aging function, or None if no publication reached its level."""
    passed = aging["age"][aging["probability"].cumsum() >= 0.5 - 1e-12]
    return int(passed.iloc[0]) if len(passed) else None


def cited_year_spectrum(cited_years: np.ndarray, first: int, last: int) -> pd.DataFrame:
    """Citations by the year of the cited work, and their excess over the five-year median.

    Peaks of the excess mark the years of a field's roots (Marx et al. 2014). The table spans at
    least `first` to `last`. Its first and last two years have no such median.
    """
    first = int(cited_years.min(initial=first))
    citations = pd.Series(np.bincount(cited_years - first, minlength=last - first + 1))
    excess = citations - citations.rolling(5, center=True).median()
    return pd.DataFrame({"year": first + citations.index, "citations": citations, "excess": excess})


def radius_curve(network: Network, embedding: np.ndarray) -> pd.DataFrame:
    """The mean cosine distance from a publication to its references, by year."""
    adjacency, closeness = network.adjacency(), np.zeros(network.size)
    for rows in blocks(np.full(network.size, embedding.shape[1])):
        closeness[rows] = np.einsum("ik,ik->i", embedding[rows], adjacency[rows] @ embedding)
    citing = network.references > 0
    radius = pd.Series(1 - closeness[citing] / network.references[citing])
    by_year = radius.groupby(network.years[citing]).agg(publications="size", radius="mean")
    return by_year.rename_axis("year").reset_index()


def radius_trend(curve: pd.DataFrame) -> dict[str, float] | None:
    """The mean radius and its linear change in a decade, weighting years by their publications."""
    if len(curve) < 2:
        return None
    year, radius, weight = curve[["year", "radius", "publications"]].to_numpy(float).T
    slope = np.polyfit(year - year[0], radius, 1, w=np.sqrt(weight))[0]
    return {"mean": float(np.average(radius, weights=weight)), "per_decade": float(10 * slope)}
