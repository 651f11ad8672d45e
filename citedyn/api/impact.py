"""What Golosovsky's model says of publications, venues and fields."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from citedyn.api.access import CorpusOrName, corpus_of, listed_in, queries_of
from citedyn.arguments import Names, as_names, check_limit
from citedyn.platform.analysis.breakthroughs import (
    USUAL_FALSE_DISCOVERIES,
    find_breakthroughs,
    saved_breakthroughs,
)
from citedyn.platform.analysis.forecasting import USUAL_LEVEL, check_level
from citedyn.platform.analysis.impact import (
    compare_fitness,
    complete_years,
    group_timeliness,
    venue_impact,
    without_hindsight,
)
from citedyn.platform.conditions import Where


def breakthroughs(
    corpus: CorpusOrName,
    *,
    limit: int = 20,
    until: int | None = None,
    false_discoveries: float = USUAL_FALSE_DISCOVERIES,
    exclude: Names = None,
    where: Where = None,
    saved: bool = False,
) -> pd.DataFrame:
    """Publications in their first three years with more citations than luck explains.

    `expected` is the mean of the other ordinary publications of the same year and venue, and
    `luck` the chance that one has these `citations`, given the ordinary spread of fitness.
    `luck_corrected` allows for the number tested, and `breakthrough` marks where it is within the
    rate of `false_discoveries`. With `saved`, nothing is computed: the rows are those of the last
    search with the default options.
    """
    check_limit(limit)
    if saved:
        queries = queries_of(corpus)
        listed = listed_in(queries.corpus, where) if where else None
        return saved_breakthroughs(queries, limit, listed)
    past = complete_years(corpus_of(corpus), until, exclude)
    return find_breakthroughs(past, false_discoveries, listed_in(past.corpus, where), limit)


def same_fitness(
    corpus: CorpusOrName,
    first: str,
    second: str,
    *,
    until: int | None = None,
    exclude: Names = None,
) -> dict[str, Any]:
    """Whether two publications may share a fitness, or lie further apart than luck explains.

    `chance` is the probability that they share a fitness, from even odds. `luck` is the chance
    of so wide a gap in citations if they do. `publications` has their counts.
    """
    return compare_fitness(
        complete_years(corpus_of(corpus), until, exclude), str(first), str(second)
    )


def hawkes_figure(
    corpus: CorpusOrName,
    figure: str | int,
    *,
    by: str = "topic",
    until: int | None = None,
    exclude: Names = None,
    seed: int = 0,
) -> pd.DataFrame:
    """The table behind one of Golosovsky's figures, as measured and as the fitted model predicts.

    `1a` has the citations of a career by fitness, and `2` their distribution. `1b` has their
    spread at exactly equal fitness, which only a model can know. `3` has the direct citations of
    the first three years by all of them, and `4` the fitness of each year of the groups `by` a
    column, beside their timeliness.
    """
    from citedyn.platform.analysis.hawkes_figures import figure_table

    past = complete_years(corpus_of(corpus), until, exclude)
    if str(figure) == "4" and until is not None:
        past = without_hindsight(past, by)
    return figure_table(past, str(figure), by, seed)


def impact_factor(
    corpus: CorpusOrName,
    venues: str | Iterable[str] = (),
    *,
    limit: int = 20,
    until: int | None = None,
    level: float = USUAL_LEVEL,
    exclude: Names = None,
) -> pd.DataFrame:
    """Forecast the five-year impact factor of some venues, or of the highest, for next `year`.

    It is that year's citations from within the corpus to the venue's `publications` of the five
    years before, per publication. `last_impact_factor` is the one measured in the cutoff year.
    """
    check_level(level)
    check_limit(limit)
    past = complete_years(corpus_of(corpus), until, exclude)
    return venue_impact(past, as_names(venues), level, limit)


def timeliness(
    corpus: CorpusOrName,
    groups: str | Iterable[str] = (),
    *,
    by: str = "field",
    min_publications: int = 10,
    limit: int | None = 20,
    until: int | None = None,
    exclude: Names = None,
) -> pd.DataFrame:
    """The head start that a group's growth gave its publications of each year (eq. 4).

    A group that grew like the corpus over the next two years gets 1. Named `groups` come year by
    year; without any, the most timely years of `min_publications` or more come first.
    `by` is field, venue, community or a column of your own.
    """
    check_limit(limit)
    past, groups = complete_years(corpus_of(corpus), until, exclude), as_names(groups)
    if until is not None:
        past = without_hindsight(past, by)
    found = group_timeliness(past, by, groups, min_publications)
    return found if groups else found[:limit]
