"""What a model's `fit` returns, and what that result's `simulate` does."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from citedyn.api.access import listed_in
from citedyn.arguments import Names, Years, as_names
from citedyn.errors import CitedynError
from citedyn.platform.analysis.curves import fitted_curve
from citedyn.platform.analysis.fitting import Fitted
from citedyn.platform.analysis.forecasting import USUAL_LEVEL, Outlook
from citedyn.platform.analysis.simulation import Scenario, outline
from citedyn.platform.conditions import Where
from citedyn.platform.corpus import Corpus
from citedyn.platform.forecast.task import USUAL_HORIZON
from citedyn.platform.models import new_model
from citedyn.platform.models.team import Run
from citedyn.platform.selection import Selection

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Fit:
    """A fitted model, which summarises, tabulates, forecasts, plots and simulates.

    `parameters` has the global fitted values, and `settings` what the model was given.
    """

    def __init__(self, fitted: Fitted, whole: Selection, until: int | None) -> None:
        self._fitted, self._whole = fitted, whole
        self._cutoff = None if until is None else min(until, whole.network.last_complete_year)
        self.model: str = fitted.model.name
        self.parameters: dict[str, Any] = dict(fitted.model.parameters)
        self.settings: dict[str, Any] = fitted.model.settings

    def __repr__(self) -> str:
        return self.summary().to_string()

    def _repr_html_(self) -> str:
        return str(self.summary().to_frame().to_html(header=False))

    def summary(self) -> pd.Series:
        """What was fitted, the settings, and the global parameters, by name."""
        selection = self._fitted.selection
        network = selection.network
        facts = {
            "model": self.model,
            "corpus": selection.corpus.name,
            "years": f"{network.first_year}-{network.last_year}",
            "excluded": ", ".join(selection.excluded) or None,
            "publications": network.size,
            "citations": network.citation_count,
            **self.settings,
            **self.parameters,
        }
        return pd.Series({name: value for name, value in facts.items() if value is not None})

    def table(self) -> pd.DataFrame:
        """By id, each fitted publication's `title`, `year`, `citations` and fitted values."""
        selection, values = self._fitted.selection, self._fitted.model.node_properties()
        columns = {name: a if a.ndim == 1 else list(a.copy()) for name, a in values.items()}
        frame = selection.describe().assign(citations=selection.network.citations, **columns)
        return self._noted(frame.set_index("id"))

    def curve(self, id: str) -> pd.DataFrame:
        """The `citations` of each complete `year`, and those `fitted` given the years before."""
        return self._noted(fitted_curve(self._fitted, str(id)))

    def forecast(
        self,
        ids: Names = None,
        *,
        years: int = USUAL_HORIZON,
        published: Years | None = None,
        where: Where = None,
        level: float = USUAL_LEVEL,
        seed: int = 0,
    ) -> pd.DataFrame:
        """As `citedyn.forecast`, by this fit, from the last complete year that it saw."""
        outlook, ids = self._outlook(years, level, seed), as_names(ids)
        rows = outlook.choose(ids, published, listed_in(self._whole.corpus, where), self.model)
        return outlook.yearly(self.model, rows, by_id=not ids)

    def plot(self, id: str, *, years: int | None = None, level: float = USUAL_LEVEL) -> Figure:
        """One publication's history, its fitted curve, and a forecast of `years`.

        That is five, or as many as a short corpus allows. With 0 there is no forecast.
        """
        from citedyn.platform.views.fit_plot import plot_fit

        curve, selection = self.curve(id), self._fitted.selection
        if curve.empty:
            raise CitedynError(f"The publication {id} has had no complete year. Choose another.")
        if years is None:
            years = min(USUAL_HORIZON, self._outlook(1, level).task.history)
        forecast = None
        if years:  # without the record, which a figure has no place for
            outlook = self._outlook(years, level)
            rows = outlook.choose([str(id)], None, listed_in(selection.corpus, None), self.model)
            forecast = next(outlook.pages(self.model, rows)).to_pandas()
        (title,) = selection.describe(selection.rows([str(id)]))["title"].fillna("")
        heading = f"{id}: {title}" if title else str(id)
        return plot_fit(curve, forecast, level, heading, type(self._fitted.model).__name__)

    def simulate(
        self,
        *,
        runs: int = 1,
        seed: int = 0,
        placement: str | None = None,
        exact: bool = False,
        **changes: float | str | bool,
    ) -> Simulation:
        """Draw every citation again, with `changes` made and the rest of the fit kept.

        A change is a number (`kappa=5`), a factor (`kappa="0.5x"`, `growth="2x"`), or False for a
        term to remove (`aging=False`). The other arguments are those of `citedyn.simulate`.
        """
        model: Any = copy(self._fitted.model)
        if placement is not None:
            new_model(self.model, placement=placement)  # refuses a model that places nothing
        if exact and hasattr(model, "pool"):
            model.pool = None
        scenario = Scenario.of_fit(replace(self._fitted, model=model), changes, placement)
        return Simulation(scenario, list(scenario.runs(runs, seed)))

    def _outlook(self, years: int, level: float, seed: int = 0) -> Outlook:
        return Outlook(self._whole, self._cutoff, years, level, seed, fit=self._fitted)

    def _noted(self, frame: pd.DataFrame) -> pd.DataFrame:
        frame.attrs["notes"] = [self._fitted.note]
        return frame


class Simulation:
    """Runs of a fit's simulation: `summary()` sets them beside the real corpus, and `corpus` is
    the first as a `Corpus`.

    `corpora` has all of them, and `note` says which fit they came from and what was changed.
    """

    def __init__(self, scenario: Scenario, runs: Sequence[Run]) -> None:
        self._scenario, self._runs = scenario, runs
        self.note: str = scenario.note

    def __repr__(self) -> str:
        return f"{self.summary().to_string()}\n{self.note}"

    def _repr_html_(self) -> str:
        return f"{self.summary().to_html()}<p>{escape(self.note)}</p>"

    def summary(self) -> pd.DataFrame:
        """A row for the real corpus, and one for each run."""
        assert self._scenario.real is not None
        networks = {"real": self._scenario.real.network}
        networks |= {f"seed {run.seed}": run.network for run in self._runs}
        frame = pd.DataFrame(map(outline, networks.values()), index=list(networks))
        frame.attrs["notes"] = [self.note]
        return frame

    @cached_property
    def corpora(self) -> list[Corpus]:
        return [self._scenario.corpus(run) for run in self._runs]

    @property
    def corpus(self) -> Corpus:
        return self.corpora[0]
