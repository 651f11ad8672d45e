"""A table with one JSON object for each row: on each line, or in an array."""

import codecs
import json
import re
from collections import defaultdict
from collections.abc import Generator, Iterator, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from citedyn.errors import CitedynError
from citedyn.loaders.batches import own_key
from citedyn.loaders.cleaning import cell_types
from citedyn.loaders.cleaning.own_columns import CellColumn, Name, OwnColumn
from citedyn.loaders.report import Report
from citedyn.loaders.tables import headers
from citedyn.loaders.tables.columns import LIST_COLUMNS, in_batches
from citedyn.loaders.tables.frames import value_text
from citedyn.loaders.tables.json_documents import json_items
from citedyn.loaders.tables.opening import encoding_of, marked_encoding, open_bytes
from citedyn.loaders.tables.sheets import text_lines

_MOST_KEYS = 10_000
_START_BYTES = 1 << 12


def is_json(path: Path, encoding: str) -> bool:
    """Whether an object comes first, apart from comments."""
    return re.match(r'(\s*+(#|//|```).*+)*+[\s\[]*\{\s*"', _start(path, encoding)) is not None


def _start(path: Path, encoding: str) -> str:
    with open_bytes(path) as stream:
        start = stream.read(_START_BYTES).removeprefix(codecs.BOM_UTF8)
    return start.decode(marked_encoding(start, encoding), "ignore").lstrip()


class JsonTable:
    """Its columns are the keys of all records, so the file is read once to find them."""

    def __init__(self, path: Path, expected: headers.Expected, encoding: str) -> None:
        self.file, self._encoding = path, encoding_of(path, encoding)
        self._types: dict[str, set[type]] = defaultdict(set)
        for number, record in self._records(Report()):
            for key, value in record.items():
                self._types[key].add(type(value))
            if len(self._types) > _MOST_KEYS:
                raise CitedynError(
                    f"{path} has more than {_MOST_KEYS:,} keys by line {number}. "
                    "Give each publication as one object, with keys such as id and year."
                )
        if not self._types:
            raise CitedynError(
                f"No line of {path} is a whole JSON object. Save it as JSON Lines, with one "
                "record on each line."
            )
        self.layout = headers.typed_layout(path, list(map(_whole, self._types)), expected)

    def read(
        self, names: Mapping[int, Name], report: Report
    ) -> tuple[list[OwnColumn], Generator[pa.Table, None, None]]:
        """The own columns at these positions, and the rows with those and ours."""
        header, ours = list(self._types), self.layout.positions
        own: list[OwnColumn] = []
        for at, name in names.items():
            is_text = str in self._types[header[at]]
            readings = () if is_text else (*cell_types.VALUES, *cell_types.LISTS)
            own.append(CellColumn(name, readings, trim=False))
        rows = (
            (
                number,
                [_whole(_our_cell(record.get(header[at]), column)) for column, at in ours.items()]
                + [_whole(_own_cell(record.get(header[at]))) for at in names],
            )
            for number, record in self._records(report)
        )
        columns = [*ours, *map(own_key, range(len(names)))]
        return own, in_batches(rows, {name: at for at, name in enumerate(columns)}, len(names))

    def _records(self, report: Report) -> Iterator[tuple[int, dict[str, Any]]]:
        for number, record in self._values():
            if isinstance(record, dict):
                yield number, record
            else:
                report.note("malformed_rows", self.file, number, ascii(record))

    def _values(self) -> Iterator[tuple[int, Any]]:
        """Numbered by line, or by their place in the array."""
        if _start(self.file, self._encoding).startswith("["):
            with open_bytes(self.file) as stream:
                yield from enumerate(json_items(stream, self.file, self._encoding), 1)
            return
        for number, line in enumerate(text_lines(self.file, self._encoding), 1):
            if text := line.strip().rstrip(","):
                try:
                    value = json.loads(text)
                except (ValueError, RecursionError):
                    value = text
                yield number, value


def _our_cell(value: Any, column: str) -> str:
    if isinstance(value, list) and column not in LIST_COLUMNS:
        return "; ".join(filter(None, map(value_text, value)))
    return value_text(value) or ""


def _own_cell(value: Any) -> str:
    if value is None or value != value:  # NaN
        return ""
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False)


def _whole(text: str) -> str:
    """JSON can spell half of a character, as where a title was cut inside an emoji."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)
