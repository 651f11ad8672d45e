"""DataFrames in which whole numbers and flags keep their types beside missing values."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

_NULLABLE = {
    pa.int32(): pd.Int64Dtype(),
    pa.int64(): pd.Int64Dtype(),
    pa.bool_(): pd.BooleanDtype(),
}


def to_pandas(pages: Iterable[pa.Table]) -> pd.DataFrame:
    return pa.concat_tables(pages).to_pandas(types_mapper=_NULLABLE.get)


def to_frame(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> pd.DataFrame:
    def column(values: list[Any]) -> pd.Series:
        whole = pd.api.types.infer_dtype(values, skipna=True) == "integer"
        return pd.Series(values, dtype="Int64" if whole and None in values else None)

    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return pd.DataFrame({n: column(list(c)) for n, c in zip(names, columns, strict=True)})
