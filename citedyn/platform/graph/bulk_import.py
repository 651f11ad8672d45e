"""Neo4j's offline import: many times faster than Cypher, but it replaces the whole store."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from citedyn.cypher import cypher
from citedyn.errors import CitedynError
from citedyn.platform.graph.carrying import (
    NO_CONTENTS,
    Contents,
    is_worth_carrying,
    read_contents,
    write_contents,
)
from citedyn.platform.graph.catalog import begin_indexes
from citedyn.platform.graph.formats import LAST_CHECK, READ_CACHE
from citedyn.platform.graph.group_nodes import GroupNodes
from citedyn.platform.graph.import_files import fits_a_header, import_files, loaded_columns
from citedyn.platform.graph.managed.server import DATABASE, USER, ManagedServer
from citedyn.platform.graph.store import Store
from citedyn.platform.graph.stored import INDEX_WAIT_SECONDS, StoredCorpus
from citedyn.platform.graph.stored_results import encode_results
from citedyn.platform.results import Results
from citedyn.platform.staged import Staged
from citedyn.platform.stats.measures import MEASURES
from citedyn.progress import notify, progress
from citedyn.scratch import SCRATCH_PREFIX, scratch_folder

# Below this, stopping and starting the server costs more than the import saves.
BULK_CITATIONS = 1_000_000
# From this many, batches take about a minute longer than the import.
SLOW_IN_BATCHES = 8_000_000


class Measured(NamedTuple):
    """What can go in with a corpus, for much less than it costs to write afterwards."""

    results: Results
    groups: Iterable[GroupNodes] = ()


def unmeasured() -> Measured:
    return Measured(Results())


def try_bulk_import(
    store: Store, staged: Staged, record: dict[str, Any], await_measured: Callable[[], Measured]
) -> np.ndarray | None:
    """Import if the corpus is large, and the managed store holds little and is not in use.

    Returns the publications' node ids.
    """
    server, names = store.server, parquet.read_schema(staged.publications).names
    citations = record["citations"] + record["outside_references"]
    if server is None or citations < BULK_CITATIONS:
        return None
    if not fits_a_header(names) or _has_empty_lists(staged):  # the import would drop those
        return None
    nodes = None
    if _can_be_rebuilt(store, record["name"], citations):  # before the wait, which batches skip
        measured = await_measured()
        if not fits_a_header([*names, *measured.results.finished]):
            measured = unmeasured()
        with server.exclusive(), scratch_folder() as folder:
            written = _end_of_log(server)
            if _can_be_rebuilt(store, record["name"], citations) and (
                held := read_contents(store, folder)
            ):
                with server.rebuilding() as spare:
                    if _end_of_log(server) != written:
                        raise _called_off("Another program wrote to the database as it began")
                    _build(server, spare, staged, record, measured, held)
                nodes = held.first_free_node + np.arange(record["publications"])
    if nodes is None and citations >= SLOW_IN_BATCHES:
        notify(
            "Only an idle store that holds little can take the offline import, so this load takes "
            "over twice as long. For a store of its own, set CITEDYN_HOME to a new folder."
        )
    return nodes


def _build(
    server: ManagedServer,
    spare: Path,
    staged: Staged,
    record: Mapping[str, Any],
    measured: Measured,
    held: Contents,
) -> None:
    """Fill the spare home with the corpus, and with what the store `held`."""
    with progress("Importing"):
        server.installation.admin(spare, *write_import_files(spare, staged, record, measured, held))
    if held.pages:
        with server.serving(spare) as running:
            store = Store(running.uri, (USER, server.password), DATABASE, server)
            with store.driver:
                _join(StoredCorpus(store, record), held)
        # A new store numbers its transactions anew, so what was remembered by them cannot stay.
        remembered = shutil.ignore_patterns(READ_CACHE, LAST_CHECK, f"{SCRATCH_PREFIX}*")
        shutil.copytree(server.data / "models", spare / "data" / "models", ignore=remembered)
    keep_unresolved(staged, spare / "data" / "models", record)


def _join(imported: StoredCorpus, held: Contents) -> None:
    begin_indexes(imported)  # which keeps the other cores busy meanwhile
    if not write_contents(imported.store, held):
        raise _called_off("The store's other contents did not all arrive")
    imported.write("store/swap")
    with progress("Indexing"):
        imported.run("store/await_indexes", seconds=INDEX_WAIT_SECONDS)


def write_import_files(
    home: Path,
    staged: Staged,
    record: Mapping[str, Any],
    measured: Measured,
    held: Contents = NO_CONTENTS,
) -> list[str]:
    """Write the CSV files into `home`, and return the arguments that import them."""
    results = [result for method in MEASURES if (result := measured.results.current(method))]
    names = (name for result in results for name in result.properties)
    with import_files(home, record) as files:
        if held.pages:
            files.add_bare_nodes(held.nodes)
        files.add_staged(staged, pa.table({name: measured.results.values[name] for name in names}))
        for kind in measured.groups:
            results.append(kind.result)
            if len(kind.groups):
                files.add_groups(kind)
        # Beside others, it is swapped in as a load is, since it may replace one.
        state = "loading" if held.pages else "publishing"
        files.add_corpus_node(results=encode_results(results), state=state)
        return files.arguments


def keep_unresolved(staged: Staged, models: Path, record: Mapping[str, Any]) -> None:
    """Put the references that found no target in the corpus's folder, for a later addition."""
    if staged.unresolved:
        (models / record["label"]).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(staged.unresolved, models / record["label"] / record["unresolved_file"])


def _has_empty_lists(staged: Staged) -> bool:
    names = [column.name for column in loaded_columns(staged) if pa.types.is_list(column.type)]
    lists = (column for batch in _batches(staged, names) for column in batch.columns)
    return any(pc.min(pc.list_value_length(column)).as_py() == 0 for column in lists)


def _batches(staged: Staged, names: list[str]) -> Iterator[pa.RecordBatch]:
    with parquet.ParquetFile(staged.publications) as file:
        yield from file.iter_batches(columns=names) if names else ()


def _can_be_rebuilt(store: Store, name: str, citations: int) -> bool:
    checks = (cypher(f"store/{check}") for check in ("foreign_indexes", "other_transactions"))
    is_ours = not any(store.rows(check, name=name) for check in checks)
    return is_ours and is_worth_carrying(store, citations)


def _end_of_log(server: ManagedServer) -> tuple[int, int]:
    """The number and size of the latest transaction log. A stop may delete the earlier ones."""
    logs = (server.data / "transactions" / DATABASE).glob("neostore.transaction.db.*")
    latest = max(logs, key=lambda log: int(log.suffix[1:]))
    return int(latest.suffix[1:]), latest.stat().st_size


def _called_off(reason: str) -> CitedynError:
    return CitedynError(
        f"The import was called off, and the store is unchanged. {reason}. "
        "Run the same command again."
    )
