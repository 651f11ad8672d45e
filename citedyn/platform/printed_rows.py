"""A look-up's answer on the command line, where importing pandas would take most of the time."""

from collections.abc import Mapping, Sequence
from typing import Any, Self


class PrintedRows:
    """The few methods of a DataFrame that look-ups and printing use, on lists."""

    def __init__(self, columns: Mapping[str, Sequence[Any]]) -> None:
        self._columns = dict(columns)
        self.attrs: dict[str, Any] = {}

    @property
    def columns(self) -> list[str]:
        return list(self._columns)

    @property
    def empty(self) -> bool:
        return len(self) == 0

    def __len__(self) -> int:
        return len(next(iter(self._columns.values()), ()))

    def __getitem__(self, name: str) -> Sequence[Any]:
        return self._columns[name]

    def assign(self, **columns: Sequence[Any]) -> Self:
        return self._with(self._columns | columns)

    def astype(self, types: object) -> Self:
        return self

    def drop(self, columns: str) -> Self:
        return self._with({name: self[name] for name in self._columns if name != columns})

    def head(self, count: int) -> Self:
        return self._with({name: self[name][:count] for name in self._columns})

    def rename(self, columns: Mapping[str, str]) -> Self:
        return self._with({columns.get(name, name): self[name] for name in self._columns})

    def records(self) -> list[dict[str, Any]]:
        rows = zip(*self._columns.values(), strict=True)
        return [dict(zip(self._columns, row, strict=True)) for row in rows]

    def _with(self, columns: Mapping[str, Sequence[Any]]) -> Self:
        changed = type(self)(columns)
        changed.attrs = dict(self.attrs)
        return changed
