"""Streaming the items of a JSON array, and parsing many records into Arrow at once."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
from pyarrow import json as arrow_json

from citedyn.errors import CitedynError
from citedyn.loaders.report import Report
from citedyn.loaders.tables.opening import BLOCK_BYTES, LONGEST_ROW_BYTES

Numbered = tuple[int, bytes]  # a record's row, and its JSON

_BETWEEN_VALUES = re.compile(r"[\s,]*")
_SHOWN_BYTES = 200


def json_items(stream: IO[bytes], file: Path, encoding: str = "utf-8-sig") -> Iterator[Any]:
    """The items of an array one at a time, or else the one value. Several may follow in a row."""
    window, in_array = _Window(io.TextIOWrapper(stream, encoding), file), False
    while first := window.peek():
        if first == ("]" if in_array else "["):
            window.at, in_array = window.at + 1, not in_array
        else:
            yield window.value()
    if in_array:
        raise window.error("the array never ends", window.at)


class _Window:
    """The part of a text that is being parsed."""

    def __init__(self, stream: IO[str], file: Path) -> None:
        self._stream, self._file = stream, file
        self._text, self._first_line, self.at = "", 1, 0
        self._decode = json.JSONDecoder().raw_decode

    def peek(self) -> str:
        """The first character of what comes next; empty at the end."""
        while True:
            gap = _BETWEEN_VALUES.match(self._text, self.at)
            self.at = gap.end() if gap else self.at
            if self.at < len(self._text) or not self._read_on():
                return self._text[self.at : self.at + 1]

    def value(self) -> Any:
        while True:
            try:
                value, self.at = self._decode(self._text, self.at)
                return value
            except json.JSONDecodeError as fault:  # or the value goes on in the next block
                error = self.error(f"the JSON is broken ({fault.msg.lower()})", fault.pos)
            except RecursionError:
                raise self.error("the JSON is nested too deeply for a record", self.at) from None
            except ValueError:
                raise self.error("a number has thousands of digits", self.at) from None
            if len(self._text) - self.at > LONGEST_ROW_BYTES:
                raise self.error(
                    f"a value does not end within {LONGEST_ROW_BYTES >> 20} MB, "
                    "as each item of an array must",
                    self.at,
                )
            if not self._read_on():
                raise error

    def error(self, fault: str, at: int) -> CitedynError:
        line = self._first_line + self._text.count("\n", 0, at)
        return CitedynError(
            f"Cannot read {self._file}, line {line}: {fault}. "
            "If it is cut short or damaged, download or save it again."
        )

    def _read_on(self) -> bool:
        block = self._stream.read(BLOCK_BYTES)
        self._first_line += self._text.count("\n", 0, self.at)
        self._text, self.at = self._text[self.at :] + block, 0
        return bool(block)


def parse_values(
    values: Iterable[tuple[int, Any]], schema: pa.Schema, file: Path, report: Report
) -> Iterator[pa.Table]:
    """`parse_records` for values that are already decoded, each with its row."""
    records: list[Numbered] = []
    size = 0
    for row, value in values:
        if isinstance(value, dict):
            value = {key: value[key] for key in schema.names if key in value}
        try:
            records.append((row, json.dumps(value).encode()))
        except RecursionError:
            report.note("malformed_rows", file, row, "nested too deeply")
            continue
        if (size := size + len(records[-1][1])) > BLOCK_BYTES:
            yield from parse_records(records, schema, file, report)
            records, size = [], 0
    yield from parse_records(records, schema, file, report)


def parse_records(
    records: Sequence[Numbered], schema: pa.Schema, file: Path, report: Report
) -> Iterator[pa.Table]:
    """At most one table, with the schema's columns and `row`. Malformed records are counted."""

    def halving(some: Sequence[Numbered]) -> Iterator[pa.Table]:
        if all(text.startswith(b"{") for _, text in some) and (rows := _parse_all(some, schema)):
            yield rows.append_column("row", pa.array([row for row, _ in some]))
        elif len(some) == 1:
            [(row, text)] = some
            report.note("malformed_rows", file, row, text[:_SHOWN_BYTES].decode(errors="replace"))
        elif some:
            yield from halving(some[: len(some) // 2])
            yield from halving(some[len(some) // 2 :])

    if parsed := list(halving(records)):
        yield pa.concat_tables(parsed)


def _parse_all(records: Sequence[Numbered], schema: pa.Schema) -> pa.Table | None:
    text = b"\n".join(text for _, text in records)
    reading = arrow_json.ReadOptions(use_threads=False, block_size=len(text) + 1)
    parsing = arrow_json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore")
    try:
        rows = arrow_json.read_json(pa.BufferReader(text), reading, parsing)
        rows.validate(full=True)
    except pa.ArrowInvalid:
        return None
    return rows if len(rows) == len(records) else None
