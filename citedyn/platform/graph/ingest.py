"""Putting a staged corpus into the graph, whole or not at all."""

import json
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from neo4j.exceptions import ConstraintError
from pyarrow import parquet

from citedyn.cypher import cypher
from citedyn.errors import CitedynError
from citedyn.platform.graph.bulk_import import try_bulk_import
from citedyn.platform.graph.catalog import list_corpora, settle
from citedyn.platform.graph.coverage import year_coverage
from citedyn.platform.graph.locks import lock
from citedyn.platform.graph.schema import STORE_FORMAT
from citedyn.platform.graph.store import Store, connect, in_parallel
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.staged import PUBLICATIONS, SYSTEM_LABELS, Staged
from citedyn.progress import progress

_NAME = re.compile(r"\w[\w .-]{0,99}")
_NODE_BATCH = 10_000
_EDGE_BATCH = 25_000
# Lower bounds from Neo4j's record sizes, so that only a hopeless load is refused.
_LEAST_BYTES_PER_NODE = 120
_LEAST_BYTES_PER_EDGE = 34


@contextmanager
def new_corpus(
    name: str, *, system: str, origin: str, replace: bool = False
) -> Iterator[Callable[[Staged], dict[str, Any]]]:
    """Reserve a name before the slow work of staging; yields the function that saves."""
    if not _NAME.fullmatch(name):
        raise CitedynError(
            f"{name!r} cannot name a corpus. Use up to 100 letters, digits, spaces and - _ . "
            "and start with a letter or a digit."
        )
    if system not in SYSTEM_LABELS:
        raise CitedynError(f"There is no system {system!r}. Use {', '.join(SYSTEM_LABELS)}.")
    store = connect()
    with lock(store, name):
        settle(store, name, announce=True)
        if not replace and any(corpus.name == name for corpus in list_corpora(store)):
            raise CitedynError(
                f"The corpus {name} exists already. Choose another name, or add --replace."
            )
        yield lambda staged: _save(store, staged, _describe(staged, name, system, origin))


def _describe(staged: Staged, name: str, system: str, origin: str) -> dict[str, Any]:
    """The properties of the `Corpus` node."""
    label = f"Corpus_{secrets.token_hex(6)}"
    return {
        "name": name,
        "system": system,
        "origin": origin,
        "label": label,
        "format": STORE_FORMAT,
        "state": "loading",
        "loaded_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "publications": _row_count(staged.publications),
        "citations": _row_count(staged.citations),
        "sources": _row_count(staged.sources),
        **year_coverage(staged.publications),
        "report": json.dumps(staged.report),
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
    shown = ("name", "system", "publications", "citations", "first_year", "last_year")
    return {
        **{key: record[key] for key in (*shown, "partial_year")},
        "method": "bulk import" if imported else "batched Cypher",
        "seconds": time.perf_counter() - started,
    }


def _check_disk(store: Store, record: dict[str, Any]) -> None:
    if store.server is None:
        return
    needed = record["publications"] * _LEAST_BYTES_PER_NODE
    needed += record["citations"] * _LEAST_BYTES_PER_EDGE
    free = shutil.disk_usage(store.server.folder).free
    if needed > free:
        raise CitedynError(
            f"The corpus needs more than {needed / 1e6:,.0f} MB, and the disk that holds "
            f"{store.server.folder} has {free / 1e6:,.0f} MB. Free some space, or load a slice."
        )


def _load_hidden(corpus: StoredCorpus, staged: Staged) -> None:
    """Create the nodes under the corpus's own label only, then record the swap."""
    corpus.store.write(cypher("store/begin_load"), record=dict(corpus.record))
    nodes = np.empty(corpus.size, dtype=np.int64)

    def create_publications(batch: dict[str, np.ndarray]) -> None:
        nodes[batch["ordinal"]] = corpus.write("store/create_publications", **batch)[0]["nodes"]

    def create_citations(batch: dict[str, np.ndarray]) -> None:
        ends = {end: nodes[ordinals] for end, ordinals in batch.items()}
        corpus.write("store/create_citations", **ends)

    def create_sources(batch: dict[str, np.ndarray]) -> None:
        ends = {end: nodes[batch[end]] for end in ("paper", "source")}
        corpus.write("store/create_sources", **{**batch, **ends})

    _each_batch(create_publications, staged.publications, _NODE_BATCH, "Storing publications")
    _each_batch(create_citations, staged.citations, _EDGE_BATCH, "Storing citations")
    if staged.sources:
        _each_batch(create_sources, staged.sources, _EDGE_BATCH, "Storing sources")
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
    work: Callable[[dict[str, np.ndarray]], None], path: Path, size: int, description: str
) -> None:
    def send(batch: Any) -> int:
        names = batch.schema.names[: len(PUBLICATIONS)]  # without the user's own columns
        work({name: batch[name].to_numpy(zero_copy_only=False) for name in names})
        return len(batch)

    with parquet.ParquetFile(path) as file, progress(description, file.metadata.num_rows) as step:
        for count in in_parallel(send, file.iter_batches(size)):
            step(count)


def _row_count(path: Path | None) -> int:
    return parquet.read_metadata(path).num_rows if path else 0
