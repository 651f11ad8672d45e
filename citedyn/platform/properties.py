"""How a derived property of a publication is declared."""

from __future__ import annotations

import builtins
from typing import NamedTuple

from citedyn.deferred import pa


class Property(NamedTuple):
    """values: int, float, bool, str, list for a vector, or else an Arrow type.

    heading: for pages, if the name will not do. ranked: whether `top` offers it.
    evidence: what a publication needs to be ranked by it. The flag `NAME_reliable` says who has.
    """

    name: str
    values: builtins.type | pa.DataType
    meaning: str
    heading: str = ""
    ranked: bool = True
    evidence: str = ""

    @property
    def type(self) -> pa.DataType:
        numbers = {int: pa.int64(), float: pa.float64(), list: pa.list_(pa.float32())}
        return (numbers | {bool: pa.bool_(), str: pa.string()}).get(self.values, self.values)


def reliability_flag(name: str) -> str:
    return f"{name}_reliable"
