"""All rows of a list, and choosing and ordering some of them."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import CitedynError
from citedyn.platform.conditions import Condition, column_meets, matching
from citedyn.platform.groups.spellings import folded

MATCH = "match"  # the column in which a search says "exact" or "loose"


class Rows:
    """In their own order. `naming` is the column that names a row. `facts` are about them all."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.facts = frame.attrs
        columns = {name: pa.array(frame[name], from_pandas=True) for name in frame}
        self.table = pa.table(columns).combine_chunks()  # or taking a few rows would copy all
        self.naming = "title" if "title" in frame else "name"
        self.nbytes = 2 * self.table.nbytes  # with room for `plain_names`

    def __len__(self) -> int:
        return len(self.table)

    def column(self, name: str) -> pa.Array:
        return self.table[name].combine_chunks()

    @cached_property
    def plain_names(self) -> pa.Array:
        """Without case or accents. The id stands in for a missing name."""
        names, ids = (self.column(name).cast(pa.string()) for name in (self.naming, "id"))
        return folded(pc.coalesce(names, ids))


class Choice(NamedTuple):
    """Which rows to list, and how. Without `sort` they keep their own order."""

    words: str = ""
    conditions: tuple[Condition, ...] = ()
    sort: str | None = None
    descending: bool = True

    @property
    def is_plain(self) -> bool:
        return not (self.words or self.conditions or self.sort)


def arrange(
    rows: Rows, choice: Choice, ids_meeting: Callable[[Condition], pa.Array] | None = None
) -> np.ndarray:
    """The numbers of the chosen rows. `ids_meeting` answers for the columns that they lack."""

    def meets(condition: Condition) -> np.ndarray:
        if condition.column not in rows.table.column_names:
            if ids_meeting is None:
                raise CitedynError(
                    f"This list has no column {condition.column!r}. "
                    f"Choose from: {', '.join(rows.table.column_names)}."
                )
            return np.asarray(pc.is_in(rows.column("id"), ids_meeting(condition)))
        if condition.operator == "!=":
            return ~meets(condition._replace(operator="="))
        if (column := rows.column(condition.column)).null_count == len(rows):  # it has no type
            return np.full(len(rows), condition.value is None)
        return column_meets(column, condition)

    kept = matching(len(rows), choice.conditions, meets)
    if choice.words:
        kept &= _has_words(rows, choice.words)
    numbers = np.flatnonzero(kept)
    return numbers[_order(rows, numbers, choice)] if choice.sort else numbers


def folded_words(text: str) -> list[str]:
    """As `Rows.plain_names` would spell them."""
    return str(folded(pa.array([text]))[0].as_py()).split()


def _has_words(rows: Rows, text: str) -> np.ndarray:
    found = np.ones(len(rows), dtype=bool)
    for word in dict.fromkeys(folded_words(text)):
        found &= np.asarray(pc.match_substring(rows.plain_names, word))
    return np.asarray(found | np.asarray(pc.equal(rows.column("id"), text)))


def _order(rows: Rows, numbers: np.ndarray, choice: Choice) -> np.ndarray:
    """Missing values come last, and loose matches stay below exact ones."""
    values = rows.plain_names if choice.sort == rows.naming else rows.column(str(choice.sort))
    keys, order = {"value": values}, [("value", "descending" if choice.descending else "ascending")]
    if MATCH in rows.table.column_names:
        keys[MATCH] = rows.column(MATCH)
        order.insert(0, (MATCH, "ascending"))
    return np.asarray(pc.sort_indices(pa.table(keys).take(numbers), order))
