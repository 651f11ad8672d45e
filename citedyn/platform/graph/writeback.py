"""Writing columns back to the nodes."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from citedyn.memory import release_pages
from citedyn.platform.analysis.schema import EMBEDDING
from citedyn.platform.graph.pull import in_pages
from citedyn.platform.graph.store import NODE_BATCH
from citedyn.platform.graph.stored import StoredCorpus

_VECTOR_BATCH = 1_000


def write_properties(
    stored: StoredCorpus, nodes: np.ndarray, values: Mapping[str, pa.Array]
) -> None:
    """Set properties in one pass over the nodes. The caller holds the corpus.

    Each column is as long as `nodes`, and a null removes the property. New embeddings are left
    without their index.
    """
    vectors = values.get(EMBEDDING)
    table = pa.table({name: column for name, column in values.items() if name != EMBEDDING})
    if vectors is None:

        def send(rows: slice) -> None:
            stored.write(
                "store/write_properties", nodes=nodes[rows], rows=as_parameter(table[rows])
            )

        list(in_pages(send, len(nodes), "Writing to the graph", NODE_BATCH))
        return

    dimensions = len(vectors[int(np.argmax(vectors.is_valid()))])

    def send_with_vectors(rows: slice) -> None:
        present = np.asarray(vectors[rows].is_valid())
        stored.write(
            "store/write_embeddings",
            nodes=nodes[rows],
            rows=as_parameter(table[rows]),
            vectors=vectors[rows].flatten().to_numpy().reshape(-1, dimensions),
            places=np.cumsum(present) * present - 1,
        )
        release_pages()

    # Building the index afterwards is much faster than updating it.
    stored.run("store/drop_index", index=stored.record["vector_index"])
    list(in_pages(send_with_vectors, len(nodes), "Writing to the graph", _VECTOR_BATCH))


def as_parameter(column: pa.Array | pa.Table | pa.RecordBatch) -> np.ndarray:
    """Values, or a table's rows as maps. The driver formats each item of a list for its log."""
    return np.fromiter(column.to_pylist(), object, len(column))
