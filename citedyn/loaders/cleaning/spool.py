"""Tidying batches as they arrive, and keeping them on disk as tables that DuckDB can query."""

from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection
from pyarrow import parquet

from citedyn.loaders.batches import (
    BATCH_ROWS,
    COLUMNS,
    ID_COLUMNS,
    MATCHING_COLUMNS,
    OPTIONAL_COLUMNS,
    Batch,
    Kind,
    own_key,
    with_columns,
)
from citedyn.loaders.cleaning.dates import parse_dates, year_and_date
from citedyn.loaders.cleaning.own_columns import Name, OwnColumn
from citedyn.loaders.report import MOST_EXAMPLES, Example, Report

LONGEST_ID_BYTES = 1000
_ROW_BITS = 40


def parquet_writer(path: Path, schema: pa.Schema) -> parquet.ParquetWriter:
    """A writer for files that are read once or twice: quick, rather than small."""
    return parquet.ParquetWriter(
        path, schema, compression="snappy", use_dictionary=False, write_statistics=False
    )


class Spool:
    """Each kind of row as a view `raw_KIND`, with a `place` that stands for its file and row."""

    def __init__(self, db: DuckDBPyConnection, folder: Path, report: Report) -> None:
        self.db, self.folder, self.report = db, folder, report
        self.sizes: Counter[str] = Counter()
        self.own: dict[str, OwnColumn] = {}  # by their keys in `raw_publications`
        self.filled: set[str] = set()  # the optional and matching columns that have a value

    def fill(self, batches: Iterable[Batch]) -> None:
        paths = {kind: self.folder / f"raw_{kind}.parquet" for kind in COLUMNS}
        with ExitStack() as stack:
            writers: dict[Kind, parquet.ParquetWriter] = {}
            for batch in batches:
                if len(batch.rows) and len(rows := self._tidy(batch)):
                    if batch.kind not in writers:
                        writer = parquet_writer(paths[batch.kind], rows.schema)
                        writers[batch.kind] = stack.enter_context(writer)
                        self.own |= {own_key(n): column for n, column in enumerate(batch.own)}
                    writers[batch.kind].write_table(rows, BATCH_ROWS)
                    self.sizes[batch.kind] += len(rows)
        for kind, path in paths.items():
            if kind not in writers:
                parquet_writer(path, _schema(kind)).close()
            self.attach(f"raw_{kind}", path)
        taken = {column.name.kept.casefold() for column in self.own.values()}
        self.own = {
            name: OwnColumn(Name(name, name), type_)
            for name, type_ in OPTIONAL_COLUMNS.items()
            if name in self.filled - taken
        } | self.own

    def attach(self, view: str, path: Path) -> None:
        pattern = "".join(f"[{c}]" if c in "*?[" else c for c in str(path))  # DuckDB globs paths
        self.db.read_parquet(pattern, hive_partitioning=False).create_view(view)

    def first_place(self, file: Path) -> int:
        return self.report.number(file) << _ROW_BITS

    def example(self, place: int, value: object) -> Example:
        file, row = divmod(int(place), 1 << _ROW_BITS)
        return list(self.report.files)[file], row or None, value

    def count(self, name: str, query: str) -> int:
        """Report the rows of a query that selects `place` and `value`."""
        [(count, examples)] = self.db.execute(
            f"SELECT count(*), min((place, value), {MOST_EXAMPLES}) FROM ({query})"
        ).fetchall()
        self.report.add(name, count, (self.example(*example) for example in examples or ()))
        return count

    def _tidy(self, batch: Batch) -> pa.Table:
        kind, file, given, own = batch
        ids = ID_COLUMNS[kind]
        columns = {}
        for name, type_ in (COLUMNS[kind] | {"row": pa.int64()}).items():
            if name not in given.column_names:
                columns[name] = pa.nulls(len(given), type_)
            elif kind == "publications" and name in OPTIONAL_COLUMNS and pa.types.is_list(type_):
                columns[name] = _empty_as_null(given[name].cast(type_))
            elif name in ids or type_ != pa.string():
                columns[name] = given[name].cast(type_)
            else:
                columns[name] = _blank_as_null(given[name].cast(type_), trim=name != "title")
        rows = pa.table(columns | {own_key(n): given[own_key(n)] for n in range(len(own))})
        rows = with_columns(rows, **{name: pc.utf8_trim_whitespace(rows[name]) for name in ids})
        unusable = reduce(pc.or_, (_is_no_id(rows[name]) for name in ids))
        rows = self.report.leave_out("malformed_rows", file, rows, unusable, *ids)
        if kind == "references":
            rows = with_columns(rows, year=parse_dates(rows["year"])[0])
        elif "year" in columns:
            year, date = year_and_date(rows["year"], rows["date"])
            if kind == "publications":
                self._count_shortened(file, rows, year, date)
                further = OPTIONAL_COLUMNS | MATCHING_COLUMNS
                self.filled |= {name for name in further if rows[name].null_count < len(rows)}
            rows = with_columns(rows, year=year, date=date)
        tidied = {own_key(n): c.tidy(rows[own_key(n)].combine_chunks()) for n, c in enumerate(own)}
        rows = with_columns(rows, **tidied)
        place = np.asarray(pc.fill_null(rows["row"], 0)) + self.first_place(file)
        return rows.drop_columns("row").append_column("place", pa.array(place))

    def _count_shortened(
        self, file: Path, rows: pa.Table, year: pa.ChunkedArray, date: pa.ChunkedArray
    ) -> None:
        """Count dates whose day is impossible, could be the month, or is in another year."""
        is_short = pc.and_(year.is_valid(), pc.less(pc.binary_length(date.fill_null("")), 10))
        given = pa.table({"row": rows["row"], "date": pc.coalesce(rows["date"], rows["year"])})
        given = given.filter(is_short)
        has_day = pc.match_substring_regex(given["date"], r"\d\D+\d+\D+\d|\d{5}")
        self.report.leave_out("dates_cut_to_month_or_year", file, given, has_day, "date")


def _schema(kind: Kind) -> pa.Schema:
    parsed = {"year": pa.int32()} if "year" in COLUMNS[kind] else {}
    return pa.schema(COLUMNS[kind] | parsed | {"place": pa.int64()})


def _is_no_id(ids: pa.ChunkedArray) -> pa.ChunkedArray:
    lengths = pc.fill_null(pc.binary_length(ids), 0)
    return pc.or_(pc.equal(lengths, 0), pc.greater(lengths, LONGEST_ID_BYTES))


def _empty_as_null(lists: pa.ChunkedArray) -> pa.ChunkedArray:
    """The graph holds no list with a gap in it, so a missing item becomes "" too."""
    whole = lists.combine_chunks()
    is_empty = pc.fill_null(pc.equal(pc.list_value_length(whole), 0), True)
    offsets = pa.array(whole.offsets.to_numpy())
    items = whole.values.fill_null("")
    return pa.chunked_array([pa.ListArray.from_arrays(offsets, items, mask=is_empty)])


def _blank_as_null(texts: pa.ChunkedArray, trim: bool) -> pa.ChunkedArray:
    trimmed = pc.utf8_trim_whitespace(texts)
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed if trim else texts)
