"""The saved default forecast of a corpus, and its record. Reading them needs no forecaster."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Self

from citedyn.deferred import import_without, np, pa, pd
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.analysis.schema import FORECAST_COLUMNS
from citedyn.platform.forecast.track_record import Record, with_notes
from citedyn.platform.frames import arrow_answer, is_printing
from citedyn.platform.provenance import Provenance
from citedyn.platform.results import Results

if TYPE_CHECKING:
    from citedyn.platform.corpus import Corpus

SAVED_FORECAST, _SAVED_RECORD = "forecast", "forecast-record"
_FORECAST_VERSION = 1


@dataclass(frozen=True, eq=False)
class SavedForecast:
    """The one with this provenance, in order of id. Another command may replace it at any time,
    so each read gives None unless it is there."""

    results: Results
    provenance: Provenance

    @classmethod
    def of(cls, corpus: Corpus, years: int, seed: int) -> Self:
        return cls(corpus.results, forecast_provenance(corpus, years, seed))

    def exists(self, name: str = SAVED_FORECAST) -> bool:
        return self.results.table_provenance(name) == self.provenance

    def keep(self, pages: Iterable[pa.Table]) -> None:
        from citedyn.platform.forecast.tables import YEARLY

        self.results.keep_table(SAVED_FORECAST, self.provenance, YEARLY, pages)

    def keep_record(self, record: Record) -> None:
        row = pa.Table.from_pylist([asdict(record)])
        self.results.keep_whole_table(_SAVED_RECORD, self.provenance, row)

    def record(self) -> Record | None:
        row = self._read(_SAVED_RECORD, None)
        return None if row is None else Record(**row.to_pylist()[0])

    def of_ids(self, ids: list[str]) -> Iterator[pa.Table] | None:
        table = self._read(SAVED_FORECAST, ids)
        return None if table is None else iter([table])

    def pages(self, wanted: np.ndarray) -> Iterator[pa.Table] | None:
        """wanted: (N,) in order of id. No page splits a publication's years."""
        if not self.exists():
            return None
        pages, years = self.results.table_pages(SAVED_FORECAST), self.provenance.settings["years"]
        first = next(pages)  # an open file stays what it was

        def whole_publications() -> Iterator[pa.Table]:
            done, page = 0, first
            while True:
                count = len(page) // years
                if (kept := wanted[done : done + count]).any():
                    yield page[: count * years].filter(kept.repeat(years))
                done, following = done + count, next(pages, None)
                if following is None:
                    return
                page = pa.concat_tables([page[count * years :], following])

        return whole_publications() if self.exists() else None

    def _read(self, name: str, ids: list[str] | None) -> pa.Table | None:
        table = self.results.table(name, ids) if self.exists(name) else None
        return table if table is not None and self.exists(name) else None


def forecast_provenance(
    corpus: Corpus, years: int, seed: int, covariates: bool = True
) -> Provenance:
    """A forecast that was made without `covariates` is shown, but no request reuses it."""
    settings = {"years": years, "seed": seed, "covariates": covariates}
    return Provenance(corpus.column_fingerprint(*FORECAST_COLUMNS), settings, _FORECAST_VERSION)


def current_forecast(queries: Queries) -> Provenance | None:
    """That of the saved forecast, if there is one and it is up to date."""
    saved = queries.results.table_provenance(SAVED_FORECAST)
    is_current = saved and saved.holds(queries.fingerprint(*FORECAST_COLUMNS), _FORECAST_VERSION)
    return saved if is_current else None


def saved_forecast(queries: Queries, id_: str) -> pd.DataFrame | None:
    if is_printing() and SAVED_FORECAST in queries.results.table_names:
        queries.fingerprint(*FORECAST_COLUMNS)  # first, since a pull would need Arrow with NumPy
        import_without("pyarrow.parquet")
    if not (saved := current_forecast(queries)):
        return None
    if not len(rows := queries.results.table(SAVED_FORECAST, [id_])):
        return None
    frame = arrow_answer(rows)
    frame.attrs["years"] = saved.settings["years"]
    return with_notes(frame, [], SavedForecast(queries.results, saved).record())
