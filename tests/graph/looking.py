"""Seeing and editing the store as any other client would."""

import pandas as pd

from citedyn.platform.graph.catalog import find_corpus, list_corpora
from citedyn.platform.graph.store import connect


def by_driver(text, corpus=None, **parameters):
    """As in Neo4j Browser. `query --write` would check every corpus of the shared store."""
    store = connect()
    with store.driver.session(database=store.database) as session:
        return session.run(text, corpus=corpus, **parameters).data()


def stored_names():
    """`citedyn.corpora` would check every corpus of the shared store."""
    return {corpus.name for corpus in list_corpora(connect())}


def graph_of(corpus):
    """Every node's properties, every citation, and what the `Corpus` node says of them."""
    nodes = by_driver(
        """MATCH (p:Publication {corpus: $corpus})
           RETURN p {.*, corpus: null} AS p, size(labels(p)) AS labels,
                  COLLECT { MATCH (p)-[:CITES]->(q) RETURN q.id ORDER BY q.id } AS cites
           ORDER BY p.id""",
        corpus,
    )
    of_one_load = ("name", "label", "loaded_at", "report", "unresolved_file")
    record = {
        key: value
        for key, value in find_corpus(corpus).record.items()
        if key not in of_one_load and not key.endswith("_index")
    }
    return nodes, record


def assert_same(first, second):
    pd.testing.assert_frame_equal(first, second, rtol=1e-6)
