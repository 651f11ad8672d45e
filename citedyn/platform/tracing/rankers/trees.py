"""Tree ensembles: grown by LightGBM, and kept and applied as plain arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np


def grow_booster(
    table: np.ndarray, truth: np.ndarray, trees: int, seed: int, **settings: Any
) -> Any:
    import lightgbm

    # One thread, so that the result is the same on any machine.
    fixed = {"seed": seed, "num_threads": 1, "force_col_wise": True, "verbose": -1}
    return lightgbm.train(settings | fixed, lightgbm.Dataset(table, truth), trees)


def grow_trees(
    table: np.ndarray, truth: np.ndarray, trees: int, seed: int, **settings: Any
) -> dict[str, np.ndarray]:
    """The nodes of all the trees. A leaf is its own child, and its `value` is its output."""
    booster = grow_booster(table, truth, trees, seed, **settings)
    nodes: list[tuple[int, float, int, int]] = []

    def add(node: dict[str, Any]) -> int:
        if "leaf_value" in node:
            nodes.append((0, node["leaf_value"], len(nodes), len(nodes)))
        else:
            children = add(node["left_child"]), add(node["right_child"])
            nodes.append((node["split_feature"], node["threshold"], *children))
        return len(nodes) - 1

    roots = [add(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    columns = zip(("feature", "value", "left", "right"), zip(*nodes, strict=True), strict=True)
    return {"roots": np.array(roots), **{name: np.array(column) for name, column in columns}}


def leaf_values(arrays: Mapping[str, np.ndarray], table: np.ndarray) -> np.ndarray:
    """(rows, trees) the output of each tree for each row."""
    node = np.tile(arrays["roots"], (len(table), 1))
    while (arrays["left"][node] != node).any():
        low = np.take_along_axis(table, arrays["feature"][node], axis=1) <= arrays["value"][node]
        node = np.where(low, arrays["left"][node], arrays["right"][node])
    return np.asarray(arrays["value"][node])
