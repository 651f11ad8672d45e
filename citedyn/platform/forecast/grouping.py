"""Groups and topics as they stood at a cutoff, over the rows of a network."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

# What is learned from groups, and their record, rests on a sample that is at most this large.
_MOST_GROUPS, _MOST_WORKS_EACH, _MOST_MEMBERSHIPS = 2_000, 1_000, 25_000


@dataclass(frozen=True, eq=False)
class Grouping:
    """members: (G, N) which publications each group has. topics: (T, N), at most one for each.

    They are one object if the groups are the topics.
    """

    members: csr_array
    topics: csr_array

    @property
    def is_by_topic(self) -> bool:
        return self.members is self.topics

    @cached_property
    def sizes(self) -> np.ndarray:
        return sizes_of(self.members)

    @cached_property
    def topic(self) -> np.ndarray:
        """(N,) each publication's. One that has none is a topic of its own."""
        count, size = self.topics.shape
        topic = count + np.arange(size)
        topic[self.topics.indices] = np.repeat(np.arange(count), sizes_of(self.topics))
        return topic

    @cached_property
    def topic_sizes(self) -> np.ndarray:
        """(N,) of each publication's topic."""
        return np.bincount(self.topic)[self.topic]


# Gives the groups and topics of the publications up to a year, resting on nothing later.
GroupReader = Callable[[int], Grouping]


def memberships(group: np.ndarray, row: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(row), dtype=np.float32), (group, row)), shape)


def sizes_of(members: csr_array) -> np.ndarray:
    return np.diff(members.indptr)


def sampled(members: csr_array, rng: np.random.Generator) -> tuple[np.ndarray, csr_array]:
    """Some groups of two or more, larger ones first by chance, and the members of only those.

    A very large one keeps a random part of its works.
    """
    sizes = sizes_of(members)
    able = np.flatnonzero(sizes > 1)
    groups = able[np.argsort(rng.exponential(size=len(able)) / sizes[able])[:_MOST_GROUPS]]
    groups = groups[np.minimum(sizes[groups], _MOST_WORKS_EACH).cumsum() <= _MOST_MEMBERSHIPS]
    place, row = members[groups].nonzero()
    kept = rng.random(len(row)) * sizes[groups[place]] < _MOST_WORKS_EACH
    return groups, memberships(groups[place[kept]], row[kept], members.shape)
