"""What publications of exactly equal fitness collect: the paper's numerical experiment."""

import numpy as np
import pandas as pd

from citedyn.platform.models.hawkes.dynamics import Dynamics

# The paper's career, number of runs and expected citations.
CAREER_YEARS, RUNS = 25, 4000
_EXPECTED = np.array([3, 10, 30, 100, 300, 1000])
_TRIED_FITNESS = np.geomspace(1e-4, 1e5, 200)
_CORRECTIONS = 2


def spread_of_outcomes(dynamics: Dynamics, years: int, seed: int) -> pd.DataFrame:
    """A row for each number of `expected` citations, in which low to high holds 80% of the runs."""
    rng, process = np.random.default_rng(seed), dynamics.process
    means = process.moments(dynamics.from_birth(_TRIED_FITNESS, years)).mean.sum(axis=1)
    # Those means are approximate, so the first runs only correct the aim.
    aim = _EXPECTED.astype(float)
    for _ in range(_CORRECTIONS + 1):
        fitness = np.exp(np.interp(np.log(aim), np.log(means), np.log(_TRIED_FITNESS)))
        _, counts = process.draw(dynamics.from_birth(fitness.repeat(RUNS), years), rng)
        totals = counts.sum(axis=1).reshape(-1, RUNS)
        aim *= _EXPECTED / totals.mean(axis=1).clip(min=1 / RUNS)
    low, median, high = np.quantile(totals, [0.1, 0.5, 0.9], axis=1)
    spread = {"mean": totals.mean(axis=1), "std": totals.std(axis=1)}
    margins = {"low": low, "median": median, "high": high}
    return pd.DataFrame(
        {"expected": _EXPECTED, "fitness": fitness, **spread, **margins, "years": years}
    )
