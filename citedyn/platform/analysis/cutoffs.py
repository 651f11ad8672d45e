"""Keeping later years out of what a load decided once for all years."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from citedyn.platform.corpus import Corpus
from citedyn.platform.coverage import decide_coverage
from citedyn.platform.narrowing import corpus_until, stated_until, with_later_works
from citedyn.platform.selection import Selection


def merges_spellings(report: Mapping[str, Any]) -> bool:
    """Whether the load made outside works of references that describe them."""
    return bool(report.get("references") and report.get("keeps_outside"))


def respelt_until(corpus: Corpus, year: int) -> Corpus:
    """As `corpus_until`, and no later citer has a say in which spellings are one outside work.

    Where references describe their works, this costs part of a load.
    """
    then = corpus_until(corpus, year)
    if not merges_spellings(corpus.report):
        return then
    from citedyn.loaders.matching.respelling import merge_again

    rows = corpus.metadata.unresolved()
    owner = pc.coalesce(rows["citing"], rows["publication"])
    rows = rows.filter(pc.is_in(owner, then.ids.cast(owner.type)))
    if len(rows) == 0:
        return then
    works, references = merge_again(then.ids, rows)
    citing, work = (column.to_numpy() for column in references.columns)
    return replace(then, outside=with_later_works(corpus, len(then), works, (citing, work)))


def begun_as_judged_in(selection: Selection, year: int) -> Selection:
    """With the early strays that the years up to a cutoff show, which later years may change."""
    corpus, coverage = selection.corpus, selection.corpus.coverage
    if year == coverage.last_year:
        return selection
    years = corpus.years[: np.searchsorted(corpus.years, year, side="right")]
    first = decide_coverage(years, stated_until(corpus, year)).first_year
    if first == coverage.first_year:
        return selection
    rejudged = replace(corpus, coverage=replace(coverage, first_year=first))
    return Selection.of(rejudged, selection.excluded)
