"""The default forecaster: accuracy beside every other, speed beside the CCM recipe, and scale.

python -m benchmarks.forecasting [accuracy] [impact] [speed] [scale]
"""

import argparse
import resource

import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.corpora import read_corpus
from benchmarks.generated import generate
from benchmarks.harness import seconds
from benchmarks.venues import (
    FIRST_YEAR,
    SCHEDULES,
    backtest_factors,
    factor_scores,
    generate_venues,
)
from citedyn.platform.forecast.backtest import PROTOCOLS, Backtest
from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.forecast.tables import yearly_tables
from citedyn.platform.forecast.task import Task
from citedyn.platform.network import Network

CUTOFFS = {
    "scotus": [(1975, 15), (1980, 15), (1985, 15)],
    "hepth": [(1997, 5), (1998, 4), (1999, 3)],
    "vis": [(2003, 10), (2005, 10), (2007, 8)],
}
TARGETS = {("scotus", 1985, 15): 0.60, ("hepth", 1998, 4): 0.58}


def accuracy() -> None:
    tables = {}
    for name, cutoffs in CUTOFFS.items():
        corpus, _ = read_corpus(name)
        for until, years in cutoffs:
            test = Backtest.of(corpus, Task.of(corpus, until, years), PROTOCOLS["standard"])
            tables[name, until, years] = test.scores().set_index("forecaster")
    scores = pd.concat(tables, names=["corpus", "until", "years"])
    for measure in ("total_error", "coverage"):
        table = scores[measure].unstack(sort=False)
        print(f"\n{measure}\n{table.round(3).to_string()}")
        print(table.groupby("corpus", sort=False).mean().round(3).to_string())
    print("\nThe default's total error less that of the best other forecaster, paired")
    for key, table in tables.items():
        print(*key, against_best_other(table))
    for key, target in TARGETS.items():
        print(f"\n{key}: the target for the default's total error is {target}")
        print(tables[key].filter(regex="(?<!_low)(?<!_high)$").round(3).to_string())


def against_best_other(scores: pd.DataFrame) -> str:
    other = scores["total_error"].drop("default").idxmin()
    # One of the two is the best of all, and so is behind by 0 in every resample.
    gaps = scores.filter(like="behind_best")
    gap, *ends = gaps.loc["default"] - gaps.loc[other]
    low, high = sorted(ends)
    verdict = "better than" if high < 0 else "worse than" if low > 0 else "a tie with"
    return f"{gap:+.3f} ({low:+.3f} to {high:+.3f}): {verdict} {other}"


def impact() -> None:
    """Each year's forecast of venues' impact factors, beside repeating the last one."""
    corpus, table = read_corpus("vis")
    tested = {"vis": backtest_factors(corpus, table["venue"], range(1999, corpus.last_year))}
    cutoffs = range(FIRST_YEAR + 11, FIRST_YEAR + 23)
    for schedule in SCHEDULES:
        corpora = (generate_venues(["annual", schedule, schedule], seed=s) for s in range(100, 105))
        tested[schedule] = pd.concat(backtest_factors(*each, cutoffs) for each in corpora)
    scores = pd.DataFrame({name: factor_scores(rows) for name, rows in tested.items()})
    print(f"\nImpact factors: mean absolute errors\n{scores.T.round(3).to_string()}")


def whole_forecast(corpus: Network, until: int | None, years: int) -> pa.Table:
    """Learning, and every column of every publication: all but the pull from the graph."""
    task = Task.of(corpus, until, years)
    rows = np.arange(task.past.size)
    ids = pa.array(rows).cast(pa.string())
    return pa.concat_tables(yearly_tables(FORECASTERS["default"](task), task, rows, ids, 0.8))


def speed() -> None:
    from benchmarks.recipe import fit_recipe

    for name, until, years in TARGETS:
        corpus, _ = read_corpus(name)
        ours = seconds(lambda c=corpus, u=until, y=years: whole_forecast(c, u, y))
        recipe = fit_recipe(corpus.until(until)).seconds["train"]
        print(
            f"{name}: forecast {ours:.2f} s, the recipe's CCM fit {recipe:.1f} s, "
            f"{recipe / ours:.0f} times faster (target 10)"
        )


def scale() -> None:
    corpus = generate(2_000_000, 15_000_000, 0)
    took = seconds(lambda: whole_forecast(corpus, None, 10))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"2 million publications, 10 years: {took:.0f} s, peak {peak:.1f} GB (target 8)")


if __name__ == "__main__":
    parts = {"accuracy": accuracy, "impact": impact, "speed": speed, "scale": scale}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; default: all but scale")
    for part in parser.parse_args().parts or ["accuracy", "impact", "speed"]:
        parts[part]()
