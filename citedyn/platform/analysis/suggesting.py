"""Suggesting references. A corpus is indexed once, and a request then reads only nearby works."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from citedyn.arguments import check_limit
from citedyn.errors import CitedynError
from citedyn.platform.analysis.prepared import prepared
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.analysis.queries.naming import resolve
from citedyn.platform.frames import to_pandas
from citedyn.platform.metadata import UNDATED
from citedyn.platform.suggesting.ranking import rank
from citedyn.platform.suggesting.reasons import reasons
from citedyn.platform.suggesting.snapshot import Snapshot
from citedyn.progress import caveat

_MOST_NAMED = 5
_LATEST_YEAR = 9999
_NO_WORKS = np.empty(0, np.int64)


@dataclass(eq=False)
class Suggester:
    """listed: (N,) the publications that meet the user's conditions, if there are any."""

    queries: Queries
    until: int | None
    exclude: Sequence[str]
    listed: np.ndarray | None
    limit: int

    def __post_init__(self) -> None:
        check_limit(self.limit)
        whole = prepared(self.queries)
        if self.until is not None:
            if self.until < (first := int(whole.index.years[0])):
                raise CitedynError(
                    f"Nothing in {self.queries.name} had appeared by {self.until}. "
                    f"Give --until {first} or later."
                )
            self.until = min(self.until, _LATEST_YEAR)
        self.prepared = whole.until(self.queries, self.until)
        self.index, self.whole = self.prepared.index, whole.index

    def for_publication(self, id_: str) -> pd.DataFrame:
        """From its own references, and what was known in its year unless `until` says otherwise."""
        (id_,) = self._exact([id_])
        (known,) = self.index.find([id_])
        index = self.index if 0 <= known < self.index.publications else self.whole
        (work,) = index.find([id_])
        if work < 0 or len(cited := index.references_of(work)) == 0:
            caveat(
                f"{id_} has no references in {self.queries.name} to go by. For what is cited along "
                "with it, give it in a list, or on the command line with `--as-references`."
            )
            return self._table(_NO_WORKS)
        snapshot = self._snapshot(index.years[work] if self.until is None else self.until, [id_])
        citers = snapshot.citers(self._works([id_]), UNDATED).work  # it cannot have cited those
        return self._suggest(snapshot, index.ids.take(cited).to_pylist(), citers)

    def for_references(self, ids: Sequence[str], itself: Sequence[str] = ()) -> pd.DataFrame:
        """`itself` is the manuscript's own record, if the corpus has one."""
        ids = self._exact(ids)
        if self.until is not None:
            works = self.index.find(ids)
            is_later = (works < 0) | (self.index.known_from[works] > self.until)
            if later := [id_ for id_, unknown in zip(ids, is_later, strict=True) if unknown]:
                named = ", ".join(later[:_MOST_NAMED]) + ", ..." * (len(later) > _MOST_NAMED)
                caveat(
                    f"{len(later):,} of the references were not known by {self.until}, and are "
                    f"not used: {named}."
                )
        return self._suggest(self._snapshot(self.until, itself), ids)

    def for_manuscript(self, path: Path, more: Sequence[str]) -> pd.DataFrame:
        from citedyn.platform.analysis.manuscripts import match_manuscript

        matched = match_manuscript(self.queries, self.index, path, self.until)
        works = (np.array(part, np.int64) for part in (matched.references, matched.itself))
        references, itself = (self.index.ids.take(part).to_pylist() for part in works)
        found = self.for_references(list(dict.fromkeys([*references, *more])), itself)
        found.attrs["entries"] = matched.entries
        return found

    def _exact(self, ids: Sequence[str]) -> list[str]:
        """Raises for an unknown id. Other spellings are looked for only if an id is not exact."""
        return [
            id_ if work >= 0 else resolve(self.queries, id_, outside=True)
            for id_, work in zip(ids, self.index.find(ids), strict=True)
        ]

    def _works(self, ids: Sequence[str]) -> np.ndarray:
        works = self.index.find(ids)
        return np.unique(works[works >= 0])

    def _snapshot(self, cutoff: int | None, hidden: Sequence[str] = ()) -> Snapshot:
        works = self._works([*self._exact(self.exclude), *hidden])
        last_year = self.queries.coverage.last_year or 0
        return Snapshot(self.index, last_year, UNDATED if cutoff is None else int(cutoff), works)

    def _suggest(
        self, snapshot: Snapshot, ids: Sequence[str], ruled_out: np.ndarray = _NO_WORKS
    ) -> pd.DataFrame:
        index, listed, references = self.index, self.listed, self._works(ids)
        references = references[snapshot.has(references)]

        def listable(works: np.ndarray) -> np.ndarray:
            years = index.years[works]  # an outside work can be cited before it appears
            allowed = ((years <= snapshot.cutoff) | (years == UNDATED)) & ~np.isin(works, ruled_out)
            if listed is None:
                return allowed
            return allowed & (works < index.publications) & listed.take(works, mode="clip")

        if len(references):
            tuning = self.prepared.tuning(self.queries, self._snapshot(self.until).present)
            works, chances = rank(snapshot, references, self.limit, listable, tuning)
            if len(works):
                return self._table(works, chances.tolist(), reasons(snapshot, works, references))
        caveat("No other work that may be listed is linked to these references.")
        return self._table(_NO_WORKS)

    def _table(
        self, works: np.ndarray, chances: Sequence[float] = (), because: Sequence[str] = ()
    ) -> pd.DataFrame:
        index, years = self.index, self.index.years[works]
        columns = {
            "id": index.ids.take(works),
            "title": index.titles.take(works),
            "year": pa.array(years, mask=years == UNDATED),
            "score": pa.array(chances, pa.float64()),
            "because": pa.array(because, pa.string()),
            "outside": works >= index.publications,
        }
        return to_pandas([pa.table(columns)])
