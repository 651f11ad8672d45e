"""Topics, and what is rising or fading. Both only read."""

import pandas as pd

from citedyn.api.access import CorpusOrName, queries_of
from citedyn.arguments import Names, as_names, check_false_discoveries, check_limit
from citedyn.platform.analysis.queries.naming import resolve
from citedyn.platform.analysis.topics import (
    KEY_WORKS,
    chosen_topics,
    describe_topics,
    yearly_shares,
)
from citedyn.platform.analysis.trend_lists import Narrowed, list_trends
from citedyn.platform.analysis.trends import FADING, RISING, Window
from citedyn.platform.conditions import Where, parse_conditions
from citedyn.platform.groups.kinds import TOPIC

_KEY_WORKS_OF_ONE = 10


def topics(
    corpus: CorpusOrName,
    id: str | None = None,
    *,
    yearly: bool = False,
    years: int | None = None,
    where: Where = None,
    limit: int | None = None,
) -> pd.DataFrame:
    """The topics, largest first, with their names, key works and trends.

    Args:
        id: One topic's id, or words of its name. It gets ten key works in place of three.
        yearly: Give a row for each topic and year instead, with its share of the publications
            of that year and of the citations made in it.
        years: How many of the last complete years a trend is taken over, as in `trends`.
        where: Count only these publications.
    """
    check_limit(limit)
    whole = queries_of(corpus).corpus
    narrowed = Narrowed.of(whole, TOPIC, parse_conditions(where))
    chosen = chosen_topics(whole, narrowed, None if id is None else str(id), limit)
    if yearly:
        return yearly_shares(whole, narrowed, chosen)
    key_works = KEY_WORKS if id is None else _KEY_WORKS_OF_ONE
    return describe_topics(Window.of(whole, years), narrowed, chosen, key_works)


def trends(
    corpus: CorpusOrName,
    by: str = "topic",
    *,
    rising: bool = False,
    fading: bool = False,
    years: int | None = None,
    of: str | None = None,
    false_discoveries: float = 0.05,
    where: Where = None,
    exclude: Names = None,
    limit: int | None = None,
) -> pd.DataFrame:
    """Which groups or single works are rising or fading beyond chance, the surest first.

    `change` is the yearly change against all others, so 0.05 is 5% a year, and has a 95%
    interval. `luck` is its p-value. A `trend` is `steady` unless it is beyond chance.

    Args:
        by: `work`, which is compared with works of its age, or any kind of group or column.
        rising: List only those that are rising.
        fading: List only those that are fading.
        years: How many of the last complete years to take. By default twice the median age of a
            citation, and at least ten.
        of: Whether a group's share is of `publications`, the default, or of `citations`.
        false_discoveries: The share of those marked that may be luck.
        where: For works, which to test. For groups, the publications to take shares of.
        exclude: Ids to leave out, with the citations that they make and receive.
    """
    check_limit(limit)
    check_false_discoveries(false_discoveries)
    queries, conditions = queries_of(corpus), parse_conditions(where)
    window = Window.of(queries.corpus, years, [resolve(queries, id_) for id_ in as_names(exclude)])
    wanted = [RISING] * rising + [FADING] * fading
    return list_trends(window, by, of, conditions, wanted, false_discoveries, limit)
