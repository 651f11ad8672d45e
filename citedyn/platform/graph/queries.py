"""The answers of a stored corpus, from the files in citedyn/cypher."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import pandas as pd

from citedyn.platform.analysis.availability import unknown_column
from citedyn.platform.analysis.queries.arrays import ArrayQueries
from citedyn.platform.analysis.queries.base import (
    GroupWorks,
    Period,
    Queries,
    without_place,
)
from citedyn.platform.analysis.queries.search_matching import Search
from citedyn.platform.analysis.queries.search_words import Level
from citedyn.platform.analysis.queries.source_graph import components
from citedyn.platform.analysis.schema import DEGREES, DERIVED, EMBEDDING, PLACED, missing_step
from citedyn.platform.corpus import Corpus, unknown_id
from citedyn.platform.coverage import Coverage
from citedyn.platform.frames import to_frame
from citedyn.platform.graph import freshness, group_queries
from citedyn.platform.graph.catalog import hold_corpus
from citedyn.platform.graph.free_query import plain
from citedyn.platform.graph.gds import gds_components, gds_structure
from citedyn.platform.graph.group_nodes import publish_group_nodes
from citedyn.platform.graph.lucene import index_question
from citedyn.platform.graph.store import Store
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.stored_metadata import OUR_PROPERTIES, loaded_columns, own_columns
from citedyn.platform.graph.stored_results import StoredResults, decode_results
from citedyn.platform.groups.kinds import NODES
from citedyn.platform.metadata import STANDARD
from citedyn.platform.stats.measures.base import Structure
from citedyn.platform.stats.source_graph import HUBS, surest_origin
from citedyn.platform.texts import with_digests
from citedyn.progress import progress

_SEARCH_HITS = 10_000  # of a common word, that are weighed by their citations in about 30 ms
_NO_LIMIT = 2**62
# The index is approximate; asking it for more than is kept brings recall to about 99%.
_VECTOR_POOL = 600
_SOURCE_COUNTS = {
    "sources_per_paper": "source_counts",
    "times_a_source": "source_frequency",
    "topics": "source_topics",
    "year_gaps": "source_year_gaps",
    "venue_influence": "source_venues",
    "citation_rank": "source_citation_rank",
}


class CypherQueries(Queries):
    """The corpus is checked for edits when a derived value is first needed, and only then."""

    def __init__(self, stored: StoredCorpus, pulled: freshness.Pulled | None = None) -> None:
        self.stored, self._pulled = stored, pulled

    @property
    def pulled(self) -> freshness.Pulled:
        self._pulled = self._pulled or freshness.pull(self.stored)
        return self._pulled

    @property
    def corpus(self) -> Corpus:
        return self.pulled.corpus

    @cached_property
    def check(self) -> freshness.Check:
        earlier = None if self._pulled else freshness.recall(self.stored)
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
        return self.stored.read("lookup/outside_work", id=id_)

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
        return to_frame(names, [row["values"] for row in rows])

    def show(self, id_: str) -> pd.DataFrame:
        if not (rows := self.stored.rows("show", id=id_)):
            raise unknown_id(self.name, id_)
        values = plain(rows[0]["publication"])
        # The driver's points and durations are tuples. They are text, as in an export.
        values |= {name: str(value) for name, value in values.items() if isinstance(value, tuple)}
        own = dict.fromkeys([*loaded_columns(self.stored), *sorted({*values} - {*OUR_PROPERTIES})])
        names = [*STANDARD.names, *own, *self.shown_properties()]
        return to_frame(names, [[values.get(name) for name in names]])

    def citing_years(self, id_: str) -> tuple[int | None, dict[int, int]]:
        if not (rows := self.stored.rows("lookup/citing_years", id=id_)):
            raise unknown_id(self.name, id_)
        return rows[0]["year"], dict(rows[0]["received"])

    def search_candidates(self, search: Search, level: Level, limit: int) -> list[dict[str, Any]]:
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
        if PLACED not in self.results.finished:  # store format 1 has no such flag on its nodes
            return ArrayQueries(self.corpus).similar(id_, limit)
        (placed,) = self.describe([id_], [PLACED])[PLACED].tolist()
        if not placed:
            raise without_place(id_, placed is not None)
        pool = max(_VECTOR_POOL, 5 * limit)
        while True:
            pool = min(pool, self.check.publications)
            found = self.stored.read("similar", id=id_, pool=pool, limit=limit)
            if len(found) == limit or pool == self.check.publications:
                return found
            pool *= 8  # works that are not placed have filled it

    def top(self, by: str, years: Period, exclude: list[str], limit: int) -> pd.DataFrame:
        query = "top"
        if by in DEGREES and by not in self.results.finished:
            query = "top_by_degree"
        elif by in DERIVED:
            self.require(by)
        elif by != "year":  # a column may hold anything, and a pulled corpus knows its type
            columns = [*STANDARD.names, *own_columns(self.stored)]
            if by not in columns:
                raise unknown_column(by, columns)
            return ArrayQueries(self.corpus).top(by, years, exclude, limit)
        return self.stored.read(query, by=by, exclude=exclude, limit=limit, **years._asdict())

    def beauties(self, exclude: list[str], limit: int) -> pd.DataFrame:
        self.require("beauty")
        self.require("awakening_year")
        return self.stored.read("beauties", exclude=exclude, limit=limit)

    def related(self, relation: str, id_: str, exclude: list[str], limit: int) -> pd.DataFrame:
        return self.stored.read(relation, id=id_, exclude=exclude, limit=limit)

    def lineage(
        self, id_: str, inspired: bool, depth: int | None, origins: list[str]
    ) -> pd.DataFrame:
        query = "source_inspired" if inspired else "source_lineage"
        return self.stored.read(query, id=id_, depth=depth, origins=origins)

    def source_path(self, id_: str, to: str, origins: list[str]) -> pd.DataFrame:
        return self.stored.read("source_path", id=id_, to=to, origins=origins)

    def source_counts(self) -> dict[str, pd.DataFrame]:
        origins = self.stored.read("source_origins")
        if (origins["origin"] == "predicted").all():
            return {}
        surest = surest_origin(origins["origin"])
        graphs = {"sources": surest, "citations": None}
        return {
            "origins": origins,
            "hubs": self.stored.read("source_hubs", origin=surest, limit=HUBS),
            **{name: self.stored.read(query) for name, query in _SOURCE_COUNTS.items()},
            "components": pd.DataFrame(
                [{"graph": name, **self._components(origin)} for name, origin in graphs.items()]
            ),
        }

    def publish_groups(self) -> None:
        publish_group_nodes(self.stored, self.pulled)

    def stored_groups(
        self, by: str, sort: str, least: int, limit: int | None
    ) -> pd.DataFrame | None:
        if sort == "name" or by not in group_queries.measured_kinds(self.stored, self.results):
            return None
        return group_queries.ranked(self.stored, by, sort, least, limit)

    def stored_group(self, by: str, text: str) -> GroupWorks | None:
        is_measured = by in group_queries.measured_kinds(self.stored, self.results)
        return group_queries.group_works(self.stored, by, text) if is_measured else None

    def kind_called(self, text: str) -> str | None:
        return next((kind for kind in NODES if group_queries.called(self.stored, kind, text)), None)

    def structure(self) -> Structure:
        if not self.stored.store.gds_version:
            return ArrayQueries(self.corpus).structure()
        with progress("Finding PageRank, components and communities"):
            structure = gds_structure(self.stored, self.pulled.keys.nodes)
        freshness.confirm(self.stored, self.fingerprint())  # GDS read the graph for itself
        return structure

    def _components(self, origin: str | None) -> dict[str, int]:
        if self.stored.store.gds_version:
            return gds_components(self.stored, origin)
        return components(self.corpus, origin)


@contextmanager
def held(name: str, store: Store | None = None) -> Iterator[CypherQueries]:
    """A corpus to publish to, with its `Corpus` node up to date. Other writers wait."""
    with hold_corpus(name, store) as stored:
        pulled = freshness.refresh(stored)
        yield CypherQueries(stored.reread(), pulled)
