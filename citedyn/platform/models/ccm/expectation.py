"""The citations that eq. 5 expects one publication to get from a year's reference lists."""

import numpy as np

# With more lists than this in a year, as many are taken evenly by their pull on the publication.
_MOST_LISTS = 128
_SCORES_AT_ONCE = 2**22
_NEWTON_STEPS = 4


def expected_in_year(
    vectors: np.ndarray, weights: np.ndarray, kappa: float, lengths: np.ndarray, row: int
) -> float:
    """weights: (N,) of all that can be cited. lengths: (M,) the references of the last M."""
    size = len(weights)
    citers = np.arange(size - len(lengths), size)
    pull = (
        lengths * (citers != row) * np.exp(kappa * (vectors[citers] @ vectors[row]).astype(float))
    )
    chosen, stands_for = np.flatnonzero(pull), np.ones(np.count_nonzero(pull))
    if len(chosen) > _MOST_LISTS:
        step = pull.sum() / _MOST_LISTS
        marks = np.searchsorted(pull.cumsum(), (np.arange(_MOST_LISTS) + 0.5) * step)
        chosen, repeats = np.unique(marks, return_counts=True)
        stands_for = repeats * step / pull[chosen]
    log_weights = np.log(weights).astype(np.float32)
    chances, at_once = np.empty(len(chosen)), max(_SCORES_AT_ONCE // size, 1)
    for start in range(0, len(chosen), at_once):
        part = chosen[start : start + at_once]
        scores = kappa * vectors[citers[part]] @ vectors[:size].T + log_weights
        scores[np.arange(len(part)), citers[part]] = -np.inf
        shares = np.exp(scores - scores.max(1, keepdims=True))
        chances[start : start + at_once] = -np.expm1(
            -_draws(shares, lengths[part]) * shares[:, row]
        )
    return float(stands_for @ chances)


def _draws(shares: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """(B,) t at which the chances 1 - exp(-t * share) add up to a list's length (Rosén, 1972).

    A list has no repeats, so it reaches further than as many independent draws would.
    """
    draws = (lengths / shares.sum(1)).astype(np.float32)
    for _ in range(_NEWTON_STEPS):
        found = -np.expm1(-draws[:, None] * shares)
        slope = np.einsum("ij,ij->i", shares, 1 - found)
        draws += (lengths - found.sum(1)).clip(min=0) / slope.clip(min=np.float32(1e-12))
    return draws
