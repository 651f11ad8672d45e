"""DataFrames in which whole numbers and flags keep their types beside missing values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, cast

from citedyn.deferred import pa, pd
from citedyn.platform.printed_rows import PrintedRows

_is_printing = False


def only_print_answers() -> None:
    """From now on, `answer` gives `PrintedRows`. For a command that does nothing else with them."""
    global _is_printing
    _is_printing = True


def is_printing() -> bool:
    return _is_printing


def answer(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> pd.DataFrame:
    """The table of a look-up. Code that serves one may use only what `PrintedRows` has too."""
    if _is_printing:
        return cast("pd.DataFrame", PrintedRows(_by_column(names, rows)))
    return to_frame(names, rows)


def arrow_answer(table: pa.Table) -> pd.DataFrame:
    if _is_printing:
        return cast("pd.DataFrame", PrintedRows(table.to_pydict()))
    return table.to_pandas()


def to_pandas(pages: Iterable[pa.Table]) -> pd.DataFrame:
    nullable = dict.fromkeys([pa.int32(), pa.int64()], pd.Int64Dtype())
    nullable[pa.bool_()] = pd.BooleanDtype()
    return pa.concat_tables(pages).to_pandas(types_mapper=nullable.get)


def to_frame(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> pd.DataFrame:
    def column(values: list[Any]) -> pd.Series:
        whole = pd.api.types.infer_dtype(values, skipna=True) == "integer"
        return pd.Series(values, dtype="Int64" if whole and None in values else None)

    return pd.DataFrame({name: column(values) for name, values in _by_column(names, rows).items()})


def _by_column(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> dict[str, list[Any]]:
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return dict(zip(names, map(list, columns), strict=True))
