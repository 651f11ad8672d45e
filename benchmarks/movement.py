"""Moving data in and out of Neo4j, against the usual ways, which are timed on a part.

    python -m benchmarks.movement [SIZE]

A corpus of that size is generated, stored and fitted. Both ways of reading take the best of equally
many runs, and both ways of writing run once.
"""

import sys

import numpy as np

import citedyn
from benchmarks.generated_tables import write_tables
from benchmarks.harness import AWAIT_INDEXES, RUNS, scratch_store, seconds
from citedyn.platform.analysis.fitting import KnowledgeSpace, knowledge_space
from citedyn.platform.analysis.schema import EMBEDDING
from citedyn.platform.graph.freshness import pull
from citedyn.platform.graph.pull import pull_edges
from citedyn.platform.graph.queries import held
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.writeback import write_properties

LEAST_BASELINE_NODES = 50_000
RECALL_QUERIES = 200


def compare(corpus: str) -> dict[str, float]:
    with held(corpus) as queries:
        stored, nodes = queries.stored, queries.pulled.keys.nodes
        space = knowledge_space(queries.corpus)
        edges, size = len(queries.corpus.citing), len(space.vectors)
        part = min(size, max(size // 10, LEAST_BASELINE_NODES))
        figures = {
            "edges/s, pulled": edges / seconds(lambda: pull_edges(stored, nodes), RUNS),
            "edges/s, with nodes and sorting": edges / seconds(lambda: pull(stored), RUNS),
            "edges/s, a record each": _record_rate(stored, edges * part // size),
            "embeddings/s, lists and default index": _list_rate(stored, space.vectors[:part]),
        }
        # Neo4j skips a value that has not changed, so each is moved by one unit in the last place.
        moved = space.selection.spread({EMBEDDING: np.nextafter(space.vectors, 0)})
        figures["embeddings/s, written and indexed"] = size / seconds(
            lambda: write_properties(stored, nodes, moved)
        )
    figures["pull ratio"] = figures["edges/s, pulled"] / figures["edges/s, a record each"]
    figures["write ratio"] = (
        figures["embeddings/s, written and indexed"]
        / figures["embeddings/s, lists and default index"]
    )
    figures["recall of the ten nearest"] = _recall(corpus, space)
    return figures


def _record_rate(stored: StoredCorpus, edges: int) -> float:
    label, store = stored.label, stored.store
    text = f"MATCH (a:{label})-[:CITES]->(b) RETURN id(a) AS a, id(b) AS b LIMIT $edges"

    def read() -> None:
        with store.driver.session(database=store.database) as session:
            np.array([(record["a"], record["b"]) for record in session.run(text, edges=edges)])

    return edges / seconds(read, RUNS)


def _list_rate(stored: StoredCorpus, vectors: np.ndarray) -> float:
    """On nodes of its own, which are removed afterwards."""
    store = stored.store
    create = "UNWIND range(1, $count) AS _ CREATE (n:CitedynBaseline) RETURN collect(id(n)) AS ids"
    nodes = store.write(create, count=len(vectors))[0]["ids"]

    def write() -> None:
        for start in range(0, len(nodes), 5_000):
            batch = zip(nodes[start : start + 5_000], vectors[start:], strict=False)
            store.write(
                """UNWIND $rows AS row MATCH (n) WHERE id(n) = row.node
                   CALL db.create.setNodeVectorProperty(n, 'vector', row.vector)""",
                rows=[{"node": node, "vector": vector.tolist()} for node, vector in batch],
            )
        store.run(
            """CREATE VECTOR INDEX citedyn_baseline FOR (n:CitedynBaseline) ON n.vector
               OPTIONS {indexConfig: {`vector.dimensions`: $dimensions}}""",
            dimensions=vectors.shape[1],
        )
        stored.await_index("citedyn_baseline")

    try:
        return len(vectors) / seconds(write)
    finally:
        store.run("DROP INDEX citedyn_baseline IF EXISTS")
        store.run("MATCH (n:CitedynBaseline) CALL (n) { DELETE n } IN TRANSACTIONS")


def _recall(corpus: str, space: KnowledgeSpace) -> float:
    """A result counts if it is as near as the true tenth, so that ties do not count against it."""
    rows, vectors = np.flatnonzero(space.placed), space.vectors[space.placed]
    sample = np.random.default_rng(0).choice(len(rows), RECALL_QUERIES, replace=False)
    hits = 0
    for position, id_ in zip(sample, space.selection.describe(rows[sample])["id"], strict=True):
        tenth = np.partition(vectors @ vectors[position], -11)[-11]
        hits += (citedyn.similar(corpus, id_)["similarity"] >= tenth - 1e-6).sum()
    return hits / (10 * RECALL_QUERIES)


def main(size: str = "200000") -> None:
    with scratch_store() as folder:
        citedyn.load("table", *write_tables(folder, int(size)), corpus=size)
        citedyn.fit(size)
        citedyn.query(AWAIT_INDEXES)
        for name, value in compare(size).items():
            print(f"{name:42}{value:16,.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:2])
