"""Tables of groups: a row for each, or the works and career of one."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from citedyn.arguments import check_limit
from citedyn.errors import CitedynError, NotFoundError
from citedyn.platform.analysis.grouping import existing_groups, groups_called, kind_of, topic_column
from citedyn.platform.analysis.queries.base import GroupWorks
from citedyn.platform.corpus import Corpus
from citedyn.platform.coverage import Coverage
from citedyn.platform.groups.base import Groups
from citedyn.platform.groups.kinds import TOPIC
from citedyn.platform.metadata import UNDATED
from citedyn.platform.selection import Selection
from citedyn.platform.stats.indicators import (
    INDICATORS,
    LEAST_FOR_INTERVAL,
    MEANS,
    Indicators,
    h_index,
)
from citedyn.platform.stats.measures.normalised import NO_FIELD, Standing, fields_of, standing

SORTS = (*INDICATORS, "name")
# Set against their own field or topic, all of these would be average.
_COMPARED_BY_YEAR = (TOPIC, "community", "field")
_MOST_NAMED = 5


class Counting(NamedTuple):
    """source_citations: count the publisher's citations in place of those within the corpus."""

    fractional: bool = False
    source_citations: bool = False
    exclude: Sequence[str] = ()


USUAL_COUNTING = Counting()


class Ranking(NamedTuple):
    sort: str = "citations"
    least: int = 1
    limit: int | None = None

    @classmethod
    def of(cls, sort: str, least: int | None, limit: int | None) -> "Ranking":
        """A mean is ranked among groups with enough publications, or single works would lead."""
        if sort not in SORTS:
            raise CitedynError(f"Cannot sort groups by {sort!r}. Choose from: {', '.join(SORTS)}.")
        check_limit(limit)
        return cls(sort, least or (LEAST_FOR_INTERVAL if sort in MEANS else 1), limit)


def group_table(
    corpus: Corpus, by: str, listed: np.ndarray, counting: Counting, ranking: Ranking
) -> pd.DataFrame:
    """Of the `listed` publications, which are still compared with all of the corpus."""
    kept = listed.copy()
    kept[corpus.locate(counting.exclude)] = False
    groups = existing_groups(corpus, by).among(kept)
    indicators = indicators_of(corpus, by, groups, counting)
    table = _named(groups, indicators)[groups.sizes >= ranking.least]
    order = list(dict.fromkeys([ranking.sort, "citations", "publications", "id"]))
    ascending = [name in ("id", "name") for name in order]
    best = table.sort_values(order, ascending=ascending, key=_numerically)[: ranking.limit]
    best = best.join(indicators.intervals(best.index.to_numpy())).reset_index(drop=True)
    best.attrs["left_out"] = len(table) - len(best)
    return best


def measured_groups(
    corpus: Corpus, by: str, groups: Groups, exclude: Sequence[str]
) -> pd.DataFrame:
    """Every group's row, in their own order."""
    kept = np.ones(len(corpus), dtype=bool)
    kept[corpus.locate(exclude)] = False
    indicators = indicators_of(corpus, by, groups.among(kept), Counting(exclude=exclude))
    return _named(groups, indicators).join(indicators.intervals(np.arange(len(groups))))


def indicators_of(corpus: Corpus, by: str, groups: Groups, counting: Counting) -> Indicators:
    citations, is_counted = _citations(corpus, counting)
    rows = Selection.of(corpus, counting.exclude).positions
    rows = rows[is_counted[rows]]
    fields = np.full(len(corpus), NO_FIELD)
    if (kind_of(corpus, by) or by) not in _COMPARED_BY_YEAR:
        fields = fields_of(corpus, partial(topic_column, corpus))
    values = np.full((2, len(corpus)), np.nan)
    values[:, rows] = standing(citations[rows], corpus.years[rows], fields[rows])
    return Indicators(groups, citations, Standing(*values), counting.fractional)


