"""Making the lines of a file from whole columns at a time."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Column: TypeAlias = pa.Array | pa.ChunkedArray

# Each control character has a visible symbol in Unicode's Control Pictures.
CONTROL_SYMBOLS = {chr(code): chr(0x2400 + code) for code in range(0x20)}


def joined(*parts: str | Column) -> Column:
    """The parts of each row as one text, which is empty where any of them is missing."""
    texts = [part if isinstance(part, str) else part.cast(pa.string()) for part in parts]
    return pc.binary_join_element_wise(*texts, "").fill_null("")


def lines(*parts: str | Column) -> str:
    return "".join(joined(*parts, "\n").to_pylist())


def replaced(texts: Column, replacements: Mapping[str, str]) -> Column:
    """The replacements of single characters are made in turn."""
    present = "".join(texts.drop_null().to_pylist())
    for character, replacement in replacements.items():
        if character in present:
            texts = pc.replace_substring(texts, character, replacement)
    return texts


def numbers(count: int, start: int = 1) -> pa.Array:
    return pa.array(np.arange(start, start + count))
