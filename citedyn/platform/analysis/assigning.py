"""Adding a user's columns to a corpus in memory."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from citedyn.errors import CitedynError
from citedyn.loaders.cleaning.own_columns import Name, OwnColumn, name_columns
from citedyn.platform.analysis.schema import DERIVED, judged
from citedyn.platform.corpus import Corpus
from citedyn.platform.metadata import ExtendedMetadata


def with_columns(corpus: Corpus, columns: Mapping[str, Any]) -> Corpus:
    """The names and types are those that loading the same columns would give."""
    others = [name for name in corpus.metadata.schema.names if name not in columns]
    added = {}
    for name in name_columns(dict(enumerate(columns)), [*DERIVED, *others]).values():
        if name.kept not in columns or name.kept != name.given:
            raise CitedynError(f"Cannot name a column {name.given!r}. Use {name.kept!r}.")
        added[name.kept] = _typed(name, _aligned(corpus, name.kept, columns[name.kept]))
    return revised(corpus, metadata=ExtendedMetadata(corpus.metadata, added))


def revised(corpus: Corpus, **changes: Any) -> Corpus:
    """A copy in memory with other fields, and the results that still hold for it."""
    other = replace(corpus, results=corpus.results.copy(), **changes)
    published = other.results.published
    published |= {key: judged(one, other.column_fingerprint) for key, one in published.items()}
    return other


def _aligned(corpus: Corpus, name: str, values: Any) -> pa.Array:
    """A value for each publication."""
    if isinstance(values, Mapping):
        return _by_id(corpus, name, list(values), list(values.values()))
    if isinstance(values, pd.Series) and not _is_column_of_publications(corpus, values):
        # Ids are often numbers too, so numbers of rows would be taken for the wrong works.
        if pd.api.types.is_numeric_dtype(values.index) and values.index.name != "id":
            raise CitedynError(
                f"The numbers that index {name} may be ids or rows. Index it by id, as with "
                "`set_index('id')` or `rename_axis('id')`."
            )
        return _by_id(corpus, name, list(values.index), values)
    array = _array(name, values if pd.api.types.is_list_like(values) else [values] * len(corpus))
    if len(array) != len(corpus):
        raise CitedynError(
            f"There are {len(array):,} values of {name} for {len(corpus):,} publications. "
            "Give one for each row of `publications`, or a Series or mapping by id."
        )
    return array


def _is_column_of_publications(corpus: Corpus, values: pd.Series) -> bool:
    return values.index.name is None and values.index.equals(pd.RangeIndex(len(corpus)))


def _by_id(corpus: Corpus, name: str, keys: list[Any], values: Any) -> pa.Array:
    ids = pd.Index(keys).astype(str)
    if ids.has_duplicates:
        raise CitedynError(f"{name} has the id {ids[ids.duplicated()][0]!r} twice. Keep one.")
    rows = np.full(len(corpus), -1)
    rows[corpus.locate(ids)] = np.arange(len(ids))
    return _array(name, values).take(pa.array(rows, mask=rows < 0))


def _array(name: str, values: Any) -> pa.Array:
    is_matrix = isinstance(values, np.ndarray) and values.ndim == 2
    try:
        array = pa.array(list(values) if is_matrix else values, from_pandas=True)
    except (pa.ArrowException, OverflowError) as error:
        raise CitedynError(f"Cannot keep {name}: {error}. Give values of one type.") from None
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _typed(name: Name, values: pa.Array) -> pa.Array:
    column = OwnColumn(name, values.type)
    return column.finish(column.tidy(values))
