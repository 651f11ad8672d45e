"""How far rates stray from the model over the years, measured on forecasts from earlier years."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_array

from citedyn.platform.models.distributions import NegativeBinomial
from citedyn.platform.models.hawkes.dynamics import Dynamics
from citedyn.platform.models.hawkes.fitness import lifetime_fitness
from citedyn.platform.models.hawkes.process import Moments
from citedyn.platform.models.hawkes.sample import Sample

_LONGEST_HORIZON = 10
# A change in volume moves a whole origin's publications, so origins count for more than rows.
_ORIGINS, _ROWS = 8, 1000
# Steps with a standard deviation from 1% to 100% a year.
_LOG_DRIFT = (np.log(1e-4), 0)


def fit_drift(dynamics: Dynamics, sample: Sample, shape: float, seed: int) -> float:
    """The yearly variance of the random walk on rates that best explains the totals that came.

    shape: of the prior on fitness. Publications count by how much they were being cited.
    """
    is_cited = sample.counts.any(axis=0)
    first, last, rng = int(is_cited.argmax()), sample.span - 1, np.random.default_rng(seed)
    horizon = min((last - first) // 2, _LONGEST_HORIZON)
    if horizon < 1:
        return 0.0
    forecasts, came, repeats = [], [], []
    for origin in range(last - horizon, first, -max(horizon // 3, 1))[:_ORIGINS]:
        chances = sample.weights * sample.counts[:, : origin + 1][:, -horizon:].sum(axis=1)
        if chances.any():
            drawn = rng.choice(len(chances), _ROWS, p=chances / chances.sum())
            rows, times = np.unique(drawn, return_counts=True)
            repeats.append(times)
            forecasts.append(_forecast(dynamics, sample, rows, origin, horizon, shape))
            came.append(sample.counts[rows, origin + 1 : origin + 1 + horizon].sum(axis=1))
    if not forecasts:
        return 0.0
    steady = Moments(*map(np.concatenate, zip(*forecasts, strict=True)))
    totals, weights = np.concatenate(came), np.concatenate(repeats)
    mean, variance = steady.mean.sum(axis=1), steady.total_variance[:, -1]
    added = steady.drifting(1).total_variance[:, -1] - variance

    def loss(log_drift: float) -> float:
        forecast = NegativeBinomial.from_moments(mean, variance + np.exp(log_drift) * added)
        return -float(weights @ forecast.log_chance(totals))

    return float(np.exp(minimize_scalar(loss, bounds=_LOG_DRIFT, options={"xatol": 0.02}).x))


def _forecast(
    dynamics: Dynamics, sample: Sample, rows: np.ndarray, origin: int, horizon: int, shape: float
) -> Moments:
    """The curves are those of the whole fit. The histories and the volumes end at the origin."""
    seen, cohort, average = slice(origin + 1), sample.cohort[rows], dynamics.average
    then = replace(average, volume=average.volume[seen], same_year=average.same_year[seen])
    direct = sample.direct[rows, seen].sum(axis=1)
    fitness, posterior = lifetime_fitness(direct, then.earned(cohort), shape)
    by_lag = csr_array(sample.counts[rows, origin::-1])
    rates = dynamics.after(origin, np.arange(1, horizon + 1), fitness, origin - cohort, by_lag)
    return dynamics.process.moments(rates, posterior)
