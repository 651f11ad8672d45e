"""The robustness experiments of the CCM paper's appendix H, as tables. Figure numbers are its."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from citedyn.platform.analysis.fitting import exactly_fitted, fitted
from citedyn.platform.forecast.figures import scaled_backtest, yearly_errors
from citedyn.platform.forecast.paper import PERCENTS, PaperBacktest
from citedyn.platform.forecast.scoring import Estimate
from citedyn.platform.models import new_model
from citedyn.platform.models.base import Model
from citedyn.platform.selection import Selection
from citedyn.platform.stats.comparison import REAL
from citedyn.platform.views.report.simulations import Simulations, interval, within_chance

CCM = "CCM"
# The paper names these dimensions, and no offsets: ours are a quarter of its 20 and four times it.
OFFSETS = {f"c0 = {c0}": {"c0": float(c0)} for c0 in (5, 80)}
DIMENSIONS = {f"K = {k}": {"dimensions": k} for k in (3, 16, 64)}
AGING, NO_FITNESS = "CCM with aging", "CCM without fitness"
VARIANTS: dict[str, Mapping[str, Any]] = {
    CCM: {},
    **OFFSETS,
    **DIMENSIONS,
    AGING: {"aging": True},
    NO_FITNESS: {"fitness": False},
}
CURVES = ("attachment", "aging", "beauty")
HIGH_BEAUTY = "sleeping_beauties"
TIE = "tie"
COLUMNS = ["measure", "model", "value", "low", "high", "against_ccm"]


class Experiment(NamedTuple):
    """`rivals` are set against the CCM with its default settings, in forecasts or in patterns."""

    title: str
    rivals: tuple[str, ...]
    forecasts: bool = False
    percent: int = PERCENTS[0]
    earlier: bool = False

    @property
    def models(self) -> tuple[str, ...]:
        return (CCM, *self.rivals)


EXPERIMENTS = {
    9: Experiment("Patterns with other offsets", (*OFFSETS,)),
    10: Experiment("Patterns in fewer dimensions", (*DIMENSIONS,)),
    11: Experiment("Forecasts in fewer dimensions", (*DIMENSIONS, "LTCM"), True),
    12: Experiment("Patterns with aging", (AGING,)),
    13: Experiment("Forecasts with aging", (AGING, "LTCM"), True),
    14: Experiment("Patterns without fitness", (NO_FITNESS,)),
    15: Experiment("Forecasts without fitness", (NO_FITNESS, "LTCM"), True),
    16: Experiment("Forecasts of the top 5%", ("LTCM", "PAM", "Zero"), True, PERCENTS[1]),
    17: Experiment("Forecasts of an earlier cohort", ("LTCM", "PAM", "Zero"), True, earlier=True),
}


@dataclass(eq=False)
class Experiments:
    """Each variant is fitted and simulated once, however many figures show it."""

    selection: Selection
    pool: Executor
    seed: int = 0
    device: str = "auto"
    _backtests: dict[bool, PaperBacktest] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.simulations = cache(self._simulate)

    def table(self, experiment: Experiment) -> pd.DataFrame:
        """By measure and model: a mean, its 95% interval, and how it stands against the CCM's."""
        rows = self._forecast_rows if experiment.forecasts else self._pattern_rows
        return pd.DataFrame(rows(experiment), columns=COLUMNS).dropna(subset="value")

    def yearly(self, experiment: Experiment) -> pd.DataFrame:
        names = {_forecaster(name): name for name in experiment.models}
        frame = yearly_errors(self._backtest(experiment), names, experiment.percent)
        for means in frame.attrs["means"].values():
            means |= {names[forecaster]: means.pop(forecaster) for forecaster in names}
        return frame.assign(forecaster=frame["forecaster"].map(names))

    def _pattern_rows(self, experiment: Experiment) -> list[tuple[Any, ...]]:
        runs = {n: self.simulations(n).runs.xs(n, level="network") for n in experiment.models}
        rows: list[tuple[Any, ...]] = []
        for measure in (*CURVES, HIGH_BEAUTY):
            usual = runs[CCM][measure]
            words = ("fewer", "more") if measure == HIGH_BEAUTY else ("better", "worse")
            for name in experiment.models:
                own = runs[name][measure]
                said = _verdict(name, own.mean(), usual.mean(), within_chance(own, usual), words)
                rows.append((measure, name, *interval(own), said))
        real = self.simulations(CCM).scores.loc[REAL, HIGH_BEAUTY]
        return [*rows, (HIGH_BEAUTY, REAL, real, np.nan, np.nan, None)]

    def _forecast_rows(self, experiment: Experiment) -> list[tuple[Any, ...]]:
        test, rows = self._backtest(experiment), []
        years = {n: test.yearly(_forecaster(n), experiment.percent) for n in experiment.models}
        for measure in years[CCM]:
            usual = years[CCM][measure].mean(axis=0)
            words = ("worse", "better") if measure == "precision" else ("better", "worse")
            for name in experiment.models:
                own = years[name][measure].mean(axis=0)
                gap = Estimate.of(own - usual)
                said = _verdict(name, own[0], usual[0], gap.low <= 0 <= gap.high, words)
                rows.append((measure, name, *Estimate.of(own), said))
        return rows

    def _simulate(self, name: str) -> Simulations:
        network = self.selection.network
        regrow = partial(self._model(name, network.last_year).regrow, network)
        return Simulations.begin(network, {name: regrow}, self.seed, self.pool)

    def _backtest(self, experiment: Experiment) -> PaperBacktest:
        earlier, network = experiment.earlier, self.selection.network
        if earlier not in self._backtests:
            self._backtests[earlier] = scaled_backtest(network, self._model, self.seed, earlier)
        return self._backtests[earlier]

    def _model(self, name: str, cutoff: int) -> Model:
        past = self.selection.until(cutoff)
        if name not in VARIANTS:
            return fitted(past, name, device=self.device).model
        return exactly_fitted(past, new_model("ccm", device=self.device, **VARIANTS[name])).model


def _forecaster(name: str) -> str:
    return name if name in VARIANTS else name.lower()


def _verdict(
    name: str, value: float, usual: float, may_be_chance: bool, words: tuple[str, str]
) -> str | None:
    """`words` are for a lower value and a higher one. A gap too small to be printed is a tie."""
    if name == CCM or np.isnan(usual):
        return None
    return TIE if may_be_chance or f"{value:.2f}" == f"{usual:.2f}" else words[int(value > usual)]
