"""The answers of a corpus in memory. Tests hold them equal to those of the Cypher files."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import CitedynError
from citedyn.platform.analysis.availability import require
from citedyn.platform.analysis.fitting import knowledge_space
from citedyn.platform.analysis.grouping import groups_called
from citedyn.platform.analysis.listing import meeting
from citedyn.platform.analysis.queries import source_graph
from citedyn.platform.analysis.queries.base import (
    MOST_WAKERS,
    WAKING_YEARS,
    Period,
    Queries,
    without_place,
)
from citedyn.platform.analysis.queries.search_matching import Search
from citedyn.platform.analysis.queries.search_words import Level
from citedyn.platform.analysis.queries.text_search import search_candidates
from citedyn.platform.analysis.schema import DEGREES, DERIVED
from citedyn.platform.columns import NAMING
from citedyn.platform.conditions import Condition
from citedyn.platform.corpus import Corpus, positions_of
from citedyn.platform.frames import to_pandas
from citedyn.platform.groups.kinds import NODES, unshadowed
from citedyn.platform.metadata import UNDATED
from citedyn.platform.network import adjacency
from citedyn.platform.outside import with_outside
from citedyn.platform.properties import reliability_flag
from citedyn.platform.stats.measures.base import Structure
from citedyn.platform.stats.measures.structure import find_structure


class ArrayQueries(Queries):
    """Lists hold only the publications that meet `conditions`."""

    def __init__(self, corpus: Corpus, conditions: Sequence[Condition] = ()) -> None:
        self._corpus, self.listed = corpus, meeting(corpus, conditions)

    @property
    def corpus(self) -> Corpus:
        return self._corpus

    def known(self, ids: list[str]) -> list[str]:
        return [id_ for id_, at in zip(ids, self.corpus.find(ids), strict=True) if at >= 0]

    def listed_among(self, ids: list[str]) -> list[str]:
        return [
            id_ for id_, at in zip(ids, self.corpus.locate(ids), strict=True) if self.listed[at]
        ]

    def outside_work(self, id_: str) -> pd.DataFrame:
        outside = self.corpus.outside
        found = positions_of([id_], outside.ids)
        found = found[found >= 0]
        return to_pandas([outside.table(found)]).assign(citations=outside.citation_counts[found])

    def identifiers(
        self, core: str | None, citation: tuple[str, str] | None
    ) -> list[dict[str, Any]]:
        corpus = self.corpus
        names = [name for name in ("id", "doi", "cites_as") if name in corpus.metadata.schema.names]
        table, found = pa.concat_tables(corpus.pages(names)), np.zeros(len(corpus), dtype=bool)
        for name in names:
            column, wanted = table[name], core
            if name == "cites_as":
                wanted = citation and citation[1]
                column = pc.binary_join(column, " ") if pa.types.is_nested(column.type) else column
            if wanted and pa.types.is_string(column.type):
                found |= np.asarray(
                    pc.match_substring(column, wanted, ignore_case=True).fill_null(False)
                )
        return list(table.filter(found).to_pylist())

    def require(self, name: str) -> None:
        require(self.corpus, name)

    def describe(self, ids: Sequence[str], names: Sequence[str]) -> pd.DataFrame:
        return self._describe(self.corpus.locate(ids), names)

    def show(self, id_: str) -> pd.DataFrame:
        return self.describe([id_], [*self.corpus.metadata.schema.names, *self.shown_properties()])

    def citing_years(self, id_: str) -> tuple[int | None, dict[int, int]]:
        corpus, (position,) = self.corpus, self.corpus.locate([id_])
        years, counts = np.unique(
            corpus.years[corpus.citing[corpus.cited == position]], return_counts=True
        )
        own = int(corpus.years[position])
        return None if own == UNDATED else own, dict(zip(years.tolist(), counts, strict=True))

    def search_candidates(self, search: Search, level: Level, limit: int) -> list[dict[str, Any]]:
        found = search_candidates(self.corpus, search, level, self.listed, limit)
        return list(pa.concat_tables(self.corpus.pages([*NAMING, "authors"], found)).to_pylist())

    def neighbours(
        self, ids: list[str], seen: list[str], direction: str, years: Period, limit: int
    ) -> tuple[int, list[dict[str, Any]]]:
        corpus, start = self.corpus, self._mask(ids)
        wanted = self._candidates(seen, years)
        ends = {"cited by": (corpus.citing, corpus.cited), "cites": (corpus.cited, corpus.citing)}
        ends.pop({"in": "cited by", "out": "cites"}.get(direction, ""), None)
        steps = pd.concat(
            pd.DataFrame({"at": far[used], "via": corpus.ids.take(near[used]), "relation": name})
            for name, (near, far) in ends.items()
            for used in [start[near] & wanted[far]]
        )
        steps = steps.sort_values(["via", "relation"]).drop_duplicates("at")
        at = steps["at"].to_numpy()
        steps = steps.assign(
            citations=corpus.citation_counts[at], id=corpus.ids.take(at).to_pylist()
        )
        kept = steps.sort_values(["citations", "id"], ascending=[False, True]).head(limit)
        named = pa.concat_tables(corpus.pages(NAMING, kept.pop("at").to_numpy())).to_pylist()
        return len(steps), [a | b for a, b in zip(kept.to_dict("records"), named, strict=True)]

    def similar(self, id_: str, limit: int) -> pd.DataFrame:
        (position,), space = self.corpus.locate([id_]), knowledge_space(self.corpus)
        itself = space.selection.positions == position
        if not space.placed[itself].any():
            raise without_place(id_, bool(itself.any()))
        cosines = space.vectors @ space.vectors[itself][0]
        rows = _best(
            cosines, space.placed & ~itself & self.listed[space.selection.positions], limit
        )
        return space.selection.describe(rows).assign(similarity=cosines[rows].astype(float))

    def top(self, by: str, years: Period, exclude: list[str], limit: int) -> pd.DataFrame:
        corpus, wanted = self.corpus, self._candidates(exclude, years)
        if by in DEGREES:
            values = pa.array(self._degrees[by])
        else:
            self.require(by)
            values = corpus.column(by)
        if pa.types.is_nested(values.type):
            raise CitedynError(f"Cannot rank by {by}, which holds lists. Choose another column.")
        if by in DERIVED and DERIVED[by].evidence:
            wanted &= np.asarray(corpus.column(reliability_flag(by)).fill_null(False))
        among = np.flatnonzero(wanted & np.asarray(values.is_valid()))
        best = among[pc.array_sort_indices(values.take(among), "descending")[:limit]]
        return corpus.describe(best).assign(value=values.take(best).to_pandas())

    def beauties(self, exclude: list[str], limit: int) -> pd.DataFrame:
        corpus, names = self.corpus, ("beauty", "awakening_year")
        for name in names:
            self.require(name)
        beauty, awoke = (corpus.column(name).to_numpy(zero_copy_only=False) for name in names)
        best = _best(beauty, self._candidates(exclude) & ~np.isnan(awoke), limit)
        allowed = ~self._mask(exclude)
        wakers = [self._wakers(position, awoke[position], allowed) for position in best]
        found = self._describe(best, [*NAMING, "citations", *names])
        return found.assign(woken_by=pd.Series(wakers, dtype=object))

    def related(self, relation: str, id_: str, exclude: list[str], limit: int) -> pd.DataFrame:
        corpus, size = self.corpus, len(self.corpus) + len(self.corpus.outside)
        (position,), (citing, cited) = corpus.find_works([id_]), corpus.all_references
        own, via = (cited, citing) if relation == "cocited" else (citing, cited)
        allowed = np.bincount(corpus.find_works(exclude), minlength=size) == 0
        its = np.bincount(via[own == position], minlength=size) > 0
        shared = np.bincount(own[(its & allowed)[via]], minlength=size)
        shared[position] = 0
        best = _best(shared, (shared > 0) & allowed & with_outside(self.listed, size), limit)
        degrees = np.bincount(own, minlength=size)
        cosine = shared[best] / np.sqrt(degrees[best] * degrees[position])
        return corpus.describe_works(best).assign(shared=shared[best], cosine=cosine)

    def lineage(
        self, id_: str, inspired: bool, depth: int | None, origins: list[str]
    ) -> pd.DataFrame:
        return source_graph.lineage(self.corpus, id_, inspired, depth, origins)

    def source_path(self, id_: str, to: str, origins: list[str]) -> pd.DataFrame:
        return source_graph.source_path(self.corpus, id_, to, origins)

    def source_counts(self) -> dict[str, pd.DataFrame]:
        return source_graph.source_counts(self.corpus)

    def kind_called(self, text: str) -> str | None:
        found = (k for k in NODES if len(groups_called(self.corpus, unshadowed(k), text)[1]))
        return next(found, None)

    def structure(self) -> Structure:
        return find_structure(self.corpus)

    @property
    def _degrees(self) -> dict[str, np.ndarray]:
        return {
            "citations": self.corpus.citation_counts,
            "references": self.corpus.reference_counts,
        }

    @cached_property
    def _citers(self) -> Any:
        """(N, N) with a row for each cited publication."""
        corpus = self.corpus
        return adjacency(len(corpus), corpus.citing, corpus.cited, np.int32).T.tocsr()

    def _describe(self, positions: np.ndarray, names: Sequence[str]) -> pd.DataFrame:
        frame = self.corpus.describe(positions, [name for name in names if name not in DEGREES])
        degrees = {name: counts[positions] for name, counts in self._degrees.items()}
        return frame.assign(**degrees)[list(names)]

    def _mask(self, ids: Sequence[str]) -> np.ndarray:
        mask = np.zeros(len(self.corpus), dtype=bool)
        mask[self.corpus.locate(ids)] = True
        return mask

    def _candidates(self, exclude: Sequence[str], years: Period | None = None) -> np.ndarray:
        return self.listed & ~self._mask(exclude) & (years or Period()).holds(self.corpus.years)

    def _wakers(self, beauty: int, awoke: float, allowed: np.ndarray) -> list[dict[str, Any]]:
        citers = self._citers[[beauty]].indices
        lag = self.corpus.years[citers] - awoke
        princes = np.sort(citers[(lag >= 0) & (lag <= WAKING_YEARS) & allowed[citers]])
        together = self._citers[princes][:, citers].sum(axis=1)
        best = _best(together, together > 0, MOST_WAKERS)
        named = pa.concat_tables(self.corpus.pages(NAMING, princes[best])).to_pylist()
        return [row | {"cocitations": int(n)} for row, n in zip(named, together[best], strict=True)]


def _best(values: np.ndarray, wanted: np.ndarray, limit: int) -> np.ndarray:
    """The positions of the highest wanted values; of equals, the earlier."""
    among = np.flatnonzero(wanted)
    return among[np.argsort(-values[among], kind="stable")[:limit]]