def group_works(corpus: Corpus, by: str, text: str) -> GroupWorks:
    groups, found = groups_called(corpus, by, text)
    if len(found) > 1:
        raise _several(groups, found, text)
    if len(found) == 0:
        raise unknown_group(corpus.title, by, text)
    indicators = indicators_of(corpus, by, groups, USUAL_COUNTING)
    (row,) = (
        _named(groups, indicators).join(indicators.intervals(found), how="right").to_dict("records")
    )
    members = groups.members(found[0])
    received = np.isin(corpus.cited, members)
    return GroupWorks(
        kind_of(corpus, by) or by,
        row,
        corpus.describe(members).assign(citations=corpus.citation_counts[members]),
        np.searchsorted(members, corpus.cited[received]),
        corpus.years[corpus.citing[received]],
    )


def unknown_group(corpus: str, by: str | None, text: str) -> NotFoundError:
    return NotFoundError(
        f"No {by or 'author, venue, institution or topic'} in {corpus} has the id or name "
        f"{text!r}. Find ids with `citedyn groups`."
    )


def profile(found: GroupWorks, coverage: Coverage) -> dict[str, Any]:
    """A group's measures, its `works` from the most cited, and its `career`."""
    works = found.works.sort_values("citations", ascending=False, kind="stable", ignore_index=True)
    return {"by": found.kind, **found.row, "works": works, "career": _career(found, coverage)}


def _career(found: GroupWorks, coverage: Coverage) -> pd.DataFrame:
    """In each year: publications, citations received, and the h-index at its end."""
    published = found.works["year"].fillna(UNDATED).to_numpy(np.int64)
    is_covered = coverage.covers(published)
    counts = is_covered[found.cited] & coverage.covers(found.citing_years)
    counts &= found.citing_years >= published[found.cited]
    cited, when = found.cited[counts], found.citing_years[counts]
    rows, so_far = [], np.zeros(len(published), dtype=np.int64)
    for year in range(published[is_covered].min(initial=UNDATED), coverage.years.stop):
        so_far += (new := np.bincount(cited[when == year], minlength=len(published)))
        (index,) = h_index(np.zeros_like(so_far), so_far, 1)
        rows.append([year, (published == year).sum(), new.sum(), index])
    return pd.DataFrame(rows, columns=["year", "publications", "citations", "h_index"], dtype=int)


def _citations(corpus: Corpus, counting: Counting) -> tuple[np.ndarray, np.ndarray]:
    """(N,) counts, and who has one."""
    if not counting.source_citations:
        return corpus.citation_counts, np.ones(len(corpus), dtype=bool)
    if not corpus.has_self_citations:
        raise CitedynError(
            "A publisher's count includes self-citations, so they cannot be left out of it. "
            "Keep them, or leave out --source-citations."
        )
    schema, name = corpus.metadata.schema, "source_citations"
    if name not in schema.names or not pa.types.is_integer(schema.field(name).type):
        raise CitedynError(
            f"The source of {corpus.title} gave no counts of its own. Leave out --source-citations."
        )
    counts = corpus.column(name).fill_null(-1).to_numpy()
    return counts.clip(0, UNDATED), counts >= 0


def _named(groups: Groups, indicators: Indicators) -> pd.DataFrame:
    named = pd.DataFrame({"id": groups.ids.to_pandas(), "name": groups.names.to_pandas()})
    return named.join(indicators.table())


def _numerically(column: pd.Series) -> pd.Series:
    """So that a team size of 10 comes after one of 9."""
    if column.name == "name" and (numbers := pd.to_numeric(column, errors="coerce")).notna().all():
        return numbers
    return column


def _several(groups: Groups, found: np.ndarray, text: str) -> CitedynError:
    largest = found[np.argsort(-groups.sizes[found], kind="stable")][:_MOST_NAMED]
    choices = (f"{groups.ids[n].as_py()!r} with {groups.sizes[n]:,}" for n in largest)
    return CitedynError(
        f"{text!r} names {len(found)} groups. Choose by id; those with most works are "
        f"{', '.join(choices)}."
    )
