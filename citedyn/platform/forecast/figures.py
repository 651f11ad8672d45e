"""The data of the CCM paper's figures of prediction: errors year by year, under its protocol."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from citedyn.errors import CitedynError
from citedyn.platform.forecast.backtest import PROTOCOLS, focal
from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.forecast.paper import PERCENTS, PaperBacktest
from citedyn.platform.forecast.scoring import Estimate
from citedyn.platform.forecast.task import Fitter, Task
from citedyn.platform.network import Network

_LONGEST = 15
_THRESHOLDS = (15, 10, 5, 3, 1)
_ENOUGH_FOCAL = 60
_EARLIER_BY = 10  # years, from the paper's cohort of 2000 to that of 1990


def prediction_errors(
    network: Network,
    fit: Fitter | None = None,
    forecasters: Iterable[str] = FORECASTERS,
    seed: int = 0,
) -> pd.DataFrame:
    """The `yearly_errors` of figure 4. `fit(name, cutoff)` may supply saved models."""
    return yearly_errors(scaled_backtest(network, fit, seed), forecasters)


def scaled_backtest(
    network: Network, fit: Fitter | None, seed: int, earlier: bool = False
) -> PaperBacktest:
    """The paper's protocol, with the cohort, the horizon and the threshold scaled to the corpus.

    An `earlier` cohort lies ten years back, or halfway to the first citations if that is less.
    """
    protocol = PROTOCOLS["paper"]
    years = (
        network.last_complete_year - network.citation_years[0] + 1 if network.citation_count else 0
    )
    horizon = min(int(years - protocol.oldest) // 2, _LONGEST)
    if horizon < 2:
        raise CitedynError(
            f"Errors of prediction need {protocol.oldest + 4} complete years of citations, "
            f"and there are {years}."
        )
    back = min(int(years - protocol.oldest - horizon) // 2, _EARLIER_BY) if earlier else 0
    task = Task.of(network, network.last_complete_year - horizon - back, horizon, seed, fit)
    for threshold in _THRESHOLDS:
        protocol = protocol._replace(least_citations=threshold)
        if len(focal(task, protocol)) >= _ENOUGH_FOCAL:
            break
    return PaperBacktest.of(network, task, protocol)


def yearly_errors(
    test: PaperBacktest, forecasters: Iterable[str], percent: int = PERCENTS[0]
) -> pd.DataFrame:
    """Rows of forecaster, year, years_ahead, measure, value, and a 95% interval (low, high).

    The measures are those of `PaperBacktest.yearly`. `attrs` says who was scored. For each measure,
    it has the `means` over the years, and lists as `tied` those that cannot be told from the best.
    """
    task, rows = test.task, []
    sums: dict[str, dict[str, np.ndarray]] = {}
    for name in forecasters:
        for kind, years in test.yearly(name, percent).items():
            sums.setdefault(kind, {})[name] = years.sum(axis=0)
            for year, means in zip(task.years, years, strict=True):
                rows.append((name, year, year - task.cutoff, kind, *Estimate.of(means)))
    columns = ["forecaster", "year", "years_ahead", "measure", "value", "low", "high"]
    frame = pd.DataFrame(rows, columns=columns)
    frame.attrs = {
        "cutoff": task.cutoff,
        "cohort": task.cutoff - test.protocol.oldest,
        "least_citations": test.protocol.least_citations,
        "publications": len(test.rows),
        "means": {
            kind: {name: Estimate.of(total / task.horizon) for name, total in totals.items()}
            for kind, totals in sums.items()
        },
        "tied": {kind: _tied(sums[kind], kind == "precision") for kind in sums},
    }
    return frame


def _tied(means: dict[str, np.ndarray], higher_is_better: bool) -> list[str]:
    """The best, and those whose paired difference from it has 0 in its interval."""
    best = (max if higher_is_better else min)(means.values(), key=lambda own: own[0])
    gaps = {name: Estimate.of(own - best) for name, own in means.items()}
    return [name for name, gap in gaps.items() if gap.low <= 0 <= gap.high]
