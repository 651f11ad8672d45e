"""The CSV files that Neo4j's offline import reads. They give each node its id."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from pyarrow import parquet

from citedyn.cypher import group_label, outside_label
from citedyn.errors import CitedynError
from citedyn.platform.graph.group_nodes import GroupNodes
from citedyn.platform.graph.managed.server import DATABASE
from citedyn.platform.graph.value_types import import_type
from citedyn.platform.staged import PUBLICATIONS, SYSTEM_LABELS, Staged

_LIST_SEPARATOR = "\x1f"
_NOT_IN_A_HEADER = re.compile(r'[{}:()"\\\x00-\x1f]|^\s|\s$')


def fits_a_header(names: Sequence[str]) -> bool:
    """DuckDB, which writes it, would rename one of two names that differ only in case."""
    are_distinct = len({name.lower() for name in names}) == len(names)
    return are_distinct and not any(map(_NOT_IN_A_HEADER.search, names))


def loaded_columns(staged: Staged) -> list[pa.Field]:
    """The user's own."""
    schema = parquet.read_schema(staged.publications)
    return [column for column in schema if column.name not in PUBLICATIONS.names]


@contextmanager
def import_files(home: Path, record: Mapping[str, Any]) -> Iterator["ImportFiles"]:
    """For the corpus whose `Corpus` node has the properties in `record`."""
    with duckdb.connect(config={"memory_limit": "600MB", "temp_directory": str(home)}) as engine:
        engine.execute("SET TimeZone = 'UTC'")
        engine.execute("SET VARIABLE separator = $text", {"text": _LIST_SEPARATOR})
        yield ImportFiles(engine, home, record)


