"""The default forecaster, which learns from earlier cutoffs of the same corpus.

Mean = the publication's standing in its cohort * the cohort's expected citations * a learned
correction. Training is told the volume that really came, so that it learns only who got it.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from citedyn.platform.forecast.dispersion import Dispersion, Validation
from citedyn.platform.forecast.features import STANDING
from citedyn.platform.forecast.regression import Correction, Examples
from citedyn.platform.forecast.snapshot import MIDDLE, Snapshot
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.timeline import Timeline
from citedyn.platform.forecast.unfinished import with_seen
from citedyn.platform.forecast.volumes import AgePeriodModel
from citedyn.platform.models.distributions import Forecast, NegativeBinomial, Predictor
from citedyn.progress import progress

_BAND_ENDS = (1, 3, 7, 15, 31)
_MOST_ORIGINS = 16
_EXAMPLES = (80_000, 300_000)
_MEMORY = 15
_ACTIVITY_POWER = 0.9
_HELD_OUT_ONE_IN = 5
_SCALE_SAMPLE = 10_000
# The first years of a corpus bring swings in volume that say nothing of later ones.
_LARGEST_VOLUME_ERROR = 1.3


class TrainingWindow(NamedTuple):
    """Publications as they stood at an earlier cutoff, and (B, H) the years that followed."""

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


@threadpool_limits.wrap(limits=1, user_api="blas")  # the products are too small to share
def learn(task: Task) -> Predictor:
    past, rng = task.past, np.random.default_rng(task.seed)
    timeline, origins = Timeline.of(task), earlier_cutoffs(task)
    with progress("Learning from earlier cutoffs", len(origins) + 3) as advance:
        windows = []
        for window in _windows(timeline, origins, rng):
            windows.append(window)
            advance(1)
        parts = [part for window in windows for part in _examples(window, task)]
        correction = Correction.learn(
            Examples(*map(np.concatenate, zip(*parts, strict=True))), task.seed
        )
        leads = np.array(
            [(start + 1 + end) / 2 for start, end in _bands(_reach(task, origins[-1]))]
        )
        advance(2)
        validations = [
            _validation(window, correction, leads, timeline.baseline)
            for window in windows
            if window.held_out.any()
        ]
        yearly = Dispersion.learn(validations, rng)
        total = Dispersion.learn(
            [Validation(f, m.cumsum(1), a.cumsum(1)) for f, m, a in validations], rng
        )
        now = timeline.describe(timeline.today())
    today = timeline.today()  # a fresh one, without the working arrays of the features

    def corrected(rows: np.ndarray) -> np.ndarray:
        mean = today.expected(rows, task.horizon) * np.exp(now[rows, STANDING])[:, None]
        return mean * correction.factors(now[rows], leads, task.horizon)

    # The corrections say who gets the citations, so they are scaled to add up to the volume.
    chances = _activity(today, now[:, STANDING])[: past.size]
    chances /= chances.sum()
    sample, repeats = np.unique(rng.choice(past.size, _SCALE_SAMPLE, p=chances), return_counts=True)
    shared_out = (repeats / chances[sample] / _SCALE_SAMPLE) @ corrected(sample)
    _, firsts, sizes = np.unique(past.years, return_index=True, return_counts=True)
    scale = sizes @ today.expected(firsts, task.horizon) / shared_out
    scale *= yearly.uplift(task.horizon)

    def predict(rows: np.ndarray) -> Forecast:
        features, mean = now[rows], corrected(rows) * scale
        running = mean.cumsum(axis=1)
        sizes, total_sizes = yearly.sizes(features, mean), total.sizes(features, running)
        total_sizes[:, 0] = sizes[:, 0]
        to_come = NegativeBinomial(mean, sizes), NegativeBinomial(running, total_sizes)
        return with_seen(*to_come, today.seen[rows]) if task.unfinished else Forecast(*to_come)

    return predict


def _reach(task: Task, origin: int) -> int:
    """How many of the years after an earlier cutoff are both known and wanted."""
    return min(task.cutoff - origin, task.horizon)


def _bands(years: int) -> list[tuple[int, int]]:
    return list(pairwise([0, *(end for end in _BAND_ENDS if end < years), years]))


def _activity(now: Snapshot, standing: np.ndarray) -> np.ndarray:
    """(N,) sampling weights, nearly in proportion to the citations expected next year."""
    rate = np.exp(standing) * now.baseline.aging[np.maximum(now.origin - now.network.years + 1, 1)]
    return rate**_ACTIVITY_POWER


def _windows(
    timeline: Timeline, origins: np.ndarray, rng: np.random.Generator
) -> Iterator[TrainingWindow]:
    task, past = timeline.task, timeline.task.past
    budget = int(np.clip(past.size // 4, *_EXAMPLES) * task.effort)
    each = budget // sum(len(_bands(_reach(task, origin))) for origin in origins)
    # The same publications are held out at every cutoff, since their futures overlap.
    held_out = rng.permutation(past.size) % _HELD_OUT_ONE_IN == 0
    for origin in origins:
        then, reach = timeline.at(origin), _reach(task, origin)
        # Most publications lie dormant and teach little, so active ones are drawn more often.
        arrival = rng.exponential(size=then.network.size) / _activity(
            then, then.standing[:, MIDDLE]
        )
        rows = np.sort(np.argpartition(arrival, min(each, len(arrival) - 1))[: each + 1])
        features, own_rows = timeline.describe(then, rows), then.rows[rows]
        history = timeline.counts[own_rows].toarray()
        history = np.pad(history, [(0, 0), (0, task.cutoff - past.last_year)])
        ages = (origin - past.years[own_rows])[:, None] + np.arange(1, reach + 1)
        actual = np.take_along_axis(history, ages, axis=1)
        actual[:, 0] -= then.seen[rows]
        expected = np.exp(features[:, [STANDING]]) * then.expected(rows, reach)
        yield TrainingWindow(origin, then.share, features, expected, actual, held_out[own_rows])


def _examples(window: TrainingWindow, task: Task) -> Iterator[Examples]:
    features, expected, actual = (
        part[~window.held_out] for part in (window.features, window.expected, window.actual)
    )
    for start, end in _bands(actual.shape[1]):
        lead = np.full(len(features), (start + 1 + end) / 2, dtype=np.float32)
        weight = np.exp((window.origin + lead - task.cutoff) / min(_MEMORY, task.history / 2))
        band = slice(start, end)
        yield Examples(features, lead, actual[:, band].sum(1), expected[:, band].sum(1), weight)


def _validation(
    window: TrainingWindow, correction: Correction, leads: np.ndarray, baseline: AgePeriodModel
) -> Validation:
    """The forecast for held-out publications, with volume extrapolated as it then would be."""
    features, reach = window.features[window.held_out], window.actual.shape[1]
    ratio = baseline.extrapolation_ratio(window.origin, reach)
    ratio[0] += (ratio[0] - 1) * window.share / (1 - window.share)  # it all falls on the rest
    mean = window.expected[window.held_out] * correction.factors(features, leads, reach)
    mean *= ratio.clip(1 / _LARGEST_VOLUME_ERROR, _LARGEST_VOLUME_ERROR)
    return Validation(features, mean, window.actual[window.held_out])
