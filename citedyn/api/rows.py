"""Giving a long table to the caller, or to a file."""

from collections.abc import Iterator
from itertools import chain

import pandas as pd
import pyarrow as pa

from citedyn.files import PathLike, write_tables


def streamed(pages: Iterator[pa.Table], out: PathLike) -> pd.DataFrame:
    """Writes one page at a time. Returns the name of the file and its number of rows."""
    first, lengths = next(pages), []

    def counted() -> Iterator[pa.Table]:
        for page in chain([first], pages):
            lengths.append(len(page))
            yield page

    write_tables(counted(), first.schema, out)
    return pd.DataFrame({"file": [str(out)], "rows": [sum(lengths)]})
