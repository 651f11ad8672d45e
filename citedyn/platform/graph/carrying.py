"""Carrying what a small store holds into the one that an offline import has built.

The import makes bare nodes with the old ids. All else goes through Bolt, since the import's text
cannot hold every value.
"""

import pickle
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from neo4j.exceptions import BrokenRecordError
from neo4j.time import Date, DateTime

from citedyn.cypher import cypher
from citedyn.platform.graph.pull import in_pages
from citedyn.platform.graph.store import NODE_BATCH, Store
from citedyn.progress import progress

# In citations loaded in batches, about what it costs to carry a node with its results and its
# embedding, to carry a relationship, and to start and stop one more server.
NODE_COST, RELATIONSHIP_COST, SERVER_COST = 30, 1, 1_000_000
_EXACT_TYPES = frozenset({bool, int, float, str, Date})


class Contents(NamedTuple):
    """`nodes` are ascending ids, and `indexes` has the statement that makes each."""

    nodes: np.ndarray
    relationships: int
    pages: list[Path]
    indexes: list[str]

    @property
    def first_free_node(self) -> int:
        return int(self.nodes.max(initial=-1)) + 1


NO_CONTENTS = Contents(np.empty(0, np.int64), 0, [], [])


def is_worth_carrying(store: Store, citations: int) -> bool:
    """The import saves at least half of what so many citations cost in batches."""
    nodes, relationships = store.sizes()
    cost = SERVER_COST + nodes * NODE_COST + relationships * RELATIONSHIP_COST
    return nodes == 0 or 2 * cost <= citations


def read_contents(store: Store, folder: Path) -> Contents | None:
    """Into files in `folder`. None if an index has failed, or a value might not come back."""
    nodes = np.sort(np.array(store.rows(cypher("store/all_nodes"))[0]["nodes"], np.int64))
    if not len(nodes):
        return NO_CONTENTS

    def save(page: slice) -> Path | None:
        try:
            (found,) = store.rows(cypher("store/carry_out"), nodes=nodes[page])
            rows = found["rows"]
        except BrokenRecordError:  # as for a year beyond 9999
            return None
        parts = (part for row in rows for part in (row, *row["links"]))
        if not all(_are_exact(part["properties"].values()) for part in parts):
            return None
        (path := folder / str(page.start)).write_bytes(pickle.dumps(rows))
        return path

    indexes = store.rows(cypher("store/own_indexes"))
    # In this thread, which holds the server and so alone could stop it after a fault.
    pages = list(in_pages(save, len(nodes), "Reading the store", NODE_BATCH, parallel=False))
    if None in pages or any(index["state"] == "FAILED" for index in indexes):
        return None
    statements = [index["createStatement"] for index in indexes]
    return Contents(nodes, store.sizes()[1], list(filter(None, pages)), statements)


def write_contents(store: Store, contents: Contents) -> bool:
    """Onto the bare nodes of a store that nobody else uses. Returns whether all arrived."""
    nodes = relationships = 0
    with progress("Carrying over the store", len(contents.pages)) as advance:
        for page in contents.pages:
            (made,) = store.write(cypher("store/carry_in"), rows=pickle.loads(page.read_bytes()))
            nodes, relationships = nodes + made["nodes"], relationships + made["links"]
            advance(1)
    for statement in contents.indexes:
        store.run(statement)
    return (nodes, relationships) == (len(contents.nodes), contents.relationships)


def _are_exact(values: Iterable[Any]) -> bool:
    """The driver may round or rename a time zone. All items of a stored list have one type."""

    def is_exact(value: Any) -> bool:
        if isinstance(value, DateTime):
            return value.tzinfo is None or value.tzinfo.utcoffset(None) == timedelta(0)
        if isinstance(value, list):
            return not value or type(value[0]) in _EXACT_TYPES or all(map(is_exact, value))
        return type(value) in _EXACT_TYPES

    return all(map(is_exact, values))
