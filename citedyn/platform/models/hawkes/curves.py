"""Estimating the model's functions of age, and its prior on fitness, from counts."""

import numpy as np
from scipy.optimize import minimize_scalar

from citedyn.platform.models.distributions import NegativeBinomial

TINY = 1e-9
_SINGLE_YEARS = 10
_WIDENING = 1.25
_SLOWEST_DECAY = 0.02
_LEAST_WITNESSES = 5


def pooled_rate(events: np.ndarray, exposure: np.ndarray, borrowed: float = 0) -> np.ndarray:
    """(A,) events over exposure, with later ages pooled in ever wider bins.

    Each bin leans on a rate of 1 as if it had `borrowed` more of both.
    """
    ages = np.arange(len(events))
    beyond = np.log(np.maximum(ages / _SINGLE_YEARS, 1)) / np.log(_WIDENING)
    bins = np.minimum(ages, _SINGLE_YEARS) + beyond.astype(int)
    events, exposure = (np.bincount(bins, each) + borrowed for each in (events, exposure))
    return (events / np.maximum(exposure, TINY))[bins]


def reaching(amounts: np.ndarray) -> np.ndarray:
    """(A,) the sum over the cohorts that have reached each age, given cohorts oldest first."""
    return np.cumsum(amounts)[::-1]


def known_ages(published: np.ndarray, least: int) -> int:
    """How many ages more than a few works have reached, given cohorts oldest first.

    A corpus's first cohorts can be that small, above all under a stated --covered-from.
    """
    return max(int((reaching(published) >= _LEAST_WITNESSES).sum()), least)


def decay_rate(curve: np.ndarray, weights: np.ndarray) -> float:
    """The yearly rate of an exponential through a curve; weights are the counts behind it."""
    known = np.flatnonzero((curve > TINY) & (weights > 0))
    if len(known) < 2:
        return 0.0
    return -float(np.polyfit(known, np.log(curve[known]), 1, w=np.sqrt(weights[known]))[0])


def at_ages(curve: np.ndarray, ages: np.ndarray) -> np.ndarray:
    """A curve's values. Past the oldest age seen, it goes on decaying as in its later half."""
    last = len(curve) - 1
    later = curve[len(curve) // 2 :]
    decay = max(decay_rate(later, np.ones(len(later))), _SLOWEST_DECAY)
    return curve[np.minimum(ages, last)] * np.exp(-decay * np.maximum(ages - last, 0))


def gamma_shape(counts: np.ndarray, expected: np.ndarray) -> float:
    """The shape of the gamma spread of rates that best explains Poisson counts."""
    cases, repeats = np.unique(counts + 1j * np.maximum(expected, TINY), return_counts=True)

    def loss(log_shape: float) -> float:
        spread = NegativeBinomial(cases.imag, np.full(len(cases), np.exp(log_shape)))
        return -float(repeats @ spread.log_chance(cases.real))

    return float(np.exp(minimize_scalar(loss, bounds=(-3, 6), method="bounded").x))
