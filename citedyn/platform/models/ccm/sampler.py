"""Drawing reference lists from eq. 5, without replacement and in bounded memory."""

from collections.abc import Iterator
from math import exp, isqrt, log

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from citedyn.platform.models.ccm.pools import draw_pools, is_pooled
from citedyn.platform.models.ccm.vectors import CANDIDATES_AT_ONCE, paired_products
from citedyn.platform.models.wiring import NO_PAIRS, distinct, pair, unpair

_LEAST_WEIGHT = 1e-20
_ROWS_AT_ONCE = {"cpu": 384, "cuda": 4096}
_SCORES_AT_ONCE = 2**22
_REDRAWS = 30
_PLAIN_DRAWS = 3  # rounds that cost about as much as setting aside what a list already holds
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

    def uniform(self, *shape: int) -> Tensor:
        return torch.rand(shape, generator=self.generator, device=self.device, dtype=torch.float64)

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
        """Rows of `tiles` and what they cite. Skipping repeats is sampling without replacement."""
        made, missing = NO_PAIRS, wanted
        for attempt in range(_REDRAWS):
            if attempt and attempt % _PLAIN_DRAWS == 0:
                tiles.set_aside(made[missing[unpair(made)[0]] > 0])
            drawn = tiles.draw(np.repeat(np.arange(len(wanted)), missing))
            made = distinct(np.concatenate([made, drawn]))
            row, cited = unpair(made)
            missing = wanted - np.bincount(row, minlength=len(wanted))
            if not missing.any():
                return row, cited
        # These lists already hold most of the weight, so a race among all others finishes them.
        lists, log_weights = [made], weights.log()
        for short in np.flatnonzero(missing):
            source = tiles.citing[short]
            score = self.kappa * (self.vectors[: len(weights)] @ self.vectors[source]) + log_weights
            score = score - self.uniform(len(score)).log_().neg_().log_()
            score[source] = score[self.tensor(cited[row == short])] = -torch.inf
            winners = score.topk(missing[short]).indices.cpu().numpy()
            lists.append(pair(np.full_like(winners, short), winners))
        return unpair(np.concatenate(lists))


class _Tiles:
    """The weights of some citing publications, summed over tiles of ascending candidates.

    A draw picks a tile, then a candidate in it. The sums are rounded for speed, but a tile is
    accepted in proportion to its exact sum over the rounded one, so the draws are exact.
    """

    def __init__(self, sampler: Sampler, citing: Tensor, pool: Tensor, weights: Tensor) -> None:
        self.sampler, self.citing, self.candidates = sampler, citing, pool
        self.taken: Tensor | None = None
        width = min(2 << (isqrt(len(pool)) // 24).bit_length(), _CANDIDATE_MULTIPLE)
        padding = (0, -len(pool) % _CANDIDATE_MULTIPLE or _CANDIDATE_MULTIPLE * (len(pool) == 0))
        self.pool = pad(pool, padding).int().view(-1, width)
        self.weights = pad(weights, padding).view(-1, width)
        self.weights = self.weights / self.weights.max().clamp(min=_LEAST_WEIGHT)

        sums = self._rough_sums()
        # A publication may not cite itself, and its own weight can outweigh all the others.
        each = torch.arange(len(citing), device=sampler.device)
        own = torch.searchsorted(pool, citing).clamp_(max=self.pool.numel() - 1) // width
        sums[each, own] = self._exact_weights(each, own).sum(1).double()
        # Three roundings of the exponent and up to four of the weight, each of half an epsilon.
        epsilon = max(torch.finfo(sampler.rough.dtype).eps, 1e-5)
        self.slack = exp((1.5 * sampler.kappa + 2) * epsilon)
        self.bounds = sums.clamp_(min=1e-300).mul_(self.slack)
        self.running = _running_shares(self.bounds, each)

    def set_aside(self, made: np.ndarray) -> None:
        """Draw these sorted pairs no more. At a high kappa they hold nearly all the weight."""
        if len(made) == 0:
            return
        self.taken = self.sampler.tensor(made)
        row, cited = (self.sampler.tensor(end).long() for end in unpair(made))
        tile = torch.searchsorted(self.candidates, cited) // self.pool.shape[1]
        left = self._exact_weights(row, tile).sum(1, dtype=torch.float64)
        self.bounds[row, tile] = left.clamp_(min=1e-300) * self.slack
        rows = row.unique()
        self.running[rows] = _running_shares(self.bounds[rows], rows)

    def draw(self, rows: np.ndarray) -> np.ndarray:
        """Pairs of (row, cited): one for each of `rows`, less those that were rejected."""
        pairs, (count, width) = [], self.pool.shape
        for part in self.sampler.tensor(rows).split(_SCORES_AT_ONCE // width):
            first, second = self.sampler.uniform(2, len(part))
            tile = (
                torch.searchsorted(self.running.view(-1), part + first, right=True) - part * count
            )
            tile.clamp_(max=count - 1)
            running = self._exact_weights(part, tile).cumsum(1, dtype=torch.float64)
            point = (second * self.bounds[part, tile])[:, None]
            column = torch.searchsorted(running, point, right=True)[:, 0]
            cited = self.pool[tile, column.clamp(max=width - 1)]
            pairs.append((part << 32 | cited)[column < width])
        return torch.cat(pairs).cpu().numpy()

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
        return torch.cat(sums)[:, 0, : len(self.citing)].T.contiguous().double()

    def _exact_weights(self, rows: Tensor, tiles: Tensor) -> Tensor:
        """(D, width) for each row, the weights of the candidates in its tile."""
        vectors, citing = self.sampler.vectors, self.citing[rows]
        candidates = self.pool.index_select(0, tiles)
        width = candidates.shape[1]
        starts = torch.arange(0, candidates.numel() + 1, width, device=rows.device).int()
        cosine = paired_products(vectors.index_select(0, citing), vectors, starts, candidates)
        weights = cosine.mul_(self.sampler.kappa).exp_().mul_(self.weights.index_select(0, tiles))
        if self.taken is not None:
            pairs = rows[:, None] << 32 | candidates
            found = torch.searchsorted(self.taken, pairs).clamp_(max=len(self.taken) - 1)
            weights.masked_fill_(self.taken[found] == pairs, 0)
        return weights.masked_fill_(candidates == citing[:, None], 0)


def _running_shares(bounds: Tensor, rows: Tensor) -> Tensor:
    """(B, tiles) from each row's number up to the next, so that one search serves all rows."""
    running = bounds.cumsum(1)
    return running.div_(running[:, -1:].clone()).add_(rows[:, None])
