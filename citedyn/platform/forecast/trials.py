"""Scoring a forecaster at earlier cutoffs, for its record."""

from citedyn.platform.forecast.backtest import PROTOCOLS, focal, judge, sample, top_prospects
from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.forecast.hindcasts import Hindcast, hindcasts
from citedyn.platform.forecast.record import Record, Trial
from citedyn.platform.forecast.task import Task

NAIVE = "recent"
_MOST_SCORED = 5_000  # at each cutoff
# A sparse corpus has few publications with the backtest's five citations, so fewer will do.
_THRESHOLDS, _ENOUGH_SCORED = (5, 3, 1, 0), 30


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
