"""Joint forecasts for a corpus's authors, venues, topics or any other groups."""

from collections.abc import Iterator
from functools import cache, cached_property, partial

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from citedyn.errors import CitedynError, NotFoundError
from citedyn.platform.analysis.forecasting import Outlook
from citedyn.platform.analysis.grouping import (
    groups_called,
    groups_of,
    kind_of,
    unnamed_topics,
    with_new_topics,
)
from citedyn.platform.analysis.schema import DERIVED
from citedyn.platform.corpus import positions_of
from citedyn.platform.forecast.futures import Futures
from citedyn.platform.forecast.group_tables import ListedGroups, group_tables
from citedyn.platform.forecast.grouping import Grouping, memberships, sizes_of
from citedyn.platform.forecast.joint import LEAST_WORKS, LearnedShocks, learn_shocks
from citedyn.platform.forecast.tables import expected_totals
from citedyn.platform.forecast.track_record import Record
from citedyn.platform.groups.base import Groups
from citedyn.platform.groups.kinds import TOPIC
from citedyn.platform.narrowing import corpus_until
from citedyn.progress import caveat

# Finding a larger corpus's topics at four cutoffs would take several times as long as the forecast.
# The share that is learned for its groups then takes in what their topics have in common.
_MOST_WITH_TOPICS = 200_000


class Groupings:
    """The groups of one kind at an outlook's cutoff, and at earlier ones.

    Without a cutoff of the user's they are the corpus's own, with the ids that `groups` shows.
    """

    def __init__(self, outlook: Outlook, by: str) -> None:
        self.outlook, self.by, whole = outlook, by, outlook.selection.corpus
        self.corpus = whole
        if not outlook.is_latest:
            self.corpus = with_new_topics(corpus_until(whole, outlook.task.cutoff))
        self.kind, self.groups = kind_of(self.corpus, by), groups_of(self.corpus, by)
        if len(self.groups) == 0:
            raise CitedynError(
                f"No publication of {whole.title} up to {outlook.task.cutoff} has any {by}. "
                "Give another --by, such as topic."
            )
        self.at = cache(self._at)

    @property
    def has_h_index(self) -> bool:
        return self.kind == "author"

    def called(self, names: list[str]) -> np.ndarray:
        """The groups with these ids or names, without repeats. A name gives all who bear it."""
        found = [np.empty(0, dtype=int)]
        for name, place in zip(names, positions_of(names, self.groups.ids), strict=True):
            found.append(groups_called(self.corpus, self.by, name)[1] if place < 0 else place[None])
            if len(found[-1]) == 0:
                when = "" if self.outlook.is_latest else f" by {self.outlook.task.cutoff}"
                raise NotFoundError(
                    f"There is no {self.by} with the id or name {name!r}{when}. "
                    f"List them with: citedyn groups CORPUS --by {self.by}"
                )
        return pd.unique(np.concatenate(found))

    def _at(self, year: int) -> Grouping:
        """Topics and computed columns rest on citations, so they are found anew for each year."""
        then, is_now = partial(corpus_until, self.corpus, year), year >= self.outlook.task.cutoff
        if self.kind == TOPIC:
            topics = self._over_rows(self.groups if is_now else unnamed_topics(then()), year)
            return Grouping(topics, topics)
        groups = groups_of(then(), self.by) if self.by in DERIVED and not is_now else self.groups
        members = self._over_rows(groups, year)
        if self.outlook.past.network.size > _MOST_WITH_TOPICS:
            return Grouping(members, csr_array((0, members.shape[1])))
        return Grouping(members, self._over_rows(unnamed_topics(then()), year))

    def _over_rows(self, groups: Groups, year: int) -> csr_array:
        then = self.outlook.selection.until(year)
        row = then.row_of_each()
        kept = row[groups.publication] >= 0
        shape = (len(groups), then.network.size)
        return memberships(groups.group[kept], row[groups.publication[kept]], shape)


class GroupOutlook:
    """The forecast of groups' works among `rows`: those of the groups `named`, or of all."""

    def __init__(
        self, outlook: Outlook, by: str, model: str, rows: np.ndarray, named: list[str]
    ) -> None:
        self.outlook, self.model, self.groupings = outlook, model, Groupings(outlook, by)
        self.named = self.groupings.called(named)
        self.grouping = self.groupings.at(outlook.latest(model))
        is_chosen = np.zeros(self.grouping.members.shape[1], dtype=bool)
        is_chosen[rows] = True
        self.members = csr_array(self.grouping.members * is_chosen)
        self.members.eliminate_zeros()
        self._check_members(len(rows))
        self.predict = outlook.predictor(model)

    @property
    def record(self) -> Record:
        subjects = f"groups by {self.groupings.by} with {LEAST_WORKS} works or more"
        return Record.of(self._learned.trials, subjects, self.outlook.level)

    def pages(self, limit: int | None = None) -> Iterator[pa.Table]:
        """Named groups come as they were named. Otherwise those that expect most come first."""
        outlook, groups, chosen = self.outlook, self.groupings.groups, self.named
        if len(chosen) == 0:
            chosen = np.argsort(-expected_totals(self.predict, self.members), kind="stable")
        chosen = chosen[sizes_of(self.members)[chosen] > 0][:limit]
        return group_tables(
            Futures(self.predict, self._learned.shocks, self.grouping, outlook.seed),
            ListedGroups(chosen, groups.ids, groups.names, self.members),
            outlook.task.years,
            outlook.citations[: self.members.shape[1]],
            outlook.level,
            self.groupings.has_h_index,
        )

    def prospects(self, limit: int) -> pd.DataFrame:
        """The last year's row of the groups that expect most."""
        years, table = self.outlook.years, pa.concat_tables(self.pages(limit))
        frame = table.drop_columns("year").to_pandas()[years - 1 :: years]
        return self.outlook.noted(frame.reset_index(drop=True), self.record)

    @cached_property
    def _learned(self) -> LearnedShocks:
        return learn_shocks(self.outlook.task, self.model, self.groupings.at, self.outlook.level)

    def _check_members(self, chosen: int) -> None:
        by, sizes = self.groupings.by, sizes_of(self.members)
        remedy = "Widen --published or --where, or give a later --until."
        if len(empty := self.named[sizes[self.named] == 0]):
            id_ = self.groupings.groups.ids[empty[0]].as_py()
            raise CitedynError(f"The {by} {id_!r} has no publication to forecast. {remedy}")
        if not sizes.any():
            raise CitedynError(f"No publication to forecast has any {by}. {remedy}")
        without = chosen - np.count_nonzero(np.bincount(self.members.indices))
        if without and len(self.named) == 0:
            caveat(f"Leaving out {without:,} publications without any {by}.")
