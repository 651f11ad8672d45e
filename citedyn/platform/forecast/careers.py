"""Golosovsky's figures 1a, 2 and 3: real careers beside the model's, for the same publications."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from citedyn.errors import CitedynError
from citedyn.platform.models.hawkes import Hawkes
from citedyn.platform.models.hawkes.fitness import EARLY_YEARS
from citedyn.platform.models.hawkes.outcomes import CAREER_YEARS, RUNS
from citedyn.platform.network import Network

# With fewer, a class has no tenth at either end to speak of.
_LEAST_IN_CLASS = 10
# Enough for the rare much cited ones to fill their classes.
_EARLY_RUNS = 200_000
_THRESHOLDS = np.unique(np.round(np.logspace(0, 6, 61)).astype(int))


class FitnessClass(NamedTuple):
    """Publications within a factor of two in fitness: their real and their simulated citations."""

    fitness: float
    years: int
    measured: np.ndarray
    predicted: np.ndarray


def fitness_classes(model: Hawkes, network: Network, seed: int = 0) -> list[FitnessClass]:
    """Careers are half as long as the years of citations, or 25, so that many have finished.

    Fitness is read from the first three years' direct citations, so a simulated career keeps
    those. It draws all the others, at a fitness drawn from the posterior.
    """
    history = network.last_year - int(network.citation_years[0]) + 1
    years = min(max((history + 1) // 2, EARLY_YEARS + 1), CAREER_YEARS)
    real, rng = _citations_within(network, years), np.random.default_rng(seed)
    fitness = pd.Series(model.arrays["hawkes_fitness"][: len(real)])
    found = []
    for _, members in fitness.groupby(np.round(np.log2(fitness))):
        if len(members) >= _LEAST_IN_CLASS:
            rows = rng.choice(members.index.to_numpy(), RUNS)
            _, drawn = _relived(model, network, rows, years, rng, keep_early=True)
            found.append(FitnessClass(members.mean(), years, real[members.index], drawn))
    if len(found) < 2:
        raise CitedynError(
            f"Careers by fitness need two classes of fitness with {_LEAST_IN_CLASS} publications "
            f"each that have had {years} complete years. Load more years or more publications."
        )
    return found


def citations_by_fitness(found: list[FitnessClass]) -> pd.DataFrame:
    """Figure 1a. `_low` to `_high` holds 80% of a class."""
    rows = []
    for each in found:
        row = {"fitness": each.fitness, "publications": len(each.measured)}
        for kind, counts in (("measured", each.measured), ("predicted", each.predicted)):
            low, high = np.quantile(counts, [0.1, 0.9], method="inverted_cdf")
            row |= {kind: counts.mean(), f"{kind}_low": low, f"{kind}_high": high}
        rows.append(row | {"years": each.years})
    return pd.DataFrame(rows)


def distributions(found: list[FitnessClass]) -> pd.DataFrame:
    """Figure 2: the share of each class with at least so many `citations`."""
    tables = []
    for each in found:
        least = _THRESHOLDS[: _THRESHOLDS.searchsorted(each.measured.max()) + 1]
        shares = {
            kind: 1 - np.sort(counts).searchsorted(least) / len(counts)
            for kind, counts in (("measured", each.measured), ("predicted", each.predicted))
        }
        about = {"fitness": each.fitness, "citations": least}
        tables.append(pd.DataFrame({**about, **shares, "years": each.years}))
    return pd.concat(tables, ignore_index=True)


def direct_by_total(model: Hawkes, network: Network, seed: int = 0) -> pd.DataFrame:
    """Figure 3: the mean direct citations of the first three years, by all their `citations`."""
    total, rng = _citations_within(network, EARLY_YEARS), np.random.default_rng(seed)
    measured = _by_total(model.arrays["early_direct"][: len(total)].sum(axis=1), total)
    if len(measured) < 2:
        raise CitedynError(
            f"Direct citations by all need two classes of citations with {_LEAST_IN_CLASS} "
            f"publications each that have had {EARLY_YEARS} complete years. "
            "Load more years or more publications."
        )
    rows = rng.integers(len(total), size=_EARLY_RUNS)
    drawn = _by_total(*_relived(model, network, rows, EARLY_YEARS, rng, keep_early=False))
    # A class's simulated members have another mean total, so their direct share is carried over.
    predicted = measured["citations"] * (drawn["measured"] / drawn["citations"])
    return measured.assign(predicted=predicted).reset_index(drop=True)


def power_of(x: pd.Series, y: pd.Series) -> float:
    """The exponent of a power law through the positive points; NaN without two of them."""
    known = (x > 0) & (y > 0)
    if known.sum() < 2:
        return np.nan
    return float(np.polyfit(np.log(x[known]), np.log(y[known]), 1)[0])


def _by_total(direct: np.ndarray, total: np.ndarray) -> pd.DataFrame:
    cited = pd.DataFrame({"citations": total, "measured": direct})[total > 0]
    classes = cited.groupby(np.floor(np.log2(cited["citations"])).rename("class"))
    table = classes.mean()
    table.insert(1, "publications", classes.size())
    return table[table["publications"] >= _LEAST_IN_CLASS]


def _citations_within(network: Network, years: int) -> np.ndarray:
    """Those of the first `years`, for the publications that have had as many."""
    ages = network.citation_ages()
    counts = np.bincount(network.cited[ages < years], minlength=network.size)
    return counts[: network.size_by(network.last_year - years + 1)]


def _relived(
    model: Hawkes,
    network: Network,
    rows: np.ndarray,
    years: int,
    rng: np.random.Generator,
    keep_early: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """The (B,) direct and (B,) total citations of simulated careers, in the rows' own years."""
    dynamics, shape = model.dynamics, model.arrays["fitness_shape"][rows]
    fitness = rng.gamma(shape, model.arrays["hawkes_fitness"][rows] / shape)
    rates = dynamics.from_birth(fitness, years, network.years[rows] - network.first_year)
    known = model.arrays["early_direct"][rows] if keep_early else None
    direct, counts = dynamics.process.draw(rates, rng, known)
    return direct.sum(axis=1), counts.sum(axis=1).astype(int)
