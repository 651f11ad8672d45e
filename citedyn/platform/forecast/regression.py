"""How far a publication will run above or below its present standing.

A negative binomial regression does most of the work, and extrapolates smoothly to ages and leads
that a short history has not shown. Small boosted trees then take up what is not linear.
They see the covariates only through the regression: given each of them, they did no better.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import lightgbm
import numpy as np
from scipy.special import xlogy

from citedyn.platform.forecast.features import AGE, CITATION_FEATURES, RECENT_CITATIONS
from citedyn.platform.forecast.trees import MOST_LEAVES, Trees

# With so small a size, the loss is nearly one of logarithms, and hubs do not dominate it.
_SIZE = 3.0
_RIDGE = 600.0
_NEWTON_STEPS = 6
_STEPS_WITH_NEW_CURVATURE = 2
# Covariates leave the trees less to find, and at the development cutoffs more of them fitted noise.
_TREES, _TREES_WITH_COVARIATES = 80, 40
_BOOSTING = {
    "learning_rate": 0.06,
    "num_leaves": MOST_LEAVES,
    "min_sum_hessian_in_leaf": 100,
    "lambda_l2": 1000,
    "feature_fraction": 0.5,
    "max_bin": 63,
    "bin_construct_sample_cnt": 20_000,  # sorting ten times as many outlasts the boosting
    "feature_pre_filter": False,
    "force_col_wise": True,
    "deterministic": True,
    "num_threads": 1,  # more gain little on trees this small, and lose much on a busy machine
    "verbose": -1,
}
_LARGEST_CORRECTION = 4.0
_EXAMPLES_AT_ONCE = 2048  # their part of the design stays in the cache


class Examples(NamedTuple):
    """The citations that came in a band of years `lead` ahead, and those that were `expected`."""

    features: np.ndarray
    lead: np.ndarray
    citations: np.ndarray
    expected: np.ndarray
    weight: np.ndarray


@dataclass(frozen=True, eq=False)
class Correction:
    """coefficients: (4, 1 + F), a row for each of the moderators. Later features are not used."""

    coefficients: np.ndarray
    trees: Trees

    @classmethod
    def learn(cls, examples: Examples, seed: int) -> Self:
        features, lead, citations, expected, weight = examples
        weight = _SIZE * weight / weight.mean()

        def derivatives(correction: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            mean = expected * _factor(correction)
            return weight * (mean - citations) / (_SIZE + mean), weight * mean / (_SIZE + mean)

        plain, moderators = _with_constant(features), _moderators(features, lead)
        beta = np.zeros((moderators.shape[1], plain.shape[1]), dtype=np.float32)
        linear = np.zeros(len(plain), dtype=np.float32)
        for step in range(_NEWTON_STEPS):
            slope, curvature = (part.astype(np.float32) for part in derivatives(linear))
            if step < _STEPS_WITH_NEW_CURVATURE:
                information = _information(plain, moderators * np.sqrt(curvature)[:, None])
            gradient = (moderators.T * slope) @ plain + _RIDGE * beta
            beta -= np.linalg.solve(information, gradient.ravel()).reshape(beta.shape)
            linear = np.einsum("ij,ij->i", plain @ beta.T, moderators)
        settings = {
            **_BOOSTING,
            "objective": lambda boosted, _: derivatives(linear + boosted),
            "seed": seed % 2**31,
        }
        data = lightgbm.Dataset(_for_trees(features, lead, linear).T, citations)
        trees = _TREES_WITH_COVARIATES if features.shape[1] > CITATION_FEATURES else _TREES
        return cls(beta, Trees.of(lightgbm.train(settings, data, trees).dump_model()))

    @property
    def has_covariates(self) -> bool:
        return self.coefficients.shape[1] - 1 > CITATION_FEATURES

    def factors(self, features: np.ndarray, leads: np.ndarray, horizon: int) -> np.ndarray:
        """(B, H) for each coming year, interpolated between `leads` and level beyond them."""
        features = np.asfortranarray(features[:, : self.coefficients.shape[1] - 1])
        effects, corrections = features @ self.coefficients[:, 1:].T + self.coefficients[:, 0], []
        for value in leads:
            lead = np.full(len(features), value, dtype=np.float32)
            linear = np.einsum("ij,ij->i", effects, _moderators(features, lead))
            corrections.append(linear + self.trees.predict(_for_trees(features, lead, linear)))
        years = np.log(np.arange(1, horizon + 1))
        shares = [np.interp(years, np.log(leads), knot) for knot in np.eye(len(leads))]
        return _factor(np.column_stack(corrections) @ shares)


def deviance(mean: np.ndarray, actual: np.ndarray) -> float:
    """The loss that a correction is fitted under, which is 0 for a perfect forecast."""
    ratio = (actual + _SIZE) / (mean + _SIZE)
    return float(np.sum(xlogy(actual, actual / mean) - (actual + _SIZE) * np.log(ratio)))


def _information(plain: np.ndarray, moderators: np.ndarray) -> np.ndarray:
    """Of the design in which every feature is multiplied by every moderator, with the ridge."""
    information = _RIDGE * np.eye(moderators.shape[1] * plain.shape[1])
    for start in range(0, len(plain), _EXAMPLES_AT_ONCE):
        part = slice(start, start + _EXAMPLES_AT_ONCE)
        design = np.einsum("im,if->imf", moderators[part], plain[part])
        design = design.reshape(len(design), -1)
        information += design.T @ design
    return information


def _for_trees(features: np.ndarray, lead: np.ndarray, linear: np.ndarray) -> np.ndarray:
    """(columns, B)."""
    return np.vstack([features.T[:CITATION_FEATURES], lead, linear])


def _factor(correction: np.ndarray) -> np.ndarray:
    return np.exp(correction.clip(-_LARGEST_CORRECTION, _LARGEST_CORRECTION))


def _with_constant(features: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(features), dtype=np.float32), features])


def _moderators(features: np.ndarray, lead: np.ndarray) -> np.ndarray:
    """(B, 4): every effect may change with the lead, the amount of evidence, and age.

    Lead and age are scaled down, which penalises them more: they get extrapolated.
    """
    evidence, age = (
        np.tanh((features[:, RECENT_CITATIONS] - 1) / 2),
        np.tanh(features[:, AGE] - 1.5),
    )
    return np.column_stack([np.ones_like(lead), 0.3 * (np.log(lead) - 1), evidence, 0.5 * age])
