"""Saved results, from which one publication's rows come back at once.

A forecast is a Parquet file in order of id, so a reader skips every row group but one.
"""

from __future__ import annotations

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from citedyn.deferred import pa, parquet, pc
from citedyn.errors import CitedynError, DamagedFileError
from citedyn.files import atomic
from citedyn.platform.checksums import add_checksums, is_footer_intact, is_group_intact
from citedyn.progress import notify

SAVED_FORMAT = 2
_FORMAT_WITHOUT_CHECKSUMS = 1
_KEY = b"citedyn"


def save_result(
    tables: Iterable[pa.Table], schema: pa.Schema, path: Path, **made_from: Any
) -> None:
    """Each table becomes a row group. `made_from` says what the result is of."""
    path.parent.mkdir(parents=True, exist_ok=True)
    header = json.dumps({"format": SAVED_FORMAT, "made_from": made_from})
    with atomic(path, private=True) as scratch:
        with parquet.ParquetWriter(scratch, schema.with_metadata({_KEY: header})) as writer:
            for table in tables:
                writer.write_table(table)
        add_checksums(scratch)


def result_origin(path: Path) -> Mapping[str, Any] | None:
    """The `made_from` of a saved result, or None if there is none that can be read."""
    try:
        with _opened(path) as (_, _, header):
            return dict(header["made_from"])
    except FileNotFoundError:
        return None
    except DamagedFileError as error:
        notify(f"{error} It is not used.")
        return None


def read_result(path: Path, ids: list[str] | None = None) -> pa.Table:
    """All rows, or those of some ids in that order."""
    return rows_of(pa.concat_tables(read_pages(path, ids)), ids)


def read_pages(path: Path, ids: list[str] | None = None) -> Iterator[pa.Table]:
    """An empty page once the file is open, and then the row groups that may hold the ids."""
    try:
        with _opened(path) as (file, reader, header):
            yield pa.Table.from_batches([], reader.schema_arrow.remove_metadata())
            has_checksums = header["format"] != _FORMAT_WITHOUT_CHECKSUMS
            for at in range(reader.num_row_groups):
                if ids is None or _may_hold(reader.metadata.row_group(at), ids):
                    if has_checksums and not is_group_intact(file, reader.metadata, at):
                        raise DamagedFileError(path)
                    yield reader.read_row_group(at).replace_schema_metadata()
    except DamagedFileError as error:
        path.unlink(missing_ok=True)
        raise CitedynError(
            f"{error} It has been deleted. To make it anew, run the command that saved it again."
        ) from error


def rows_of(table: pa.Table, ids: list[str] | None) -> pa.Table:
    """All rows, or those of some ids in that order. The table is in order of id."""
    if ids is None:
        return table
    if len(ids) == 1:  # Arrow's functions would import pandas
        ends = (end(table["id"], ids[0], key=str) for end in (bisect_left, bisect_right))
        return table[slice(*ends)]
    places = pc.index_in(table["id"], pa.array(ids, pa.string()))
    return table.take(pc.sort_indices(places)[: len(places) - places.null_count])


@contextmanager
def _opened(path: Path) -> Iterator[tuple[BinaryIO, parquet.ParquetFile, dict[str, Any]]]:
    """The file, its reader and its header, once the footer is known to be intact."""
    with path.open("rb") as file:
        try:
            reader = parquet.ParquetFile(file, pre_buffer=False)
            header = json.loads((reader.metadata.metadata or {})[_KEY])
            if header["format"] != _FORMAT_WITHOUT_CHECKSUMS and not is_footer_intact(file):
                raise DamagedFileError(path)
            if header["format"] > SAVED_FORMAT:
                raise CitedynError(
                    f"{path} has format {header['format']}, and this citedyn reads up to "
                    f"{SAVED_FORMAT}. Upgrade citedyn."
                )
            yield file, reader, header
        except MemoryError:  # Arrow's is an ArrowException too, and says nothing of the file
            raise
        except (pa.ArrowException, KeyError, OSError, ValueError) as error:
            raise DamagedFileError(path) from error


def _may_hold(group: parquet.RowGroupMetaData, ids: list[str]) -> bool:
    span = group.column(0).statistics
    return not (span and span.has_min_max) or any(span.min <= id_ <= span.max for id_ in ids)