@dataclass
class ImportFiles:
    """Nodes get ascending ids. Add any bare ones first, and then the publications."""

    engine: duckdb.DuckDBPyConnection
    home: Path
    record: Mapping[str, Any]
    _next_node: int = 0
    _first_publication: int = 0
    _options: list[str] = field(default_factory=list)

    @property
    def arguments(self) -> list[str]:
        """With which neo4j-admin imports what has been added."""
        return [
            *("database", "import", "full", DATABASE),
            "--id-type=actual",
            "--multiline-fields=true",
            f"--array-delimiter=U+{ord(_LIST_SEPARATOR):04X}",
            *self._options,
        ]

    def add_bare_nodes(self, nodes: np.ndarray) -> None:
        self.engine.register("bare", pa.table({":ID": nodes}))
        self._options.append(f"--nodes={self._write('SELECT * FROM bare', {})}")
        self._next_node = self._first_publication = int(nodes[-1]) + 1

    def add_staged(self, staged: Staged, measures: pa.Table) -> None:
        """`measures` has further columns of the publications, or no columns."""
        self._add_publications(staged, measures)
        self._add_links(
            "CITES",
            """SELECT citing + $start AS ":START_ID", cited + $start AS ":END_ID"
               FROM read_parquet($file)""",
            start=self._first_publication,
            file=str(staged.citations),
        )
        if staged.sources:
            self._add_links(
                "HAS_SOURCE",
                """SELECT paper + $start AS ":START_ID", source + $start AS ":END_ID",
                          score AS "score:double", * EXCLUDE (paper, source, score)
                   FROM read_parquet($file)""",
                start=self._first_publication,
                file=str(staged.sources),
            )
        if staged.outside_works:
            self._add_outside_works(staged)

    def add_groups(self, kind: GroupNodes) -> None:
        node, groups, first = kind.node, kind.groups, self._next_node
        table = pa.table({"id": groups.ids, **kind.values})
        columns = ", ".join(starmap(_selected, enumerate(table.schema, 1)))
        self.engine.register("groups", table.append_column("number", [np.arange(len(table))]))
        self._add_nodes(
            f"{node.label}:{group_label(self.record['label'], node.label)}",
            len(table),
            f'SELECT number + $first AS ":ID", $corpus AS corpus, {columns} FROM groups',
            first=first,
            corpus=self.record["name"],
        )
        publications = groups.publication + np.int64(self._first_publication)
        tails, heads = node.ends(groups.group + np.int64(first), publications)
        links = {":START_ID": tails, ":END_ID": heads}
        links |= {"position:long": groups.positions} if node.leads else {}
        self.engine.register("links", pa.table(links))
        self._add_links(node.relationship, "SELECT * FROM links")

    def add_corpus_node(self, **facts: Any) -> None:
        """It is published once the corpus has its indexes."""
        values = {**self.record, **facts, "imported": 1}
        columns = {":ID": self._next_node} | {
            f"{name}:long" if isinstance(value, int) else name: value
            for name, value in values.items()
            if isinstance(value, int | str)
        }
        select = ", ".join(f'$v{index} AS "{name}"' for index, name in enumerate(columns))
        parameters = {f"v{index}": value for index, value in enumerate(columns.values())}
        self._add_nodes("Citedyn:Corpus", 1, f"SELECT {select}", **parameters)

    def _add_publications(self, staged: Staged, measures: pa.Table) -> None:
        further = [*loaded_columns(staged), *measures.schema]
        own = starmap(_selected, enumerate(further, len(PUBLICATIONS) + 1))
        beside = ""
        if measures.num_columns:
            self.engine.register("measures", measures)
            beside = "POSITIONAL JOIN measures"
        self._add_nodes(
            f"Publication:{SYSTEM_LABELS[self.record['system']]}:{self.record['label']}",
            self.record["publications"],
            f"""SELECT ordinal + $start AS ":ID", $corpus AS corpus, id, year AS "year:int",
                       ordinal AS "ordinal:long", date, title, venue, field,
                       {_joined("authors")} AS "authors:string[]"
                       {"".join(f", {column}" for column in own)}
                FROM read_parquet($file) {beside}""",
            start=self._first_publication,
            corpus=self.record["name"],
            file=str(staged.publications),
        )

    def _add_outside_works(self, staged: Staged) -> None:
        first = self._next_node
        self._add_nodes(
            f"OutsideWork:{outside_label(self.record['label'])}",
            self.record["outside_works"],
            """SELECT file_row_number + $first AS ":ID", $corpus AS corpus, id, title,
                      year AS "year:int" FROM read_parquet($file, file_row_number = true)""",
            first=first,
            corpus=self.record["name"],
            file=str(staged.outside_works),
        )
        self._add_links(
            "REFERS_TO",
            """SELECT citing + $start AS ":START_ID", work + $first AS ":END_ID"
               FROM read_parquet($file)""",
            start=self._first_publication,
            first=first,
            file=str(staged.outside_references),
        )

    def _add_nodes(self, labels: str, count: int, select: str, /, **parameters: Any) -> None:
        self._options.append(f"--nodes={labels}={self._write(select, parameters)}")
        self._next_node += count

    def _add_links(self, kind: str, select: str, /, **parameters: Any) -> None:
        self._options.append(f"--relationships={kind}={self._write(select, parameters)}")

    def _write(self, select: str, parameters: dict[str, Any]) -> str:
        """Returns the name of the new file."""
        path = self.home / f"part-{len(self._options)}.csv"
        try:
            self.engine.execute(f"COPY ({select}) TO $to (HEADER)", {"to": str(path), **parameters})
        except duckdb.IOException as error:
            raise CitedynError(f"{error}. Free some disk space and try again.") from error
        return path.name


def _selected(place: int, column: pa.Field) -> str:
    """SQL for a column, by its place in its table, under the header that gives its type."""
    is_list = pa.types.is_list(column.type)
    kind, value = (column.type.value_type, "x") if is_list else (column.type, f"#{place}")
    if pa.types.is_timestamp(kind):
        value = f"strftime({value}, '%Y-%m-%dT%H:%M:%S.%f{'Z' if kind.tz else ''}')"
    elif pa.types.is_floating(kind):
        value = f"replace({value}::VARCHAR, 'inf', 'Infinity')"
    if is_list:
        value = _joined(f"[{value} FOR x IN #{place}]")
    return f'{value} AS "{column.name}:{import_type(column.type)}"'


def _joined(items: str) -> str:
    return f"nullif(array_to_string({items}, getvariable('separator')), '')"
