"""Snapshots of a task's corpus: today's, and those of earlier cutoffs in its likeness.

If the last year is unfinished, the year after each earlier cutoff is cut short in the same way, so
that the default forecaster learns what so much of a year is worth.
"""

from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.forecast.covariates import Covariates
from citedyn.platform.forecast.features import citation_features
from citedyn.platform.forecast.records import Records
from citedyn.platform.forecast.snapshot import PRIOR_CITATIONS, Snapshot
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.unfinished import MOST_SEEN
from citedyn.platform.forecast.volumes import AgePeriodModel
from citedyn.platform.models.histories import Histories
from citedyn.platform.network import Network

# Ids follow the calendar if this share of the citations within a year go to an earlier one.
_BACKWARDS = 0.75
_NOBODY = np.empty(0, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Timeline:
    """counts: (N, A) the complete years' citations by publication and age.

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
        counts, records = Histories.of(past).counts, Records.of(task.known, covariates)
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

    def describe(self, now: Snapshot, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """(B, F) the features of some of a snapshot's rows."""
        columns = chain(citation_features(now, self.counts), self.records.features(now))
        shape = now.rows[rows].shape
        return np.fromiter((column[rows] for column in columns), np.dtype((np.float32, shape))).T

    def today(self) -> Snapshot:
        task = self.task
        newcomers = np.arange(task.past.size, task.known.size)
        return Snapshot(task.known, task.cutoff, self.baseline, self.share, newcomers)

    def at(self, origin: int) -> Snapshot:
        if not self.share:
            return Snapshot(self.task.past.until(origin), origin, self.baseline, 0, _NOBODY)
        whole = self.task.past.until(origin + 1)
        start = whole.size_by(origin)
        order = start + np.argsort(self.arrival[start : whole.size], kind="stable")
        newcomers = np.sort(order[: int(np.ceil(self.share * len(order)))])
        begun = cut_short(whole, start, newcomers)
        share = _to_earlier_years(begun, origin) + PRIOR_CITATIONS * self.share
        share /= _to_earlier_years(whole, origin) + PRIOR_CITATIONS
        return Snapshot(begun, origin, self.baseline, min(share, MOST_SEEN), newcomers)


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
