"""Putting a staged corpus into the graph, whole or not at all."""

import json
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from neo4j.exceptions import ConstraintError
from pyarrow import parquet

from citedyn.cypher import cypher
from citedyn.errors import CitedynError
from citedyn.platform.building import covered_report, staged_coverage
from citedyn.platform.coverage import Stated
from citedyn.platform.graph.bulk_import import keep_unresolved, try_bulk_import
from citedyn.platform.graph.catalog import list_corpora, settle
from citedyn.platform.graph.formats import STORE_FORMAT
from citedyn.platform.graph.locks import lock
from citedyn.platform.graph.outside_works import create_outside
from citedyn.platform.graph.store import Store, connect, in_parallel
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.stored_results import UNRESOLVED_PREFIX
from citedyn.platform.graph.value_types import cypher_type
from citedyn.platform.graph.writeback import as_parameter
from citedyn.platform.staged import PUBLICATIONS, SYSTEM_LABELS, Staged
from citedyn.progress import progress

_NAME = re.compile(r"\w[\w .-]{0,99}")
NODE_BATCH = 10_000
_EDGE_BATCH = 25_000
# Lower bounds from Neo4j's record sizes, so that only a hopeless load is refused.
_LEAST_BYTES_PER_NODE = 120
_LEAST_BYTES_PER_EDGE = 34

# Stores a staged corpus, given what was stated of its years, when it was read, and its thesaurus.
Saver = Callable[[Staged, Stated, int | None, Mapping[str, str]], dict[str, Any]]


@contextmanager
def new_corpus(
    name: str, *, system: str, origin: str, replace: bool = False, store: Store | None = None
) -> Iterator[Saver]:
    """Reserve a name before the slow work of staging; yields the function that saves."""
    if not _NAME.fullmatch(name):
        raise CitedynError(
            f"{name!r} cannot name a corpus. Use up to 100 letters, digits, spaces and - _ . "
            "and start with a letter or a digit."
        )
    if system not in SYSTEM_LABELS:
        raise CitedynError(f"There is no system {system!r}. Use {', '.join(SYSTEM_LABELS)}.")
    store = store or connect()
    with lock(store, name):
        settle(store, name, announce=True)
        if not replace and any(corpus.name == name for corpus in list_corpora(store)):
            raise CitedynError(
                f"The corpus {name} exists already. Choose another name, or give --replace."
            )
        naming = {"name": name, "system": system, "origin": origin}
        yield lambda staged, *facts: _save(store, staged, naming | _describe(staged, *facts))


def create_publications(corpus: StoredCorpus, batch: pa.RecordBatch) -> np.ndarray:
    """Returns their node ids."""
    standard = {name: batch[name].to_numpy(zero_copy_only=False) for name in PUBLICATIONS.names}
    names = list(column_types(batch.schema))
    own = {"names": names, "columns": [as_parameter(batch[name]) for name in names]}
    return np.array(corpus.write("store/create_publications", **standard, **own)[0]["nodes"], int)


def create_links(corpus: StoredCorpus, batch: pa.RecordBatch, nodes: np.ndarray) -> None:
    """Citations or ref-sources, between ordinals that are positions in `nodes`."""
    columns = {name: batch[name].to_numpy(zero_copy_only=False) for name in batch.schema.names}
    columns |= {end: nodes[columns[end]] for end in batch.schema.names[:2]}
    if "citing" in columns:
        corpus.write("store/create_citations", **columns)
    else:
        corpus.write("store/create_sources", **{"sentence": []} | columns)


def column_types(schema: pa.Schema) -> dict[str, str]:
    """The user's own columns among a staged file's."""
    return {f.name: cypher_type(f.type) for f in schema if f.name not in PUBLICATIONS.names}


def _describe(
    staged: Staged, stated: Stated, read_in: int | None, thesaurus: Mapping[str, str]
) -> dict[str, Any]:
    """The properties of the `Corpus` node."""
    label, coverage = f"Corpus_{secrets.token_hex(6)}", staged_coverage(staged, stated, read_in)
    return {
        "label": label,
        "format": STORE_FORMAT,
        "state": "loading",
        "loaded_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "publications": _row_count(staged.publications),
        "citations": _row_count(staged.citations),
        "sources": _row_count(staged.sources),
        "outside_works": _row_count(staged.outside_works),
        "outside_references": _row_count(staged.outside_references),
        **coverage.facts(),
        **stated._asdict(),
        "read_in": read_in,
        "thesaurus": json.dumps(thesaurus) if thesaurus else None,
        "report": json.dumps(covered_report(staged, coverage)),
        "columns": json.dumps(column_types(parquet.read_schema(staged.publications))),
        "unresolved_file": staged.unresolved and f"{UNRESOLVED_PREFIX}first.parquet",
        "finished": [],
        "search_index": f"citedyn_{label}_search",
        "vector_index": f"citedyn_{label}_vector",
    }


def _save(store: Store, staged: Staged, record: dict[str, Any]) -> dict[str, Any]:
    started, name = time.perf_counter(), record["name"]
    _check_disk(store, record)
    imported = try_bulk_import(store, staged, record)
    if imported:
        # The import stopped the server, which ended the connection and the lock.
        store = connect()
        with lock(store, name):
            settle(store, name)
    else:
        try:
            _load_hidden(StoredCorpus(store, record), staged)
        except Exception:
            with suppress(CitedynError):  # if the server is gone, the next command clears up
                settle(store, name)
            raise
        settle(store, name)
    return {
        **json.loads(record["report"]),
        **{
            key: record[key]
            for key in ("name", "system", "publications", "citations", "outside_works")
        },
        "method": "bulk import" if imported else "batched Cypher",
        "seconds": time.perf_counter() - started,
    }


def _check_disk(store: Store, record: dict[str, Any]) -> None:
    if store.server is None:
        return
    needed = record["publications"] * _LEAST_BYTES_PER_NODE
    needed += (record["citations"] + record["outside_references"]) * _LEAST_BYTES_PER_EDGE
    free = shutil.disk_usage(store.server.folder).free
    if needed > free:
        raise CitedynError(
            f"The corpus needs more than {needed / 1e6:,.0f} MB, and the disk that holds "
            f"{store.server.folder} has {free / 1e6:,.0f} MB. Free some space, or load a slice."
        )


def _load_hidden(corpus: StoredCorpus, staged: Staged) -> None:
    """Create the nodes under the corpus's own label only, then record the swap."""
    corpus.store.write(cypher("store/begin_load"), record=dict(corpus.record))
    keep_unresolved(staged, corpus.store.models, corpus.record)
    nodes = np.empty(corpus.record["publications"], dtype=np.int64)

    def publications(batch: pa.RecordBatch) -> None:
        nodes[batch["ordinal"].to_numpy()] = create_publications(corpus, batch)

    links = partial(create_links, corpus, nodes=nodes)
    _each_batch(publications, staged.publications, NODE_BATCH, "Storing publications")
    _each_batch(links, staged.citations, _EDGE_BATCH, "Storing citations")
    if staged.sources:
        _each_batch(links, staged.sources, _EDGE_BATCH, "Storing sources")
    if staged.outside_works:
        create_outside(corpus, staged, nodes)
    _check_constraints(corpus)
    if not corpus.write("store/swap"):
        raise CitedynError(
            f"The server restarted while {corpus.name} was loading. Run the same command again."
        )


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


def _row_count(path: Path | None) -> int:
    return parquet.read_metadata(path).num_rows if path else 0
