"""Snapshots of a task's corpus: today's, and those of earlier cutoffs in its likeness.

If the last year is unfinished, the year after each earlier cutoff is cut short in the same way, so
that the default forecaster learns what so much of a year is worth.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.forecast.covariates import Covariates
from citedyn.platform.forecast.features import CITATION_FEATURES, citation_features
from citedyn.platform.forecast.focus import EVERY_ROW, Focus, Rows
from citedyn.platform.forecast.records import Records
from citedyn.platform.forecast.snapshot import PRIOR_CITATIONS, Snapshot
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.unfinished import MOST_SEEN
from citedyn.platform.forecast.volumes import AgePeriodModel
from citedyn.platform.network import Network

# Ids follow the calendar if this share of the citations within a year go to an earlier one.
_BACKWARDS = 0.75
# The youngest ages have a head start for each of the first leads, from the last years' cohorts.
_YOUNG_AGES, _OWN_LEADS, _COHORTS = 2, 3, 6
_COHORT_MEMORY = 0.6  # how soon works are first cited drifts, so older cohorts count for less
_EVEN_START = 5  # citations, by which a head start leans towards none
_NOBODY = np.empty(0, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Timeline:
    """counts: (N, Y) the complete years' citations by publication and calendar year.

    share: how much of the unfinished year's citations have come, or 0 without such a year.
    arrival: (N,) sorts the publications of each year in the order in which they appeared.
    """

    task: Task
    baseline: AgePeriodModel
    counts: csr_array
    records: Records
    share: float
    arrival: np.ndarray

    @classmethod
    def of(cls, task: Task) -> Self:
        past, baseline = task.past, AgePeriodModel.of(task.past, task.cutoff, task.horizon)
        covariates = task.reader() if task.reader else Covariates()
        counts, records = _yearly_counts(task), Records.of(task.known, covariates)
        if not task.unfinished:
            return cls(task, baseline, counts, records, 0, _NOBODY)
        cohorts, sizes = np.unique(past.years, return_counts=True)
        expected = sizes @ baseline.expected_after(cohorts, task.cutoff, 1)[:, 0]
        share = (_to_earlier_years(task.unfinished, task.cutoff) + PRIOR_CITATIONS) / expected
        intensity = baseline.intensity.copy()
        intensity[-task.horizon :] *= max(share / MOST_SEEN, 1)
        baseline = replace(baseline, intensity=intensity)
        arrival = _arrival(task, covariates.season)
        return cls(task, baseline, counts, records, min(share, MOST_SEEN), arrival)

    def describe(self, now: Snapshot, rows: Rows = EVERY_ROW, records: bool = True) -> np.ndarray:
        """(B, F) the features of some of a snapshot's rows, with or without those of `records`."""
        focus = Focus.on(now, rows)
        columns = chain(citation_features(focus), self.records.features(focus) if records else ())
        column_type = np.dtype((np.float32, now.age[rows].shape))
        count = CITATION_FEATURES + records * self.records.feature_count
        return np.fromiter((column[focus.wanted] for column in columns), column_type, count).T

    def today(self) -> Snapshot:
        task = self.task
        newcomers = np.arange(task.past.size, task.known.size)
        return Snapshot(task.known, task.cutoff, self.baseline, self.counts, self.share, newcomers)

    def at(self, origin: int) -> Snapshot:
        if not self.share:
            past = self.task.past.until(origin)
            return Snapshot(past, origin, self.baseline, self.counts, 0, _NOBODY)
        whole = self.task.past.until(origin + 1)
        start = whole.size_by(origin)
        order = start + np.argsort(self.arrival[start : whole.size], kind="stable")
        newcomers = np.sort(order[: int(np.ceil(self.share * len(order)))])
        begun = cut_short(whole, start, newcomers)
        share = _to_earlier_years(begun, origin) + PRIOR_CITATIONS * self.share
        share /= _to_earlier_years(whole, origin) + PRIOR_CITATIONS
        return Snapshot(begun, origin, self.baseline, self.counts, min(share, MOST_SEEN), newcomers)

    def expected(self, now: Snapshot, rows: np.ndarray, horizon: int) -> np.ndarray:
        """(B, H) the citations still to come to an average publication of each row's age."""
        expected = now.expected(rows, horizon)
        if self.share:
            ages, leads = now.age[rows, None], np.arange(horizon)
            expected *= self._head_starts[
                ages.clip(max=_YOUNG_AGES), leads.clip(max=_OWN_LEADS - 1)
            ]
        return expected

    @cached_property
    def _head_starts(self) -> np.ndarray:
        """(ages + 1, leads) how far the youngest ran ahead of their cohort's average.

        The works that an unfinished year already has are its eldest, and young works are cited
        more late in a year than early. Both pass too soon for a correction that is smooth in time.
        """
        came, expected = np.full((2, _YOUNG_AGES + 1, _OWN_LEADS), float(_EVEN_START))
        for back in range(1, min(_COHORTS, self.task.history - 2) + 1):
            then, reach = self.at(self.task.cutoff - back), min(back, _OWN_LEADS)
            weight = _COHORT_MEMORY ** (back - 1 - np.arange(reach))
            for age in range(_YOUNG_AGES):
                rows = np.flatnonzero(then.age == age)
                came[age, :reach] += weight * self.outcomes(then, rows, reach).sum(axis=0)
                expected[age, :reach] += weight * then.expected(rows, reach).sum(axis=0)
        return came / expected

    def outcomes(self, then: Snapshot, rows: np.ndarray, horizon: int) -> np.ndarray:
        """(B, H) the citations that were still to come at an earlier cutoff."""
        first = then.origin + 1 - then.network.first_year
        came = self.counts[then.rows[rows]][:, first : first + horizon].toarray().astype(int)
        came[:, 0] -= then.seen[rows]
        return came


def _yearly_counts(task: Task) -> csr_array:
    past = task.past
    cells = past.cited, past.citation_years - past.first_year
    shape = task.known.size, task.cutoff - past.first_year + 1
    # Unlike the matrix that adds up the repeats, its copy keeps no room for them.
    return csr_array((np.ones(past.citation_count, np.float32), cells), shape=shape).copy()


def cut_short(network: Network, start: int, newcomers: np.ndarray) -> Network:
    """With only the first `start` publications, and the ascending `newcomers` of the last year."""
    rows = np.append(np.arange(start), newcomers)
    place = np.full(network.size, -1, dtype=np.int32)
    place[rows] = np.arange(len(rows))
    edges = np.searchsorted(network.citing, start)
    citing, cited = place[network.citing[edges:]], place[network.cited[edges:]]
    kept = (citing >= 0) & (cited >= 0)
    citing = np.append(network.citing[:edges], citing[kept])
    cited = np.append(network.cited[:edges], cited[kept])
    return Network(network.years[rows], citing, cited)


def _to_earlier_years(network: Network, origin: int) -> int:
    """The citations after `origin` to the publications up to it."""
    return int(np.sum(network.cited[network.citation_count_by(origin) :] < network.size_by(origin)))


def _arrival(task: Task, season: np.ndarray | None) -> np.ndarray:
    """By date, or else by id if ids are given out in order, or else at random."""
    past = task.past
    chance = np.random.default_rng(task.seed).random(past.size)
    if season is not None:
        return np.where(np.isnan(season[: past.size]), chance, season[: past.size] + chance / 1e3)
    within = past.citation_years == past.years[past.cited]
    backwards = np.sum(past.cited[within] < past.citing[within])
    return np.arange(past.size) if backwards > _BACKWARDS * (within.sum() + 1) else chance
