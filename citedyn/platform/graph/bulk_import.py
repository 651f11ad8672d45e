"""Neo4j's offline import: many times faster than Cypher, but it replaces the whole store."""

import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from itertools import starmap
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from citedyn.cypher import cypher, outside_label
from citedyn.errors import CitedynError
from citedyn.platform.graph.managed.server import DATABASE, ManagedServer
from citedyn.platform.graph.store import Store
from citedyn.platform.graph.stored_results import encode_results
from citedyn.platform.graph.value_types import import_type
from citedyn.platform.results import Results
from citedyn.platform.staged import PUBLICATIONS, SYSTEM_LABELS, Staged
from citedyn.platform.stats.measures import MEASURES
from citedyn.progress import progress

# Below this, stopping and starting the server costs more than the import saves.
BULK_CITATIONS = 1_000_000
_LIST_SEPARATOR = "\x1f"
_NOT_IN_A_HEADER = re.compile(r'[{}:()"\\\x00-\x1f]|^\s|\s$')


class _StoreChangedError(Exception):
    """Someone committed between the check for emptiness and the stop."""


def try_bulk_import(
    store: Store, staged: Staged, record: dict[str, Any], await_results: Callable[[], Results]
) -> bool:
    """Import if the corpus is large and the managed store holds nothing and is not in use.

    Its measures go in with it, which costs much less than setting them afterwards.
    """
    server, names = store.server, parquet.read_schema(staged.publications).names
    if server is None or record["citations"] + record["outside_references"] < BULK_CITATIONS:
        return False
    if not _fits_a_header(names) or _has_empty_lists(staged):  # the import would drop those
        return False
    if not _is_unused(store, record["name"]):  # before the wait, which batches can do without
        return False
    results = await_results()
    measured = [result for method in MEASURES if (result := results.current(method))]
    measures = {name: results.values[name] for result in measured for name in result.properties}
    if not _fits_a_header([*names, *measures]):
        measured, measures = [], {}
    record = record | {"results": encode_results(measured)}
    with server.exclusive():
        written = _logged_bytes(server)
        if not _is_unused(store, record["name"]):
            return False
        try:
            with server.rebuilding() as spare, progress("Importing"):
                if _logged_bytes(server) != written:
                    raise _StoreChangedError
                arguments = write_import_files(spare, staged, record, pa.table(measures))
                server.installation.admin(spare, *arguments)
                keep_unresolved(staged, spare / "data" / "models", record)
        except _StoreChangedError:
            raise CitedynError(
                "Another program wrote to the database as the import began, so the import was "
                "called off. Run the same command again."
            ) from None
    return True


def keep_unresolved(staged: Staged, models: Path, record: Mapping[str, Any]) -> None:
    """Put the references that found no target in the corpus's folder, for a later addition."""
    if staged.unresolved:
        (models / record["label"]).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(staged.unresolved, models / record["label"] / record["unresolved_file"])


def _fits_a_header(names: list[str]) -> bool:
    """DuckDB, which writes it, would rename one of two names that differ only in case."""
    are_distinct = len({name.lower() for name in names}) == len(names)
    return are_distinct and not any(map(_NOT_IN_A_HEADER.search, names))


def _has_empty_lists(staged: Staged) -> bool:
    names = [column.name for column in _own_columns(staged) if pa.types.is_list(column.type)]
    lists = (column for batch in _batches(staged, names) for column in batch.columns)
    return any(pc.min(pc.list_value_length(column)).as_py() == 0 for column in lists)


def _batches(staged: Staged, names: list[str]) -> Iterator[pa.RecordBatch]:
    with parquet.ParquetFile(staged.publications) as file:
        yield from file.iter_batches(columns=names) if names else ()


def _own_columns(staged: Staged) -> list[pa.Field]:
    schema = parquet.read_schema(staged.publications)
    return [column for column in schema if column.name not in PUBLICATIONS.names]


def _selected(place: int, column: pa.Field) -> str:
    """SQL for a user's column, by its place in the file, under the header that gives its type."""
    is_list = pa.types.is_list(column.type)
    kind, value = (
        column.type.value_type if is_list else column.type,
        "x" if is_list else f"#{place}",
    )
    if pa.types.is_timestamp(kind):
        value = f"strftime({value}, '%Y-%m-%dT%H:%M:%S.%f{'Z' if kind.tz else ''}')"
    elif pa.types.is_floating(kind):
        value = f"replace({value}::VARCHAR, 'inf', 'Infinity')"
    if is_list:
        value = f"nullif(array_to_string([{value} FOR x IN #{place}], $separator), '')"
    return f'{value} AS "{column.name}:{import_type(column.type)}"'


