"""The preferential attachment model: P(j | i) is proportional to c_j + c0."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import ClassVar

import numpy as np
import torch

from citedyn.platform.models.base import Model
from citedyn.platform.models.device import choose_device
from citedyn.platform.models.distributions import Forecast, Predictor
from citedyn.platform.models.prediction import Future
from citedyn.platform.models.wiring import (
    EMPTY_NETWORK,
    Year,
    chosen_parameters,
    draw_references,
    rewire,
    wire,
)
from citedyn.platform.network import Network, Volumes

_LOG10_OFFSETS = (-2.0, 4.0)
_GRID_POINTS = 33
_REFINEMENTS = 4


@dataclass(kw_only=True, eq=False)
class PAM(Model):
    """c0: the offset that lets an uncited publication be cited; None fits it by likelihood."""

    name: ClassVar[str] = "pam"

    c0: float | None = None

    def _fit(self, network: Network) -> None:
        started = perf_counter()
        device = choose_device(self.device)
        log_likelihood = _log_likelihood(network, device)
        if self.c0 is None:
            low, high = _LOG10_OFFSETS
        else:
            low = high = np.log10(chosen_parameters(self.name, {"c0": 0}, {"c0": self.c0})["c0"])
        for _ in range(_REFINEMENTS):
            grid = np.linspace(low, high, _GRID_POINTS)
            values = log_likelihood(torch.as_tensor(10**grid, device=device))
            best = int(values.argmax())
            low, high = grid[max(best - 1, 0)], grid[min(best + 1, _GRID_POINTS - 1)]
        self.parameters = {
            "c0": float(self.c0 or 10 ** grid[best]),
            "log_likelihood": float(values[best]),
        }
        self.seconds = {"train": perf_counter() - started}

    def expected(self, network: Network, row: int, history: np.ndarray) -> np.ndarray:
        c0, years = self.parameters["c0"], network.years[row] + np.arange(len(history))
        before, after = (np.searchsorted(network.citation_years, years + end) for end in (0, 1))
        candidates = np.searchsorted(network.years, years, side="right")
        return (after - before) * (history.cumsum() - history + c0) / (before + c0 * candidates)

    def predictor(self, future: Future) -> Predictor:
        """The weight c + c0 is a branching process, so its moments follow year by year."""
        c0, past = self.parameters["c0"], future.past
        volumes = future.volumes(np.random.default_rng(future.seed))
        ahead = volumes.years - future.cutoff - 1
        made = np.bincount(ahead, volumes.references, future.horizon)
        candidates = past.size + np.bincount(ahead, minlength=future.horizon).cumsum()
        shares = made / (past.citation_count + made.cumsum() - made + c0 * candidates)
        weight, spread, per_weight = 1.0, 0.0, []
        for share in shares:
            mean, variance = share * weight, share * weight + share**2 * spread
            weight, spread = weight + mean, (1 + share) ** 2 * spread + mean
            per_weight.append((mean, variance, spread))
        moments = np.transpose(per_weight)[:, None]
        return lambda rows: Forecast.from_moments(*moments * (past.citations[rows, None] + c0))

    def adjustable(self) -> dict[str, float]:
        return {"c0": self.parameters["c0"]}

    def regrow(self, network: Network, seed: int = 0) -> Network:
        return rewire(network, self._citing(seed))

    def extend(self, network: Network, volumes: Volumes, seed: int = 0) -> Network:
        return wire(network, volumes, self._citing(seed))

    def grow(self, volumes: Volumes, seed: int = 0, **parameters: float) -> Network:
        """Parameters: c0."""
        self.parameters = chosen_parameters(self.name, {"c0": self.c0 or 20}, parameters)
        return wire(EMPTY_NETWORK, volumes, self._citing(seed))

    def _citing(self, seed: int) -> Callable[[Year], np.ndarray]:
        rng, c0 = np.random.default_rng(seed), self.parameters["c0"]
        return lambda year: draw_references(year.citations + c0, year.wanted, rng)


def _log_likelihood(
    network: Network, device: torch.device
) -> Callable[[torch.Tensor], torch.Tensor]:
    """The mean log-probability of a citation, as a function of (G,) offsets.

    It depends only on how often each count was cited, and on the totals of each year.
    """
    citations = np.zeros(network.size, dtype=np.int64)
    cited_at = np.zeros(network.citations.max() + 1, dtype=np.int64)
    years, starts, made = np.unique(network.citation_years, return_index=True, return_counts=True)
    for cited in np.split(network.cited, starts[1:]):
        np.add.at(cited_at, citations[cited], 1)
        np.add.at(citations, cited, 1)
    others = np.searchsorted(network.years, years, side="right") - 1
    counts = np.flatnonzero(cited_at)
    count, times, before, candidates, yearly = (
        torch.as_tensor(values, dtype=torch.float64, device=device)
        for values in (counts, cited_at[counts], starts, others, made)
    )

    def at(offsets: torch.Tensor) -> torch.Tensor:
        c0 = offsets[:, None]
        total = (count + c0).log() @ times - (before + c0 * candidates).log() @ yearly
        return total / network.citation_count

    return at
