"""Writing columns back to the nodes."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from citedyn.platform.analysis.schema import EMBEDDING
from citedyn.platform.graph.pull import in_pages
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.progress import progress

_BATCH = 10_000
_VECTOR_BATCH = 2_500


def write_properties(
    stored: StoredCorpus, nodes: np.ndarray, values: Mapping[str, pa.Array]
) -> None:
    """Set properties in one pass over the nodes. The caller holds the corpus.

    Each column is as long as `nodes`, and a null removes the property. An embedding is indexed.
    """
    vectors = values.get(EMBEDDING)
    columns = {name: column for name, column in values.items() if name != EMBEDDING}
    dimensions = (
        0 if vectors is None else len(vectors.flatten()) // (len(nodes) - vectors.null_count)
    )

    def send(rows: slice) -> None:
        batch = {
            "nodes": nodes[rows],
            "names": list(columns),
            "columns": [as_parameter(column[rows]) for column in columns.values()],
        }
        if vectors is None:
            stored.write("store/write_properties", **batch)
            return
        present = np.asarray(vectors[rows].is_valid())
        batch["vectors"] = vectors[rows].flatten().to_numpy().reshape(-1, dimensions)
        stored.write("store/write_embeddings", **batch, rows=np.cumsum(present) * present - 1)

    if vectors is not None:
        # Building the index afterwards is much faster than updating it.
        stored.run("store/drop_index", index=stored.record["vector_index"])
    size = _BATCH if vectors is None else _VECTOR_BATCH
    list(in_pages(send, len(nodes), "Writing to the graph", size))
    if vectors is not None:
        with progress("Indexing embeddings"):
            stored.run("store/vector_index", dimensions=dimensions)
            stored.await_index(stored.record["vector_index"])


def as_parameter(column: pa.Array) -> np.ndarray:
    """An array, since the driver formats every item of a list for its log."""
    return np.fromiter(column.to_pylist(), object, len(column))
