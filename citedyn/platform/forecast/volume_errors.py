"""How uncertain the volume of citing is, judged by how far its extrapolation has missed before."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from scipy.stats import t

from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.volumes import AgePeriodModel
from citedyn.platform.models.prediction import new_citations

# The variance of the logarithm of the citations that all publications get, and its rise with the
# lead. They are those of the default's errors at development cutoffs of four real corpora.
_USUAL, _USUAL_PER_YEAR = 0.015, 0.008
# The multiples of a usual value that are tried, and their prior. It is Student's in the logarithm,
# so that a corpus which is far steadier than usual is soon believed.
LOG_MULTIPLES = np.linspace(-7, 2, 28)
LOG_PRIOR = t.logpdf(LOG_MULTIPLES, df=2, scale=0.9)
_CUTOFFS = 15
_MEMORY = 0.85  # what an error is worth a year later
_STARTING_UP = 4  # the first years of citations, whose swings say nothing of later ones


class VolumeError(NamedTuple):
    """(H,) running totals of the citations after a cutoff to the publications up to it."""

    cutoff: int
    expected: np.ndarray
    came: np.ndarray


def volume_errors(task: Task) -> list[VolumeError]:
    """Latest first, and enough of them to judge a forecast from a horizon earlier too."""
    errors = []
    for lag in range(1, min(_CUTOFFS + task.horizon, task.history - _STARTING_UP) + 1):
        cutoff, reach = task.cutoff - lag, min(lag, task.horizon)
        then = task.past.until(cutoff)
        cohorts, sizes = np.unique(then.years, return_counts=True)
        yearly = AgePeriodModel.of(then, cutoff, reach).expected_after(cohorts, cutoff, reach)
        came = new_citations(task.past, cutoff, reach).sum(axis=0)
        errors.append(VolumeError(cutoff, (sizes @ yearly).cumsum() + 1, came.cumsum() + 1))
    return errors


def volume_variance(task: Task, errors: Sequence[VolumeError]) -> np.ndarray:
    """(H,) the usual variance, scaled to the errors that were known by the task's cutoff."""
    usual = _USUAL + _USUAL_PER_YEAR * np.arange(1, task.horizon + 1)
    heights = LOG_PRIOR.copy()
    for cutoff, expected, came in [each for each in errors if each.cutoff < task.cutoff][:_CUTOFFS]:
        known = slice(min(task.cutoff - cutoff, task.horizon))
        variance = np.outer(np.exp(LOG_MULTIPLES), usual[known]) + 1 / expected[known]
        misfit = np.log(came / expected)[known] ** 2 / variance + np.log(variance)
        heights -= _MEMORY ** (task.cutoff - cutoff - 1) * misfit.mean(axis=1) / 2
    return np.asarray(usual * np.exp(LOG_MULTIPLES @ softmax(heights)))
