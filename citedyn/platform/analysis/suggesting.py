"""Suggesting references. A corpus is indexed once, and a request then reads only nearby works."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from citedyn.errors import CitedynError
from citedyn.platform.analysis.prepared import Prepared
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.analysis.queries.naming import resolve
from citedyn.platform.frames import to_pandas
from citedyn.platform.metadata import UNDATED
from citedyn.platform.outside import with_outside
from citedyn.platform.suggesting.index import CitationIndex
from citedyn.platform.suggesting.ranking import rank
from citedyn.platform.suggesting.reasons import reasons
from citedyn.platform.suggesting.snapshot import Snapshot
from citedyn.progress import caveat

_MOST_NAMED = 5


@dataclass(frozen=True, eq=False)
class Suggester:
    """listed: (N,) the publications that meet the user's conditions, if there are any."""

    queries: Queries
    prepared: Prepared
    until: int | None
    exclude: Sequence[str]
    listed: np.ndarray | None
    limit: int

    def __post_init__(self) -> None:
        if self.limit < 1:
            raise CitedynError(f"Cannot list {self.limit} works. Give a --limit of 1 or more.")

    @property
    def index(self) -> CitationIndex:
        return self.prepared.index

    def for_publication(self, id_: str) -> pd.DataFrame:
        """From its own references, and what was known in its year unless `until` says otherwise."""
        (work,) = self.locate([id_]) or [-1]
        references = self.index.references_of(work) if work >= 0 else np.empty(0, np.int64)
        if len(references) == 0:
            caveat(
                f"{id_} has no references in {self.queries.name} to go by. For what is cited along "
                "with it, give it in a list, or on the command line with `--as-references`."
            )
            return self._table(self._snapshot(self.until), references, references)
        snapshot = self._snapshot(self.index.years[work] if self.until is None else self.until)
        citers = snapshot.citers(np.array([work]), UNDATED).work  # it cannot have cited those
        snapshot = replace(snapshot, hidden=np.append(snapshot.hidden, work))
        return self._table(snapshot, references, citers)

    def for_references(self, references: Sequence[int], itself: Sequence[int] = ()) -> pd.DataFrame:
        """`itself` is the manuscript's own record, if the corpus has one."""
        snapshot, given = self._snapshot(self.until), np.unique(np.array(references, np.int64))
        later = given[self.index.known_from[given] > snapshot.cutoff]
        if len(later):
            named = ", ".join(self.index.ids.take(later[:_MOST_NAMED]).to_pylist())
            caveat(
                f"{len(later):,} of the references were not known by {self.until}, and are not "
                f"used: {named}{', ...' if len(later) > _MOST_NAMED else ''}."
            )
        snapshot = replace(snapshot, hidden=np.append(snapshot.hidden, np.array(itself, np.int64)))
        return self._table(snapshot, given, given[:0])

    def locate(self, ids: Sequence[str]) -> list[int]:
        """Raises for an unknown id. Other spellings are looked for only if an id is not exact."""
        found = self.index.find(ids)
        for at in np.flatnonzero(found < 0).tolist():
            (found[at],) = self.index.find([resolve(self.queries, ids[at], outside=True)])
        return list(found[found >= 0].tolist())  # an unlinked work may be newer than the index

    def _snapshot(self, cutoff: int | None) -> Snapshot:
        cutoff = UNDATED if cutoff is None else int(np.clip(cutoff, -UNDATED, UNDATED))
        hidden = np.array(self.locate(self.exclude), np.int64)
        return Snapshot(self.index, self.queries.coverage.last_year or 0, cutoff, hidden)

    def _table(
        self, snapshot: Snapshot, references: np.ndarray, ruled_out: np.ndarray
    ) -> pd.DataFrame:
        index, usable = self.index, references[snapshot.has(references)].astype(np.int64)
        listed = None if self.listed is None else with_outside(self.listed, len(index))

        def listable(works: np.ndarray) -> np.ndarray:
            years = index.years[works]  # an outside work can be cited before it appears
            allowed = ((years <= snapshot.cutoff) | (years == UNDATED)) & ~np.isin(works, ruled_out)
            return allowed if listed is None else allowed & listed[works]

        works, chances, because = usable, np.empty(0), list[str]()
        if len(usable):
            tuning = self.prepared.tuning(self.queries.results, self._snapshot(self.until).present)
            works, chances = rank(snapshot, usable, self.limit, listable, tuning)
            because = reasons(snapshot, works, usable)
        if len(references) and not len(works):
            caveat("No other work that may be listed is linked to these references.")
        years = index.years[works]
        columns = {
            "id": index.ids.take(works),
            "title": index.titles.take(works),
            "year": pa.array(years, mask=years == UNDATED),
            "score": chances,
            "because": pa.array(because, pa.string()),
            "outside": works >= index.publications,
        }
        return to_pandas([pa.table(columns)])