def _is_unused(store: Store, name: str) -> bool:
    checks = ("any_node", "foreign_indexes", "other_transactions")
    return not any(store.rows(cypher(f"store/{check}"), name=name) for check in checks)


def _logged_bytes(server: ManagedServer) -> int:
    logs = (server.data / "transactions" / DATABASE).glob("neostore.transaction.db.*")
    return sum(log.stat().st_size for log in logs)


def write_import_files(
    home: Path, staged: Staged, record: dict[str, Any], measures: pa.Table
) -> list[str]:
    """Write the CSV files into `home`, and return the arguments that import them.

    `measures` has further columns of the publications, or no columns.
    """
    with duckdb.connect(config={"memory_limit": "600MB", "temp_directory": str(home)}) as engine:

        def write(name: str, select: str, /, **parameters: Any) -> None:
            try:
                engine.execute(
                    f"COPY ({select}) TO $to (HEADER)", {"to": str(home / name), **parameters}
                )
            except duckdb.IOException as error:
                raise CitedynError(f"{error}. Free some disk space and try again.") from error

        engine.execute("SET TimeZone = 'UTC'")
        further = [*_own_columns(staged), *measures.schema]
        own = starmap(_selected, enumerate(further, len(PUBLICATIONS) + 1))
        beside = ""
        if measures.num_columns:
            engine.register("measures", measures)
            beside = "POSITIONAL JOIN measures"
        write(
            "publications.csv",
            f"""SELECT ordinal AS ":ID", $corpus AS corpus, id, year AS "year:int",
                      ordinal AS "ordinal:long", date, title, venue, field,
                      nullif(array_to_string(authors, $separator), '') AS "authors:string[]"
                      {"".join(f", {column}" for column in own)}
               FROM read_parquet($file) {beside}""",
            corpus=record["name"],
            separator=_LIST_SEPARATOR,
            file=str(staged.publications),
        )
        write(
            "citations.csv",
            'SELECT citing AS ":START_ID", cited AS ":END_ID" FROM read_parquet($file)',
            file=str(staged.citations),
        )
        if staged.sources:
            write(
                "sources.csv",
                """SELECT paper AS ":START_ID", source AS ":END_ID", score AS "score:double",
                          * EXCLUDE (paper, source, score) FROM read_parquet($file)""",
                file=str(staged.sources),
            )
        if staged.outside_works:
            first = {"first": record["publications"] + 1}  # after the Corpus node
            write(
                "outside.csv",
                """SELECT file_row_number + $first AS ":ID", $corpus AS corpus, id, title,
                          year AS "year:int" FROM read_parquet($file, file_row_number = true)""",
                corpus=record["name"],
                file=str(staged.outside_works),
                **first,
            )
            write(
                "references.csv",
                'SELECT citing AS ":START_ID", work + $first AS ":END_ID" FROM read_parquet($file)',
                file=str(staged.outside_references),
                **first,
            )
        columns = _corpus_columns(record)
        select = ", ".join(f'$v{index} AS "{name}"' for index, name in enumerate(columns))
        values = {f"v{index}": value for index, value in enumerate(columns.values())}
        write("corpus.csv", f"SELECT {select}", **values)
    labels = f"Publication:{SYSTEM_LABELS[record['system']]}:{record['label']}"
    outside = [
        f"--nodes=OutsideWork:{outside_label(record['label'])}=outside.csv",
        "--relationships=REFERS_TO=references.csv",
    ]
    return [
        *("database", "import", "full", DATABASE),
        "--id-type=actual",
        "--multiline-fields=true",
        f"--array-delimiter=U+{ord(_LIST_SEPARATOR):04X}",
        f"--nodes={labels}=publications.csv",
        "--nodes=Citedyn:Corpus=corpus.csv",
        "--relationships=CITES=citations.csv",
        *(["--relationships=HAS_SOURCE=sources.csv"] if staged.sources else []),
        *(outside if staged.outside_works else []),
    ]


def _corpus_columns(record: dict[str, Any]) -> dict[str, Any]:
    """The `Corpus` node, which comes with the import and is published once it has indexes."""
    values = {**record, "state": "publishing", "imported": 1}
    return {":ID": record["publications"]} | {
        f"{name}:long" if isinstance(value, int) else name: value
        for name, value in values.items()
        if isinstance(value, int | str)
    }
