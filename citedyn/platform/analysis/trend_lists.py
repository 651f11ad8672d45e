"""Lists of trends, narrowed, named and explained."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from citedyn.errors import CitedynError
from citedyn.platform.analysis import trends
from citedyn.platform.analysis.grouping import existing_groups, groups_of, kind_of
from citedyn.platform.analysis.listing import meeting
from citedyn.platform.analysis.trends import FADING, RISING, Window
from citedyn.platform.conditions import Condition
from citedyn.platform.corpus import Corpus
from citedyn.platform.groups.base import Groups
from citedyn.platform.groups.kinds import TOPIC
from citedyn.platform.stats.trends.shares import LEAST_COUNT, LEAST_YEARS

WORK = "work"


class Narrowed(NamedTuple):
    """A corpus's `groups`, the (N,) publications to count, and the (G,) groups to show."""

    groups: Groups
    counted: np.ndarray
    shown: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, by: str, conditions: Sequence[Condition]) -> Self:
        """A condition on the groups themselves only picks rows: alone, a group has every share."""
        groups = (
            groups_of(corpus, by) if _kind(corpus, by) == TOPIC else existing_groups(corpus, by)
        )
        own = [c for c in conditions if _kind(corpus, c.column) == _kind(corpus, by)]
        counted = meeting(corpus, [c for c in conditions if c not in own])
        return cls(groups, counted, groups.among(counted & meeting(corpus, own)).sizes > 0)

    def naming(self, numbers: np.ndarray) -> pd.DataFrame:
        texts = {"id": self.groups.ids, "name": self.groups.names}
        return pd.DataFrame({n: values.take(numbers).to_pandas() for n, values in texts.items()})


def _kind(corpus: Corpus, column: str) -> str:
    return TOPIC if column == "community" else kind_of(corpus, column) or column


def list_trends(
    window: Window,
    by: str,
    of: str | None,
    conditions: Sequence[Condition],
    wanted: Sequence[str],
    false_discoveries: float,
    limit: int | None,
) -> pd.DataFrame:
    """The rows whose trend is `wanted`, or with none wanted all that could be tested."""
    corpus, of = window.past.corpus, _counted(by, of)
    if len(window.years) < LEAST_YEARS:
        raise CitedynError(
            f"A trend needs {LEAST_YEARS} complete years, and {corpus.title} has "
            f"{len(window.years)}. Load more years, or see: citedyn coverage CORPUS"
        )
    if by == WORK:
        found = trends.work_trends(window)
        found = trends.with_verdicts(
            found[meeting(corpus, conditions)[found.index]], false_discoveries
        )
    else:
        narrowed = Narrowed.of(corpus, by, conditions)
        if _kind(corpus, by) == TOPIC:
            found = trends.topic_trends(window, narrowed.groups, of, narrowed.counted)
        else:
            found = trends.group_trends(window, narrowed.groups.among(narrowed.counted), of)
        found = trends.with_verdicts(found, false_discoveries)
        found = found[narrowed.shown[found.index]]
    note = summary(found, window, by, of)
    found = (found[found["trend"].isin(wanted)] if wanted else found)[:limit]
    rows = found.index.to_numpy()
    named = corpus.describe(rows) if by == WORK else narrowed.naming(rows)
    table = pd.concat([named, found.reset_index(drop=True)], axis=1)
    table.attrs["notes"] = [note]
    return table


def summary(found: pd.DataFrame, window: Window, by: str, of: str) -> str:
    if not window.years:
        return "No year is complete, so there are no trends."
    span = f"from {window.years[0]} to {window.years[-1]}"
    if found.empty:
        return (
            f"No {by} has enough {of} {span} to show a trend. That takes {LEAST_COUNT} of its own "
            f"and {LEAST_COUNT} of others, and {LEAST_YEARS} years."
        )
    rising, fading = ((found["trend"] == trend).sum() for trend in (RISING, FADING))
    share = "the citations to works of the same age" if by == WORK else f"each year's {of}"
    return (
        f"By share of {share} {span}: {rising:,} rising and {fading:,} fading, of "
        f"{len(found):,} with {LEAST_COUNT} {of} or more."
    )


def _counted(by: str, of: str | None) -> str:
    choices = ["citations"] if by == WORK else list(trends.COUNTED)
    if of is not None and of not in choices:
        raise CitedynError(f"With --by {by}, give --of as {' or '.join(choices)}, not {of!r}.")
    return of or choices[0]
