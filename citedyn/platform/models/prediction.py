"""What a model is asked to forecast, and a forecast from simulations."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.models.distributions import (
    POISSON_SIZE,
    Forecast,
    NegativeBinomial,
    Predictor,
)
from citedyn.platform.network import Network, Volumes
from citedyn.progress import progress


class Future(NamedTuple):
    """The `horizon` years after `cutoff`, at which `past` ends.

    volumes: draws the publications of those years, for a model that shares out their references.
    """

    past: Network
    cutoff: int
    horizon: int
    seed: int
    volumes: Callable[[np.random.Generator], Volumes]

    @property
    def ahead(self) -> np.ndarray:
        """(H,) each year's distance from the latest publications."""
        return self.cutoff - self.past.last_year + np.arange(1, self.horizon + 1)


def new_citations(network: Network, cutoff: int, horizon: int) -> csr_array:
    """(N, H) what the publications up to the cutoff received in each year after it."""
    later = slice(network.citation_count_by(cutoff), network.citation_count_by(cutoff + horizon))
    cited, ahead = network.cited[later], network.citation_years[later] - cutoff - 1
    counts = csr_array((np.ones(len(cited)), (cited, ahead)), shape=(network.size, horizon))
    return counts[: network.size_by(cutoff)]


def simulated_predictor(
    extend: Callable[[Network, Volumes, int], Network], future: Future, runs: int
) -> Predictor:
    """The mean of a few simulations. They are too few for one publication's variance, so the
    excess over Poisson is pooled over all publications."""
    past, horizon, rng = future.past, future.horizon, np.random.default_rng(future.seed)
    sums, squares = np.zeros((2, past.size, horizon)), np.zeros((2, horizon))
    with progress("Simulating the years to come", runs) as advance:
        for seed in rng.integers(2**31, size=runs):
            grown = extend(past, future.volumes(rng), int(seed))
            yearly = new_citations(grown, future.cutoff, horizon).toarray()
            for kind, counts in enumerate((yearly, yearly.cumsum(axis=1))):
                sums[kind] += counts
                squares[kind] += (counts**2).sum(axis=0)
            advance(1)
    means = sums / runs
    mean_squares = (means**2).sum(axis=1)
    variance = (squares - runs * mean_squares) / (runs - 1)
    excess = (variance - means.sum(axis=1)) / np.maximum(mean_squares, 1e-9)
    sizes = 1 / np.maximum(excess, 1 / POISSON_SIZE)

    def predict(rows: np.ndarray) -> Forecast:
        parts = zip(means[:, rows], sizes, strict=True)
        return Forecast(*(NegativeBinomial(*np.broadcast_arrays(*part)) for part in parts))

    return predict
