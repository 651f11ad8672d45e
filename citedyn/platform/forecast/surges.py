"""Breakthroughs: young publications with more citations than luck and ordinary fitness explain."""

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from citedyn.platform.forecast.spread import ordinary_luck
from citedyn.platform.models.hawkes import Hawkes
from citedyn.platform.models.hawkes.fitness import EARLY_YEARS
from citedyn.platform.network import Network

# Five cohorts before the tested ones steady the spread, and are recent enough to resemble them.
SURGE_HISTORY = EARLY_YEARS + 5
# A venue's mean in a year leans on its standing in all years, and that on the corpus's, as if each
# had this many more publications.
_BORROWED = 10
# Jeffreys' prior, which keeps the mean of an uncited cohort above zero.
_PRIOR_CITATIONS = 0.5
# All but the largest share of breakthroughs that `spread` allows for.
_UNCAPPED = 0.97
_ROUNDS = 4


def early_surges(model: Hawkes, network: Network, venues: pd.Series, start: int) -> pd.DataFrame:
    """Test each publication of the last three years against ordinary ones of its year and venue.

    venues: of the publications from position `start`, which should reach back SURGE_HISTORY
    years. What all of these had at an age shows the ordinary spread at that age.

    `luck` is the chance that an ordinary one gets as many citations by now, allowing for that
    spread and the snowballing of indirect citations. `luck_corrected` is the false discovery rate
    at which it stands out among all those tested (Benjamini and Hochberg).
    """
    years, venue = network.years[start:], pd.factorize(venues, use_na_sentinel=False)[0]
    ages, tested = network.citation_ages(), []
    for age, dispersion in enumerate(model.dispersion(EARLY_YEARS)):
        rows = np.flatnonzero(years <= network.last_year - age)
        if (now := years[rows] == network.last_year - age).any():
            counts = np.bincount(network.cited[ages <= age], minlength=network.size)[start + rows]
            found = _against_peers(counts, years[rows] - years[0], venue[rows], dispersion)
            tested.append(pd.DataFrame(found, index=start + rows)[now])
    frame = pd.concat(tested)
    frame["luck_corrected"] = false_discovery_control(frame["luck"])
    return frame.sort_values(["luck", "citations"], ascending=[True, False])


def _against_peers(
    counts: np.ndarray, cohort: np.ndarray, venue: np.ndarray, dispersion: float
) -> dict[str, np.ndarray]:
    issue = venue * (cohort.max() + 1) + cohort
    # Breakthroughs would raise their peers' mean and hide each other. So the highest counts start
    # out capped, and then each weighs as much as it is likely to be ordinary.
    ordinary = np.minimum((np.quantile(counts, _UNCAPPED) + 1) / (counts + 1), 1)
    for _ in range(_ROUNDS):
        usual = _mean_of_others(counts, ordinary, cohort, _PRIOR_CITATIONS, 1)
        standing = _mean_of_others(counts / usual, ordinary, venue, 1, _BORROWED)
        expected = _mean_of_others(counts, ordinary, issue, usual * standing, _BORROWED)
        luck, ordinary = ordinary_luck(counts, expected, dispersion)
    return {"citations": counts, "expected": expected, "luck": luck}


def _mean_of_others(
    counts: np.ndarray,
    weights: np.ndarray,
    groups: np.ndarray,
    prior: np.ndarray | float,
    prior_weight: float,
) -> np.ndarray:
    total, size = (np.bincount(groups, x)[groups] - x for x in (weights * counts, weights))
    return (total + prior_weight * prior) / (size + prior_weight)
