"""The width of the default forecaster's intervals, learned from its errors at earlier cutoffs."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import digamma, gammaln

from citedyn.platform.forecast.features import AGE, RECENT_CITATIONS

# Where the search starts, and what a corpus with few errors to learn from stays near.
_USUAL = np.array([-1.2, 0.0, 0.2, 0.0, -0.2, -4.0, 0.5])
_PRIOR_WEIGHT = 3.0
_MOST_CELLS = 30_000
# Validation shares its years with training, so it cannot show how citing habits drift afterwards.
_DRIFT_PER_YEAR = 0.01
# The fit overshoots at ages and leads that validations barely reach, so it is damped above this.
_WIDE = 0.5
# Of each validation. At 23 development cutoffs, the top 30's intervals then held 83% of outcomes
# instead of 81%, at the same interval score.
_LEADERS = 30


class Validation(NamedTuple):
    """A forecast at an earlier cutoff: (B, F) features, (B, H) means, and (B, H) outcomes."""

    features: np.ndarray
    mean: np.ndarray
    actual: np.ndarray


@dataclass(frozen=True, eq=False)
class Dispersion:
    """1 / size of a negative binomial, as the sum of two log-linear terms.

    One is the publication's own, and falls as its citations tell more of it. The other depends on
    the lead alone: it is the future volume, which no amount of citations makes certain.

    The mass of little cited publications settles the `coefficients`, which then only extrapolate to
    the top prospects. So those that expect more next year than the `least_leader` take the fit
    `of_leaders` alone, where that is wider.
    """

    coefficients: np.ndarray
    of_leaders: np.ndarray
    least_leader: float

    @classmethod
    def learn(cls, validations: list[Validation], rng: np.random.Generator) -> Self:
        """`validations` are latest first."""
        leaders = []
        for validation in validations:
            rows = np.argsort(-validation.mean[:, 0])[:_LEADERS]
            leaders.append(Validation(*(part[rows] for part in validation)))
        of_leaders = _fitted(leaders, np.random.default_rng(0))
        return cls(_fitted(validations, rng), of_leaders, float(leaders[0].mean[-1, 0]))

    def sizes(self, features: np.ndarray, mean: np.ndarray) -> np.ndarray:
        """(B, H)."""
        terms, drift = _terms(features, mean), _drift(mean.shape[1])
        variance, of_leaders = (
            sum(_variances(terms, each)) + drift for each in (self.coefficients, self.of_leaders)
        )
        leading = (mean[:, :1] / self.least_leader - 1).clip(0, 1)  # fully from twice that
        variance += leading * (of_leaders - variance).clip(min=0)
        return 1 / np.minimum(variance, np.sqrt(_WIDE * variance))

    def uplift(self, horizon: int) -> np.ndarray:
        """(H,) mean over median of the volume: it is the median that was extrapolated."""
        terms = _terms(np.zeros((1, AGE + 1)), np.ones((1, horizon)))
        return 1 + (_variances(terms, self.coefficients)[1] + _drift(horizon)) / 3


def _drift(horizon: int) -> np.ndarray:
    return _DRIFT_PER_YEAR * np.arange(1, horizon + 1)


def _fitted(validations: list[Validation], rng: np.random.Generator) -> np.ndarray:
    def cells(validation: Validation) -> np.ndarray:
        features, mean, actual = validation
        return np.reshape(np.broadcast_arrays(mean, actual, *_terms(features, mean)), (6, -1))

    pooled = np.hstack([cells(validation) for validation in validations])
    mean, actual, *terms = pooled.take(rng.permutation(pooled.shape[1])[:_MOST_CELLS], axis=1)
    of_own = np.stack([np.ones_like(mean), *terms])
    of_shared, cited = of_own[[0, 2]], np.flatnonzero(actual)

    def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        own, shared = _variances(terms, coefficients)
        size = 1 / (own + shared)
        log_p = -np.log1p(mean / size)
        height = size * log_p - actual * np.log(size + mean)
        slope = log_p + (mean - actual) / (size + mean)
        before, after = size[cited], (size + actual)[cited]  # for the uncited these terms cancel
        height[cited] += gammaln(after) - gammaln(before)
        slope[cited] += digamma(after) - digamma(before)
        slope *= size**2
        gradient = np.concatenate([of_own @ (slope * own), of_shared @ (slope * shared)])
        away = coefficients - _USUAL
        penalty = _PRIOR_WEIGHT * away @ away
        return penalty - height.sum(), gradient + 2 * _PRIOR_WEIGHT * away

    return np.asarray(minimize(loss, _USUAL, jac=True, method="L-BFGS-B", tol=1e-6).x)


def _terms(features: np.ndarray, mean: np.ndarray) -> list[np.ndarray]:
    """The logarithms of mean, lead, age and recent citations, which broadcast to (B, H)."""
    lead = np.log(np.arange(1, mean.shape[1] + 1))
    return [np.log(mean + 0.05), lead, features[:, [AGE]], features[:, [RECENT_CITATIONS]]]


def _variances(terms: list[np.ndarray], coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mean, lead, age, recent = terms
    constant, by_mean, by_lead, by_age, by_recent, at_first, growth = coefficients
    own = by_mean * mean + by_lead * lead + (constant + by_age * age + by_recent * recent)
    return np.exp(own.clip(-10, 3)), np.exp((at_first + growth * lead).clip(-6, 3))
