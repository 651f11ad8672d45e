"""The embedding table, of which each process holds an equal share."""

import numpy as np
import torch
from torch import Tensor

from citedyn.platform.models.ccm.plan import Plan
from citedyn.platform.models.ranks import Ranks

_LINE_BYTES = 64  # of the cache


def empty_rows(count: int, dimensions: int, device: torch.device) -> Tensor:
    """On the CPU from NumPy, which asks for huge pages. Random reads of a large table need them."""
    if device.type != "cpu":
        return torch.empty(count, dimensions, device=device)
    spare = np.empty(count * dimensions + _LINE_BYTES, np.float32)
    start = -spare.ctypes.data % _LINE_BYTES // spare.itemsize
    return torch.from_numpy(spare[start : start + count * dimensions].reshape(count, dimensions))


class Table:
    """Publication p is row p // count of rank p % count, so every shard spans all years.

    rows: (R, K) this process's share. positions: (R,) their publications, padding included.
    """

    def __init__(self, plan: Plan, ranks: Ranks) -> None:
        self.job, self.ranks = plan.job, ranks
        self.rows = empty_rows(plan.job.own_rows, plan.job.dimensions, plan.device)
        self.positions = torch.arange(len(self.rows), device=plan.device) * ranks.count + ranks.rank

    def fetch(self, *wanted: Tensor) -> tuple[Tensor, tuple[Tensor, ...]]:
        """A (?, K) table that has the wanted publications, and their rows in it."""
        count, own = self.ranks.count, len(self.rows)
        if count == 1:
            return self.rows, wanted
        flat = torch.cat([part.flatten() for part in wanted])
        slots, found = (flat % count * own + flat // count).unique(return_inverse=True)
        asked = torch.bincount(slots // own, minlength=count)
        served = self.ranks.exchange(asked, [1] * count, [1] * count).tolist()
        requests = self.ranks.exchange(slots % own, asked.tolist(), served)
        rows = self.ranks.exchange(self.rows.index_select(0, requests), served, asked.tolist())
        parts = found.int().split([part.numel() for part in wanted])
        return rows, tuple(new.view_as(old) for new, old in zip(parts, wanted, strict=True))

    def gather(self) -> np.ndarray:
        """(N, K) on the leader's host, a block at a time; the other processes get no rows."""
        if self.ranks.count == 1:
            return self.rows[: self.job.publications].cpu().numpy()
        size = self.job.publications
        whole = np.empty((size * self.ranks.leads, self.job.dimensions), np.float32)
        for start in range(0, size, self.job.block_rows):
            part = whole[start : start + self.job.block_rows]
            rows, (found,) = self.fetch(start + torch.arange(len(part), device=self.rows.device))
            part[:] = rows[found].cpu().numpy()
        return whole
