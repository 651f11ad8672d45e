"""Forecasts of a corpus's publications. Forecasters are imported on use: a saved one needs none."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.arguments import Years
from citedyn.errors import CitedynError
from citedyn.memory import importing, release_freed
from citedyn.platform.analysis.covariates import read_covariates
from citedyn.platform.analysis.cutoffs import begun_as_judged_in
from citedyn.platform.analysis.fitting import Fitted
from citedyn.platform.analysis.forecast_fits import ForecastFits
from citedyn.platform.analysis.forecast_rows import chosen_rows
from citedyn.platform.analysis.saved_forecasts import SavedForecast
from citedyn.platform.forecast.task import Task, checked_cutoff
from citedyn.platform.forecast.track_record import Record, with_notes
from citedyn.platform.selection import Selection
from citedyn.progress import caveat

if TYPE_CHECKING:
    from citedyn.platform.models.distributions import Predictor

USUAL_LEVEL = 0.8
_FEW_IDS = 1_000  # which are quicker to look up in a saved forecast than to read all of it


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
        if self.until is not None and self.fit is None:
            cutoff = checked_cutoff(self.selection.network, self.until)
            self.selection = begun_as_judged_in(self.selection, cutoff)
        self.task = Task.of(self.selection.network, self.until, self.years, self.seed)
        # Every row that some forecaster has: only the default has those of an unfinished year.
        self.past = self.selection.until(self.task.cutoff + bool(self.task.unfinished))
        # Neither refers to this object, so that its arrays are freed as soon as it is dropped.
        cutoff = self.task.cutoff
        fitter = ForecastFits(self.selection, cutoff, self.seed, self.device, self.fit, self.notes)
        reader = partial(read_covariates, self.past, None if self.is_latest else cutoff)
        self.task = replace(self.task, fitter=fitter, reader=cache(reader))

    def choose(
        self, ids: list[str], published: Years | None, listed: np.ndarray, model: str = "default"
    ) -> np.ndarray:
        """The rows of these ids, or of all, that are of those years and `listed` in the corpus."""
        self.check(model)
        return chosen_rows(self.selection, self.task, self.latest(model), ids, published, listed)

    def yearly(self, model: str, rows: np.ndarray, by_id: bool = True) -> pd.DataFrame:
        with self.recording(model) as record:
            frame = pa.concat_tables(self.pages(model, rows, by_id)).to_pandas()
            return self.noted(frame, record())

    def pages(
        self, model: str, rows: np.ndarray, by_id: bool = True, streaming: bool = False
    ) -> Iterator[pa.Table]:
        """The default forecast from the last complete year is saved whole, and read from there.

        One that is `streaming` is not kept with a corpus in memory, where it would pile up.
        """
        saved, size = self._saved(model), self.past.network.size
        if saved and not saved.exists() and not (streaming and saved.results.in_memory):
            saved.keep(self._computed(model, self._rows_by_id))
            release_freed()
        wanted = np.bincount(rows, minlength=size) > 0
        if by_id and len(rows) <= _FEW_IDS:
            rows = rows[pc.sort_indices(self._ids(rows)).to_numpy()]
        elif by_id:
            rows = self._rows_by_id[wanted[self._rows_by_id]]
        if saved and (not by_id or len(rows) <= _FEW_IDS):
            pages = saved.of_ids(self._ids(rows).to_pylist())
        else:
            pages = saved.pages(wanted[self._rows_by_id]) if saved else None
        return pages or self._computed(model, rows)

    def record(self, model: str) -> Record:
        """How the forecaster did at earlier cutoffs. It is saved with a forecast that is."""
        with self.recording(model) as record:
            return record()

    @contextmanager
    def recording(self, model: str) -> Iterator[Callable[[], Record]]:
        """Yields a function that gives the `record`, which may be worked out beside the block."""
        saved = self._saved(model)
        if saved and (known := saved.record()):
            yield lambda: known
            return
        with importing():
            from citedyn.platform.forecast.trials import tracking

        def kept(record: Record) -> Record:
            if saved:
                saved.keep_record(record)
            return record

        with tracking(self.task, model, self.level) as record:
            yield lambda: kept(record())
        release_freed()

    def prospects(self, kind: str, model: str, rows: np.ndarray, limit: int) -> pd.DataFrame:
        from citedyn.platform.forecast.tables import likely_awakenings, likely_top

        if kind not in ("top", "awakenings"):
            raise CitedynError(f"Cannot rank {kind!r}. Choose from top, awakenings.")
        with self.recording(model) as record:
            if kind == "top":
                ranked = likely_top(self.pages(model, rows), self.years, limit)
                rows = self.past.rows(ranked.pop("id"))
            else:
                ranked = likely_awakenings(
                    self.predictor(model), self.task, self.level, limit, rows
                )
                rows = ranked.index.to_numpy()
            described = self.past.describe(rows).assign(citations=self.citations[rows])
            frame = pd.concat([described, ranked.reset_index(drop=True)], axis=1)
            return self.noted(frame, record())

    def predictor(self, model: str) -> Predictor:
        from citedyn.platform.forecast.forecasters import FORECASTERS

        return FORECASTERS[model](self.task)

    def latest(self, model: str) -> int:
        """The last year whose publications a forecaster has."""
        return self.task.cutoff + bool(self.task.unfinished and model == "default")

    @property
    def is_latest(self) -> bool:
        """Whether all that the corpus has may be used."""
        return self.until is None or self.task.cutoff == self.selection.network.last_year

    @property
    def citations(self) -> np.ndarray:
        """(N,) by the cutoff, for the rows of `past`."""
        return np.bincount(self.task.past.cited, minlength=self.past.network.size)

    def noted(self, frame: pd.DataFrame, record: Record | None = None) -> pd.DataFrame:
        frame.attrs["years"] = self.years
        return with_notes(frame, self.notes, record)

    def _saved(self, model: str) -> SavedForecast | None:
        """Where this forecast is saved, if it is the usual one."""
        is_usual = (model, self.level) == ("default", USUAL_LEVEL) and not self.past.excluded
        if self.is_latest and is_usual:
            return SavedForecast.of(self.past.corpus, self.years, self.seed)
        return None

    def check(self, model: str) -> None:
        from citedyn.platform.forecast.forecasters import check_forecaster, default_caveat

        check_forecaster(model)
        if model == "default" and (message := default_caveat(self.task)):
            caveat(message)

    def _ids(self, rows: np.ndarray) -> pa.Array:
        return self.past.corpus.ids.take(self.past.positions[rows])

    @cached_property
    def _rows_by_id(self) -> np.ndarray:
        return np.asarray(pc.sort_indices(self._ids(np.arange(self.past.network.size))), np.int64)

    def _computed(self, model: str, rows: np.ndarray) -> Iterator[pa.Table]:
        from citedyn.platform.forecast.tables import yearly_tables

        return yearly_tables(self.predictor(model), self.task, rows, self._ids(rows), self.level)


def check_level(level: float) -> None:
    if not 0.01 <= level <= 0.999:
        raise CitedynError(f"An interval cannot hold {level}. Give --level from 0.01 to 0.999.")
