"""How a manuscript's forecast did for the works that came after an earlier cutoff."""

from dataclasses import replace

import numpy as np

from citedyn.errors import CitedynError
from citedyn.platform.forecast.backtest import sample
from citedyn.platform.forecast.hindcasts import earlier_tasks
from citedyn.platform.forecast.scoring import coverage, log_error
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.track_record import Record, Trial
from citedyn.platform.suggesting.index import CitationIndex
from citedyn.platform.suggesting.prospects import NewWorkModel, citations_until

_MOST_SCORED, _DRAWS = 1_000, 500


def manuscript_record(index: CitationIndex, task: Task, level: float) -> Record:
    """At one cutoff, since the model cannot be had for less effort."""
    trials = [_trial(index, then, level) for then in earlier_tasks(task, "manuscript")[-1:]]
    record = Record.of([trial for trial in trials if trial], "new works", level)
    return replace(record, naive_rule="an earlier year's median")


def _trial(index: CitationIndex, task: Task, level: float) -> Trial | None:
    def cohort(year: int) -> np.ndarray:
        """Its works that cite something known before it."""
        works = np.arange(index.published_by(year - 1), index.published_by(year))
        return np.asarray(works[index.reference_matrix[works] @ (index.known_from < year) > 0])

    works = sample(cohort(task.cutoff + 1), _MOST_SCORED, task.seed)
    if len(works) == 0:
        return None
    try:
        model = NewWorkModel.learn(index, task)
    except CitedynError:  # nothing had been cited by then
        return None
    total = model.predict(index.reference_matrix[works], _DRAWS).total.last()
    actual = citations_until(index, works, task.cutoff + task.horizon)
    earlier = citations_until(index, cohort(task.cutoff + 1 - task.horizon), task.cutoff)
    naive = np.median(earlier) if len(earlier) else 0
    errors = log_error(total.summary(level)[1], actual), log_error(np.array(naive), actual)
    return Trial(task.cutoff, task.horizon, *errors, coverage(total, actual, level))
