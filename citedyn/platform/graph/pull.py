"""Reading a whole corpus out of Neo4j as arrays."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from citedyn.errors import CitedynError
from citedyn.platform.graph.schema import DERIVED, EMBEDDING, LOADED
from citedyn.platform.graph.store import in_parallel
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.network import Network
from citedyn.progress import progress

_PAGE = 20_000
_VECTOR_PAGE = 4_000
_UNDATED = 2**31 - 1
_TYPES = {**LOADED, **{name: derived.type for name, derived in DERIVED.items()}}


@dataclass(frozen=True, eq=False)
class Pulled:
    """A corpus for models, and the way back from its positions to the graph.

    nodes: (N,) the `id()` of each position. Valid only while the corpus is held.
    others: the `id()` of the undated and excluded publications, which `corpus` lacks.
    """

    stored: StoredCorpus
    corpus: Network
    nodes: np.ndarray
    others: np.ndarray

    @cached_property
    def fingerprint(self) -> str:
        """Changes if the years or the edges do, as after an edit with `query --write`."""
        digest = hashlib.sha256()
        for array in (self.corpus.years, self.corpus.citing, self.corpus.cited):
            digest.update(array.data)
        return digest.hexdigest()[:16]

    def until(self, year: int | None) -> "Pulled":
        if year is None:
            return self
        corpus = self.corpus.until(year)
        others = np.concatenate([self.nodes[corpus.size :], self.others])
        return Pulled(self.stored, corpus, self.nodes[: corpus.size], others)

    def positions(self, ids: Iterable[str]) -> np.ndarray:
        """Where publications are in `corpus`; raises for one that is not in it."""
        ids = list(ids)
        positions = pd.Index(self.nodes).get_indexer(self.stored.locate(ids))
        if (positions < 0).any():
            raise CitedynError(
                f"The publication {ids[positions.argmin()]} is undated, excluded or later than "
                "the cutoff, so it has no citation history to use. Choose another."
            )
        return np.asarray(positions)

    def describe(
        self, positions: np.ndarray | None = None, names: Sequence[str] = ("id", "title", "year")
    ) -> pd.DataFrame:
        """Properties of some positions, or of all, in that order."""
        nodes = self.nodes if positions is None else self.nodes[positions]
        return read_properties(self.stored, nodes, names)


def pull(stored: StoredCorpus, exclude: Iterable[str] = ()) -> Pulled:
    """The dated publications and the citations among them, without the excluded ids."""
    nodes, years = pull_nodes(stored)
    kept = (years != _UNDATED) & ~np.isin(nodes, stored.locate(exclude))
    nodes, years, others = nodes[kept], years[kept], nodes[~kept]
    corpus = Network.from_edges(
        years, *pull_edges(stored, nodes), stored.record.get("partial_year")
    )
    return Pulled(stored, corpus, nodes, others)


def pull_nodes(stored: StoredCorpus) -> tuple[np.ndarray, np.ndarray]:
    """The `id()` and year of every publication, in order of time, with the undated last."""
    (row,) = stored.rows("store/pull_nodes", undated=_UNDATED)
    nodes, ranks = np.array(row["nodes"], dtype=np.int64), np.array(row["ranks"], dtype=np.int64)
    order = np.argsort(ranks, kind="stable")
    return nodes[order], (ranks[order] >> 32).astype(np.int32)


def pull_edges(stored: StoredCorpus, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The citations with both ends in `nodes`, as (citing, cited) positions in it."""
    # Position + 1 by node id, and 0 for any other node. Pages never touched take no memory.
    places = np.zeros(nodes.max(initial=0) + 2, dtype=np.int32)
    places[nodes] = np.arange(1, len(nodes) + 1)

    def page(start: int) -> np.ndarray:
        (row,) = stored.rows("store/pull_citations", nodes=nodes[start : start + _PAGE])
        citing, cited = unpack(np.fromiter(row["pairs"], np.int64, len(row["pairs"])))
        # Looking the far end up here spares the server a label check on every edge.
        cited = places.take(cited, mode="clip") - 1
        return np.stack([citing + start, cited]).astype(np.int32)[:, cited >= 0]

    pages = [np.empty((2, 0), dtype=np.int32)]
    with progress("Reading citations", len(nodes)) as advance:
        for edges in in_parallel(page, range(0, len(nodes), _PAGE)):
            pages.append(edges)
            advance(_PAGE)
    citing, cited = np.concatenate(pages, axis=1)
    return citing, cited


def unpack(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Undo the packing of store/pull_citations: a row of the page, and a 40-bit node id."""
    return pairs >> 40, pairs & (2**40 - 1)


def property_schema(names: Sequence[str]) -> pa.Schema:
    return pa.schema([(name, _TYPES[name]) for name in names])


def property_pages(
    stored: StoredCorpus, nodes: np.ndarray, names: Sequence[str]
) -> Iterator[pa.Table]:
    """Tables of a row for each of `nodes`, in that order."""
    schema, size = property_schema(names), _VECTOR_PAGE if EMBEDDING in names else _PAGE

    def page(start: int) -> pa.Table:
        part = nodes[start : start + size]
        (row,) = stored.rows("store/read_properties", nodes=part, names=list(names))
        try:
            return pa.table(row["columns"], schema=schema)
        except pa.ArrowException as error:
            raise CitedynError(
                f"A property in {stored.name} was edited to a value of another type ({error}). "
                "Set it right with `citedyn query --write`."
            ) from error

    return in_parallel(page, range(0, len(nodes), size))


def read_properties(stored: StoredCorpus, nodes: np.ndarray, names: Sequence[str]) -> pd.DataFrame:
    return to_pandas(property_pages(stored, nodes, names), property_schema(names))


def to_pandas(pages: Iterable[pa.Table], schema: pa.Schema) -> pd.DataFrame:
    whole = {pa.int32(): pd.Int64Dtype(), pa.int64(): pd.Int64Dtype()}
    return pa.concat_tables([schema.empty_table(), *pages]).to_pandas(types_mapper=whole.get)
