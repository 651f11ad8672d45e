"""Generated corpora whose venues skip years, start or stop, and a backtest of impact factors."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from citedyn.platform.forecast.impact import counted_citations, impact_factors
from citedyn.platform.forecast.task import Task
from citedyn.platform.network import Network

SCHEDULES = ("annual", "biennial", "triennial", "erratic", "stopping", "starting")
FIRST_YEAR = 1990
_AGING = np.array([0.3, 1, 1, 0.8, 0.6, 0.45, 0.35, 0.25, 0.2, 0.15])
_REFERENCES = 8
# How many times likelier a work is to cite its own venue than another.
_LOYALTY = 6


def generate_venues(
    schedules: Iterable[str], years: int = 24, size: int = 40, seed: int = 0
) -> tuple[Network, pd.Series]:
    """A corpus and its venues, one for each schedule. Venues and works both differ in fitness."""
    rng, names = np.random.default_rng(seed), list(schedules)
    issues = np.array([_issues(name, np.arange(years), rng) for name in names])
    sizes = rng.poisson(issues * size * rng.lognormal(0, 0.7, (len(names), 1)))
    year, venue = np.divmod(np.repeat(np.arange(sizes.size), sizes.T.ravel()), len(names))
    fitness = rng.lognormal(0, 0.5, len(names))[venue] * rng.lognormal(0, 0.9, len(venue))
    citing, cited = [], []
    for own, now in np.argwhere(sizes):
        pool = np.flatnonzero((year <= now) & (year > now - len(_AGING)))
        weights = fitness[pool] * _AGING[now - year[pool]]
        weights[venue[pool] == own] *= _LOYALTY
        rows = np.flatnonzero((year == now) & (venue == own))
        citing.append(np.repeat(rows, rng.poisson(_REFERENCES, len(rows))))
        cited.append(rng.choice(pool, len(citing[-1]), p=weights / weights.sum()))
    corpus = Network.from_edges(FIRST_YEAR + year, np.concatenate(citing), np.concatenate(cited))
    return corpus, pd.Series([f"{name} {i}" for i, name in enumerate(names)])[venue]


def _issues(schedule: str, years: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    turn = rng.integers(len(years) // 2, len(years) - 2)
    return {
        "annual": years >= 0,
        "biennial": (years + turn) % 2 == 0,
        "triennial": (years + turn) % 3 == 0,
        "erratic": rng.random(len(years)) < 0.6,
        "stopping": years < turn,
        "starting": years >= turn,
    }[schedule]


def backtest_factors(
    corpus: Network, venues: pd.Series, cutoffs: Iterable[int], model: str = "default"
) -> pd.DataFrame:
    """Each forecast beside the factor that `came`, where there is a last one to repeat."""
    tables = []
    for year in cutoffs:
        if corpus.until(year).last_year == year:
            found, _ = impact_factors(Task.of(corpus, year, 1), venues, 0.8, model)
            came = counted_citations(corpus, year, venues).reindex(found["venue"], fill_value=0)
            tables.append(found.assign(came=came.to_numpy() / found["publications"]))
    return pd.concat(tables, ignore_index=True).dropna()


def factor_scores(tested: pd.DataFrame) -> pd.Series:
    """Mean absolute errors, the standard error of their paired difference, and the coverage."""
    errors = tested[["mean", "median", "last_impact_factor"]].sub(tested["came"], axis=0).abs()
    difference = errors["median"] - errors["last_impact_factor"]
    held = tested["came"].between(tested["low"], tested["high"]).mean()
    return pd.Series(
        {"forecasts": len(tested), **errors.mean(), "paired_error": difference.sem(), "held": held}
    )
