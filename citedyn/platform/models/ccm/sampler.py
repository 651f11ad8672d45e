"""Drawing reference lists from eq. 5, without replacement and in bounded memory.

Each candidate arrives after an exponential wait whose rate is its weight, and a list takes the
first to arrive. That race is exactly sampling without replacement.
"""

from collections.abc import Iterator
from math import exp, isqrt, log

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from citedyn.platform.models.ccm.pools import draw_pools, is_pooled
from citedyn.platform.models.ccm.vectors import CANDIDATES_AT_ONCE, paired_products
from citedyn.platform.models.wiring import NO_PAIRS, pair, unpair

_LEAST_WEIGHT = 1e-20
_ROWS_AT_ONCE = {"cpu": 384, "cuda": 4096}
_SCORES_AT_ONCE = 2**22
_ROUNDS = 8
_SPARE_TILES = 2  # beyond those that a list is expected to need, so that few need a second round
# Each new shape of a matrix product is compiled, so shapes are rounded up.
_ROW_MULTIPLE, _CANDIDATE_MULTIPLE = 16, 512


class Sampler:
    """Draws j for i in proportion to weight_j * exp(kappa * u_i . u_j).

    In a large corpus, each group of citing publications draws from `pool` of the candidates.
    """

    def __init__(
        self, vectors: Tensor, kappa: float, pool: int | None, products: torch.dtype, seed: int
    ) -> None:
        self.vectors, self.rough = vectors, vectors.to(products)
        self.kappa, self.pool, self.device = kappa, pool, vectors.device
        self.generator = torch.Generator(self.device).manual_seed(seed)

    def cite(self, weights: np.ndarray, citing: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """Sorted pairs in which each of `citing` cites `wanted` of the first len(weights)."""
        citing, wanted = citing[wanted > 0], wanted[wanted > 0]
        if len(citing) == 0:
            return NO_PAIRS
        scaled = self.tensor(np.maximum(weights / weights.max(), _LEAST_WEIGHT)).float()
        pairs = []
        for group, pool, reweighted in self._pools(scaled, citing):
            for rows in np.array_split(group, -(-len(group) // _ROWS_AT_ONCE[self.device.type])):
                tiles = _Tiles(self, self.tensor(citing[rows]), pool, reweighted)
                row, cited = self._draw_lists(tiles, scaled, wanted[rows])
                pairs.append(pair(citing[rows][row], cited))
        return np.sort(np.concatenate(pairs))

    def tensor(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, device=self.device)

    def waits(self, rates: Tensor) -> Tensor:
        """Exponential waiting times. A rate of 0 gives an infinite one."""
        uniform = torch.rand(rates.shape, generator=self.generator, device=self.device)
        return uniform.log_().neg_().div_(rates)

    def _pools(
        self, weights: Tensor, citing: np.ndarray
    ) -> Iterator[tuple[np.ndarray, Tensor, Tensor]]:
        if self.pool is None or not is_pooled(len(weights), self.pool):
            yield np.arange(len(citing)), torch.arange(len(weights), device=self.device), weights
            return
        rough, sources = self.rough[: len(weights)], self.tensor(citing)
        pools = draw_pools(rough, weights, sources, self.kappa, self.pool, self.generator)
        for group, pool, reweighted in pools:
            yield group.cpu().numpy(), pool, reweighted

    def _draw_lists(
        self, tiles: "_Tiles", weights: Tensor, wanted: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Rows of `tiles` and what they cite. A wait has no memory, so a race can be run anew."""
        made, missing = NO_PAIRS, wanted
        for attempt in range(_ROUNDS):
            rows = np.flatnonzero(missing)
            opened = (wanted[rows] * tiles.slack + _SPARE_TILES).astype(np.int64) << attempt
            arrived = tiles.race(rows, opened)
            arrived = arrived[~np.isin(arrived, made[missing[made >> 32] > 0])]
            row = arrived >> 32
            place = np.arange(len(row)) - np.searchsorted(row, row)
            made = np.concatenate([made, arrived[place < missing[row]]])
            missing = wanted - np.bincount(made >> 32, minlength=len(wanted))
            if not missing.any():
                return unpair(made)
        # These lists have used up their pool, so a race among all others finishes them.
        lists, log_weights, (row, cited) = [made], weights.log(), unpair(made)
        for short in np.flatnonzero(missing):
            source = tiles.citing[short]
            score = self.kappa * (self.vectors[: len(weights)] @ self.vectors[source]) + log_weights
            score = score - self.waits(torch.ones_like(score)).log_()
            score[source] = score[self.tensor(cited[row == short])] = -torch.inf
            winners = score.topk(missing[short]).indices.cpu().numpy()
            lists.append(pair(np.full_like(winners, short), winners))
        return unpair(np.concatenate(lists))


class _Tiles:
    """The weights of some citing publications, summed over tiles of candidates.

    A tile's first arrival has the rate of its sum, so only the earliest tiles need be opened. The
    sums are rounded for speed, and raised to `bounds`. The excess races as a candidate that nobody
    cites, so the draws are exact.
    """

    def __init__(self, sampler: Sampler, citing: Tensor, pool: Tensor, weights: Tensor) -> None:
        self.sampler, self.citing = sampler, citing
        width = min(2 << (isqrt(len(pool)) // 24).bit_length(), _CANDIDATE_MULTIPLE)
        padding = (0, -len(pool) % _CANDIDATE_MULTIPLE or _CANDIDATE_MULTIPLE * (len(pool) == 0))
        self.pool = pad(pool, padding).int().view(-1, width)
        self.weights = pad(weights, padding).view(-1, width)
        self.weights = self.weights / self.weights.max().clamp(min=_LEAST_WEIGHT)
        # Three roundings of the exponent and up to four of the weight, each of half an epsilon.
        epsilon = max(torch.finfo(sampler.rough.dtype).eps, 1e-5)
        self.slack = exp((1.5 * sampler.kappa + 2) * epsilon)
        self.bounds = self._rough_sums().mul_(self.slack)

    def race(self, rows: np.ndarray, opened: np.ndarray) -> np.ndarray:
        """Pairs of (row, cited), by row and then by arrival, until each row has `opened` tiles.

        The arrival that opens the last tile counts: dropping it would favour the other tiles.
        """
        sampler, racing = self.sampler, self.sampler.tensor(rows)
        firsts = sampler.waits(self.bounds.index_select(0, racing))
        ends = _nth_smallest(firsts, sampler.tensor(opened))
        found, tiles_at_once = [], _SCORES_AT_ONCE // self.pool.shape[1]
        for part in (firsts <= ends[:, None]).nonzero().split(tiles_at_once):
            racer, tile = part.T
            row = racing[racer]
            weights = self._exact_weights(row, tile)
            excess = (self.bounds[row, tile] - weights.sum(1)).clamp_(min=0)
            waits = sampler.waits(weights)
            first = torch.minimum(waits.amin(1), sampler.waits(excess))
            arrivals = waits.sub_(first[:, None]).add_(firsts[racer, tile][:, None])
            index, column = (arrivals <= ends[racer][:, None]).nonzero().T
            found.append((row[index], self.pool[tile[index], column], arrivals[index, column]))
        citing, cited, times = (torch.cat(each).cpu().numpy() for each in zip(*found, strict=True))
        # Positive floats sort as their bits do.
        return pair(citing, cited)[np.argsort(pair(citing, times.view(np.int32)))]

    def _rough_sums(self) -> Tensor:
        """(B, tiles)"""
        sampler, width = self.sampler, self.pool.shape[1]
        rough, step = sampler.rough, CANDIDATES_AT_ONCE[sampler.device.type] // width
        scaled = (sampler.kappa / log(2) * sampler.vectors[self.citing]).to(rough.dtype)
        scaled = pad(scaled, (0, 0, 0, -len(scaled) % _ROW_MULTIPLE))
        sums, weights = [], self.weights.to(rough.dtype)[:, None]
        for pool, weight in zip(self.pool.split(step), weights.split(step), strict=True):
            scores = rough.index_select(0, pool.flatten()) @ scaled.T
            sums.append(weight @ scores.exp2_().view(len(pool), width, -1))
        return torch.cat(sums)[:, 0, : len(self.citing)].T.contiguous().float()

    def _exact_weights(self, rows: Tensor, tiles: Tensor) -> Tensor:
        """(D, width) for each of the ascending rows, the weights of the candidates in its tile."""
        vectors, candidates = self.sampler.vectors, self.pool.index_select(0, tiles)
        each = torch.arange(len(self.citing) + 1, device=rows.device)
        starts = (torch.searchsorted(rows, each) * candidates.shape[1]).int()
        cosine = paired_products(vectors.index_select(0, self.citing), vectors, starts, candidates)
        weights = cosine.mul_(self.sampler.kappa).exp_().mul_(self.weights.index_select(0, tiles))
        return weights.masked_fill_(candidates == self.citing[rows][:, None], 0)


def _nth_smallest(values: Tensor, places: Tensor) -> Tensor:
    """(B,) the value at each row's place from 1, and the greatest finite number past its end."""
    count = values.shape[1]
    # On a CPU, NumPy's sort is many times as fast as torch's.
    ordered = values.sort().values if values.is_cuda else torch.as_tensor(np.sort(values.numpy()))
    found = ordered.gather(1, places.clamp(max=count)[:, None] - 1)[:, 0]
    return found.masked_fill_(places > count, torch.inf).clamp_(max=torch.finfo(values.dtype).max)
