"""The Hawkes model's calibration: of forecasts, of the spread of outcomes and of `same-fitness`.

python -m benchmarks.hawkes
"""

import numpy as np
import pandas as pd

from benchmarks.corpora import FILES, read_corpus
from citedyn.platform.forecast.backtest import PROTOCOLS, Backtest, score_rows, top_prospects
from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.forecast.same_fitness import equal_fitness
from citedyn.platform.forecast.task import Task
from citedyn.platform.models.hawkes import Hawkes
from citedyn.platform.network import Volumes

CUTOFFS = {
    "scotus": [(1975, 15), (1980, 15), (1985, 15)],
    "hepth": [(1997, 5), (1998, 4), (1999, 3)],
    "vis": [(2003, 10), (2005, 10), (2007, 8)],
}
_YEARS, _EACH, _PAIRS = 20, 1000, 1000
_LEVELS = (0.01, 0.05, 0.2)


def forecasts(name: str, cutoff: int, horizon: int) -> dict[str, object]:
    """`forecast` and `came` are the new citations of all the publications up to the cutoff."""
    network = read_corpus(name)[0]
    task = Task.of(network, cutoff, horizon)
    test, predict = Backtest.of(network, task, PROTOCOLS["standard"]), FORECASTERS["hawkes"](task)
    focal, top = (
        score_rows(predict, rows, test.came, 0.8)
        for rows in (test.rows, top_prospects(task, predict))
    )
    return {
        "corpus": f"{name} {cutoff}",
        "total_error": focal.total_error.mean(),
        "coverage": focal.covered.mean(),
        "prospects_coverage": top.covered.mean(),
        "forecast": round(predict(np.arange(task.past.size)).yearly.mean.sum()),
        "came": round(test.came.sum()),
    }


def simulated_pairs(nonlinearity: float, seed: int = 100) -> pd.DataFrame:
    """Verdicts on pairs from any two years: `equal`, equal and `fit`, or drawn `apart`."""
    rng, elapsed = np.random.default_rng(seed), np.repeat(np.arange(_YEARS), _EACH)
    lengths = rng.poisson(15 * (1 - np.exp(-(elapsed + 0.1) / 5)))
    truth = Hawkes()
    corpus = truth.grow(
        Volumes(2000 + elapsed, lengths), seed, fitness_shape=1, nonlinearity=nonlinearity
    )
    kinds = np.repeat(["equal", "apart", "fit"], [_PAIRS, _PAIRS, _PAIRS // 4])
    pairs = rng.permutation(corpus.size)[: 2 * len(kinds)].reshape(-1, 2)
    fitness = truth.arrays["hawkes_fitness"]
    fitness[pairs[kinds == "fit", 0]] = rng.uniform(4, 12, _PAIRS // 4)
    fitness[pairs[kinds != "apart", 1]] = fitness[pairs[kinds != "apart", 0]]
    corpus = truth.regrow(corpus, seed)
    model = Hawkes().fit(corpus)
    return pd.DataFrame([equal_fitness(model, corpus, two)[1] for two in pairs]).assign(kind=kinds)


def main() -> None:
    rows = [forecasts(name, *each) for name, cutoffs in CUTOFFS.items() for each in cutoffs]
    print(pd.DataFrame(rows).round(3).to_string(index=False))
    for name in FILES:
        model = Hawkes().fit(read_corpus(name)[0])
        spread = model.spread_of_outcomes().query("expected in (10, 100, 1000)")
        ranges = ", ".join(f"{row.low:,.0f} to {row.high:,.0f}" for row in spread.itertuples())
        print(f"{name}: nonlinearity {model.parameters['nonlinearity']:.2f}, spread {ranges}")
    for nonlinearity in (0, 0.4):
        verdicts = simulated_pairs(nonlinearity)
        print(f"\nNonlinearity {nonlinearity}: the share of pairs whose luck is under each level")
        under = pd.DataFrame({level: verdicts["luck"] < level for level in _LEVELS})
        print(under.groupby(verdicts["kind"]).mean().round(3))
        even = verdicts.query("kind != 'fit'").eval("are_equal = kind == 'equal'")
        classes = pd.cut(even["chance"], [0, 0.1, 0.3, 0.5, 0.6, 0.7, 1], include_lowest=True)
        print(even.groupby(classes, observed=True)[["chance", "are_equal"]].mean().round(2))


if __name__ == "__main__":
    main()
