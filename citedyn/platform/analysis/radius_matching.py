"""The kappa with which a simulation of the CCM has the corpus's own citation radius.

A fit's kappa belongs to its own positions, which are drawn towards the very references that they
explain. Among new positions it is far too weak. So trial corpora are drawn and fitted as the real
one was, until their fitted radius is the real one's (indirect inference).
"""

import json
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from citedyn.platform.analysis.fitting import Fitted
from citedyn.platform.models.ccm import CCM
from citedyn.platform.models.ccm.vectors import MOST_KAPPA
from citedyn.platform.network import Network, Volumes
from citedyn.platform.provenance import digest
from citedyn.platform.stats.curves import radius_curve
from citedyn.progress import caveat, progress

MOST_PUBLICATIONS = 40_000  # a trial's cost is quadratic, so a larger corpus gives its first years
TOLERANCE = 0.1
# Trials are noisy in a small corpus, and dear in a large one: together they draw about this many.
_PUBLICATIONS_DRAWN, _TRIALS = 40_000, (3, 6)
# A large corpus's trial that misses by less than this is corrected as well without another.
_CLOSE_ENOUGH = 0.05
# On a corpus grown with the defaults: the factor on the fitted kappa, with new positions and with
# the fitted ones. The slope of log radius on log kappa is -1.3 at kappa 12 and -0.9 at 25. They
# only start the search.
_FIRST_FACTOR = {True: 1.8, False: 1.2}
_USUAL_SLOPE, _SLOPE_WEIGHT, _FLATTEST_SLOPE = -1.0, 0.01, -0.3
_NEAR = 0.15  # in log radius; a trial further from the goal says less, since the curve bends
_KAPPAS = (1.0, MOST_KAPPA)
_LEAST_RADIUS = 1e-6
_FIRST_SEED = 2**31  # apart from the seeds of runs, so that no run repeats a trial
_VERSION = 2


class Match(NamedTuple):
    """`radius` is the corpus's own, and `nearest` that of the trial that came closest to it."""

    kappa: float
    radius: float
    nearest: float


def matched_kappa(fit: Fitted, new_places: bool = True) -> float:
    """For the placement of the fit's model. It is found once, and kept beside the saved models."""
    model, network = cast(CCM, fit.model), fit.selection.network
    results = fit.selection.corpus.results
    facts = [model.settings, model.parameters, new_places and model.placement, _VERSION]
    file = f"kappa-{digest(network.fingerprint, json.dumps(facts, sort_keys=True))}.npz"
    if saved := results.model(file):
        match = Match(*saved[0]["match"])
    else:
        match = match_radius(model, network, new_places)
        results.keep_model(file, ({"match": list(match)}, {}))
    if abs(match.nearest - match.radius) > TOLERANCE * match.radius:
        caveat(
            "The CCM's simulations match this corpus only roughly. Their references lie at a mean "
            f"distance of {match.nearest:.2f} at best, and the real ones at {match.radius:.2f}."
        )
    return match.kappa


def match_radius(model: CCM, network: Network, new_places: bool = True) -> Match:
    """`model` is fitted to `network`."""
    start, positions = _first_years(network), model.arrays["ccm_embedding"]
    own = mean_radius(network, positions) if start is network else fitted_radius(start, model)
    count = int(np.clip(_PUBLICATIONS_DRAWN // start.size, *_TRIALS))
    kappa = float(np.clip(_FIRST_FACTOR[new_places] * model.parameters["kappa"], *_KAPPAS))
    kappas, radii = [], []
    with progress("Matching the citation radius", count) as advance:
        for seed in range(_FIRST_SEED, _FIRST_SEED + count):
            trial = drawn_again(model, start, kappa, seed, new_places)
            kappas.append(kappa)
            radii.append(fitted_radius(trial, model))
            kappa = _crossing(np.log(kappas), np.log(np.divide(radii, own)))
            advance(1)
            is_sure = len(radii) * start.size >= _PUBLICATIONS_DRAWN
            if is_sure and abs(radii[-1] / own - 1) < _CLOSE_ENOUGH:
                break
    return Match(kappa, own, min(radii, key=lambda radius: abs(radius - own)))


def drawn_again(
    model: CCM, network: Network, kappa: float, seed: int, new_places: bool = True
) -> Network:
    """With new places, nothing of one publication's own history reaches the citations."""
    if not new_places:
        return model.changed({"kappa": kappa}).regrow(network, seed)
    parameters = model.growth_parameters() | {"kappa": kappa}
    grown = replace(model).grow(Volumes.of(network), seed, **parameters)
    return replace(network, citing=grown.citing, cited=grown.cited)


def mean_radius(network: Network, positions: np.ndarray) -> float:
    """Over the publications with references."""
    curve = radius_curve(network, positions)
    return max(float(np.average(curve["radius"], weights=curve["publications"])), _LEAST_RADIUS)


def fitted_radius(network: Network, like: CCM) -> float:
    return mean_radius(network, fitted_positions(network, like))


def fitted_positions(network: Network, like: CCM) -> np.ndarray:
    """Those of a new fit with the settings of `like`."""
    model = replace(like, checkpoints=None)
    model.fit_positions(network)
    return model.arrays["ccm_embedding"]


def _first_years(network: Network) -> Network:
    if network.size <= MOST_PUBLICATIONS:
        return network
    year = max(int(network.years[MOST_PUBLICATIONS]) - 1, network.first_year + 1)
    # A corpus may open with many works that cite nothing in it.
    return network.until(max(year, int(network.citation_years[:MOST_PUBLICATIONS][-1])))


def _crossing(log_kappas: np.ndarray, gaps: np.ndarray) -> float:
    """The kappa at which a line through the trials has no gap, within twice the nearest trial's."""
    weights = 1 / (_NEAR**2 + gaps**2)
    weights /= weights.max()
    centre, gap = (np.average(values, weights=weights) for values in (log_kappas, gaps))
    apart = log_kappas - centre
    slope = (weights @ (apart * gaps) + _SLOPE_WEIGHT * _USUAL_SLOPE) / (
        weights @ apart**2 + _SLOPE_WEIGHT
    )
    nearest = np.exp(log_kappas[weights.argmax()])
    found = np.exp(np.clip(centre - gap / min(slope, _FLATTEST_SLOPE), *np.log(_KAPPAS)))
    return float(np.clip(found, nearest / 2, nearest * 2))
