"""The default forecaster, which learns from earlier cutoffs of the same corpus.

Mean = the publication's standing in its cohort * the cohort's expected citations * a learned
correction. Training is told the volume that really came, so that it learns only who got it.
"""

import numpy as np
from threadpoolctl import threadpool_limits

from citedyn.memory import release_freed
from citedyn.platform.forecast.dispersion import Dispersion, Validation
from citedyn.platform.forecast.features import AGE, CITATION_FEATURES, STANDING
from citedyn.platform.forecast.regression import Correction, Examples, deviance
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.timeline import Timeline
from citedyn.platform.forecast.unfinished import with_seen
from citedyn.platform.forecast.volumes import AgePeriodModel
from citedyn.platform.forecast.windows import (
    TrainingWindow,
    activity,
    earlier_cutoffs,
    examples,
    learned_leads,
    training_windows,
)
from citedyn.platform.models.distributions import Forecast, NegativeBinomial, Predictor
from citedyn.progress import progress

# Of the held-out deviance. At the development cutoffs, the parties' names of scotus moved it by up
# to half as much either way, and archaeology's covariates lowered it by 6 to 10%.
_LEAST_GAIN = 0.01
_SCALE_SAMPLE = 10_000
# The first years of a corpus bring swings in volume that say nothing of later ones.
_LARGEST_VOLUME_ERROR = 1.3


@threadpool_limits.wrap(limits=1, user_api="blas")  # the products are too small to share
def learn(task: Task) -> Predictor:
    past, rng = task.past, np.random.default_rng(task.seed)
    timeline, leads = Timeline.of(task), learned_leads(task)
    with progress("Learning from earlier cutoffs", len(earlier_cutoffs(task)) + 3) as advance:
        windows = []
        for window in training_windows(timeline, rng):
            windows.append(window)
            advance(1)
        correction = _correction(windows, task, leads)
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
        release_freed()
        now = timeline.describe(timeline.today(), records=correction.has_covariates)
    today = timeline.today()  # a fresh one, without the working arrays of the features

    def corrected(rows: np.ndarray) -> np.ndarray:
        features = now.T.take(rows, axis=1).T
        mean = timeline.expected(today, rows, task.horizon) * np.exp(features[:, [STANDING]])
        return mean * correction.factors(features, leads, task.horizon)

    def scale(rows: np.ndarray) -> np.ndarray:
        """The corrections say who gets the citations, so they are made to add up to the volume."""
        chances = activity(today, now[:, STANDING])[rows]
        chances /= chances.sum()
        draws = rng.choice(len(rows), _SCALE_SAMPLE, p=chances)
        sample, repeats = np.unique(draws, return_counts=True)
        shared_out = (repeats / chances[sample] / _SCALE_SAMPLE) @ corrected(rows[sample])
        _, firsts, sizes = np.unique(today.age[rows], return_index=True, return_counts=True)
        volume = sizes @ timeline.expected(today, rows[firsts], task.horizon)
        return volume / shared_out * yearly.uplift(task.horizon)

    scales = np.array(
        [scale(rows) for rows in (np.arange(past.size), today.newcomers) if len(rows)]
    )

    def predict(rows: np.ndarray) -> Forecast:
        mean = corrected(rows) * scales[(rows >= past.size).astype(int)]
        features, running = now[rows, : AGE + 1], mean.cumsum(axis=1)
        sizes, total_sizes = yearly.sizes(features, mean), total.sizes(features, running)
        total_sizes[:, 0] = sizes[:, 0]
        to_come = NegativeBinomial(mean, sizes), NegativeBinomial(running, total_sizes)
        return with_seen(*to_come, today.seen[rows]) if task.unfinished else Forecast(*to_come)

    return predict


def _correction(windows: list[TrainingWindow], task: Task, leads: np.ndarray) -> Correction:
    """With the covariates only if they clearly help for the held-out publications."""
    parts = [part for window in windows for part in examples(window, task)]
    pooled = Examples(*map(np.concatenate, zip(*parts, strict=True)))
    narrowed = pooled._replace(features=pooled.features[:, :CITATION_FEATURES])
    plain = Correction.learn(narrowed, task.seed)
    if pooled.features.shape[1] == CITATION_FEATURES:
        return plain
    informed = Correction.learn(pooled, task.seed)

    def loss(correction: Correction) -> float:
        return sum(
            deviance(_held_out(w, correction, leads).sum(axis=1), w.actual[w.held_out].sum(axis=1))
            for w in windows
            if w.held_out.any()
        )

    return informed if loss(informed) < (1 - _LEAST_GAIN) * loss(plain) else plain


def _held_out(window: TrainingWindow, correction: Correction, leads: np.ndarray) -> np.ndarray:
    """(B, H) the means of the held-out publications, at the volume that really came."""
    factors = correction.factors(window.features[window.held_out], leads, window.actual.shape[1])
    return window.expected[window.held_out] * factors


def _validation(
    window: TrainingWindow, correction: Correction, leads: np.ndarray, baseline: AgePeriodModel
) -> Validation:
    """The forecast for held-out publications, with volume extrapolated as it then would be."""
    features, reach = window.features[window.held_out], window.actual.shape[1]
    ratio = baseline.extrapolation_ratio(window.origin, reach)
    ratio[0] += (ratio[0] - 1) * window.share / (1 - window.share)  # it all falls on the rest
    mean = _held_out(window, correction, leads)
    mean *= ratio.clip(1 / _LARGEST_VOLUME_ERROR, _LARGEST_VOLUME_ERROR)
    return Validation(features, mean, window.actual[window.held_out])
