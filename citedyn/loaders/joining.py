"""Joining the tables of one release to each other, in bounded memory, before they are batches."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection
from pyarrow import parquet

from citedyn.loaders.batches import BATCH_ROWS
from citedyn.loaders.cleaning.spool import Spool, parquet_writer
from citedyn.loaders.cleaning.workspace import engine
from citedyn.loaders.report import Report
from citedyn.scratch import scratch_folder


class Tables:
    """Tables on disk: add all rows, and then query them. One that got no rows does not exist."""

    def __init__(self, db: DuckDBPyConnection, folder: Path, stack: ExitStack) -> None:
        self._spool, self._stack = Spool(db, folder, Report()), stack
        self._writers: dict[str, parquet.ParquetWriter] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._writers

    def add(self, name: str, rows: pa.Table) -> None:
        if len(rows):
            if name not in self:
                writer = parquet_writer(self._spool.folder / name, rows.schema)
                self._writers[name] = self._stack.enter_context(writer)
            self._writers[name].write_table(rows, BATCH_ROWS)

    def query(self, sql: str) -> Iterator[pa.Table]:
        for name, writer in self._writers.items():
            writer.close()
            self._spool.attach(name, self._spool.folder / name)
        for batch in self._spool.db.sql(sql).to_arrow_reader(BATCH_ROWS):
            yield pa.Table.from_batches([batch])


@contextmanager
def scratch_tables() -> Iterator[Tables]:
    with scratch_folder() as folder, engine(folder) as db, ExitStack() as stack:
        yield Tables(db, folder, stack)
