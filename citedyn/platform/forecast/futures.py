"""The futures of all publications, drawn together.

It is a Gaussian copula. In each run a publication has a normal score, made of the shocks that it
shares and its own luck, and gets that quantile of its own forecast. So alone it keeps its own
distribution, whatever the forecaster, and together with others it does not average out.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array
from scipy.special import ndtr, ndtri

from citedyn.platform.forecast.grouping import Grouping, memberships, sizes_of
from citedyn.platform.forecast.h_indices import HIndices
from citedyn.platform.forecast.shocks import NO_SHARE, Shocks
from citedyn.platform.models.distributions import (
    Draws,
    NegativeBinomial,
    Predictor,
    uncertain_rates,
)

RUNS = 500  # the standard error of an end of an 80% interval is then 3% of its width
# Scores are rounded to this grid. It reaches far up, where a dormant work has its one citation.
_LOWEST_SCORE, _SCORE_STEP = -3.2, 0.16
_SCORES = _LOWEST_SCORE + _SCORE_STEP * np.arange(48)
_CHANCES = np.diff(ndtr(_SCORES[:-1] + _SCORE_STEP / 2), prepend=0, append=1)
_CELLS_AT_ONCE = 4_000  # publications times years; each array of draws then takes 8 to 16 MB
_NOISE = 2**20
_TINY = 1e-12


class GroupFutures(NamedTuple):
    """(G, H) the new citations of some groups' works from the cutoff, and their h-index.

    `mean` is exact: the sum of the works' own.
    """

    mean: np.ndarray
    total: Draws
    h_index: Draws | None


class Futures:
    """The runs of a publication, a topic or a group are a fixed stretch of one series of noise.

    So they need not be kept, and are the same whatever else is asked for.
    """

    def __init__(self, predict: Predictor, shocks: Shocks, grouping: Grouping, seed: int) -> None:
        self.predict, self.grouping = predict, grouping
        self.shocks = replace(shocks, group=NO_SHARE) if grouping.is_by_topic else shocks
        rng, (groups, works) = np.random.default_rng(seed), grouping.members.shape
        self._noise = sliding_window_view(rng.standard_normal(_NOISE + RUNS, np.float32), RUNS)
        self._volume = rng.permutation(ndtri((np.arange(RUNS) + 0.5) / RUNS))
        self._own_starts, self._topic_starts, self._group_starts = (
            rng.integers(_NOISE, size=count, dtype=np.int32)
            for count in (works, grouping.topic.max() + 1, groups)
        )

    def of_groups(
        self, members: csr_array, groups: np.ndarray, citations: np.ndarray | None = None
    ) -> Iterator[GroupFutures]:
        """Some of the `groups` at a time, in their order.

        members: (G, N) the grouping's, or some of them. citations: (N,) by the cutoff, if h-indices
        are wanted.
        """
        at_once = max(_CELLS_AT_ONCE // len(self.shocks.volume), 1)
        sizes = members.indptr[groups + 1] - members.indptr[groups]
        for batch in np.split(groups, np.flatnonzero(np.diff(sizes.cumsum() // at_once)) + 1):
            if len(batch):
                yield self._of_batch(members[batch], batch, citations, at_once)

    def at_horizon(
        self, members: csr_array, groups: np.ndarray, citations: np.ndarray | None = None
    ) -> GroupFutures:
        """(G,) as `of_groups`, for the last year alone and all groups at once."""
        means, totals, indices = [], [], []
        for mean, total, h_index in self.of_groups(members, groups, citations):
            means.append(mean[:, -1])
            totals.append(total.last().counts.copy())
            indices += [h_index.last().counts.copy()] if h_index else []
        h_index = Draws(np.concatenate(indices)) if indices else None
        return GroupFutures(np.concatenate(means), Draws(np.concatenate(totals)), h_index)

    def _of_batch(
        self, members: csr_array, groups: np.ndarray, citations: np.ndarray | None, at_once: int
    ) -> GroupFutures:
        """A group may be of any size, so its sums are gathered from a part of it at a time."""
        shape, sizes = (len(groups), len(self.shocks.volume), RUNS), sizes_of(members)
        means, totals = np.zeros(shape[:2]), np.zeros(shape)
        owners = np.repeat(np.arange(len(groups)), sizes)
        tally = None if citations is None else HIndices(sizes, shape[1] * RUNS)
        for start in range(0, len(owners), at_once):
            rows, owner = (part[start : start + at_once] for part in (members.indices, owners))
            total = self.predict(rows).total
            drawn = self._drawn(total, rows, groups[owner]).reshape(len(rows), -1)
            summing = memberships(owner, np.arange(len(rows)), (len(groups), len(rows)))
            means += summing @ total.mean
            totals += (summing @ drawn).reshape(shape)
            if tally and citations is not None:
                tally.add(owner, drawn + citations[rows, None].astype(np.float32))
        h_index = Draws(tally.result().reshape(shape)) if tally else None
        return GroupFutures(means, Draws(totals), h_index)

    def _drawn(
        self, total: NegativeBinomial | Draws, rows: np.ndarray, groups: np.ndarray
    ) -> np.ndarray:
        """(B, H, RUNS) the running totals of publications, each as a member of one group."""
        quantiles = np.moveaxis(total.quantiles(list(ndtr(_SCORES))), 0, -1)
        mean, variation = uncertain_rates(total)
        sizes = self.grouping.topic_sizes[rows], self.grouping.sizes[groups]
        variances = self.shocks.variances(variation, *sizes)
        # These loadings give two publications the covariance that shocks to their rates would.
        shared = variances.sum(axis=-1) + _TINY
        slope = (quantiles - quantiles[..., :1]) @ (_CHANCES * _SCORES) + _TINY
        explained = np.minimum(np.log1p(shared) * mean**2 / slope**2, 1)
        loadings = np.sqrt(np.dstack([variances * (explained / shared)[..., None], 1 - explained]))
        normals = np.empty((len(rows), 4, RUNS), dtype=np.float32)
        normals[:, 0] = self._volume
        normals[:, 1] = self._noise[self._topic_starts[self.grouping.topic[rows]]]
        normals[:, 2] = self._noise[self._group_starts[groups]]
        normals[:, 3] = self._noise[self._own_starts[rows]]
        places = (loadings / _SCORE_STEP).astype(np.float32) @ normals
        # Rounding to the grid moves a mean a little, and many dormant works would move alike.
        shift = ((total.mean - quantiles @ _CHANCES) / slope / _SCORE_STEP).clip(-0.5, 0.5)
        places += (shift + 0.5 - _LOWEST_SCORE / _SCORE_STEP).astype(np.float32)[..., None]
        cells = places.clip(0, len(_SCORES) - 1, out=places).astype(np.intp)
        cells += np.arange(0, quantiles.size, len(_SCORES)).reshape(*mean.shape, 1)
        return quantiles.astype(np.float32, order="C").take(cells)
