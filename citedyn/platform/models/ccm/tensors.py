"""A corpus as tensors, with what preferential attachment alone expects of it."""

from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from citedyn.platform.network import Network


class NetworkTensors:
    """Time counts periods: the years that have publications. Y is their number.

    period: (N,) of each publication. born, made: (Y + 1,) publications and citations before each.
    """

    def __init__(self, network: Network, c0: float, store: torch.device) -> None:
        self.size, self.c0, self.store = network.size, c0, store
        born = np.r_[0, np.flatnonzero(np.diff(network.years)) + 1, network.size].astype(np.int32)
        self.years = network.years[born[:-1]]
        self.born, self.made, self.citing, self.cited = (
            torch.as_tensor(np.require(values, requirements="W"), device=store)
            for values in (
                born,
                np.searchsorted(network.citing, born),
                network.citing,
                network.cited,
            )
        )
        self.period = torch.repeat_interleave(self.born.diff())
        self.citing_period = self.period.index_select(0, self.citing)
        self.references = torch.bincount(self.citing, minlength=self.size).float()
        self.citations = torch.bincount(self.cited, minlength=self.size).float()
        # (Y,) the sum of c_j(t) + c0 over all that can be cited.
        self.total = self.made[:-1] + c0 * self.born[1:].double()

    def exposure(self) -> Tensor:
        """(N,) the citations that each would get in proportion to c_j(t) + c0."""
        yearly = self.made.diff() / self.total
        onwards = yearly.flip(0).cumsum(0).flip(0)
        later = (onwards - yearly).float().index_select(0, self.citing_period)
        return (self.c0 * onwards).float()[self.period].index_add_(0, self.cited, later)

    def draw_cited(self, periods: Tensor, uniform: Tensor) -> Tensor:
        """Publications in proportion to c_j(t) + c0: an earlier citation's target, or anyone."""
        point, made = uniform * self.total[periods], self.made[periods]
        target = self.cited[point.long().clamp_(max=len(self.cited) - 1)]
        anyone = ((point - made) / self.c0).int().clamp_(max=self.size - 1)
        return torch.where(point < made, target, anyone)

    def draw_citers(self, periods: Tensor, uniform: Tensor) -> Tensor:
        """Publications of these periods or later, by their chance of citing a given one."""
        low = self._attention[self.born[periods]]
        point = low + uniform * (self._attention[-1] - low)
        found = torch.searchsorted(self._attention, point, out_int32=True).sub_(1)
        return found.clamp_(0, self.size - 1)  # a GPU's running sum can fall by a rounding

    @cached_property
    def _attention(self) -> Tensor:
        running = (self.references / self.total[self.period]).cumsum(0)
        return torch.nn.functional.pad(running, (1, 0))
