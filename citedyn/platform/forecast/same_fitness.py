"""Whether two publications share a fitness in Golosovsky's model."""

import numpy as np
import pandas as pd
from scipy.special import expit, gammaln
from scipy.stats import binomtest

from citedyn.platform.models.hawkes import Hawkes
from citedyn.platform.network import Network


def equal_fitness(
    model: Hawkes, network: Network, rows: np.ndarray
) -> tuple[pd.DataFrame, dict[str, float]]:
    """Compare two publications by all their direct citations, which are Poisson given fitness.

    `luck` is the chance of so wide a gap at equal fitness. `chance` is the probability that
    fitness is equal, from even odds against two separate draws from a gamma prior, as
    wide as a cohort's and centred on the pair.
    """
    counts, exposures = model.arrays["direct"][rows], model.arrays["exposure"][rows]
    shape = model.parameters["fitness_shape"]
    # Centred on the corpus instead, the prior would call any two outliers equal for being outliers.
    rate = shape * exposures.sum() / (counts.sum() + shape)

    def evidence(count: np.ndarray, exposure: np.ndarray) -> np.ndarray:
        prior = shape * np.log(rate) - gammaln(shape)
        return prior + gammaln(shape + count) - (shape + count) * np.log(rate + exposure)

    log_odds = evidence(counts.sum(), exposures.sum()) - evidence(counts, exposures).sum()
    first, both = int(counts[0]), int(counts.sum())
    luck = binomtest(first, both, exposures[0] / exposures.sum()).pvalue if both else 1.0
    each = {
        "citations": network.citations[rows],
        "direct_citations": counts,
        "lifetime_fitness": counts / exposures,
    }
    return pd.DataFrame(each), {"chance": float(expit(log_odds)), "luck": float(luck)}
