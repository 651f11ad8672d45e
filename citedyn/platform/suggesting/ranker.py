"""The ranker: a small graph network over the works near a reference list.

Each work starts from its features, and twice takes in what its references and its citers say.
`benchmarks/train_suggester.py` fits the weights, by running this same code on torch's arrays.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from citedyn.archives import read_archive

SHIPPED = Path(__file__).parent / "weights" / "default.npz"
# A third round gained nothing at earlier cutoffs. The members differ in their random start.
ROUNDS, MEMBERS = 2, 3
WIDTH, MESSAGE_WIDTH = 48, 16
_QUIET, _LOUDEST = 2, 8  # the logarithm of a message starts low, and has a bound


def layer_shapes(features: int) -> dict[str, tuple[int, int]]:
    shapes = {"embed": (features, WIDTH), "shortcut": (features, 1)}
    for number in range(ROUNDS):
        shapes[f"send{number}"] = (WIDTH, 2 * MESSAGE_WIDTH)
        shapes[f"receive{number}"] = (2 * MESSAGE_WIDTH, WIDTH)
    return shapes | {"judge": (WIDTH, WIDTH), "score": (WIDTH, 1)}


def member_scores(
    weights: Mapping[str, Any], member: int, features: Any, cites: Any, arrays: Any = np
) -> tuple[Any, Any]:
    """(L,) scores and the (L, WIDTH) layer before, from standardised features.

    The last row of each layer's weights is its bias.
    """

    def layer(name: str, inputs: Any) -> Any:
        matrix = weights[f"{member}.{name}"]
        return inputs @ matrix[:-1] + matrix[-1]

    state = layer("embed", features).clip(min=0)
    for number in range(ROUNDS):
        sent = arrays.exp((layer(f"send{number}", state) - _QUIET).clip(max=_LOUDEST))
        heard = arrays.hstack([cites @ sent[:, :MESSAGE_WIDTH], cites.T @ sent[:, MESSAGE_WIDTH:]])
        state = (state + layer(f"receive{number}", arrays.log1p(heard))).clip(min=0)
    last = layer("judge", state).clip(min=0)
    return (layer("score", last) + layer("shortcut", features))[:, 0], last


def score_works(features: np.ndarray, cites: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """(L,) scores by the shipped weights, and the (L, K) evidence that they are a sum of."""
    weights = _shipped_weights()
    standard = (features - weights["mean"]) / weights["spread"]
    members = [member_scores(weights, number, standard, cites) for number in range(MEMBERS)]
    scores, layers = zip(*members, strict=True)
    return np.mean(scores, axis=0), np.hstack([standard, *layers])


@cache
def _shipped_weights() -> Mapping[str, np.ndarray]:
    return read_archive(SHIPPED)[1]
