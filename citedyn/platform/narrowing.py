"""A corpus as it stood at a cutoff, or with only some of its citations."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from citedyn.platform.corpus import Corpus
from citedyn.platform.coverage import Stated, decide_coverage
from citedyn.platform.outside import Outside
from citedyn.platform.results import Results
from citedyn.platform.staged import OUTSIDE_WORKS

_LEAST_CITERS = 2  # of an outside work
Pairs = tuple[np.ndarray, np.ndarray]


def corpus_until(corpus: Corpus, year: int) -> Corpus:
    """The publications up to a year, at the same positions, with nothing computed yet.

    Its groups, topics and first year rest on nothing later. A later publication that was cited
    before it appeared is an outside work, known only by its id.
    """
    size = int(np.searchsorted(corpus.years, year, side="right"))
    kept, years = (corpus.citing < size) & (corpus.cited < size), corpus.years[:size]
    stated = stated_until(corpus, year)
    return replace(
        corpus,
        ids=corpus.ids[:size],
        years=years,
        citing=corpus.citing[kept],
        cited=corpus.cited[kept],
        coverage=decide_coverage(years, stated),
        outside=_outside_until(corpus, size),
        stated=stated,
        results=Results(),
    )


def stated_until(corpus: Corpus, year: int) -> Stated:
    """A cutoff is a complete year, unless the corpus has not finished it."""
    return corpus.stated._replace(
        complete_through=min(year, corpus.coverage.complete_through or year)
    )


def with_later_works(corpus: Corpus, size: int, works: pa.Table, references: Pairs) -> Outside:
    """Those of these works and of the later publications that enough of the first `size` cite."""
    is_early = (corpus.citing < size) & (corpus.cited >= size)
    later, place = np.unique(corpus.cited[is_early], return_inverse=True)
    unknown = (pa.nulls(len(later), column.type) for column in list(OUTSIDE_WORKS)[1:])
    works = pa.concat_tables(
        [works, pa.table([corpus.ids.take(later), *unknown], schema=OUTSIDE_WORKS)]
    )
    citing = np.append(references[0], corpus.citing[is_early])
    work = np.append(references[1], len(works) - len(later) + place)
    is_known = np.bincount(work, minlength=len(works)) >= _LEAST_CITERS
    kept, row = is_known[work], np.cumsum(is_known) - 1
    return Outside.of(works.filter(is_known), citing[kept], row[work[kept]])


def _outside_until(corpus: Corpus, size: int) -> Outside:
    outside = corpus.outside
    if size == len(corpus):
        return outside
    edges = np.searchsorted(outside.citing, size)
    citing, work = outside.citing[:edges], outside.work[:edges]
    is_known = np.bincount(work, minlength=len(outside)) >= _LEAST_CITERS
    kept, row = is_known[work], np.cumsum(is_known) - 1
    works = outside.table(np.flatnonzero(is_known))
    return with_later_works(corpus, size, works, (citing[kept], row[work[kept]]))
