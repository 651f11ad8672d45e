"""`--where`: narrowing a list by the value of any column or published property."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Any, NamedTuple

from citedyn.deferred import np, pa, pc
from citedyn.errors import CitedynError

# "venue=Nature", ["year>=2000", "open=true"], or {"venue": ["Nature", "Science"]}.
Where = str | Iterable[str] | Mapping[str, Any] | None

_ORDERINGS = {"<": "less", "<=": "less_equal", ">": "greater", ">=": "greater_equal"}
_FORM = re.compile(r"\s*(.+?)\s*(<=|>=|!=|==?|<|>)\s*(.*?)\s*", re.DOTALL)
_ZONE = re.compile(r":\d\d(\.\d+)?(Z|[-+]\d\d(:?\d\d)?)$")


class Condition(NamedTuple):
    column: str
    operator: str
    value: Any


def parse_conditions(where: Where) -> list[Condition]:
    if isinstance(where, Mapping):
        choices = {name: _several(values) for name, values in where.items()}
        if empty := [name for name, values in choices.items() if not values]:
            raise CitedynError(f"The list of values for {empty[0]} in --where is empty. Give one.")
        pairs = [(name, value) for name, values in choices.items() for value in values]
        return [Condition(name, "=", value) for name, value in pairs]
    conditions = []
    for text in [where] if isinstance(where, str) else where or ():
        parts = _FORM.fullmatch(text)
        if not parts or (parts[2] in _ORDERINGS and not parts[3]):
            raise CitedynError(
                f"Cannot read the condition {text!r}. Give --where as COLUMN=VALUE, "
                "or with one of != < <= > >=."
            )
        name, operator = parts[1], parts[2].replace("==", "=")
        conditions.append(Condition(name, operator, parts[3] or None))
    return conditions


def matching(
    size: int, conditions: Iterable[Condition], meets: Callable[[Condition], np.ndarray]
) -> np.ndarray:
    """(N,) who meets all conditions. Several values for one column's `=` are alternatives."""
    alternatives = defaultdict(list)
    for number, condition in enumerate(conditions):
        alternatives[condition.column if condition.operator == "=" else number].append(condition)
    met = np.ones(size, dtype=bool)
    for group in alternatives.values():
        met &= reduce(np.logical_or, map(meets, group))
    return met


def _several(values: Any) -> list[Any]:
    return (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )


def column_meets(column: pa.Array, condition: Condition) -> np.ndarray:
    """Text is equal in any case, a list if any item is, and no value at all to an empty one."""
    if condition.value is None and condition.operator == "=":
        is_list = pa.types.is_nested(column.type)
        empty = pc.equal(pc.list_value_length(column), 0) if is_list else column.is_null()
        return np.asarray(empty.fill_null(True))
    if pa.types.is_nested(column.type):
        owners = pc.list_parent_indices(column).to_numpy()[
            column_meets(column.flatten(), condition)
        ]
        return np.bincount(owners, minlength=len(column)) > 0
    column, value = _comparable(column, condition)
    compare = getattr(pc, _ORDERINGS.get(condition.operator, "equal"))
    return np.asarray(compare(column, value).fill_null(False))


def _comparable(column: pa.Array, condition: Condition) -> tuple[pa.Array, pa.Scalar]:
    text, kind = str(condition.value), column.type
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        if condition.column == "id":
            return column, pa.scalar(text, kind)
        return pc.utf8_lower(column), pc.utf8_lower(pa.scalar(text, kind))
    if pa.types.is_integer(kind) and not text.lstrip("-").isdigit():
        column = column.cast(pa.float64(), safe=False)
    if pa.types.is_timestamp(kind) and not _ZONE.search(text):
        column = column.cast(pa.timestamp(kind.unit))  # a time without a zone is taken as UTC
    try:
        return column, pa.scalar(text).cast(column.type)
    except pa.ArrowException:
        example = next(iter(column.drop_null()[:1].to_pylist()), "its values")
        raise CitedynError(
            f"Cannot compare {condition.column} with {condition.value!r}. "
            f"In --where, write a value like {example}."
        ) from None
