"""Whether two publications share a fitness in Golosovsky's model."""

import numpy as np
import pandas as pd
from scipy.special import expit, logsumexp, softmax

from citedyn.platform.models.distributions import NegativeBinomial
from citedyn.platform.models.hawkes import Hawkes
from citedyn.platform.network import Network

# Moments are smooth in log fitness, so they are computed at a few values and interpolated.
_COMPUTED = np.linspace(-14, 14, 57)
# Steps of 0.5% resolve the Poisson noise of 40,000 citations.
_LOG_FITNESS = np.arange(-14, 14, 0.005)


def equal_fitness(
    model: Hawkes, network: Network, rows: np.ndarray
) -> tuple[pd.DataFrame, dict[str, float]]:
    """Compare two publications' citations with what equal fitness spreads to, as the paper does.

    `luck` is the chance, at equal fitness, that their sum is split so unevenly. `chance`
    is the probability that fitness is equal, from even odds against two separate draws from a
    gamma prior, as wide as a cohort's and centred on the pair.
    """
    counts, shape = network.citations[rows], model.parameters["fitness_shape"]
    totals = [_totals(model, int(year) - network.first_year) for year in network.years[rows]]
    both = totals[0].mean + totals[1].mean
    # Centred on the corpus instead, the prior would call any two outliers equal for being outliers.
    centre = _LOG_FITNESS[np.abs(both - counts.sum() - shape).argmin()]
    prior = shape * (_LOG_FITNESS - np.exp(_LOG_FITNESS - centre))
    prior -= logsumexp(prior)
    first, second = (t.log_chance(n) for n, t in zip(counts, totals, strict=True))
    shared = prior + first + second
    log_odds = logsumexp(shared) - logsumexp(prior + first) - logsumexp(prior + second)
    direct = model.arrays["direct"][rows]
    each = {
        "citations": counts,
        "direct_citations": direct,
        "lifetime_fitness": direct / model.arrays["exposure"][rows],
    }
    luck = _luck(counts, totals, int(shared.argmax()))
    return pd.DataFrame(each), {"chance": float(expit(log_odds)), "luck": luck}


def _totals(model: Hawkes, cohort: int) -> NegativeBinomial:
    """(F,) the citations by now of a publication of this cohort, at each fitness."""
    dynamics = model.dynamics
    years, cohorts = dynamics.last_year - cohort + 1, np.full(len(_COMPUTED), cohort)
    moments = dynamics.process.moments(dynamics.from_birth(np.exp(_COMPUTED), years, cohorts))
    computed = moments.mean.sum(axis=1), moments.total_variance[:, -1]
    mean, variance = (np.exp(np.interp(_LOG_FITNESS, _COMPUTED, np.log(x))) for x in computed)
    return NegativeBinomial.from_moments(mean, variance)


def _luck(counts: np.ndarray, totals: list[NegativeBinomial], fitness: int) -> float:
    """Twice the nearer tail of the first's share of the sum. Poisson counts make it binomial.

    A tie counts half (the mid-p value), or small counts would seldom reach any stated rate.
    """
    shares = np.arange(counts.sum() + 1)
    first, second = (
        NegativeBinomial(t.mean[fitness], t.size[fitness]).log_chance(shares) for t in totals
    )
    chances = softmax(first + second[::-1])
    fewer, tie, more = (part.sum() for part in np.split(chances, [counts[0], counts[0] + 1]))
    return float(min(2 * min(fewer, more) + tie, 1))
