"""Scoring a forecaster at earlier cutoffs, for its record."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module

import pandas as pd
from threadpoolctl import threadpool_limits

from citedyn.errors import CitedynError
from citedyn.memory import importing
from citedyn.platform.forecast.backtest import PROTOCOLS, focal, sample, score_rows, top_prospects
from citedyn.platform.forecast.forecasters import FORECASTERS, can_learn
from citedyn.platform.forecast.hindcasts import Hindcast, earlier_tasks, hindcasts
from citedyn.platform.forecast.impact import counted_citations, impact_factors
from citedyn.platform.forecast.scoring import coverage, log_error
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.track_record import Record, Trial

NAIVE = "recent"
_MOST_SCORED = 5_000  # at each cutoff
# A sparse corpus has few publications with the backtest's five citations, so fewer will do.
_THRESHOLDS, _ENOUGH_SCORED = (5, 3, 1, 0), 30
_MOST_BESIDE = 3_000_000  # citations, above which two forecasters at once take too much memory


def track_record(task: Task, model: str, level: float) -> Record:
    # Unlike a loop, `map` lets go of each forecaster before the next is made.
    trials = list(map(partial(_trial, level=level), hindcasts(task, model)))
    return Record.of(trials, "publications", level)


@contextmanager
def tracking(task: Task, model: str, level: float) -> Iterator[Callable[[], Record]]:
    """Yields a function that gives the track record. The default's is begun in another thread."""
    work = partial(track_record, task, model, level)
    if model != "default" or not can_learn(task) or task.past.citation_count > _MOST_BESIDE:
        yield work
        return
    # What both threads need is made ready first, so that they share nothing that changes.
    with importing():
        import_module("citedyn.platform.forecast.learned")
    if task.reader:
        task.reader()
    # Each would otherwise put back the limit that the other had set.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(1) as pool:
        yield pool.submit(work).result


def impact_record(task: Task, venues: pd.Series, level: float) -> Record:
    """The errors are those of the citations that make up the factors."""
    trials = []
    for then in earlier_tasks(task, "default"):
        try:
            found, draws = impact_factors(then, venues, level)
        except CitedynError:  # too few years of citations by then
            continue
        came = counted_citations(task.past, then.cutoff, venues)
        actual = came.reindex(found["venue"], fill_value=0).to_numpy()
        forecasts = found[["median", "last_impact_factor"]].to_numpy().T
        own, naive = log_error(forecasts * found["publications"].to_numpy(), actual)
        kept = found["last_impact_factor"].notna().to_numpy()
        covered = coverage(draws, actual, level)[kept]
        trials.append(Trial(then.cutoff, 1, own[kept], naive[kept], covered))
    return replace(Record.of(trials, "venues", level), naive_rule="last year's factor")


def _trial(hindcast: Hindcast, level: float) -> Trial:
    task, predict, came = hindcast
    for threshold in _THRESHOLDS:
        rows = focal(task, PROTOCOLS["standard"]._replace(least_citations=threshold))
        if len(rows) >= _ENOUGH_SCORED:
            break
    rows = sample(rows, _MOST_SCORED, task.seed)
    own, naive = (
        score_rows(each, rows, came, level) for each in (predict, FORECASTERS[NAIVE](task))
    )
    top = score_rows(predict, top_prospects(task, predict), came, level)
    errors = own.total_error, naive.total_error
    return Trial(task.cutoff, task.horizon, *errors, own.covered, top.covered)
