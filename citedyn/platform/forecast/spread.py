"""The ordinary spread of fitness, learned from counts among which a few may be breakthroughs.

Fitness over its peers' mean is generalised gamma (Prentice 1974), a family that runs from the
gamma to the log-normal. The two differ little in the bulk and much in the tail, so no single
member is chosen: each counts as far as it explains the counts.
"""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import gammainc, gammaln, softmax

from citedyn.platform.models.distributions import NegativeBinomial

# Fitness from e^-9 to e^8 times the mean, in steps of 5%: Poisson noise at 400 citations.
_LOG_FITNESS = np.arange(-9, 8, 0.05)
# The spread of log fitness, from next to none to wider than on any corpus tried.
_SIGMAS = np.geomspace(0.05, 2.5, 80)
# Prentice's Q over sigma: 0 is the log-normal, and 1 the gamma.
_SKEWS = (0, 0.25, 0.5, 0.75, 1)
# Breakthroughs may be these shares of all, with log fitness even between these multiples.
_EXCEPTIONAL_SHARES = np.array([0, 0.001, 0.003, 0.01, 0.03])
_EXCEPTIONAL_FITNESS = (5, 200)
# Expected counts within 2% of each other are computed as one.
_LOG_STEP = 0.02
_LEAST_CHANCE = 1e-300


def ordinary_luck(
    counts: np.ndarray, expected: np.ndarray, dispersion: float
) -> tuple[np.ndarray, np.ndarray]:
    """The chance of each count or more at an ordinary fitness, and the chance that it had one.

    counts, expected: (B,). dispersion: the variance over the mean of a count, at a known fitness.
    """
    rounded = np.exp(np.round(np.log(expected) / _LOG_STEP) * _LOG_STEP)
    alike = pd.Series(counts).groupby([counts, rounded])
    repeats, case = alike.size(), alike.ngroup().to_numpy()
    count, mean = repeats.index.to_frame().to_numpy().T[..., None]
    mean = mean * np.exp(_LOG_FITNESS)
    given = NegativeBinomial.from_moments(mean, mean * dispersion)
    exactly = np.exp(given.log_chance(count)) + _LEAST_CHANCE

    ordinary = exactly @ _spreads().T
    least, most = np.log(_EXCEPTIONAL_FITNESS)
    exceptional = exactly[:, _LOG_FITNESS.clip(least, most) == _LOG_FITNESS].mean(axis=1)
    evidence = [
        repeats.to_numpy() @ np.log((1 - share) * ordinary + share * exceptional[:, None])
        for share in _EXCEPTIONAL_SHARES
    ]
    posterior = softmax(evidence)
    spread, share = posterior.sum(axis=0) @ _spreads(), posterior.sum(axis=1) @ _EXCEPTIONAL_SHARES
    usual = (1 - share) * (exactly @ spread)
    luck = (given.at_least(count) @ spread).clip(max=1)
    return luck[case], (usual / (usual + share * exceptional))[case]


@cache
def _spreads() -> np.ndarray:
    """(S, F) each candidate's chance of each fitness, with a mean of 1."""
    return np.array([_spread(sigma, skew * sigma) for sigma, skew in product(_SIGMAS, _SKEWS)])


def _spread(sigma: float, q: float) -> np.ndarray:
    if q == 0:
        return softmax(-(((_LOG_FITNESS + sigma**2 / 2) / sigma) ** 2) / 2)
    shape, power = q**-2, q / sigma
    # The logarithm of the gamma variable that gives each fitness.
    logs = power * (_LOG_FITNESS + gammaln(shape + 1 / power) - gammaln(shape))
    below = gammainc(shape, np.exp(logs[0]))
    return np.append(below, (1 - below) * softmax(shape * logs[1:] - np.exp(logs[1:])))
