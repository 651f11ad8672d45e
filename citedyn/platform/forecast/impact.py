"""Next year's five-year impact factor of each venue."""

import numpy as np
import pandas as pd

from citedyn.errors import CitedynError
from citedyn.platform.forecast.audiences import (
    CITING_YEARS,
    IMPACT_WINDOW,
    MEMORY,
    TINY,
    Audiences,
    Citations,
)
from citedyn.platform.forecast.schedules import chance_of_issue, usual_sizes
from citedyn.platform.forecast.volumes import extrapolate
from citedyn.platform.models.distributions import Draws
from citedyn.platform.network import Network

IMPACT_HISTORY = IMPACT_WINDOW + CITING_YEARS
# These four were chosen with the constants of `audiences`. More to cite lengthens reference lists
# in a young corpus and thins citations out in a mature one: the power is halfway between.
_COMPETITION = 0.5
# Issues that came out larger than usual are taken as half growth and half chance.
_GROWTH = 0.5
_STEEPEST = 0.07
# The yearly change in the logarithm of a size or a volume, before any has been seen.
_USUAL_CHANGE = 0.1
_BATCHES, _RUNS_AT_ONCE = 20, 100


def impact_factors(network: Network, venues: pd.Series, start: int, level: float) -> pd.DataFrame:
    """Each venue's five-year impact factor in the last year, and its forecast for the next.

    venues: of the publications from position `start`, which reaches back IMPACT_HISTORY years.
    Those without a venue cite like any others, and get no row.
    """
    venue, names = pd.factorize(venues, use_na_sentinel=False)
    year = network.years[start:] - (network.last_year + 1 - IMPACT_HISTORY)
    published = np.zeros((len(names), IMPACT_HISTORY), dtype=int)
    np.add.at(published, (venue, year), 1)
    citations = _counted(network, venue, start)
    mean, draws = _next_year(published, Audiences.of(published, citations))
    came = np.bincount(citations.target[citations.year == CITING_YEARS - 1], minlength=len(names))
    size = pd.Series(published[:, -IMPACT_WINDOW:].sum(1))
    low, median, high = draws.summary(level)
    result = pd.DataFrame({"venue": names, "publications": size}).assign(
        last_impact_factor=pd.Series(came) / published[:, -IMPACT_WINDOW - 1 : -1].sum(1),
        year=network.last_year + 1,
        mean=mean / size,
        median=median / size,
        low=low / size,
        high=high / size,
    )
    return result[names.notna() & (size > 0)].sort_values(
        "mean", ascending=False, ignore_index=True
    )


def _counted(network: Network, venue: np.ndarray, start: int) -> Citations:
    """The citations that count towards the impact factors of the last CITING_YEARS."""
    year = network.citation_years - (network.last_year + 1 - CITING_YEARS)
    age = network.citation_years - network.years[network.cited]
    kept = (year >= 0) & (age >= 1) & (age <= IMPACT_WINDOW)
    if len(np.unique(year[kept])) < 2:
        raise CitedynError(
            "An impact factor needs two years of citations to earlier publications, and the "
            f"{CITING_YEARS} years to {network.last_year} have fewer. Give another --until, or "
            "load more years."
        )
    source, target = (venue[end[kept] - start] for end in (network.citing, network.cited))
    return Citations(source, target, year[kept], age[kept])


def _next_year(published: np.ndarray, audiences: Audiences) -> tuple[np.ndarray, Draws]:
    """(V,) the citations expected, and draws: a venue that may skip the year has two outcomes."""
    chance, sizes = chance_of_issue(published)[:, None], usual_sizes(published)
    citing, usual, size = published[:, IMPACT_WINDOW:], sizes[:, IMPACT_WINDOW:-1], sizes[:, -1:]
    volume, swing = _coming_volume(audiences, citing, usual)
    both = (citing > 0) & (usual > 0)
    scatter = _mean_square(np.log(citing[both] / usual[both]), usual[both])
    rng, shape = np.random.default_rng(0), (len(published), _RUNS_AT_ONCE)

    def noise(variance: np.ndarray | float, shape: tuple[int, ...]) -> np.ndarray:
        return rng.gamma(1 / variance, variance, shape)

    def batch() -> np.ndarray:
        issues = (rng.random(shape) < chance) * size * noise(scatter, shape)
        luck = noise(swing, shape[1:]) * noise(audiences.doubt[:, None], shape)
        return rng.poisson(volume * audiences.coming(issues) * luck).astype(np.int32)

    draws = Draws(np.hstack([batch() for _ in range(_BATCHES)]))
    return volume * audiences.coming(chance * size)[:, 0], draws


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
