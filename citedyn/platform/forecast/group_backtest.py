"""Scoring the joint forecasts of groups against what came."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.forecast.futures import Futures
from citedyn.platform.forecast.grouping import GroupReader, sizes_of
from citedyn.platform.forecast.h_indices import h_indices
from citedyn.platform.forecast.joint import learn_shocks
from citedyn.platform.forecast.scoring import Bootstrap, as_row, coverage, crps, log_error
from citedyn.platform.forecast.task import Task


@dataclass(frozen=True, eq=False)
class GroupBacktest:
    """groups: those scored, of the grouping at the cutoff. came: (N, H) the citations after it."""

    task: Task
    grouping_at: GroupReader
    groups: np.ndarray
    came: csr_array
    with_h_index: bool

    def run(self, forecaster: str, level: float) -> dict[str, np.ndarray]:
        """(G,) each measure."""
        task, grouping = self.task, self.grouping_at(self.task.cutoff)
        shocks, _ = learn_shocks(task, forecaster, self.grouping_at)
        futures = Futures(FORECASTERS[forecaster](task), shocks, grouping, task.seed)
        citations = task.past.citations if self.with_h_index else None
        _, total, h_index = futures.at_horizon(grouping.members, self.groups, citations)
        members, came = grouping.members[self.groups], self.came.sum(axis=1)
        actual = members @ came
        measures = {
            "total_error": log_error(total.summary(level)[1], actual),
            "coverage": coverage(total, actual, level),
            "crps": crps(total, actual),
        }
        if h_index:
            reached = h_indices(sizes_of(members), (task.past.citations + came)[members.indices])
            measures["h_index_error"] = np.abs(h_index.summary(level)[1] - reached)
            measures["h_index_coverage"] = coverage(h_index, reached, level)
        return measures

    def scores(self, forecasters: Iterable[str], level: float) -> pd.DataFrame:
        """As `Backtest.scores`, with groups in the place of publications."""
        bootstrap, table = Bootstrap(len(self.groups), self.task.seed), []
        outcomes = {name: self.run(name, level) for name in forecasters}
        lowest = min((outcome["total_error"] for outcome in outcomes.values()), key=np.sum)
        for name, outcome in outcomes.items():
            outcome["behind_best"] = outcome["total_error"] - lowest
            measures = {measure: bootstrap.mean(values) for measure, values in outcome.items()}
            table.append({"forecaster": name, "groups": len(self.groups), **as_row(measures)})
        return pd.DataFrame(table)
