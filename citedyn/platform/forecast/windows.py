"""What the default forecaster learns from: publications at earlier cutoffs, and what followed."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from citedyn.platform.forecast.features import STANDING
from citedyn.platform.forecast.regression import Examples
from citedyn.platform.forecast.snapshot import MIDDLE, Snapshot
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.timeline import Timeline

_BAND_ENDS = (1, 3, 7, 15, 31)
_MOST_ORIGINS = 16
_EXAMPLES = (80_000, 300_000)
_MEMORY = 15
_ACTIVITY_POWER = 0.9
_HELD_OUT_ONE_IN = 5


class TrainingWindow(NamedTuple):
    """Publications as they stood at an earlier cutoff, and (B, H) the years that followed.

    share: how much of the first of those years had passed. Its citations are not in `actual`.
    """

    origin: int
    share: float
    features: np.ndarray
    expected: np.ndarray
    actual: np.ndarray
    held_out: np.ndarray


def earlier_cutoffs(task: Task) -> np.ndarray:
    """Latest first. Each has two years of history or more, and at least one to come."""
    furthest = min(task.history - 2, task.horizon + _MOST_ORIGINS)
    lags = np.linspace(1, furthest, min(max(furthest, 0), round(_MOST_ORIGINS * task.effort)))
    return task.cutoff - np.unique(lags.round().astype(int))


def learned_leads(task: Task) -> np.ndarray:
    """The middle of each band of years ahead that the earlier cutoffs show."""
    bands = _bands(_reach(task, earlier_cutoffs(task)[-1]))
    return np.array([(start + 1 + end) / 2 for start, end in bands])


def _reach(task: Task, origin: int) -> int:
    """How many of the years after an earlier cutoff are both known and wanted."""
    return min(task.cutoff - origin, task.horizon)


def _bands(years: int) -> list[tuple[int, int]]:
    return list(pairwise([0, *(end for end in _BAND_ENDS if end < years), years]))


def activity(now: Snapshot, standing: np.ndarray) -> np.ndarray:
    """(N,) sampling weights, nearly in proportion to the citations expected next year."""
    rate = np.exp(standing) * now.baseline.aging[np.maximum(now.origin - now.network.years + 1, 1)]
    return rate**_ACTIVITY_POWER


def training_windows(timeline: Timeline, rng: np.random.Generator) -> Iterator[TrainingWindow]:
    task, past, origins = timeline.task, timeline.task.past, earlier_cutoffs(timeline.task)
    budget = int(np.clip(past.size // 4, *_EXAMPLES) * task.effort)
    each = budget // sum(len(_bands(_reach(task, origin))) for origin in origins)
    # The same publications are held out at every cutoff, since their futures overlap.
    held_out = rng.permutation(past.size) % _HELD_OUT_ONE_IN == 0
    for origin in origins:
        then, reach = timeline.at(origin), _reach(task, origin)
        # Most publications lie dormant and teach little, so active ones are drawn more often.
        chances = activity(then, then.standing[MIDDLE])
        arrival = rng.exponential(size=len(chances)) / chances
        rows = np.sort(np.argpartition(arrival, min(each, len(arrival) - 1))[: each + 1])
        features, actual = timeline.describe(then, rows), timeline.outcomes(then, rows, reach)
        expected = np.exp(features[:, [STANDING]]) * timeline.expected(then, rows, reach)
        yield TrainingWindow(
            origin, then.share, features, expected, actual, held_out[then.rows[rows]]
        )


def examples(window: TrainingWindow, task: Task) -> Iterator[Examples]:
    features, expected, actual = (
        part[~window.held_out] for part in (window.features, window.expected, window.actual)
    )
    for start, end in _bands(actual.shape[1]):
        lead = np.full(len(features), (start + 1 + end) / 2, dtype=np.float32)
        weight = np.exp((window.origin + lead - task.cutoff) / min(_MEMORY, task.history / 2))
        band = slice(start, end)
        yield Examples(features, lead, actual[:, band].sum(1), expected[:, band].sum(1), weight)
