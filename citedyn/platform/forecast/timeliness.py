"""The head start that a growing field gives its publications in Golosovsky's model."""

import numpy as np
import pandas as pd

from citedyn.platform.models.hawkes.fitness import EARLY_YEARS
from citedyn.platform.network import Network


def timeliness_of(network: Network, groups: pd.Series, alpha: float, beta: float) -> pd.DataFrame:
    """Eq. 4, for each group and each year that has two more after it.

        sum of a(s) N(t + s) / N(t) exp(beta s), over the sum of a(s) exp((alpha + beta) s)

    for s from 0 to 2. N counts the group's publications, a is the age distribution of references,
    and alpha and beta are the corpus's growth rates of publications and of reference lists.
    """
    lags = np.arange(EARLY_YEARS)
    ages = network.citation_ages()
    weights = (np.bincount(ages, minlength=EARLY_YEARS)[lags] + 1e-9) * np.exp(beta * lags)
    sizes = pd.DataFrame({"group": groups.to_numpy(), "year": network.years}).value_counts()
    frame = sizes.rename("publications").reset_index()
    frame = frame[frame["year"] <= network.last_year - lags[-1]]
    later = [
        sizes.reindex(
            pd.MultiIndex.from_arrays([frame["group"], frame["year"] + lag]), fill_value=0
        )
        for lag in lags
    ]
    growth = weights @ np.stack(later) / frame["publications"]
    return frame.assign(timeliness=growth / (weights @ np.exp(alpha * lags)))
