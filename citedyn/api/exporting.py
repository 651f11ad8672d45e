"""Taking a whole corpus out as a table."""

from collections.abc import Iterator
from itertools import chain

import pandas as pd
import pyarrow as pa

from citedyn.api.access import CorpusOrName, corpus_of, listed_in
from citedyn.files import TABLE_SUFFIXES, PathLike, check_destination, write_tables
from citedyn.platform.analysis.tables import citation_pages, publication_pages
from citedyn.platform.conditions import Where
from citedyn.platform.frames import to_pandas


def export(
    corpus: CorpusOrName,
    out: PathLike | None = None,
    *,
    citations: bool = False,
    embeddings: bool = True,
    where: Where = None,
) -> pd.DataFrame:
    """A row for each publication in order of time, or with `citations` a row for each citation.

    `where` keeps the publications that meet it, and the citations among them. With `out`, the rows
    are streamed to that CSV or Parquet file, and its name and the number of rows are returned.
    """
    if out is not None:
        check_destination(out, TABLE_SUFFIXES)
    whole = corpus_of(corpus)
    listed = listed_in(whole, where)
    pages = (
        citation_pages(whole, listed) if citations else publication_pages(whole, listed, embeddings)
    )
    if out is None:
        return to_pandas(pages)
    first, lengths = next(pages), []

    def counted() -> Iterator[pa.Table]:
        for page in chain([first], pages):
            lengths.append(len(page))
            yield page

    write_tables(counted(), first.schema, out)
    return pd.DataFrame({"file": [str(out)], "rows": [sum(lengths)]})
