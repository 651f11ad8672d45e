"""The data of the CCM paper's figure 4: errors year by year, under the paper's protocol."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from citedyn.errors import CitedynError
from citedyn.platform.forecast.backtest import PROTOCOLS, Backtest, focal
from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.forecast.scoring import Bootstrap, Estimate, top_share
from citedyn.platform.forecast.task import Fitter, Task
from citedyn.platform.network import Network

_LONGEST = 15
_THRESHOLDS = (15, 10, 5, 3, 1)
_ENOUGH_FOCAL = 60


def prediction_errors(
    network: Network,
    fit: Fitter | None = None,
    forecasters: Iterable[str] = FORECASTERS,
    seed: int = 0,
) -> pd.DataFrame:
    """Rows of forecaster, year, years_ahead, measure, value, and a 95% interval (low, high).

    The measures are panels A to C: the annual `error`, the same for the tenth that came to be
    cited most (`top_error`), and the `precision` in naming each year's top tenth. The cohort, the
    horizon and the threshold are scaled to the corpus; `attrs` has them. Its `tied` lists, for each
    measure, those whose mean over the years cannot be told from the best. `fit(name, cutoff)` may
    supply saved models.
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
    task = Task.of(network, network.last_complete_year - horizon, horizon, seed, fit)
    for threshold in _THRESHOLDS:
        protocol = protocol._replace(least_citations=threshold)
        if len(focal(task, protocol)) >= _ENOUGH_FOCAL:
            break
    test = Backtest.of(network, task, protocol)
    bootstrap, top = Bootstrap(len(test.rows), seed), top_share(test.actual.sum(axis=1), 0.1)
    rows = []
    sums: dict[str, dict[str, np.ndarray]] = {"error": {}, "top_error": {}, "precision": {}}
    for name in forecasters:
        outcome = test.run(name)
        for step, year in enumerate(task.years):
            error, named = outcome.yearly_error[:, step], outcome.yearly_mean[:, step]
            measures = {
                "error": bootstrap.means(error),
                "top_error": bootstrap.means(error, top),
                "precision": bootstrap.means(
                    top_share(test.actual[:, step], 0.1), top_share(named, 0.1)
                ),
            }
            for kind, means in measures.items():
                rows.append((name, year, step + 1, kind, *Estimate.of(means)))
                sums[kind][name] = sums[kind].get(name, 0) + means
    columns = ["forecaster", "year", "years_ahead", "measure", "value", "low", "high"]
    frame = pd.DataFrame(rows, columns=columns)
    frame.attrs = {
        "cutoff": task.cutoff,
        "cohort": task.cutoff - protocol.oldest,
        "least_citations": protocol.least_citations,
        "publications": len(test.rows),
        "tied": {kind: _tied(sums[kind], kind == "precision") for kind in sums},
    }
    return frame


def _tied(means: dict[str, np.ndarray], higher_is_better: bool) -> list[str]:
    """The best, and those whose paired difference from it has 0 in its interval."""
    best = (max if higher_is_better else min)(means.values(), key=lambda own: own[0])
    gaps = {name: Estimate.of(own - best) for name, own in means.items()}
    return [name for name, gap in gaps.items() if gap.low <= 0 <= gap.high]
