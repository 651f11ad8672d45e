"""A whole corpus as pages of one table."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from citedyn.platform.analysis.schema import DERIVED, EMBEDDING
from citedyn.platform.corpus import Corpus

_CITATION_PAGE = 500_000


def publication_pages(corpus: Corpus, listed: np.ndarray, embeddings: bool) -> Iterator[pa.Table]:
    """The standard columns, the user's own, and the derived properties that may be shown."""
    derived = [name for name in DERIVED if name in corpus.results.finished]
    names = [*corpus.metadata.schema.names, *sorted(derived, key=lambda name: name == EMBEDDING)]
    names = [name for name in names if embeddings or name != EMBEDDING]
    return corpus.pages(names, np.flatnonzero(listed))


def citation_pages(corpus: Corpus, listed: np.ndarray) -> Iterator[pa.Table]:
    """The citations with both ends `listed`. There is at least one page."""
    for start in range(0, max(len(corpus.citing), 1), _CITATION_PAGE):
        rows = slice(start, start + _CITATION_PAGE)
        yield corpus.citation_page(rows).filter(
            listed[corpus.citing[rows]] & listed[corpus.cited[rows]]
        )
