"""The citations that a work not yet published can expect, from its reference list alone.

Its count is Poisson around its cohort's average times a log-normal fitness. The median fitness is
a regression on what its references were at the time, learned from the corpus's latest cohorts.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import logsumexp

from citedyn.errors import CitedynError
from citedyn.platform.forecast.forecasters import LEAST_HISTORY
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.volumes import AgePeriodModel
from citedyn.platform.models.distributions import Draws, Forecast
from citedyn.platform.suggesting.index import CitationIndex
from citedyn.platform.suggesting.standing import describe_lists

# Chosen at cutoffs before those that the benchmark scores.
_COHORTS_BEYOND_HORIZON = 12
_MEMORY_YEARS = 10
_RIDGE = 100.0
_VOLUME_SIGMA = 0.35  # for the error in the cohort's own average, which is extrapolated
_MOST_IN_COHORT = 4_000
# Fitness is summed over a grid of standard scores. A negative binomial in place of the Poisson
# is wide enough not to fall between its points.
_GRID = np.linspace(-4, 4, 25)
_SIZE = 10.0
_LARGEST_EFFECT = 4.0
DRAWS = 20_000


class Cohort(NamedTuple):
    """(B, F) features, and (B,) the citations within the horizon, as far as it has passed."""

    year: int
    features: np.ndarray
    citations: np.ndarray


@dataclass(frozen=True, eq=False)
class NewWorkModel:
    """average: (H,) the citations of an average work of the year after the cutoff.

    usual: (F,) the features of the latest cohort, against which a new work is judged.
    """

    index: CitationIndex
    task: Task
    average: np.ndarray
    usual: np.ndarray
    intercept: float
    effects: np.ndarray
    sigma: float

    @classmethod
    def learn(cls, index: CitationIndex, task: Task) -> Self:
        cohorts = [cohort for cohort in _cohorts(index, task) if cohort.citations.any()]
        if not cohorts:
            raise CitedynError(
                "A manuscript's forecast learns from how works of the latest years were cited, "
                "and none after the corpus's first year has been. Load more years."
            )
        features = np.vstack([c.features - c.features.mean(axis=0) for c in cohorts])
        spread, sizes = features.std(axis=0).clip(min=0.01), [len(c.citations) for c in cohorts]
        sigma, intercept, *effects = _fit(
            features / spread,
            np.concatenate([c.citations for c in cohorts]),
            np.repeat([c.citations.mean() for c in cohorts], sizes),
            np.repeat([np.exp((c.year - task.cutoff) / _MEMORY_YEARS) for c in cohorts], sizes),
        )
        average, usual = _average(task), cohorts[-1].features.mean(axis=0)
        return cls(index, task, average, usual, intercept, np.array(effects) / spread, sigma)

    def predict(self, lists: csr_array, draws: int = DRAWS) -> Forecast:
        """For (B, works) reference lists."""
        rng = np.random.default_rng(self.task.seed)
        features = describe_lists(self.index, lists, self.task.cutoff) - self.usual
        effect = (features @ self.effects).clip(-_LARGEST_EFFECT, _LARGEST_EFFECT)
        luck = np.hypot(self.sigma, _VOLUME_SIGMA) * rng.normal(size=draws)
        fitness = np.exp(self.intercept + effect[:, None] + luck)
        good_years = rng.gamma(_SIZE, 1 / _SIZE, (self.task.horizon, draws))
        counts = rng.poisson(fitness[:, None] * self.average[:, None] * good_years)
        return Forecast(Draws(counts), Draws(counts.cumsum(axis=1)))


def citations_until(index: CitationIndex, works: np.ndarray, year: int) -> np.ndarray:
    return np.diff(index.citer_matrix[works][:, : index.published_by(year)].indptr)


def _average(task: Task) -> np.ndarray:
    """A history too short for a trend gives the plain average at each age."""
    past, cutoff, horizon = task.past, task.cutoff, task.horizon
    if task.history >= LEAST_HISTORY:
        volumes = AgePeriodModel.of(past, cutoff, horizon)
        return volumes.expected_after(task.years[:1], cutoff, horizon)[0]
    at_age = np.bincount(past.citation_ages(), minlength=horizon)
    return at_age[:horizon] / np.array([past.size_by(cutoff - age) for age in range(horizon)])


def _cohorts(index: CitationIndex, task: Task) -> Iterator[Cohort]:
    """The corpus's first year has nothing to cite, and is left out."""
    first = max(task.past.first_year + 1, task.cutoff - task.horizon - _COHORTS_BEYOND_HORIZON)
    for year in range(first, task.cutoff + 1):
        works = np.arange(index.published_by(year - 1), index.published_by(year))
        if len(works):
            works = works[:: -(-len(works) // _MOST_IN_COHORT)]
            features = describe_lists(index, index.reference_matrix[works], year - 1)
            last = min(year + task.horizon - 1, task.cutoff)
            yield Cohort(year, features, citations_until(index, works, last))


def _fit(
    features: np.ndarray, citations: np.ndarray, average: np.ndarray, weight: np.ndarray
) -> np.ndarray:
    """Sigma, the intercept and the effects, by penalised maximum likelihood."""
    counts, offset = citations[:, None], np.log(average)
    # Sigma is drawn gently towards 1, which matters only in a corpus of a few dozen works.
    start = np.array([1.0, 0.0, *np.zeros(features.shape[1])])
    penalty = np.array([1.0, 1.0, *np.full(features.shape[1], _RIDGE)])

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        sigma, intercept, effects = parameters[0], parameters[1], parameters[2:]
        log_mean = (offset + intercept + features @ effects)[:, None] + sigma * _GRID
        log_total = np.logaddexp(np.log(_SIZE), log_mean)
        joint = counts * log_mean - (counts + _SIZE) * log_total - _GRID**2 / 2
        marginal = logsumexp(joint, axis=1)
        slope = counts - (counts + _SIZE) * np.exp(log_mean - log_total)
        slope *= np.exp(joint - marginal[:, None]) * weight[:, None]
        gradient = np.r_[slope.sum(axis=0) @ _GRID, slope.sum(), slope.sum(axis=1) @ features]
        away = parameters - start
        return penalty @ away**2 / 2 - weight @ marginal, penalty * away - gradient

    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-7).x)
