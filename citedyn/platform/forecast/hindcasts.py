"""A task's forecaster run again from earlier cutoffs, where what came is known.

Each run starts from nothing and sees only its own past, so its errors are out of sample.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from scipy.sparse import csr_array

from citedyn.platform.forecast.forecasters import FORECASTERS, can_learn
from citedyn.platform.forecast.task import Task
from citedyn.platform.models import MODELS
from citedyn.platform.models.distributions import Predictor
from citedyn.platform.models.prediction import new_citations

# Together they cost about as much as the forecast. At a third of the effort, the default's error
# at twelve development cutoffs was the same, and its intervals held 2 points less often.
MOST_HINDCASTS = 3
# What any model needs: years enough for citations to rise and fall with age, and some to hold out.
_SHORTEST_HISTORY, _LEAST_CITATIONS = 3, 100


class Hindcast(NamedTuple):
    """actual: (N, H) the citations that came."""

    task: Task
    predict: Predictor
    actual: csr_array


def hindcasts(task: Task, model: str) -> Iterator[Hindcast]:
    """Earliest first, and one at a time, since each holds a whole forecaster."""
    for earlier in earlier_tasks(task, model):
        actual = new_citations(task.past, earlier.cutoff, earlier.horizon)
        yield Hindcast(earlier, FORECASTERS[model](earlier), actual)


def earlier_tasks(task: Task, model: str) -> list[Task]:
    """Earliest first. The horizon is the task's, or else the longest that the history allows.

    A fitted model cannot be had for less effort, so it gets one.
    """
    is_learned = model == "default" and can_learn(task)
    is_fitted = model in MODELS or (model == "default" and not is_learned)
    most = 1 if is_fitted else MOST_HINDCASTS

    def allows(cutoff: int, horizon: int) -> bool:
        then = Task(task.past.until(cutoff), cutoff, horizon)
        if then.past.citation_count < _LEAST_CITATIONS or then.history < max(
            horizon, _SHORTEST_HISTORY
        ):
            return False
        return can_learn(then) or not is_learned

    horizon = next((h for h in range(task.horizon, 0, -1) if allows(task.cutoff - h, h)), 0)
    if not horizon:
        return []
    # The further apart, the fewer years they share.
    latest, steps = task.cutoff - horizon, range((horizon + 1) // 2, 0, -1)
    step = next((s for s in steps if allows(latest - s * (most - 1), horizon)), 1)
    cutoffs = [c for c in range(latest - step * (most - 1), latest + 1, step) if allows(c, horizon)]
    return [replace(task.earlier(c, horizon), effort=1 / MOST_HINDCASTS) for c in cutoffs]
