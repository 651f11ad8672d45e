"""Every forecaster by name: the default, the naive rules and the published models."""

from collections.abc import Callable
from functools import partial

import numpy as np

from citedyn.errors import CitedynError
from citedyn.memory import importing
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.unfinished import updated
from citedyn.platform.forecast.volumes import future_volumes
from citedyn.platform.models import MODELS
from citedyn.platform.models.distributions import Forecast, Predictor, Rule
from citedyn.platform.models.prediction import Future
from citedyn.platform.network import Volumes

FALLBACK = "ltcm"
LEAST_HISTORY = 5
LEAST_CITATIONS = 600
LEAST_EARLY_CITATIONS = 50
_RECENT_YEARS = 2


def check_forecaster(name: str) -> None:
    if name not in FORECASTERS:
        raise CitedynError(
            f"There is no forecaster {name!r}. Choose from {', '.join(FORECASTERS)}."
        )


def default_caveat(task: Task) -> str | None:
    """What a user of the default forecaster should know about this history."""
    if not can_learn(task):
        return (
            f"Too little history to learn from, so the default falls back to {FALLBACK}. It needs "
            f"{LEAST_HISTORY} years and {LEAST_CITATIONS} citations, {LEAST_EARLY_CITATIONS} of "
            f"them before the last {LEAST_HISTORY - 2} years. Take the intervals as rough."
        )
    if task.horizon > task.history - 2:
        return (
            f"Earlier cutoffs show only {task.history - 2} years ahead. "
            "Later years and their intervals are extrapolated."
        )
    return None


def can_learn(task: Task) -> bool:
    # A corpus that began with a trickle has no earlier cutoff worth learning from.
    earlier = task.past.citation_count_by(task.cutoff - LEAST_HISTORY + 2)
    enough = task.past.citation_count >= LEAST_CITATIONS and earlier >= LEAST_EARLY_CITATIONS
    return enough and task.history >= LEAST_HISTORY


def _default(task: Task) -> Predictor:
    if not can_learn(task):
        return updated(FORECASTERS[FALLBACK](task), task)
    with importing():  # LightGBM takes a second
        from citedyn.platform.forecast.learned import learn

    return learn(task)


def _constant(rates: np.ndarray, horizon: int) -> Predictor:
    def predict(rows: np.ndarray) -> Forecast:
        yearly = np.repeat(rates[rows, None], horizon, axis=1)
        return Forecast(Rule.of(yearly), Rule.of(yearly.cumsum(axis=1)))

    return predict


def _zero(task: Task) -> Predictor:
    return _constant(np.zeros(task.past.size), task.horizon)


def _recent(task: Task) -> Predictor:
    """The last two years' rate; one year's for a publication that has had only one."""
    past = task.past
    cited = past.cited[past.citation_count_by(task.cutoff - _RECENT_YEARS) :]
    years = np.minimum(task.cutoff - past.years + 1, _RECENT_YEARS)
    return _constant(np.bincount(cited, minlength=past.size) / years, task.horizon)


def _modelled(name: str, task: Task) -> Predictor:
    def volumes(rng: np.random.Generator) -> Volumes:
        return task.true_volumes or future_volumes(task.past, task.cutoff, task.horizon, rng)

    future = Future(task.past, task.cutoff, task.horizon, task.seed, volumes)
    return task.model(name).predictor(future)


FORECASTERS: dict[str, Callable[[Task], Predictor]] = {
    "default": _default,
    "zero": _zero,
    "recent": _recent,
    **{name: partial(_modelled, name) for name in sorted(MODELS, reverse=True)},
}
