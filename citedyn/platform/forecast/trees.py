"""LightGBM's small trees as look-up tables, which predict several times as fast as it does."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

MOST_LEAVES = 8
_SPLITS = MOST_LEAVES - 1
_OUTCOMES = np.arange(2**_SPLITS)
_ROWS_AT_ONCE = 2048  # their comparisons stay in the cache


@dataclass(frozen=True, eq=False)
class Trees:
    """Every split of a tree is tried, and the answers, as bits, index its table of `values`.

    features, thresholds: (splits, T). values: (T, 2 ** splits).
    """

    features: np.ndarray
    thresholds: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, model: dict[str, Any]) -> Self:
        """From `Booster.dump_model()`, for features that are float32 and never missing."""
        roots = [tree["tree_structure"] for tree in model["tree_info"]]
        features, exact = np.zeros((_SPLITS, len(roots)), int), np.zeros((_SPLITS, len(roots)))

        def table(node: dict[str, Any], tree: int) -> np.ndarray:
            if "leaf_value" in node:
                return np.full(len(_OUTCOMES), node["leaf_value"])
            split = node["split_index"]
            features[split, tree], exact[split, tree] = node["split_feature"], node["threshold"]
            right, left = table(node["right_child"], tree), table(node["left_child"], tree)
            return np.where(_OUTCOMES >> split & 1, right, left)

        values = np.array([table(root, tree) for tree, root in enumerate(roots)], np.float32)
        nearest = exact.astype(np.float32)
        rounded_down = np.where(nearest > exact, np.nextafter(nearest, -np.inf), nearest)
        return cls(features, rounded_down, values)

    def predict(self, columns: np.ndarray) -> np.ndarray:
        """(B,) from (F, B)."""
        starts = range(0, columns.shape[1], _ROWS_AT_ONCE)
        parts = [self._sums(columns[:, start : start + _ROWS_AT_ONCE]) for start in starts]
        return np.concatenate([np.empty(0), *parts])

    def _sums(self, columns: np.ndarray) -> np.ndarray:
        outcomes = np.zeros((len(self.values), columns.shape[1]), np.uint8)
        for features, thresholds in zip(self.features[::-1], self.thresholds[::-1], strict=True):
            outcomes += outcomes
            outcomes += (columns[features] > thresholds[:, None]).view(np.uint8)
        firsts = np.arange(0, self.values.size, len(_OUTCOMES))
        return self.values.take(outcomes + firsts[:, None]).sum(axis=0, dtype=float)
