"""Creating a corpus's nodes and edges in Cypher, hidden until one transaction swaps them in."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from neo4j.exceptions import ConstraintError
from pyarrow import parquet

from citedyn.cypher import cypher
from citedyn.errors import CitedynError
from citedyn.platform.graph.bulk_import import keep_unresolved
from citedyn.platform.graph.catalog import begin_indexes, settle
from citedyn.platform.graph.outside_works import create_outside
from citedyn.platform.graph.store import LINK_BATCH, NODE_BATCH, in_parallel
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.writeback import as_parameter
from citedyn.platform.staged import SYSTEM_LABELS, Staged
from citedyn.progress import progress


def load_in_batches(
    corpus: StoredCorpus, staged: Staged, before_swap: Callable[[], object]
) -> np.ndarray:
    """Returns the publications' node ids. A failure leaves nothing behind."""
    try:
        nodes = _create_hidden(corpus, staged)
        _check_constraints(corpus)
        before_swap()
        if not corpus.write("store/swap"):
            raise CitedynError(
                f"The server restarted while {corpus.name} was loading. Run the same command again."
            )
    except Exception:
        with suppress(CitedynError):  # if the server is gone, the next command clears up
            settle(corpus.store, corpus.name)
        raise
    return nodes


def create_publications(corpus: StoredCorpus, batch: pa.RecordBatch) -> np.ndarray:
    """Returns their node ids."""
    has_authors = pc.greater(pc.list_value_length(batch["authors"]), 0)
    authors = pc.if_else(has_authors, batch["authors"], None)
    batch = batch.set_column(batch.schema.get_field_index("authors"), "authors", authors)
    filled = [name for name in batch.column_names if batch[name].null_count < len(batch)]
    (row,) = corpus.write("store/create_publications", rows=as_parameter(batch.select(filled)))
    return np.array(row["nodes"], np.int64)


def create_links(corpus: StoredCorpus, batch: pa.RecordBatch, nodes: np.ndarray) -> None:
    """Citations or ref-sources, between ordinals that are positions in `nodes`."""
    columns = {name: batch[name].to_numpy(zero_copy_only=False) for name in batch.schema.names}
    columns |= {end: nodes[columns[end]] for end in batch.schema.names[:2]}
    if "citing" in columns:
        corpus.write("store/create_citations", **columns)
    else:
        corpus.write("store/create_sources", **{"sentence": []} | columns)


def _create_hidden(corpus: StoredCorpus, staged: Staged) -> np.ndarray:
    """Under the corpus's own label only."""
    corpus.store.write(cypher("store/begin_load"), record=dict(corpus.record))
    keep_unresolved(staged, corpus.store.models, corpus.record)
    nodes = np.empty(corpus.record["publications"], dtype=np.int64)

    def publications(batch: pa.RecordBatch) -> None:
        nodes[batch["ordinal"].to_numpy()] = create_publications(corpus, batch)

    links = partial(create_links, corpus, nodes=nodes)
    _each_batch(publications, staged.publications, NODE_BATCH, "Storing publications")
    begin_indexes(corpus)  # which are built while the citations wait for each other's locks
    _each_batch(links, staged.citations, LINK_BATCH, "Storing citations")
    if staged.sources:
        _each_batch(links, staged.sources, LINK_BATCH, "Storing sources")
    if staged.outside_works:
        create_outside(corpus, staged, nodes)
    return nodes


def _check_constraints(corpus: StoredCorpus) -> None:
    """If the user has constraints on the public labels, rehearse the swap and roll it back."""
    kind = SYSTEM_LABELS[corpus.record["system"]]
    if not (constraints := corpus.rows("store/foreign_constraints", kind=kind)):
        return
    with corpus.store.session(write=True) as session:
        try:
            rehearsal = cypher("store/rehearse_swap", corpus.label)
            session.begin_transaction().run(rehearsal, corpus=corpus.name, kind=kind).consume()
        except ConstraintError as error:
            names = ", ".join(row["name"] for row in constraints)
            raise CitedynError(
                f"{corpus.name} would break a constraint of this database ({names}): "
                f"{error.message}. Drop the constraint, or load into another database."
            ) from error


def _each_batch(
    work: Callable[[pa.RecordBatch], None], path: Path, size: int, description: str
) -> None:
    def send(batch: pa.RecordBatch) -> int:
        work(batch)
        return len(batch)

    with parquet.ParquetFile(path) as file, progress(description, file.metadata.num_rows) as step:
        for count in in_parallel(send, file.iter_batches(size)):
            step(count)
