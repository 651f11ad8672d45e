"""Fitting the rate of the citations that close a triangle, by Poisson maximum likelihood."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.sparse import csr_array
from scipy.special import gammaln

from citedyn.platform.models.hawkes.curves import TINY, pooled_rate
from citedyn.platform.models.hawkes.sample import Sample

# Habits of citing drift over decades, so the curves are those of the latest years.
_FITTED_YEARS = 20
# A hundred move no parameter by 1% on the corpora tried.
_ROUNDS = 20
# Each age and year leans on a factor of 1 as if it had this many more citations.
_BORROWED_CITATIONS = 2
# Far above the 0.1 to 0.6 of the corpora tried. A tiny corpus can have no finite best value.
_MOST_NONLINEARITY = 3
# From next to Poisson, to bursts far beyond those of any corpus tried.
_LOG_BURSTINESS = (-8, 2)
# Rates within 2% of each other are computed as one.
_LOG_STEP = 0.02


class Indirect(NamedTuple):
    """Rate = volume[year] * aging[age] * (1 + nonlinearity * ln K) * sum of kernel[lag] * counts.

    The curves are (A,). `aging` is 1 for an average citation, and `volume` in the latest years.
    """

    kernel: np.ndarray
    aging: np.ndarray
    volume: np.ndarray
    nonlinearity: float
    burstiness: float
    burst_power: float


def fit_indirect(sample: Sample) -> Indirect:
    """The factors take turns. The kernel's turn is an EM step, which shares out each citation."""
    span, weights = sample.span, sample.weights[:, None]
    years = np.arange(span)
    recent, lags = years[-_FITTED_YEARS:], (years - years[:, None]).clip(min=0)
    earlier, every_age = csr_array(sample.counts), sample.ages(years)
    log_citations = np.log((sample.counts.cumsum(axis=1) - sample.counts).clip(min=1))
    closed = sample.counts - sample.direct
    events, ages, log_k = (x[:, recent] for x in (weights * closed, every_age, log_citations))

    def by_age(values: np.ndarray) -> np.ndarray:
        return np.bincount(ages.ravel(), values.ravel(), span)

    def by_lag(values: np.ndarray) -> np.ndarray:
        return np.bincount(lags[:, recent].ravel(), (earlier.T @ values).ravel(), span)

    kernel, aging, volume = (years > 0) / (years + 1.0), np.ones(span), np.ones(len(recent))
    nonlinearity, age_events = 0.0, by_age(events)
    excitation = earlier @ kernel[lags[:, recent]]
    for _ in range(_ROUNDS):
        boost = weights * (1 + nonlinearity * log_k)
        shares = kernel * by_lag(events / np.maximum(excitation, TINY))
        kernel = pooled_rate(shares, by_lag(boost * aging[ages] * volume))
        excitation = earlier @ kernel[lags[:, recent]]
        aging = pooled_rate(age_events, by_age(boost * excitation * volume), _BORROWED_CITATIONS)
        linear = excitation * aging[ages]
        volume = _yearly_factor(events, boost * linear)
        nonlinearity, level = _nonlinearity(events, weights * linear * volume, log_k)
        kernel, excitation = kernel * level, excitation * level
    level = np.average(aging, weights=age_events + TINY)
    kernel, aging = kernel * level * volume.mean(), aging / level
    rate = earlier @ kernel[lags] * aging[every_age] * (1 + nonlinearity * log_citations)
    volume = _yearly_factor(weights * closed, weights * rate)
    cases = np.broadcast_arrays(closed[:, recent], (rate * volume)[:, recent], weights)
    return Indirect(kernel, aging, volume, nonlinearity, *_bursts(*cases))


def _yearly_factor(events: np.ndarray, expected: np.ndarray) -> np.ndarray:
    return (events.sum(axis=0) + _BORROWED_CITATIONS) / (expected.sum(axis=0) + _BORROWED_CITATIONS)


def _nonlinearity(events: np.ndarray, linear: np.ndarray, log_k: np.ndarray) -> tuple[float, float]:
    """The nonlinearity, and the factor on the `linear` rates that goes with it."""
    happened = events > 0
    if not happened.any():
        return 0.0, 1.0
    counts, at = events[happened], log_k[happened]
    plain, logged = linear.sum(), np.vdot(linear, log_k)

    def loss(slope: float) -> float:
        return float(counts.sum() * np.log(plain + slope * logged) - counts @ np.log1p(slope * at))

    best = minimize_scalar(loss, bounds=(0, _MOST_NONLINEARITY), options={"xatol": 1e-3}).x
    # One unit of log-likelihood is what chance alone gives a parameter (Akaike).
    slope = float(best) if loss(best) < loss(0) - 1 else 0.0
    return slope, counts.sum() / (plain + slope * logged)


def _bursts(counts: np.ndarray, rates: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """c and p of the negative binomial with the variance rate + c * rate ** p, for p of 1 to 2."""
    live = rates > TINY
    if not counts[live].any():
        return 0.0, 1.0
    steps = np.round(np.log(rates[live]) / _LOG_STEP)
    cases, case = np.unique(counts[live] + 1j * steps, return_inverse=True)
    count, rate = cases.real, np.exp(cases.imag * _LOG_STEP)
    repeats = np.bincount(case, weights[live])

    def loss(guess: np.ndarray) -> float:
        size = rate ** (2 - guess[1]) / np.exp(guess[0])
        logs = gammaln(count + size) - gammaln(size) - size * np.log1p(rate / size)
        return -float(repeats @ (logs - count * np.log1p(size / rate)) / (repeats @ count))

    log_burstiness, power = minimize(loss, [-1, 1.5], bounds=[_LOG_BURSTINESS, (1, 2)]).x
    return float(np.exp(log_burstiness)), float(power)
