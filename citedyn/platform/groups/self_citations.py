"""Citations between works that have an author in common."""

from typing import NamedTuple

import numpy as np

from citedyn.platform.groups.base import Groups
from citedyn.platform.network import pair
from citedyn.platform.ranges import expand_ranges

_AT_ONCE = 1 << 22  # authorships looked up together


class Memberships(NamedTuple):
    """(M,) pairs in order of publication, as `Groups` has them."""

    publication: np.ndarray
    group: np.ndarray


def shares_a_group(
    groups: Groups | Memberships, size: int, citing: np.ndarray, cited: np.ndarray
) -> np.ndarray:
    """(E,) whether both ends of a link among `size` publications are in one group."""
    if len(groups.group) == 0:
        return np.zeros(len(citing), dtype=bool)
    # Each group sets one of 64 bits, and teams without a bit in common need no closer look.
    bits = np.zeros(size, dtype=np.int64)
    np.bitwise_or.at(bits, groups.publication, 1 << (groups.group.astype(np.int64) % 64))
    shared = (bits[citing] & bits[cited]) != 0
    shared[shared] = _looked_up(groups, size, citing[shared], cited[shared])
    return np.asarray(shared)


def _looked_up(
    groups: Groups | Memberships, size: int, citing: np.ndarray, cited: np.ndarray
) -> np.ndarray:
    """Only the smaller team is gone through, so a paper with thousands of authors costs little."""
    teams = np.bincount(groups.publication, minlength=size)
    starts, known = np.cumsum(teams) - teams, np.sort(pair(groups.publication, groups.group))
    is_smaller = teams[citing] <= teams[cited]
    smaller, larger = np.where(is_smaller, citing, cited), np.where(is_smaller, cited, citing)
    work = np.cumsum(teams[smaller])
    cuts = np.searchsorted(work, np.arange(0, work[-1] if len(work) else 0, _AT_ONCE), "right")
    shared = np.zeros(len(citing), dtype=bool)
    for first, last in zip(cuts, [*cuts[1:], len(citing)], strict=False):
        works = smaller[first:last]
        link, membership = expand_ranges(starts[works], teams[works])
        link += first
        wanted = pair(larger[link], groups.group[membership])
        shared[link[known.take(np.searchsorted(known, wanted), mode="clip") == wanted]] = True
    return shared
