"""Ranking the works that a corpus cites and lacks."""

import numpy as np
import pandas as pd

from citedyn.arguments import check_limit
from citedyn.errors import CitedynError
from citedyn.platform.analysis.queries.base import Period
from citedyn.platform.corpus import Corpus
from citedyn.platform.frames import to_pandas
from citedyn.platform.stats.measures.awakening import awakening_year
from citedyn.platform.stats.measures.beauty import beauty
from citedyn.platform.stats.yearly import YearlyCitations

RANKINGS = ("citations", "beauty")


def rank_outside_works(corpus: Corpus, by: str, period: Period, limit: int | None) -> pd.DataFrame:
    """By beauty, only those that slept and woke are listed."""
    check_limit(limit)
    if by not in RANKINGS:
        raise CitedynError(f"Cannot rank outside works by {by!r}. Choose {' or '.join(RANKINGS)}.")
    outside = corpus.outside
    values = pd.DataFrame({"citations": outside.citation_counts}).join(_beauties(corpus))
    values = values[period.holds(outside.years)]
    if by == "beauty":
        values = values.dropna(subset="awakening_year")
    best = values.sort_values(by, ascending=False, kind="stable")[:limit]
    named = to_pandas([outside.table(best.index.to_numpy())])[["id", "title", "year"]]
    return named.join(best.astype({"awakening_year": "Int64"}).reset_index(drop=True))


def _beauties(corpus: Corpus) -> pd.DataFrame:
    """Of those that appeared within the covered years: nothing is known of citations before."""
    outside, covers = corpus.outside, corpus.coverage.covers
    covered, citing_years = covers(outside.years), corpus.years[outside.citing]
    counted = covered[outside.work] & covers(citing_years)
    counted &= citing_years >= outside.years[outside.work]
    cited = (np.cumsum(covered) - 1)[outside.work[counted]]
    complete = corpus.coverage.complete_through or 0
    yearly = YearlyCitations.count_up(
        outside.years[covered], cited, citing_years[counted], complete
    )
    measures = {"beauty": beauty(yearly), "awakening_year": awakening_year(yearly)}
    return pd.DataFrame(measures, np.flatnonzero(covered))
