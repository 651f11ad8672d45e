"""Putting a staged corpus into the graph, whole or not at all."""

import json
import re
import secrets
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from citedyn.cypher import cypher
from citedyn.errors import CitedynError
from citedyn.platform.building import covered_report, staged_coverage
from citedyn.platform.coverage import Stated
from citedyn.platform.graph.batched_load import load_in_batches
from citedyn.platform.graph.bulk_import import Measured, try_bulk_import, unmeasured
from citedyn.platform.graph.catalog import list_corpora, settle
from citedyn.platform.graph.formats import STORE_FORMAT
from citedyn.platform.graph.locks import lock
from citedyn.platform.graph.managed.server import BYTES_PER_EDGE
from citedyn.platform.graph.store import Store, connect
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.stored_results import UNRESOLVED_PREFIX
from citedyn.platform.graph.value_types import cypher_type
from citedyn.platform.staged import PUBLICATIONS, SYSTEM_LABELS, Staged

_NAME = re.compile(r"\w[\w .-]{0,99}")
# A lower bound from Neo4j's record sizes, so that only a hopeless load is refused.
_LEAST_BYTES_PER_NODE = 120


class Loaded(NamedTuple):
    """A new corpus that is still held. `nodes` are its publications' node ids, by ordinal."""

    stored: StoredCorpus
    nodes: np.ndarray
    report: dict[str, Any]


@dataclass(frozen=True)
class Reservation:
    """A name that is held for a corpus. `naming` has it, with the system and the origin."""

    store: Store
    naming: dict[str, Any]
    replace: bool

    @contextmanager
    def loading(
        self,
        staged: Staged,
        stated: Stated,
        read_in: int | None,
        thesaurus: Mapping[str, str],
        await_measured: Callable[[], Measured] = unmeasured,
        **noted: str,
    ) -> Iterator[Loaded]:
        """`await_measured` may delay the moment when the corpus appears, or raise to prevent it.

        `noted` are further properties of its `Corpus` node.
        """
        store, name = self.store, self.naming["name"]
        record = self.naming | _describe(staged, stated, read_in, thesaurus) | noted
        _check_disk(store, record)
        with ExitStack() as holding:
            # Stopping the server ends the connection and the lock, so both are taken anew.
            nodes = try_bulk_import(store, staged, record, await_measured)
            imported = nodes is not None
            if nodes is not None:
                store = connect()
                holding.enter_context(lock(store, name))
            else:
                if _restarted_for(store, record):
                    again = new_corpus(**self.naming, replace=self.replace)
                    store = holding.enter_context(again).store
                nodes = load_in_batches(StoredCorpus(store, record), staged, await_measured)
            settle(store, name)
            yield Loaded(StoredCorpus(store, record).reread(), nodes, _report(record, imported))


@contextmanager
def new_corpus(
    name: str, *, system: str, origin: str, replace: bool = False, store: Store | None = None
) -> Iterator[Reservation]:
    """Reserve a name before the slow work of staging."""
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
        yield Reservation(store, {"name": name, "system": system, "origin": origin}, replace)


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


def _report(record: dict[str, Any], imported: bool) -> dict[str, Any]:
    facts = ("name", "system", "publications", "citations", "outside_works")
    return {
        **json.loads(record["report"]),
        **{key: record[key] for key in facts},
        "method": "bulk import" if imported else "batched Cypher",
    }


def _restarted_for(store: Store, record: dict[str, Any]) -> bool:
    """Give a large load Java's optimiser, unless someone else is at work on the server."""
    server = store.server
    if server is None or not server.is_too_light_for(_relationships(record)):
        return False
    with server.exclusive():
        if store.rows(cypher("store/other_transactions"), name=record["name"]):
            return False
        server.stop()
        server.start(optimising=True)
    return True


def _relationships(record: dict[str, Any]) -> int:
    return int(record["citations"] + record["outside_references"])


def _check_disk(store: Store, record: dict[str, Any]) -> None:
    if store.server is None:
        return
    needed = record["publications"] * _LEAST_BYTES_PER_NODE
    needed += _relationships(record) * BYTES_PER_EDGE
    free = shutil.disk_usage(store.server.folder).free
    if needed > free:
        raise CitedynError(
            f"The corpus needs more than {needed / 1e6:,.0f} MB, and the disk that holds "
            f"{store.server.folder} has {free / 1e6:,.0f} MB. Free some space, or load a slice."
        )


def _row_count(path: Path | None) -> int:
    return parquet.read_metadata(path).num_rows if path else 0
