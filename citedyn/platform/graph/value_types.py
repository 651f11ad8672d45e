"""The types of users' columns, between Arrow and Neo4j."""

import json
import re
from collections.abc import Iterable
from typing import Any

import pyarrow as pa

# By the name that Cypher's valueType() gives: the Arrow type, and the name in an import's header.
_TYPES = {
    "INTEGER": (pa.int64(), "long"),
    "FLOAT": (pa.float64(), "double"),
    "BOOLEAN": (pa.bool_(), "boolean"),
    "STRING": (pa.string(), "string"),
    "DATE": (pa.date32(), "date"),
    "LOCAL DATETIME": (pa.timestamp("us"), "localdatetime"),
    "ZONED DATETIME": (pa.timestamp("us", "UTC"), "datetime"),
}
_LIST = re.compile(r"LIST<(.*)>")


def cypher_type(kind: pa.DataType) -> str:
    if pa.types.is_list(kind):
        return f"LIST<{cypher_type(kind.value_type)}>"
    return next(name for name, (arrow, _) in _TYPES.items() if arrow == kind)


def import_type(kind: pa.DataType) -> str:
    if pa.types.is_list(kind):
        return f"{import_type(kind.value_type)}[]"
    if pa.types.is_large_string(kind) or pa.types.is_null(kind):
        return "string"
    return _TYPES[cypher_type(kind)][1]


def arrow_type(cypher_types: Iterable[str]) -> pa.DataType:
    """The type that holds all these. Where there is none, values become text."""
    names = {name.replace(" NOT NULL", "") for name in cypher_types}
    lists = [found[1] for found in map(_LIST.fullmatch, names) if found]
    if lists and len(lists) == len(names):
        return pa.list_(arrow_type(set(lists) - {"NOTHING"}))
    if names == {"INTEGER", "FLOAT"}:
        return pa.float64()
    return _TYPES.get(names.pop() if len(names) == 1 else "", _TYPES["STRING"])[0]


def as_column(values: list[Any], kind: pa.DataType) -> pa.Array:
    """The driver's values of a column that a user may have set. NaN is a missing value."""

    def convert(value: Any, kind: pa.DataType) -> Any:
        if pa.types.is_list(kind):
            items = value if type(value) in (list, bytes, bytearray) else [value]
            return [convert(item, kind.value_type) for item in items]
        if isinstance(value, str):
            return value
        if pa.types.is_floating(kind):
            return float(value)
        if pa.types.is_string(kind):
            is_plain = type(value) in (list, bool)
            return json.dumps(value, ensure_ascii=False, default=str) if is_plain else str(value)
        return value.to_native() if hasattr(value, "to_native") else value

    # Within a list NaN stays, since Neo4j stores no list with a gap.
    return pa.array([None if v is None or v != v else convert(v, kind) for v in values], kind)
