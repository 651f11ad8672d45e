"""A corpus as it stood at a cutoff, or with only some of its citations."""

from dataclasses import replace

import numpy as np

from citedyn.platform.corpus import Corpus
from citedyn.platform.coverage import Stated, decide_coverage
from citedyn.platform.metadata import TableMetadata
from citedyn.platform.outside import Outside
from citedyn.platform.results import Results

_LEAST_CITERS = 2  # of an outside work


def corpus_until(corpus: Corpus, year: int) -> Corpus:
    """The publications up to a year, at the same positions, with nothing computed yet.

    Its groups and topics rest on nothing later.
    """
    size = int(np.searchsorted(corpus.years, year, side="right"))
    kept, years = (corpus.citing < size) & (corpus.cited < size), corpus.years[:size]
    stated = Stated(corpus.coverage.first_year, min(year, corpus.coverage.complete_through or year))
    return replace(
        corpus,
        ids=corpus.ids[:size],
        years=years,
        citing=corpus.citing[kept],
        cited=corpus.cited[kept],
        coverage=decide_coverage(years, stated),
        outside=_cited_by(corpus.outside, size),
        stated=stated,
        results=Results(),
    )


def _cited_by(outside: Outside, size: int) -> Outside:
    """The works that enough of the first `size` publications cite."""
    citing, work = outside.citing[outside.citing < size], outside.work[outside.citing < size]
    is_known = np.bincount(work, minlength=len(outside)) >= _LEAST_CITERS
    known, kept = np.flatnonzero(is_known), is_known[work]
    place = np.cumsum(is_known, dtype=np.int32) - 1
    titles = TableMetadata(outside.table(known))
    return Outside(
        outside.ids.take(known), outside.years[known], citing[kept], place[work[kept]], titles
    )
