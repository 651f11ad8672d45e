"""PageRank and components in the Graph Data Science plugin."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import numpy as np
import pandas as pd
from neo4j.exceptions import DriverError, Neo4jError

from citedyn.errors import CitedynError
from citedyn.platform.corpus import Corpus
from citedyn.platform.graph.catalog import list_corpora
from citedyn.platform.graph.locks import is_locked
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.stats.measures.base import Structure
from citedyn.platform.stats.measures.structure import communities
from citedyn.threads import in_thread

if TYPE_CHECKING:
    from graphdatascience import GraphDataScience
    from graphdatascience.graph.graph_api import Graph

# What is left to spread falls by the damping factor, 0.85, in each round, so this is never reached.
_MOST_ROUNDS = 1000


@contextmanager
def projection(
    stored: StoredCorpus, relationships: Mapping[str, Any]
) -> Iterator[tuple[GraphDataScience, Graph]]:
    """The corpus as an in-memory graph, until the block ends. The caller holds the corpus.

    `relationships` is a native projection, such as `{"CITES": {"orientation": "NATURAL"}}`.
    """
    from graphdatascience import GraphDataScience

    store, name = stored.store, _projection_name(stored)
    with store.explaining():
        gds = GraphDataScience(
            store.driver,
            database=store.database,
            aura_ds=False,
            arrow=False,
            show_progress=False,
        )
        for abandoned in _abandoned(stored):
            gds.graph.drop(abandoned, fail_if_missing=False)
        try:
            yield gds, gds.graph.project.native(name, stored.label, dict(relationships)).graph
        finally:
            with suppress(DriverError, Neo4jError):  # a stopped server has dropped it already
                gds.graph.drop(name, fail_if_missing=False)


def read_projected(stored: StoredCorpus, graph: Graph, name: str, nodes: np.ndarray) -> np.ndarray:
    """A property of an in-memory graph, for each of `nodes`."""
    (row,) = stored.rows("gds/node_property", graph=graph.name(), property=name)
    return np.asarray(np.array(row["values"])[pd.Index(row["nodes"]).get_indexer(nodes)])


def gds_structure(stored: StoredCorpus, corpus: Corpus, nodes: np.ndarray) -> Structure:
    """The communities are found here meanwhile, so that they are those of the corpus in memory.

    GDS's Leiden repeats its answer only on one thread, where it takes several times as long.
    """
    found = in_thread(lambda: communities(corpus))
    with projection(stored, {"CITES": {"type": "CITES"}}) as (gds, graph):
        ranking = gds.page_rank.mutate(
            graph, "pagerank", max_iterations=_MOST_ROUNDS, log_progress=False
        )
        if not ranking.did_converge:
            raise CitedynError(f"PageRank did not converge on {stored.name}. Run stats again.")
        gds.wcc.mutate(graph, "component", log_progress=False)
        pagerank, component = (
            read_projected(stored, graph, name, nodes) for name in ("pagerank", "component")
        )
    community, modularity = found.result()
    return Structure(pagerank, component, community, ranking.ran_iterations, modularity)


def gds_components(stored: StoredCorpus, origin: str | None) -> dict[str, int]:
    """The size and components of the ref-sources of one origin, or with None of the citations."""
    name = _projection_name(stored)
    try:
        (size,) = stored.rows("source_project", graph=name, origin=origin)
        (parts,) = stored.rows("source_components", graph=name)
    finally:
        stored.rows("source_drop", graph=name)
    return {**size.data(), **parts.data()}


def _projection_name(stored: StoredCorpus) -> str:
    """Under this prefix, the next projection clears it away should this process be killed."""
    return f"citedyn_{stored.label}_{uuid4().hex[:8]}"


def _abandoned(stored: StoredCorpus) -> list[str]:
    """Projections left by killed commands: all but those of corpora that another command holds."""
    names = [row["name"] for row in stored.rows("gds/projections")]
    in_use = tuple(
        f"citedyn_{other.label}_"
        for other in (list_corpora(stored.store) if names else [])
        if other.name != stored.name and is_locked(stored.store, other.name)
    )
    return [name for name in names if not name.startswith(in_use)]
