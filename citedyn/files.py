"""Writing files so that a reader sees the old content or the new, never a part."""

from __future__ import annotations

import io
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citedyn.errors import CitedynError
from citedyn.scratch import scratch_folder

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

PathLike = str | os.PathLike[str]
TABLE_SUFFIXES = (".csv", ".parquet")

# A spreadsheet runs a cell that starts like this as a formula. Text that has apostrophes before
# such a start gets one more too, so that reading it back can always take one off.
FORMULA_START = r"('*[=+\-@\t\r])"
_EXACT_WHOLE = 2**53  # a double holds every whole number up to this


def local_path(given: PathLike) -> Path:
    """With `~` as the home folder, which no shell expands for a caller in Python."""
    return Path(os.path.expanduser(given))  # noqa: PTH111 - pathlib's raises for `~$book.xlsx`


def check_destination(path: PathLike, suffixes: Iterable[str] = ()) -> Path:
    """Refuse an output path that cannot be written, before any long work is done for it."""
    path, suffixes = local_path(path), tuple(suffixes)
    if suffixes and path.suffix.lower() not in suffixes:
        raise CitedynError(f"Cannot write {path}: end the name with {' or '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise CitedynError(f"Cannot write {path}: create the folder {path.parent} first.")
    if path.is_dir():
        raise CitedynError(f"Cannot write {path}: it is a folder. Give a file name.")
    return path


@contextmanager
def atomic(path: PathLike, private: bool = False) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` when the block succeeds.

    A `private` file is readable by its owner alone. Any other keeps the mode of the old one.
    """
    path = check_destination(path)
    with scratch_folder(inside=path.parent) as folder:
        scratch = folder / path.name
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file)
        if private:
            scratch.chmod(0o600)
        elif path.exists():
            shutil.copymode(path, scratch)
        scratch.replace(path)


def write_table(frame: pd.DataFrame, path: PathLike) -> None:
    """Write CSV or Parquet, chosen by the extension."""
    import pyarrow as pa

    def convert(column: pd.Series) -> Any:
        try:
            return pa.array(column)
        except pa.ArrowException:  # values of mixed types, as Cypher may return
            return _as_json(column.tolist())

    table = pa.table({str(name): convert(column) for name, column in frame.items()})
    write_tables([table], table.schema, path)


def write_tables(tables: Iterable[pa.Table], schema: pa.Schema, path: PathLike) -> None:
    """Write the parts of one table as they come, in bounded memory."""
    from pyarrow import parquet

    path = check_destination(path, TABLE_SUFFIXES)
    with atomic(path) as scratch, scratch.open("wb") as file:
        if path.suffix.lower() == ".csv":
            file.writelines(csv_parts(tables, schema))
        else:
            with parquet.ParquetWriter(file, schema) as writer:
                for table in tables:
                    writer.write_table(table)


def csv_parts(tables: Iterable[pa.Table], schema: pa.Schema) -> Iterator[bytes]:
    """The header, and then the rows, in a form that is safe in a spreadsheet."""
    from pyarrow import csv

    def as_csv(table: pa.Table, header: bool) -> bytes:
        text = io.BytesIO()
        csv.write_csv(_for_spreadsheets(table), text, csv.WriteOptions(include_header=header))
        return text.getvalue()

    yield as_csv(schema.empty_table(), True)
    yield from (as_csv(table, False) for table in tables)


def _for_spreadsheets(table: pa.Table) -> pa.Table:
    """Lists become JSON, and text that looks like a formula gets a leading apostrophe."""
    import pyarrow as pa
    import pyarrow.compute as pc

    def convert(column: pa.ChunkedArray) -> Any:
        if pa.types.is_nested(column.type):
            return _as_json(column.to_pylist())
        if pa.types.is_dictionary(column.type):
            return convert(column.cast(column.type.value_type))
        if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
            return pc.replace_substring_regex(column, f"^{FORMULA_START}", r"'\1")
        if pa.types.is_floating(column.type):
            return _with_decimal_point(column)
        return column

    return pa.table([convert(column) for column in table.columns], names=table.column_names)


def _with_decimal_point(numbers: pa.ChunkedArray) -> pa.ChunkedArray:
    """Arrow writes 2.0 as 2, so a column of only such numbers would be read back as integers."""
    import pyarrow as pa
    import pyarrow.compute as pc

    wide = numbers.cast(pa.float64())
    is_whole = pc.and_(pc.equal(pc.floor(wide), wide), pc.less_equal(pc.abs(wide), _EXACT_WHOLE))
    return wide.cast(pa.int64()).cast(pa.decimal128(20, 1)) if pc.all(is_whole).as_py() else numbers


def _as_json(cells: list[Any]) -> pa.Array:
    import pyarrow as pa

    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    return pa.array((None if cell is None else encode(cell) for cell in cells), pa.string())
