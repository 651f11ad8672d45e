"""The measures of groups of publications, whatever their kind."""

import numpy as np
import pandas as pd

from citedyn.platform.groups.base import Groups, places_in_runs
from citedyn.platform.stats.measures.normalised import Standing

MEANS = ("normalised_citations", "top10_share")
INDICATORS = ("publications", "citations", "h_index", *MEANS)
BOUNDS = tuple(f"{name}_{end}" for name in MEANS for end in ("low", "high"))
LEAST_FOR_INTERVAL = 5  # publications; resampling fewer says almost nothing
_RESAMPLES = 1000
_QUANTILES = (0.025, 0.975)
# A larger group is resampled as this many random parts, whose sum is distributed nearly alike.
_MOST_PARTS = 200
_GROUPS_AT_ONCE = 2048


def h_index(group: np.ndarray, citations: np.ndarray, groups: int) -> np.ndarray:
    """(G,) the largest h for which h works have h citations or more (Hirsch 2005).

    `group` and `citations` have an item for each membership.

    >>> h_index(np.array([0, 0, 0, 0, 1]), np.array([9, 3, 3, 3, 0]), 2).tolist()
    [3, 0]
    """
    cited = citations > 0
    # One sort puts each group's works together, the most cited first.
    ranked = np.sort((group[cited].astype(np.int64) + 1 << 32) - citations[cited])
    group = ranked >> 32
    rank = places_in_runs(group) + 1
    return np.bincount(group[(group + 1 << 32) - ranked >= rank], minlength=groups)


class Indicators:
    """`citations` and `standing` are of every publication, the latter with NaN for some.

    With `fractional`, a publication of n groups counts 1/n for each, except in the h-index.
    """

    def __init__(
        self, groups: Groups, citations: np.ndarray, standing: Standing, fractional: bool = False
    ) -> None:
        self.groups, self.citations, self.fractional = groups, citations, fractional
        self._weights = groups.shares if fractional else np.ones(len(groups.group))
        values = np.stack(standing)[:, groups.publication]
        self._is_rated = ~np.isnan(values[0])
        weights = self._weights[self._is_rated]
        # A row of weights, and then the weighted values: each mean is a ratio of their sums.
        self._terms = np.vstack([weights, values[:, self._is_rated] * weights])
        self._rated_group = groups.group[self._is_rated]
        self.rated = np.bincount(self._rated_group, minlength=len(groups))

    def table(self) -> pd.DataFrame:
        """The INDICATORS of each group."""
        group, count = self.groups.group, len(self.groups)
        citations = self.citations[self.groups.publication]
        kind = float if self.fractional else np.int64
        totals = [
            np.bincount(group, self._weights * each, count).astype(kind) for each in (1, citations)
        ]
        weight, *sums = (np.bincount(self._rated_group, row, count) for row in self._terms)
        means = [total / np.where(weight > 0, weight, np.nan) for total in sums]
        columns = [*totals, h_index(group, citations, count), *means]
        return pd.DataFrame(dict(zip(INDICATORS, columns, strict=True)))

    def intervals(self, chosen: np.ndarray) -> pd.DataFrame:
        """The BOUNDS of these groups' 95% bootstrap intervals, whichever others are chosen."""
        sizes, terms = self._parts()
        starts = np.cumsum(sizes) - sizes
        bounds = np.full((len(chosen), len(BOUNDS)), np.nan)
        for size in np.unique(sizes[chosen][sizes[chosen] >= LEAST_FOR_INTERVAL]):
            rng, alike = np.random.default_rng(size), np.flatnonzero(sizes[chosen] == size)
            draws = rng.multinomial(size, np.full(size, 1 / size), _RESAMPLES).T.astype(np.float32)
            for start in range(0, len(alike), _GROUPS_AT_ONCE):
                rows = alike[start : start + _GROUPS_AT_ONCE]
                sums = terms[:, starts[chosen[rows], None] + np.arange(size)] @ draws
                means = np.sort(sums[1:] / sums[0])
                ends = means[..., [round(q * (_RESAMPLES - 1)) for q in _QUANTILES]]
                bounds[rows] = np.hstack(list(ends))
        return pd.DataFrame(bounds, chosen, BOUNDS)

    def _parts(self) -> tuple[np.ndarray, np.ndarray]:
        """How many parts each group has, and the terms of all parts in order of group."""
        shuffled = np.random.default_rng(0).permutation(len(self.citations))
        order = np.lexsort((shuffled[self.groups.publication[self._is_rated]], self._rated_group))
        group, sizes = self._rated_group[order], np.minimum(self.rated, _MOST_PARTS)
        part = (np.cumsum(sizes) - sizes)[group] + places_in_runs(group) % _MOST_PARTS
        return sizes, np.array([np.bincount(part, row[order]) for row in self._terms], np.float32)
