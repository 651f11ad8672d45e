"""A user's own columns: the names and the types under which they are kept."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.loaders.cleaning.cell_types import Reading, without_empty, without_missing
from citedyn.platform.staged import PUBLICATIONS

# Each becomes a property of every node. Wider tables are matrices, and belong in a list column.
MOST_OWN_COLUMNS = 200
_LONGEST_NAME = 200
_RESERVED = (*PUBLICATIONS.names, "corpus", "traced_year")
_WORDS = {
    pa.int64(): "integer",
    pa.float64(): "number",
    pa.bool_(): "boolean",
    pa.string(): "text",
    pa.date32(): "date",
    pa.timestamp("us"): "timestamp",
    pa.timestamp("us", "UTC"): "UTC timestamp",
}


class Name(NamedTuple):
    """What a column is kept as, and what the report calls the original."""

    kept: str
    given: str
    is_invented: bool = False


def name_columns(headings: Mapping[int, str], derived: Collection[str]) -> dict[int, Name]:
    """Distinct names by position. Case does not set names apart, since SQL engines ignore it."""
    ours = {name.casefold() for name in (*_RESERVED, *derived)}
    given = {at: heading.strip() for at, heading in headings.items()}
    plain = {at: " ".join(text.replace("\0", " ").split()) for at, text in given.items()}
    taken: set[str] = set()
    names: dict[int, Name] = {}
    # Columns that can keep their names choose first.
    for at in sorted(plain, key=lambda at: not plain[at] or plain[at].casefold() in ours):
        stem = plain[at][:_LONGEST_NAME] or f"column_{at + 1}"
        stem = f"user_{stem}" if stem.casefold() in ours else stem
        choices = (stem if n == 1 else f"{stem}_{n}" for n in count(1))
        elsewhere = {name.casefold() for name in plain.values()} - {stem.casefold()}
        kept = next(name for name in choices if name.casefold() not in taken | ours | elsewhere)
        taken.add(kept.casefold())
        is_repeat = any(name.given == given[at] for name in names.values())
        label = f"{given[at]} (column {at + 1})" if is_repeat else given[at]
        names[at] = Name(kept, label if plain[at] else f"column {at + 1}", not plain[at])
    return dict(sorted(names.items()))


class OwnColumn:
    """A column of a typed table. Its final type is known once `tidy` has seen every value."""

    def __init__(self, name: Name, type_: pa.DataType, is_json: bool = False) -> None:
        self.name = name
        storable = _storable(type_)
        self.spooled_type = storable or pa.string()
        self.is_filled = False
        self._given_as_json, self._spooled_as_json = is_json, storable is None
        self._ends_as_json = False

    @property
    def type(self) -> pa.DataType:
        return self.finish(pa.nulls(0, self.spooled_type)).type

    @property
    def type_in_words(self) -> str:
        if self._given_as_json or self._spooled_as_json or self._ends_as_json:
            return "JSON text"
        if pa.types.is_list(self.type):
            return f"list of {_WORDS[self.type.value_type]}"
        return _WORDS[self.type]

    def tidy(self, values: pa.Array) -> pa.Array:
        """The values as they wait on disk."""
        if pa.types.is_dictionary(values.type):
            values = values.dictionary_decode()
        if self._spooled_as_json:
            is_decimal = pa.types.is_decimal(values.type)
            values = values.cast(pa.string()) if is_decimal else as_json(values.to_pylist())
        else:
            options = pc.CastOptions(self.spooled_type, allow_time_truncate=True)
            values = values.cast(options=options)
            if pa.types.is_floating(values.type):
                values = pc.if_else(pc.is_nan(values), None, values)
            self._ends_as_json |= not _fits_graph(values)
        self.is_filled |= values.null_count < len(values)
        return values

    def finish(self, values: pa.Array) -> pa.Array:
        """Spooled values in their final type."""
        values = values.cast(self.spooled_type)
        if self._ends_as_json:
            return as_json(values.to_pylist())
        signed = {pa.uint64(): pa.int64(), pa.list_(pa.uint64()): pa.list_(pa.int64())}
        return values.cast(signed.get(values.type, values.type))


class CellColumn(OwnColumn):
    """A column of text cells. It takes the first of `readings` that fits them all, or is text."""

    def __init__(self, name: Name, readings: Sequence[Reading], trim: bool = True) -> None:
        super().__init__(name, pa.string())
        self._readings, self._trim, self._has_values = readings, trim, False

    def keep_as_text(self) -> None:
        self._readings = ()

    def tidy(self, values: pa.Array) -> pa.Array:
        values = without_empty(pc.utf8_trim_whitespace(values) if self._trim else values)
        self.is_filled |= values.null_count < len(values)
        if self._readings and len(distinct := without_missing(values.unique()).drop_null()):
            self._has_values = True
            self._readings = [read for read in self._readings if _succeeds(read, distinct)]
        return values

    def finish(self, values: pa.Array) -> pa.Array:
        values = values.cast(pa.string())
        if self._has_values and self._readings:
            return self._readings[0](without_missing(values))
        return values


def as_json(values: Iterable[Any]) -> pa.Array:
    texts = (None if v is None else json.dumps(_plain(v), ensure_ascii=False) for v in values)
    return pa.array(texts, pa.string())


def _plain(value: Any) -> Any:
    """A value in the types of JSON, which has no NaN."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return [_plain(item) for item in value]
    if isinstance(value, float) and value != value:
        return None
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _succeeds(read: Reading, cells: pa.Array) -> bool:
    try:
        read(cells)
    except ValueError:  # which Arrow's failed casts are too
        return False
    return True


def _storable(type_: pa.DataType) -> pa.DataType | None:
    """The nearest type that Neo4j has. Unsigned 64-bit integers wait to see whether they fit."""
    if pa.types.is_dictionary(type_):
        return _storable(type_.value_type)
    if isinstance(type_, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        item = None if pa.types.is_nested(type_.value_type) else _storable(type_.value_type)
        return item and pa.list_(item)
    if pa.types.is_timestamp(type_):
        return pa.timestamp("us", type_.tz and "UTC")
    if type_ in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        return pa.string()
    if type_ in (pa.uint64(), pa.bool_()):
        return type_
    families = (pa.types.is_integer, pa.types.is_floating, pa.types.is_date)
    widest = (pa.int64(), pa.float64(), pa.date32())
    return next((wide for test, wide in zip(families, widest, strict=True) if test(type_)), None)


def _fits_graph(values: pa.Array) -> bool:
    if pa.types.is_list(values.type):
        items = values.flatten()
        return not pc.any(items.is_null(nan_is_null=True)).as_py() and _fits_graph(items)
    return values.type != pa.uint64() or (pc.max(values).as_py() or 0) < 2**63
