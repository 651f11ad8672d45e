"""Tables in memory: pandas DataFrames and Arrow tables."""

import datetime
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from citedyn.loaders.cleaning.own_columns import as_json
from citedyn.loaders.tables.workbooks import cell_text

Frame: TypeAlias = pd.DataFrame | pa.Table
Source: TypeAlias = Path | Frame

# Marks the Arrow field of a column whose values had no one type.
JSON_TEXT = {b"citedyn": b"json"}
# What stands for a nested author, venue or reference.
_NAMING_KEYS = ("name", "display_name", "raw", "id", "paperId", "doi")
_KINDS = (str, bool | np.bool_, int | float | np.number, list | tuple | set | np.ndarray)


def header_of(frame: Frame) -> list[str]:
    if isinstance(frame, pa.Table):
        return frame.column_names
    return [_heading(label) for label, _ in _columns(frame)]


def as_arrow(frame: Frame, ours: Collection[int], own: Collection[int]) -> pa.Table:
    """The columns at these positions, named by position."""
    used = sorted({*ours, *own})
    if isinstance(frame, pa.Table):
        return frame.select(used).rename_columns([str(at) for at in used])
    columns, arrays, fields = _columns(frame), [], []
    for at in used:
        column, metadata = columns[at][1], None
        if (array := _of_one_type(column, is_own=at not in ours)) is None:
            gaps = column.isna().tolist()
            values = [None if gap else v for gap, v in zip(gaps, column.tolist(), strict=True)]
            if at in ours:
                array = pa.array([value_text(value) for value in values], pa.string())
            else:
                array, metadata = as_json(values), JSON_TEXT
        arrays.append(array)
        fields.append(pa.field(str(at), array.type, metadata=metadata))
    return pa.table(arrays, schema=pa.schema(fields))


def _columns(frame: pd.DataFrame) -> list[tuple[Any, pd.Series]]:
    """The named levels of the index come first, unless they are columns as well."""
    levels = [
        (name, pd.Series(frame.index.get_level_values(at)))
        for at, name in enumerate(frame.index.names)
        if name is not None and name not in frame.columns
    ]
    return [*levels, *frame.items()]


def _heading(label: Any) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return " ".join(str(part) for part in parts if part is not None).strip()


def _of_one_type(column: pd.Series, is_own: bool) -> pa.Array | None:
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    # Arrow would force mixed objects into one type: times cut to dates, zones dropped, and so on.
    is_object = column.dtype == object
    if is_object and len(set(map(_kind, column.dropna()))) > 1:
        return None
    try:
        array = pa.array(column)
    except (pa.ArrowException, OverflowError, TypeError):
        return None
    # It would also give dictionaries each other's keys.
    has_dictionaries = is_own and is_object and "struct<" in str(array.type)
    return None if has_dictionaries or isinstance(array.type, pa.BaseExtensionType) else array


def _kind(value: Any) -> object:
    """What values must share to be of one column type."""
    if isinstance(value, datetime.datetime):
        return datetime.datetime, value.tzinfo is None
    return next((kind for kind in _KINDS if isinstance(value, kind)), type(value))


def value_text(value: Any) -> str | None:
    """What a cell of a text file would hold."""
    if isinstance(value, list | tuple | set | np.ndarray):
        return json.dumps([value_text(item) for item in value if item is not None])
    if isinstance(value, dict) and (key := next((k for k in _NAMING_KEYS if k in value), None)):
        return value_text(value[key])
    return None if value is None else cell_text(value)
