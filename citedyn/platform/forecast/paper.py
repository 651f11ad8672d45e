"""A backtest that places and scores as the CCM paper does (its sections 2.3, 4.6 and 4.7)."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from citedyn.platform.forecast.backtest import Backtest
from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.forecast.scoring import Bootstrap, Estimate, as_row, log_error, top_share
from citedyn.platform.models.distributions import BLOCK, Predictor
from citedyn.platform.models.histories import blocks
from citedyn.platform.models.prediction import Future, new_citations, simulated_predictor
from citedyn.platform.network import Network, Volumes

REPEATS = 5  # the paper's number of seeds
PERCENTS = (10, 5)  # the tops of its figures 4 and 16
_NOT_SIMULATED = FORECASTERS.keys() - {"ccm", "pam"}


class Prediction(NamedTuple):
    """counts: (R, B, H) what is scored in each of R repeats. ranked: what a top is named by."""

    predict: Predictor
    counts: np.ndarray
    ranked: np.ndarray


@dataclass(frozen=True, eq=False)
class PaperBacktest(Backtest):
    """A name that is no forecaster's is a variant of the CCM, which the task's fitter knows."""

    _predictions: dict[str, Prediction] = field(default_factory=dict)

    def predictor(self, forecaster: str) -> Predictor:
        return self._prediction(forecaster).predict

    def yearly(self, forecaster: str, percent: int = PERCENTS[0]) -> dict[str, np.ndarray]:
        """Figure 4's three measures, each (H, 1 + resamples): a year's `Bootstrap.means`.

        They are the annual `error`, the same for the `percent` that came to be cited most
        (`top_error`), and the `precision` in naming each year's most cited.
        """
        _, counts, ranked = self._prediction(forecaster)
        bootstrap, share = Bootstrap(len(self.rows), self.task.seed), percent / 100
        errors = log_error(counts, self.actual).mean(axis=0).T
        named = np.apply_along_axis(top_share, 1, ranked, share).mean(axis=0).T
        top = top_share(self.actual.sum(axis=1), share)
        measures = {
            "error": [bootstrap.means(year) for year in errors],
            "top_error": [bootstrap.means(year, top) for year in errors],
            "precision": [
                bootstrap.means(top_share(came, share), year)
                for came, year in zip(self.actual.T, named, strict=True)
            ],
        }
        return {name: np.array(means) for name, means in measures.items()}

    def scores(self, forecasters: Iterable[str] = FORECASTERS, level: float = 0.8) -> pd.DataFrame:
        """The measures that the paper has are its own, averaged over the years."""
        table = super().scores(forecasters, level)
        rows = []
        for name in table["forecaster"]:
            tenth, twentieth = (self.yearly(name, percent) for percent in PERCENTS)
            measures = {
                "annual_error": tenth["error"],
                "top10_error": tenth["top_error"],
                "top5_error": twentieth["top_error"],
                "precision": tenth["precision"],
            }
            rows.append(as_row({key: Estimate.of(m.mean(axis=0)) for key, m in measures.items()}))
        return table.assign(**pd.DataFrame(rows).to_dict("series"))

    def _prediction(self, forecaster: str) -> Prediction:
        if forecaster not in self._predictions:
            make = self._stated if forecaster in _NOT_SIMULATED else self._simulated
            self._predictions[forecaster] = make(forecaster)
        return self._predictions[forecaster]

    def _stated(self, forecaster: str) -> Prediction:
        """The LTCM's expected counts, rounded. One that the paper lacks is scored by its median."""
        predict = super().predictor(forecaster)
        years = (predict(part).yearly for part in blocks(self.rows, BLOCK))
        parts = [(year.mean, year.summary(0.5)[1]) for year in years]
        means, medians = (np.concatenate(each)[None] for each in zip(*parts, strict=True))
        return Prediction(predict, means.round() if forecaster == "ltcm" else medians, means)

    def _simulated(self, forecaster: str) -> Prediction:
        """Each run is scored as it fell. New publications appear around any earlier one (eq. 4)."""
        task, true_volumes, runs = self.task, self.task.true_volumes, []
        assert true_volumes is not None
        model: Any = copy(task.model(forecaster))
        if hasattr(model, "placement"):
            model.placement = "uniform"

        def extend(past: Network, volumes: Volumes, seed: int) -> Network:
            grown: Network = model.extend(past, volumes, seed)
            runs.append(new_citations(grown, task.cutoff, task.horizon)[self.rows].toarray())
            return grown

        future = Future(task.past, task.cutoff, task.horizon, task.seed, lambda _: true_volumes)
        predict = simulated_predictor(extend, future, REPEATS)
        return Prediction(predict, np.stack(runs), np.stack(runs))
