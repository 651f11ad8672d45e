"""Streaming named columns of a large delimited or Parquet file, as text with row numbers."""

import io
import re
import unicodedata
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv
from pyarrow import parquet

from citedyn.errors import CitedynError
from citedyn.loaders.batches import BATCH_ROWS, rows_per_batch
from citedyn.loaders.report import Report
from citedyn.loaders.tables.opening import BLOCK_BYTES, explaining_read_errors, open_bytes
from citedyn.progress import progress

_LONGEST_HEADER = 1 << 20
_BATCH_CHARACTERS = 1 << 24
LIST_COLUMNS = ("authors", "author_ids", "institutions", "countries", "keywords", "cites_as",
                "citing", "cited")  # fmt: skip

# Our name for a column, and the names it may have in a file, best first.
Synonyms = Mapping[str, Sequence[str]]
# Given the number and text of a row of the wrong width, returns its cells or counts it as lost.
Repair = Callable[[int, str], Sequence[str] | None]


@dataclass(frozen=True)
class Dialect:
    delimiter: str = ","
    quote: str | None = '"'
    escape: str | None = None
    encoding: str = "utf-8"
    block_bytes: int = BLOCK_BYTES  # no row may be longer


@lru_cache(maxsize=4096)  # every header is compared with every known name
def plain_name(header: str) -> str:
    """A header without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", header).casefold())


def match_columns(header: Sequence[str], wanted: Synonyms) -> dict[str, int]:
    """The position of each wanted column that the header has."""
    names = [plain_name(cell) for cell in header]
    positions = {}
    for column, choices in wanted.items():
        present = [name for name in map(plain_name, choices) if name in names]
        if present:
            positions[column] = names.index(present[0])
    return positions


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() in (".parquet", ".pq")


def read_header(path: Path, dialect: Dialect) -> list[str]:
    if is_parquet(path):
        with explaining_read_errors(path):
            return parquet.read_schema(path).names
    with open_bytes(path) as stream:
        line = io.TextIOWrapper(stream, "utf-8-sig").readline(_LONGEST_HEADER)
    return line.rstrip("\n").split(dialect.delimiter)


def read_columns(
    path: Path, report: Report, wanted: Synonyms, dialect: Dialect, optional: Collection[str] = ()
) -> Iterator[pa.Table]:
    """Read a file whose first line is its header, as publishers write them."""
    header = read_header(path, dialect)
    positions = match_columns(header, wanted)
    for column, choices in wanted.items():
        if column not in positions and column not in optional:
            raise CitedynError(
                f"{path} has no column {' or '.join(choices)}; its first line has: "
                f"{', '.join(header)[:300]!r}. Check that it is the publisher's file, unchanged."
            )
    report.ignore(
        name.strip('"` ') for at, name in enumerate(header) if at not in positions.values()
    )
    if is_parquet(path):
        return _read_parquet(path, {column: header[at] for column, at in positions.items()})
    return read_delimited(
        path,
        dialect,
        positions,
        width=len(header),
        skip=1,
        repair=lambda row, text: report.note("malformed_rows", path, row, text),
    )


def parquet_batches(path: Path, size: int, columns: list[str] | None) -> Iterator[pa.RecordBatch]:
    with (
        parquet.ParquetFile(path, pre_buffer=False) as file,
        progress(f"Reading {path.name}", file.metadata.num_rows) as advance,
    ):
        for batch in file.iter_batches(size, columns=columns):
            yield batch
            advance(len(batch))


def _read_parquet(path: Path, names: Mapping[str, str]) -> Iterator[pa.Table]:
    done = 0
    with explaining_read_errors(path):
        for batch in parquet_batches(path, BATCH_ROWS, list(set(names.values()))):
            columns = {column: as_text(batch[name], column) for column, name in names.items()}
            yield pa.table(columns | {"row": np.arange(len(batch)) + done + 1})
            done += len(batch)


def as_text(values: pa.Array, column: str) -> pa.Array:
    """Typed values as the text that a delimited file would hold. `LIST_COLUMNS` stay lists."""
    if pa.types.is_dictionary(values.type):
        return as_text(values.dictionary_decode(), column)
    if pa.types.is_struct(values.type) and "name" in values.type.names:
        return as_text(pc.struct_field(values, "name"), column)
    if pa.types.is_list(values.type) or pa.types.is_large_list(values.type):
        starts = pc.subtract(values.offsets, values.offsets[0]).cast(pa.int32())
        items = as_text(values.values[values.offsets[0].as_py() :], column)
        lists = pa.ListArray.from_arrays(starts, items, mask=values.is_null())
        return lists if column in LIST_COLUMNS else pc.binary_join(lists, "; ")
    if pa.types.is_floating(values.type):
        # As text, a large float has an exponent, and would match no integer id.
        numbers = values.cast(pa.float64()).to_numpy(zero_copy_only=False)
        missing = np.isnan(numbers)
        whole = (np.floor(numbers) == numbers) & (np.abs(numbers) < 2**63)
        digits = pa.array(np.where(whole, numbers, 0).astype(np.int64), mask=missing)
        if np.all(whole | missing):
            return digits.cast(pa.string())
        return pc.if_else(whole | missing, digits.cast(pa.string()), values.cast(pa.string()))
    return values.cast(pa.string())


def read_delimited(
    path: Path,
    dialect: Dialect,
    positions: Mapping[str, int],
    width: int,
    skip: int,
    repair: Repair,
) -> Iterator[pa.Table]:
    """Read columns by position, after `skip` lines. Rows are numbered as in a spreadsheet."""
    names = [str(position) for position in range(width)]
    used = [names[position] for position in positions.values()]
    uneven: deque[tuple[int, str]] = deque()  # Arrow's thread adds to it while it reads ahead

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven.append((row.number, row.text))
        return "skip"

    def take_uneven() -> dict[int, str]:
        return dict(uneven.popleft() for _ in range(len(uneven)))

    def repaired(texts: dict[int, str]) -> Iterator[pa.Table]:
        rows = ((row, cells) for row, text in texts.items() if (cells := repair(row, text)))
        return in_batches(rows, positions, 0)

    with open_bytes(path) as stream:
        reader = arrow_csv.open_csv(
            stream,
            # Arrow knows the number of an uneven row only when it parses on one thread.
            arrow_csv.ReadOptions(
                use_threads=False,
                block_size=dialect.block_bytes,
                skip_rows=skip,
                column_names=names,
                encoding=dialect.encoding,
            ),
            arrow_csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char=dialect.quote or False,
                escape_char=dialect.escape or False,
                newlines_in_values=bool(dialect.quote),
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(
                include_columns=used, column_types=dict.fromkeys(used, pa.string())
            ),
        )
        start, gaps = skip + 1, np.empty(0, np.int64)
        for batch in reader:
            skipped = take_uneven()
            gaps = np.concatenate([gaps[gaps >= start], np.fromiter(skipped, np.int64)])
            numbers = np.arange(start, start + len(batch) + len(gaps))
            numbers = np.setdiff1d(numbers, gaps, assume_unique=True)[: len(batch)]
            if len(batch):
                start = numbers[-1] + 1
                yield pa.table([*batch.columns, numbers], names=[*positions, "row"])
            yield from repaired(skipped)
        yield from repaired(take_uneven())


def in_batches(
    rows: Iterable[tuple[int, Sequence[str]]], positions: Mapping[str, int], own_columns: int
) -> Generator[pa.Table, None, None]:
    """Tables from numbered rows of cells, with fewer rows if they are long."""
    most, size = rows_per_batch(own_columns), 0
    numbers: list[int] = []
    batch: list[Sequence[str]] = []

    def table() -> pa.Table:
        cells = {name: [row[at] for row in batch] for name, at in positions.items()}
        texts = {name: pa.array(column, pa.string()) for name, column in cells.items()}
        return pa.table(texts | {"row": pa.array(numbers, pa.int64())})

    for number, cells in rows:
        numbers.append(number)
        batch.append(cells)
        if (size := size + len(",".join(cells))) > _BATCH_CHARACTERS or len(batch) == most:
            yield table()
            numbers, batch, size = [], [], 0
    if batch:
        yield table()
