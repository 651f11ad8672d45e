"""Many ranges of whole numbers at once, such as the rows of a ragged array."""

import numpy as np


def expand_ranges(starts: np.ndarray | int, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For every value of every range in turn: the number of its range, and the value.

    >>> [part.tolist() for part in expand_ranges(np.array([7, 0, 3]), np.array([2, 0, 1]))]
    [[0, 0, 2], [7, 8, 3]]
    """
    number = np.repeat(np.arange(len(lengths)), lengths)
    return number, np.arange(len(number)) + (starts + lengths - np.cumsum(lengths))[number]
