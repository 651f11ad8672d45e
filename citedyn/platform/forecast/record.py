"""A forecaster's track record on a corpus: how it did at earlier cutoffs, in one line."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from citedyn.platform.forecast.backtest import PROTOCOLS, TOP, focal, judge, sample, top_prospects
from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.forecast.hindcasts import Hindcast, hindcasts
from citedyn.platform.forecast.task import Task

NAIVE = "recent"
_MOST_SCORED = 5_000  # at each cutoff
# A sparse corpus has few publications with the backtest's five citations, so fewer will do.
_THRESHOLDS, _ENOUGH_SCORED = (5, 3, 1, 0), 30


class Trial(NamedTuple):
    """The scores at one earlier cutoff. The arrays are (B,), but for that of the top prospects."""

    cutoff: int
    years: int
    error: np.ndarray
    naive_error: np.ndarray
    covered: np.ndarray
    top_covered: np.ndarray


@dataclass(frozen=True)
class Record:
    """`scored` counts each of the `subjects` once at each of the `cutoffs`, of which there may be
    none. The errors are a backtest's total errors."""

    subjects: str
    level: float
    cutoffs: Sequence[int] = ()
    years: int = 0
    scored: int = 0
    error: float | None = None
    naive_error: float | None = None
    coverage: float | None = None
    top_coverage: float | None = None

    @classmethod
    def of(cls, trials: Sequence[Trial], subjects: str, level: float) -> Self:
        trials = [trial for trial in trials if len(trial.error)]
        if not trials:
            return cls(subjects, level)
        cutoffs, years, *scores = zip(*trials, strict=True)
        pooled = [np.concatenate(parts) for parts in scores]
        means = (float(values.mean()) if len(values) else None for values in pooled)
        return cls(subjects, level, list(cutoffs), years[0], len(pooled[0]), *means)

    def __str__(self) -> str:
        if not self.cutoffs:
            return (
                "No record on this corpus: its history is too short to test a forecast of "
                f"{self.subjects} at an earlier cutoff."
            )
        *earlier, latest = map(str, self.cutoffs)
        cutoffs = f"{', '.join(earlier)} and {latest}" if earlier else latest
        top = "" if self.top_coverage is None else f" ({self.top_coverage:.0%} for the top {TOP})"
        return (
            f"Record on this corpus, {self.years} year{'s' * (self.years > 1)} ahead from "
            f"{cutoffs}: error {self.error:.2f} against {self.naive_error:.2f} for repeating the "
            f"recent rate; {self.level * 100:g}% intervals held {self.coverage:.0%} of "
            f"{self.scored:,} outcomes for {self.subjects}{top}."
        )


def track_record(task: Task, model: str, level: float) -> Record:
    trials = [_trial(hindcast, level) for hindcast in hindcasts(task, model)]
    return Record.of(trials, "publications", level)


def _trial(hindcast: Hindcast, level: float) -> Trial:
    task, predict, came = hindcast
    for threshold in _THRESHOLDS:
        rows = focal(task, PROTOCOLS["standard"]._replace(least_citations=threshold))
        if len(rows) >= _ENOUGH_SCORED:
            break
    rows = sample(rows, _MOST_SCORED, task.seed)
    own, naive = (judge(each, rows, came, level) for each in (predict, FORECASTERS[NAIVE](task)))
    top = judge(predict, top_prospects(task, predict), came, level)
    errors = own.total_error, naive.total_error
    return Trial(task.cutoff, task.horizon, *errors, own.covered, top.covered)
