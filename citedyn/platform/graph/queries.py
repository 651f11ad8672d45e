"""The answers of a stored corpus, from the files in citedyn/cypher."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from citedyn.deferred import pd
from citedyn.errors import unknown_id
from citedyn.platform.analysis.queries.base import (
    GroupWorks,
    Period,
    Queries,
    without_place,
)
from citedyn.platform.analysis.schema import (
    DEGREES,
    DERIVED,
    EMBEDDING,
    OUR_PROPERTIES,
    PLACED,
    missing_step,
)
from citedyn.platform.columns import STANDARD_COLUMNS
from citedyn.platform.coverage import Coverage
from citedyn.platform.frames import answer
from citedyn.platform.graph.catalog import hold_corpus
from citedyn.platform.graph.checks import Check, recall
from citedyn.platform.graph.free_query import plain
from citedyn.platform.graph.leaders import BEAUTIES, RANKINGS, noted_leaders
from citedyn.platform.graph.store import Store
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.stored_results import StoredResults, decode_results
from citedyn.platform.groups.kinds import NODES
from citedyn.platform.provenance import with_digests
from citedyn.platform.stats.measures.base import Structure
from citedyn.progress import progress

if TYPE_CHECKING:
    from citedyn.platform.analysis.queries.search_matching import Search
    from citedyn.platform.analysis.queries.search_words import Level
    from citedyn.platform.corpus import Corpus
    from citedyn.platform.graph.freshness import Pulled

_SEARCH_HITS = 10_000  # of a common word: weighing that many by their citations takes up to 0.1 s
_NO_LIMIT = 2**62
# The index is approximate; asking it for more than is kept brings recall to about 99%.
_VECTOR_POOL = 600


class CypherQueries(Queries):
    """The corpus is checked for edits when a derived value is first needed, and only then."""

    def __init__(self, stored: StoredCorpus, pulled: Pulled | None = None) -> None:
        self.stored, self._pulled = stored, pulled

    @property
    def pulled(self) -> Pulled:
        from citedyn.platform.graph.freshness import pull

        self._pulled = self._pulled or pull(self.stored)
        return self._pulled

    @property
    def corpus(self) -> Corpus:
        return self.pulled.corpus

    @cached_property
    def check(self) -> Check:
        earlier = None if self._pulled else recall(self.stored)
        return earlier if earlier and earlier.mark == self.stored.mark else self.pulled.check

    @property
    def stored_name(self) -> str:
        return self.stored.name

    @property
    def coverage(self) -> Coverage:
        return self.check.coverage

    @property
    def results(self) -> StoredResults:
        check = self.check
        if self._pulled:
            return self._pulled.results
        results = StoredResults(self.stored)
        listed = self.stored.record.get("results", check.results)  # format 1 lists none
        results.judge(decode_results(listed), self.fingerprint)
        return results

    def fingerprint(self, *columns: str) -> str:
        known = self.check.columns
        if any(name not in known for name in columns):
            self.corpus.column_fingerprint(*columns)
            known |= self.corpus.digests
        digests = [known[name] for name in columns]
        return with_digests(self.check.fingerprint, self.stored.thesaurus, digests)

    def known(self, ids: list[str]) -> list[str]:
        return [row["id"] for row in self.stored.rows("locate", ids=ids)] if ids else []

    def outside_work(self, id_: str) -> pd.DataFrame:
        return self.stored.answer("lookup/outside_work", id=id_)

    def identifiers(
        self, core: str | None, citation: tuple[str, str] | None
    ) -> list[dict[str, Any]]:
        volume, page = citation or (None, None)
        rows = self.stored.rows("lookup/identified", core=core, volume=volume, page=page)
        return [row.data() for row in rows]

    def require(self, name: str) -> None:
        if name not in self.results.finished:
            raise missing_step(name, self.name)

    def describe(self, ids: Sequence[str], names: Sequence[str]) -> pd.DataFrame:
        rows = self.stored.rows("lookup/describe", ids=ids, names=names)
        return answer(names, [row["values"] for row in rows])

    def show(self, id_: str) -> pd.DataFrame:
        if not (rows := self.stored.rows("show", id=id_)):
            raise unknown_id(self.name, id_)
        values = plain(rows[0]["publication"])
        # The driver's points and durations are tuples. They are text, as in an export.
        values |= {name: str(value) for name, value in values.items() if isinstance(value, tuple)}
        own = dict.fromkeys([*self.stored.loaded_columns, *sorted({*values} - {*OUR_PROPERTIES})])
        names = [*STANDARD_COLUMNS, *own, *self.shown_properties()]
        return answer(names, [[values.get(name) for name in names]])

    def citing_years(self, id_: str) -> tuple[int | None, dict[int, int]]:
        if not (rows := self.stored.rows("lookup/citing_years", id=id_)):
            raise unknown_id(self.name, id_)
        return rows[0]["year"], dict(rows[0]["received"])

    def search_candidates(self, search: Search, level: Level, limit: int) -> list[dict[str, Any]]:
        from citedyn.platform.analysis.queries.search_words import Level
        from citedyn.platform.graph.lucene import index_question

        question = index_question(search, level)
        hits = limit if level == Level.PARTIAL else max(limit, _SEARCH_HITS)
        rows = self.stored.rows(
            "lookup/search_candidates",
            **question,
            index=self.stored.record["search_index"],
            options={} if question["unindexed"] else {"limit": hits},
            hits=hits if question["lucene"] else _NO_LIMIT,
            limit=limit,
        )
        return [dict(row) for row in rows]

    def neighbours(
        self, ids: list[str], seen: list[str], direction: str, years: Period, limit: int
    ) -> tuple[int, list[dict[str, Any]]]:
        options = {"direction": direction, "limit": limit, **years._asdict()}
        (step,) = self.stored.rows("neighbours", ids=ids, seen=seen, **options)
        return step["total"], step["neighbours"]

    def similar(self, id_: str, limit: int) -> pd.DataFrame:
        self.check_ids([id_])
        self.require(EMBEDDING)
        # Store format 1 has no such flag on its nodes, and an index is built in the background.
        if PLACED not in self.results.finished or not self.stored.has_vector_index():
            return self._in_memory.similar(id_, limit)
        (placed,) = self.describe([id_], [PLACED])[PLACED]
        if not placed:
            raise without_place(id_, placed is not None)
        pool = max(_VECTOR_POOL, 5 * limit)
        while True:
            pool = min(pool, self.check.publications)
            found = self.stored.answer("similar", id=id_, pool=pool, limit=limit)
            if len(found) == limit or pool == self.check.publications:
                return found
            pool *= 8  # works that are not placed have filled it

    def top(self, by: str, years: Period, exclude: list[str], limit: int) -> pd.DataFrame:
        options = {"by": by, "exclude": exclude, "limit": limit, **years._asdict()}
        if by in DEGREES and by not in self.results.finished:
            return self.stored.answer("top_by_degree", **options)
        if by == "year":
            return self.stored.answer("top", **options)
        if by not in DERIVED:  # a column may hold anything, and a pulled corpus knows its type
            self._require_column(by)
            return self._in_memory.top(by, years, exclude, limit)
        self.require(by)
        leaders = noted_leaders(self.stored, self.results, by, years, exclude, limit)
        return self._ranked("top", "value", leaders, options)

    def beauties(self, exclude: list[str], limit: int) -> pd.DataFrame:
        for name in RANKINGS[BEAUTIES]:
            self.require(name)
        leaders = noted_leaders(self.stored, self.results, BEAUTIES, Period(), exclude, limit)
        return self._ranked("beauties", "beauty", leaders, {"exclude": exclude, "limit": limit})

    def related(self, relation: str, id_: str, exclude: list[str], limit: int) -> pd.DataFrame:
        return self.stored.answer(relation, id=id_, exclude=exclude, limit=limit)

    def lineage(
        self, id_: str, inspired: bool, depth: int | None, origins: list[str]
    ) -> pd.DataFrame:
        query = "source_inspired" if inspired else "source_lineage"
        return self.stored.answer(query, id=id_, depth=depth, origins=origins)

    def source_path(self, id_: str, to: str, origins: list[str]) -> pd.DataFrame:
        return self.stored.answer("source_path", id=id_, to=to, origins=origins)

    def source_counts(self) -> dict[str, pd.DataFrame]:
        from citedyn.platform.graph.source_counts import count_sources

        return count_sources(self.stored, lambda: self.corpus)

    def publish_groups(self) -> None:
        from citedyn.platform.graph.group_nodes import publish_group_nodes

        publish_group_nodes(self.corpus, self.pulled.results)

    def stored_groups(
        self, by: str, sort: str, least: int, limit: int | None
    ) -> pd.DataFrame | None:
        from citedyn.platform.graph.group_queries import measured_kinds, ranked

        if sort == "name" or by not in measured_kinds(self.stored, self.results):
            return None
        return ranked(self.results, by, sort, least, limit)

    def stored_group(self, by: str, text: str) -> GroupWorks | None:
        from citedyn.platform.graph.group_queries import group_works, measured_kinds

        is_measured = by in measured_kinds(self.stored, self.results)
        return group_works(self.stored, by, text) if is_measured else None

    def kind_called(self, text: str) -> str | None:
        from citedyn.platform.graph.group_queries import called

        return next((kind for kind in NODES if called(self.stored, kind, text)), None)

    def structure(self) -> Structure:
        from citedyn.platform.graph.freshness import confirm
        from citedyn.platform.graph.gds import gds_structure

        if not self.stored.store.gds_version:
            return self._in_memory.structure()
        with progress("Finding PageRank, components and communities"):
            structure = gds_structure(self.stored, self.corpus, self.pulled.keys.nodes)
        confirm(self.stored, self.fingerprint())  # GDS read the graph for itself
        return structure

    @property
    def _in_memory(self) -> Queries:
        from citedyn.platform.analysis.queries.arrays import ArrayQueries

        return ArrayQueries(self.corpus)

    def _require_column(self, name: str) -> None:
        from citedyn.platform.analysis.availability import unknown_column
        from citedyn.platform.graph.stored_metadata import own_columns

        if name not in (columns := [*STANDARD_COLUMNS, *own_columns(self.stored)]):
            raise unknown_column(name, columns)

    def _ranked(
        self, query: str, column: str, leaders: dict[str, float] | None, options: dict[str, Any]
    ) -> pd.DataFrame:
        """From the leaders if their nodes still have the values noted, and else from all nodes."""
        if leaders is not None:
            found = self.stored.answer(query, among=list(leaders), **options)
            if list(zip(found["id"], found[column], strict=True)) == list(leaders.items()):
                return found
        return self.stored.answer(query, **options)


@contextmanager
def held(name: str, store: Store | None = None) -> Iterator[CypherQueries]:
    """A corpus to publish to, with its `Corpus` node up to date. Other writers wait."""
    from citedyn.platform.graph.freshness import refresh

    with hold_corpus(name, store) as stored:
        pulled = refresh(stored)
        yield CypherQueries(stored.reread(), pulled)
        pulled.results.index_embeddings()
