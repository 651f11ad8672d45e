"""Neo4j's offline import: many times faster than Cypher, but it replaces the whole store."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from citedyn.cypher import cypher
from citedyn.errors import CitedynError
from citedyn.platform.graph.group_nodes import GroupNodes
from citedyn.platform.graph.import_files import fits_a_header, import_files, loaded_columns
from citedyn.platform.graph.managed.server import DATABASE, ManagedServer
from citedyn.platform.graph.store import Store
from citedyn.platform.graph.stored_results import encode_results
from citedyn.platform.results import Results
from citedyn.platform.staged import Staged
from citedyn.platform.stats.measures import MEASURES
from citedyn.progress import notify, progress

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


class _StoreChangedError(Exception):
    """Someone committed between the check for emptiness and the stop."""


def try_bulk_import(
    store: Store, staged: Staged, record: dict[str, Any], await_measured: Callable[[], Measured]
) -> bool:
    """Import if the corpus is large and the managed store holds nothing and is not in use."""
    server, names = store.server, parquet.read_schema(staged.publications).names
    citations = record["citations"] + record["outside_references"]
    if server is None or citations < BULK_CITATIONS:
        return False
    if not fits_a_header(names) or _has_empty_lists(staged):  # the import would drop those
        return False
    if not _is_unused(store, record["name"]):  # before the wait, which batches can do without
        if citations >= SLOW_IN_BATCHES:
            notify(
                "Only an empty, idle store can take the offline import, so this load takes about "
                "three times as long. For a store of its own, set CITEDYN_HOME to a new folder."
            )
        return False
    measured = await_measured()
    if not fits_a_header([*names, *measured.results.finished]):
        measured = unmeasured()
    with server.exclusive():
        written = _logged_bytes(server)
        if not _is_unused(store, record["name"]):
            return False
        try:
            with server.rebuilding() as spare, progress("Importing"):
                if _logged_bytes(server) != written:
                    raise _StoreChangedError
                arguments = write_import_files(spare, staged, record, measured)
                server.installation.admin(spare, *arguments)
                keep_unresolved(staged, spare / "data" / "models", record)
        except _StoreChangedError:
            raise CitedynError(
                "Another program wrote to the database as the import began, so the import was "
                "called off. Run the same command again."
            ) from None
    return True


def write_import_files(
    home: Path, staged: Staged, record: Mapping[str, Any], measured: Measured
) -> list[str]:
    """Write the CSV files into `home`, and return the arguments that import them."""
    results = [result for method in MEASURES if (result := measured.results.current(method))]
    names = (name for result in results for name in result.properties)
    with import_files(home, record) as files:
        files.add_staged(staged, pa.table({name: measured.results.values[name] for name in names}))
        for kind in measured.groups:
            results.append(kind.result)
            if len(kind.groups):
                files.add_groups(kind)
        files.add_corpus_node(results=encode_results(results))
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


def _is_unused(store: Store, name: str) -> bool:
    checks = ("any_node", "foreign_indexes", "other_transactions")
    return not any(store.rows(cypher(f"store/{check}"), name=name) for check in checks)


def _logged_bytes(server: ManagedServer) -> int:
    logs = (server.data / "transactions" / DATABASE).glob("neostore.transaction.db.*")
    return sum(log.stat().st_size for log in logs)
