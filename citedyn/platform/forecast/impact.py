"""Next year's five-year impact factor of each venue.

It is a joint draw of the venue's works, scaled to what its audience will bring. The works' own
forecasts do not know who will publish, and their plain sum did no better than repeating last year.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from citedyn.errors import CitedynError
from citedyn.platform.forecast.audiences import (
    CITING_YEARS,
    IMPACT_WINDOW,
    MEMORY,
    TINY,
    Audiences,
    Citations,
)
from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.forecast.futures import RUNS, Futures
from citedyn.platform.forecast.grouping import Grouping, memberships, sizes_of
from citedyn.platform.forecast.schedules import chance_of_issue, usual_sizes
from citedyn.platform.forecast.shocks import Shocks
from citedyn.platform.forecast.tables import expected_totals
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.volumes import extrapolate
from citedyn.platform.models.distributions import Draws, Forecast, NegativeBinomial, uncertain_rates
from citedyn.platform.network import Network

IMPACT_HISTORY = IMPACT_WINDOW + CITING_YEARS
# These three were chosen with the constants of `audiences`. More to cite lengthens reference lists
# in a young corpus and thins citations out in a mature one: the power is halfway between.
_COMPETITION = 0.5
# Issues that came out larger than usual are taken as half growth and half chance.
_GROWTH = 0.5
_STEEPEST = 0.07
# The yearly change in the logarithm of the volume, before any has been seen.
_USUAL_CHANGE = 0.1


def impact_factors(
    task: Task, venues: pd.Series, level: float, model: str = "default"
) -> tuple[pd.DataFrame, Draws]:
    """Each venue's five-year impact factor at the cutoff and its forecast, and (V,) the draws of
    the citations behind that.

    venues: of the publications, of which only the last IMPACT_HISTORY years count. Those without
    a venue cite like any others, and get no row.
    """
    network = task.past
    start, counted = (network.size_by(task.cutoff - n) for n in (IMPACT_HISTORY, IMPACT_WINDOW))
    venue, names = pd.factorize(venues.iloc[start : network.size], use_na_sentinel=False)
    published = np.zeros((len(names), IMPACT_HISTORY), dtype=int)
    np.add.at(published, (venue, network.years[start:] - (task.cutoff + 1 - IMPACT_HISTORY)), 1)
    citations = _counted(network, venue, start)
    mean, swing, attendance = _next_year(published, Audiences.of(published, citations), task.seed)
    rows = np.arange(counted, network.size)
    members = memberships(venue[rows - start], rows, (len(names), network.size))
    size = sizes_of(members)
    listed = np.flatnonzero(names.notna() & (size > 0))
    listed = listed[np.argsort(-mean[listed] / size[listed], kind="stable")]
    totals = _scaled_futures(task, model, members, mean, swing).at_horizon(members, listed).total
    rounding = np.random.default_rng(task.seed).random(RUNS)
    draws = Draws(np.floor(totals.counts * attendance[listed] + rounding))
    low, median, high = draws.summary(level) / size[listed]
    came = np.bincount(citations.target[citations.year == CITING_YEARS - 1], minlength=len(names))
    last = pd.Series(came[listed]) / published[listed, -IMPACT_WINDOW - 1 : -1].sum(1)
    table = pd.DataFrame({"venue": names[listed], "publications": size[listed].astype(int)})
    margins = {"mean": mean[listed] / size[listed], "median": median, "low": low, "high": high}
    return table.assign(last_impact_factor=last, year=task.cutoff + 1, **margins), draws


def counted_citations(network: Network, cutoff: int, venues: pd.Series) -> pd.Series:
    """By venue, the citations that went into the impact factor of the year after a cutoff."""
    cited = network.cited[network.citation_count_by(cutoff) : network.citation_count_by(cutoff + 1)]
    years = network.years[cited]
    return venues.iloc[cited[(years > cutoff - IMPACT_WINDOW) & (years <= cutoff)]].value_counts()


def _scaled_futures(
    task: Task, model: str, members: csr_array, mean: np.ndarray, swing: float
) -> Futures:
    """In which each venue's works expect its `mean` between them.

    A venue takes the usual share of their uncertainty: a learned one would count its skipped
    years a second time.
    """
    predict = FORECASTERS[model](task)
    expected = expected_totals(predict, members) + TINY * (sizes_of(members) + 1)
    scale = (mean / expected) @ members

    def scaled(rows: np.ndarray) -> Forecast:
        rate, variation = uncertain_rates(predict(rows).total)
        counts = NegativeBinomial((rate + TINY) * scale[rows, None], 1 / variation)
        return Forecast(counts, counts)

    grouping = Grouping(members, csr_array((0, task.past.size)))
    return Futures(scaled, Shocks(np.array([swing])), grouping, task.seed)


def _counted(network: Network, venue: np.ndarray, start: int) -> Citations:
    """The citations that count towards the impact factors of the last CITING_YEARS."""
    year = network.citation_years - (network.last_year + 1 - CITING_YEARS)
    age = network.citation_ages()
    kept = (year >= 0) & (age >= 1) & (age <= IMPACT_WINDOW)
    if len(np.unique(year[kept])) < 2:
        raise CitedynError(
            "An impact factor needs two years of citations to earlier publications, and the "
            f"{CITING_YEARS} years to {network.last_year} have fewer. Give another --until, or "
            "load more years."
        )
    source, target = (venue[end[kept] - start] for end in (network.citing, network.cited))
    return Citations(source, target, year[kept], age[kept])


def _next_year(
    published: np.ndarray, audiences: Audiences, seed: int
) -> tuple[np.ndarray, float, np.ndarray]:
    """(V,) the citations expected, the variance of the volume, and (V, RUNS) the multiple of those
    citations that comes with the venues that publish in each run."""
    chance, sizes = chance_of_issue(published)[:, None], usual_sizes(published)
    citing, usual, size = published[:, IMPACT_WINDOW:], sizes[:, IMPACT_WINDOW:-1], sizes[:, -1:]
    volume, swing = _coming_volume(audiences, citing, usual)
    appears = np.random.default_rng([seed, 1]).random((len(published), RUNS)) < chance
    expected = audiences.coming(chance * size)
    return volume * expected[:, 0], swing, audiences.coming(appears * size) / (expected + TINY)


def _coming_volume(
    audiences: Audiences, citing: np.ndarray, usual: np.ndarray
) -> tuple[float, float]:
    """Next year's volume, and the mean square of its yearly changes in logarithm.

    A year in which nothing was cited counts. One with nothing to cite, or no one to, cannot.
    """
    # Works from before the corpus compete too, though it does not hold them.
    rivals = audiences.reach(citing).sum(1) @ audiences.stock / (audiences.covered + TINY)
    rivals **= _COMPETITION
    seen = citing.any(0) & (rivals[:-1] > 0)
    came, foreseen = (audiences.habit @ x + TINY for x in (citing, usual * (citing > 0)))
    # A new venue was not foreseen at all, which says little of growth.
    growth = (came / foreseen).clip(1 / 2, 2) ** _GROWTH
    series = (audiences.volume * rivals[:-1])[seen]
    coming = extrapolate(series * growth[seen], 1, _STEEPEST)[0] / rivals[-1]
    changes = np.diff(np.log(series))
    return float(coming), _mean_square(changes, MEMORY ** np.arange(len(changes))[::-1])


def _mean_square(changes: np.ndarray, weights: np.ndarray) -> float:
    """Weighted, with the usual change as one more case."""
    total = len(changes) * (weights @ changes**2) / (weights.sum() + TINY)
    return float((total + _USUAL_CHANGE**2) / (len(changes) + 1))
