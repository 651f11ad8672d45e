"""Forecasts and backtests of a corpus. `show` imports this, so forecasters are imported on use."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.arguments import Years, parse_years
from citedyn.errors import CitedynError
from citedyn.platform.analysis.covariates import covariates_until
from citedyn.platform.analysis.fitting import Fitted, fitted
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.forecast.task import Task
from citedyn.platform.provenance import Provenance
from citedyn.platform.selection import Selection
from citedyn.progress import caveat

if TYPE_CHECKING:
    from citedyn.platform.forecast.backtest import Protocol
    from citedyn.platform.models.base import Model

USUAL_LEVEL = 0.8
SAVED_FORECAST = "forecast"
_FORECAST_VERSION = 1
_FEW_SCORED = 60


@dataclass(eq=False)
class Outlook:
    """The years after a cutoff. `notes` say which fits were used; a given `fit` is the only one."""

    selection: Selection
    until: int | None
    years: int
    level: float = USUAL_LEVEL
    seed: int = 0
    device: str = "auto"
    notes: list[str] = field(default_factory=list)
    fit: Fitted | None = None

    def __post_init__(self) -> None:
        check_level(self.level)
        network, reader = self.selection.network, partial(covariates_until, self.selection)
        self.task = Task.of(network, self.until, self.years, self.seed, self._fit, reader)
        # Every row that some forecaster has: only the default has those of an unfinished year.
        self.past = self.selection.until(self.task.cutoff + bool(self.task.unfinished))

    def choose(
        self, ids: list[str], published: Years | None, listed: np.ndarray, model: str = "default"
    ) -> np.ndarray:
        """The rows of these ids, or of all, that are of those years and `listed` in the corpus."""
        latest = self.task.cutoff + bool(self.task.unfinished and model == "default")
        offered = self.selection.until(latest)
        network = offered.network
        rows = offered.rows(ids) if ids else np.arange(network.size)
        first, last = parse_years(published)
        years = network.years[rows]
        rows = rows[(years >= (first or 0)) & (years <= (last or latest))]
        if len(rows) == 0:
            raise CitedynError(
                f"Nothing to forecast was published in {published}. "
                f"Give --published within {network.first_year}-{latest}."
            )
        rows = rows[listed[self.past.positions[rows]]]
        if len(rows) == 0:
            raise CitedynError("Nothing to forecast meets the conditions. Widen --where.")
        self._say_what_is_left_out(latest, everything=not ids and (last is None or last > latest))
        return rows

    def yearly(self, model: str, rows: np.ndarray, by_id: bool = True) -> pa.Table:
        """The default forecast from the last complete year is saved whole, and read from there."""
        from citedyn.platform.forecast.tables import YEARLY

        corpus, everyone = self.past.corpus, np.arange(self.past.network.size)
        self._check(model)
        rows = self._by_id(rows) if by_id else rows
        is_latest = self.until is None or self.task.cutoff == self.selection.network.last_year
        if is_latest and (model, self.level) == ("default", USUAL_LEVEL) and not self.past.excluded:
            results = corpus.results
            wanted = forecast_provenance(corpus.fingerprint, self.years, self.seed)
            if results.table_provenance(SAVED_FORECAST) != wanted:
                pages = self._pages(model, self._by_id(everyone))
                results.keep_table(SAVED_FORECAST, wanted, YEARLY, pages)
            is_all = by_id and len(rows) == len(everyone)
            table = results.table(SAVED_FORECAST, None if is_all else self._ids(rows).to_pylist())
            if results.table_provenance(SAVED_FORECAST) == wanted:  # no other command replaced it
                return table
        return pa.concat_tables(self._pages(model, rows))

    def prospects(self, kind: str, model: str, rows: np.ndarray, limit: int) -> pd.DataFrame:
        from citedyn.platform.forecast.forecasters import FORECASTERS
        from citedyn.platform.forecast.tables import likely_awakenings, likely_top

        if kind == "top":
            ranked = likely_top(self.yearly(model, rows), self.years, limit)
            rows = self.past.rows(ranked.pop("id"))
        elif kind == "awakenings":
            self._check(model)
            predict = FORECASTERS[model](self.task)
            ranked = likely_awakenings(predict, self.task, self.level, limit, rows)
            rows = ranked.index.to_numpy()
        else:
            raise CitedynError(f"Cannot rank {kind!r}. Choose from top, awakenings.")
        by_cutoff = np.bincount(self.task.past.cited, minlength=self.past.network.size)
        described = self.past.describe(rows).assign(citations=by_cutoff[rows])
        return self.noted(pd.concat([described, ranked.reset_index(drop=True)], axis=1))

    def backtest(self, models: Iterable[str], protocol: Protocol) -> pd.DataFrame:
        from citedyn.platform.forecast.backtest import Backtest

        for model in models:
            self._check(model)
        test = Backtest.of(self.selection.network, self.task, protocol)
        if test.eligible > len(test.rows):
            caveat(f"Scoring a random {len(test.rows):,} of {test.eligible:,} publications.")
        if test.eligible < _FEW_SCORED:
            caveat(
                f"Only {test.eligible} publications qualify, too few for the measures of the top "
                "or their intervals to mean much. A lower --min-citations gives more."
            )
        return self.noted(test.scores(models, self.level))

    def noted(self, frame: pd.DataFrame) -> pd.DataFrame:
        frame.attrs["notes"] = list(dict.fromkeys(self.notes))
        return frame

    def _fit(self, name: str, cutoff: int) -> Model:
        # Naming no seed lets the user's own fit be the one that is used.
        seed = {"seed": self.seed} if self.seed else {}
        fit = self.fit or fitted(self.selection.until(cutoff), name, device=self.device, **seed)
        self.notes.append(fit.note)
        return fit.model

    def _check(self, model: str) -> None:
        from citedyn.platform.forecast.forecasters import check_forecaster, default_caveat

        check_forecaster(model)
        if model == "default" and (message := default_caveat(self.task)):
            caveat(message)

    def _ids(self, rows: np.ndarray) -> pa.Array:
        return self.past.corpus.ids.take(self.past.positions[rows])

    def _by_id(self, rows: np.ndarray) -> np.ndarray:
        return rows[pc.sort_indices(self._ids(rows)).to_numpy()]

    def _pages(self, model: str, rows: np.ndarray) -> Iterator[pa.Table]:
        from citedyn.platform.forecast.forecasters import FORECASTERS
        from citedyn.platform.forecast.tables import yearly_tables

        predict = FORECASTERS[model](self.task)
        return yearly_tables(predict, self.task, rows, self._ids(rows), self.level)

    def _say_what_is_left_out(self, latest: int, everything: bool) -> None:
        corpus, network = self.selection.corpus, self.selection.network
        if corpus.coverage.partial_year == self.task.cutoff + 1:
            is_judged = corpus.stated.complete_through is None
            remedy = " If it is complete, say so with --complete-through." if is_judged else ""
            seen = ", with the citations that it has so far" if latest > self.task.cutoff else ""
            caveat(
                f"{corpus.coverage.reason} So the forecast starts with {self.task.cutoff + 1}, "
                f"as a whole year{seen}.{remedy}"
            )
        counts = {
            f"publications after {latest}": network.size - network.size_by(latest),
            "undated, stray or excluded publications": len(corpus) - network.size,
        }
        left_out = [f"{count:,} {kind}" for kind, count in counts.items() if count]
        if everything and left_out:
            caveat(f"No forecast for {', nor for '.join(left_out)}.")


def forecast_provenance(fingerprint: str, years: int, seed: int) -> Provenance:
    return Provenance(fingerprint, {"years": years, "seed": seed}, _FORECAST_VERSION)


def saved_forecast(queries: Queries, id_: str) -> pd.DataFrame | None:
    saved = queries.results.table_provenance(SAVED_FORECAST)
    if not (saved and saved.holds(queries.fingerprint(), _FORECAST_VERSION)):
        return None
    rows = queries.results.table(SAVED_FORECAST, [id_])
    return rows.to_pandas() if len(rows) else None


def check_level(level: float) -> None:
    if not 0.01 <= level <= 0.999:
        raise CitedynError(f"An interval cannot hold {level}. Give --level from 0.01 to 0.999.")
