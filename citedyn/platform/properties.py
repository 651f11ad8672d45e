"""How a derived property of a publication is declared."""

from typing import NamedTuple

import pyarrow as pa


class Property(NamedTuple):
    """heading: for pages, if the name will not do. ranked: whether `top` offers it.

    evidence: what a publication needs to be ranked by it. The flag `NAME_reliable` says who has.
    """

    name: str
    type: pa.DataType
    meaning: str
    heading: str = ""
    ranked: bool = True
    evidence: str = ""


def reliability_flag(name: str) -> str:
    return f"{name}_reliable"
