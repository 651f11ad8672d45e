"""Whether and how much each venue will publish next year, judged by its past issues.

The constants were chosen on generated venues and on archaeology journals up to 2014.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

# The last three years tell an annual venue from a biennial, a triennial and one that has stopped.
_PATTERN = 3
# First guesses at the chance of an issue, as weights on those years, oldest first. A venue that has
# come back from a break mostly does what it did two years ago, and any other what it did last year.
_IRREGULAR = np.array([0.2, 0.6, 0.1])
_UNBROKEN = np.array([0.02, 0.1, 0.83])
# The corpus's record leans on the first guess, and a venue's on the corpus's, by this many years.
_BORROWED_YEARS = 2
# What an issue's size says of the next, against that of the issue after it.
_SIZE_MEMORY = 0.6


def usual_sizes(published: np.ndarray) -> np.ndarray:
    """(V, Y + 1) the size expected of an issue in each year and the next; 0 before the first.

    published: (V, Y) by venue and year, oldest first.
    """
    sizes = np.zeros((len(published), published.shape[1] + 1))
    weight = np.zeros(len(published))
    for year, size in enumerate(published.T):
        weight = np.where(size > 0, weight * _SIZE_MEMORY + 1, weight)
        change = np.where(size > 0, size - sizes[:, year], 0) / np.maximum(weight, 1)
        sizes[:, year + 1] = sizes[:, year] + change
    return sizes


def chance_of_issue(published: np.ndarray) -> np.ndarray:
    """(V,) how often an issue has followed a record like the venue's, there and in other venues.

    A record is the last three years, and whether the venue had ever come back from a break.
    """
    appeared = published > 0
    recent = sliding_window_view(np.pad(appeared, ((0, 0), (_PATTERN, 0))), _PATTERN, axis=1)
    begun = _ever_before(appeared)[:, :-1]
    has_returned = _ever_before(begun & appeared & ~recent[:, :-1, -1])
    patterns = recent @ 2 ** np.arange(_PATTERN)
    records = patterns + 2**_PATTERN * has_returned
    # The years before a venue's first issue were not skipped, and the earliest have no pattern.
    known = begun & (np.arange(appeared.shape[1]) >= _PATTERN)
    met, followed = (
        np.bincount(records[:, :-1][cases], minlength=2 ** (_PATTERN + 1))[records[:, -1]]
        for cases in (known, known & appeared)
    )
    guess = np.where(has_returned[:, -1], recent[:, -1] @ _IRREGULAR, recent[:, -1] @ _UNBROKEN)
    usual = (followed + _BORROWED_YEARS * guess) / (met + _BORROWED_YEARS)
    same = known & (patterns[:, :-1] == patterns[:, -1:])
    return ((same & appeared).sum(1) + _BORROWED_YEARS * usual) / (same.sum(1) + _BORROWED_YEARS)


def _ever_before(events: np.ndarray) -> np.ndarray:
    """(V, Y + 1) whether there was an event before each year, and before the next."""
    return np.pad(events.cumsum(1) > 0, ((0, 0), (1, 0)))
