"""The Community Citation Model (Kojaku et al.).

P(j | i) is proportional to (c_j + c0) * eta_j * exp(-kappa * (1 - u_i . u_j)), for unit vectors u.
"""

from pathlib import Path
from time import perf_counter

import numpy as np

from citedyn.platform.models.ccm.checkpoint import Checkpoints
from citedyn.platform.models.ccm.expectation import expected_in_year
from citedyn.platform.models.ccm.placement import Placement, fit_placement
from citedyn.platform.models.ccm.simulator import (
    USUAL_LAMBDA_PER_DIMENSION,
    USUAL_RECENCY,
    CCMSimulator,
    linked_rows,
)
from citedyn.platform.models.ccm.training import Schedule, train
from citedyn.platform.models.device import choose_device
from citedyn.platform.models.distributions import Predictor
from citedyn.platform.models.prediction import Future, simulated_predictor
from citedyn.platform.network import Network

# A forecast is the mean of this many simulations: fewer above the size, where each takes minutes.
_FORECAST_RUNS, _LARGE_FORECAST_RUNS, _LARGE = 10, 3, 200_000


class CCM(CCMSimulator):
    """Its settings are those of `CCMSettings`."""

    def _fit(self, network: Network) -> None:
        """Among several processes, only the leader is left with the fitted values."""
        self.fit_positions(network)
        if self.ranks.leads:
            self.fit_placement(network)

    def fit_positions(self, network: Network) -> None:
        """All of a fit but the placement of new publications."""
        started, ranks = perf_counter(), self.ranks
        plan = self.plan(network.size, network.citation_count)
        checkpoints = None
        if self.checkpoints is not None:
            folder, interval = Path(self.checkpoints), self.checkpoint_seconds
            checkpoints = Checkpoints(folder, interval, network, self.settings, ranks)
        schedule = Schedule(*(getattr(self, name) for name in Schedule._fields))
        table, best, curve, held_out = train(network, schedule, plan, ranks, checkpoints)
        self.seconds = {"train": perf_counter() - started}
        self.parameters = {"kappa": best.score.kappa, "c0": self.c0}
        if curve is not None:
            self.parameters["mu"], self.parameters["sigma"] = curve
        fitness = best.state.log_fitness.exp().cpu().numpy()
        self.arrays = {"ccm_embedding": table.gather(), "ccm_fitness": fitness}
        self.arrays["ccm_placed"] = network.linked
        self.parameters |= {
            "held_out_citations": held_out,
            "held_out_likelihood": best.score.likelihood if held_out else None,
            "starting_likelihood": best.first_likelihood if held_out else None,
            "steps_kept": best.steps_kept,
            "rows_per_process": len(table.rows),
        }
        if checkpoints:
            checkpoints.clear()

    def fit_placement(self, network: Network) -> None:
        """Fit lambda and the recency to the embedding that the model holds."""
        device = choose_device(self.device)
        started, vectors = perf_counter(), self.arrays["ccm_embedding"]
        usual = Placement(USUAL_LAMBDA_PER_DIMENSION * self.dimensions, USUAL_RECENCY)
        fitted = fit_placement(vectors, network.years, linked_rows(network), device, self.seed)
        uniform, recent = fitted or (usual, usual)
        self.parameters["lambda"] = uniform.concentration
        self.parameters["lambda_recent"], self.parameters["recency"] = recent
        self.seconds["placement"] = perf_counter() - started

    def expected(self, network: Network, row: int, history: np.ndarray) -> np.ndarray:
        vectors, fitness = self.arrays["ccm_embedding"], self.arrays["ccm_fitness"]

        def in_year(year: int) -> float:
            size, before = network.size_by(year), network.until(year - 1)
            citations = np.bincount(before.cited, minlength=size)
            weights = self._weights(citations, fitness[:size], year - network.years[:size])
            lengths = network.references[before.size : size]
            return expected_in_year(vectors, weights, self.parameters["kappa"], lengths, row)

        return np.array([in_year(network.years[row] + age) for age in range(len(history))])

    def predictor(self, future: Future) -> Predictor:
        runs = _FORECAST_RUNS if future.past.size <= _LARGE else _LARGE_FORECAST_RUNS
        return simulated_predictor(self.extend, future, runs)
