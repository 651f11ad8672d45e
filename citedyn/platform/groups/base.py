"""Which publications each group has, and the mentions that this is worked out from."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.network import pair


class Mentions(NamedTuple):
    """(M,) each time that a publication names a group, in the order of publications and lists.

    spelling: as the publication has it. id: the group's. name: what to call the group, where the
    commonest spelling will not do.
    """

    publication: np.ndarray
    spelling: pa.Array
    id: pa.Array
    name: pa.Array | None = None


@dataclass(frozen=True, eq=False)
class Groups:
    """ids, names: (G,) text, in order of first appearance.

    publication, group: (M,) distinct memberships, by position in the corpus and then in the order
        of that publication's list.
    """

    ids: pa.Array
    names: pa.Array
    publication: np.ndarray
    group: np.ndarray

    @classmethod
    def of(cls, mentions: Mentions) -> Self:
        group, ids = encoded(mentions.id)
        spelling, spellings = encoded(mentions.spelling if mentions.name is None else mentions.name)
        names = spellings.take(commonest(group, spelling))
        first = np.sort(np.unique(pair(mentions.publication, group), return_index=True)[1])
        return cls(ids, names, mentions.publication[first].astype(np.int32), group[first])

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def sizes(self) -> np.ndarray:
        """(G,) how many publications each has."""
        return np.bincount(self.group, minlength=len(self))

    @cached_property
    def shares(self) -> np.ndarray:
        """(M,) each membership's fraction of its publication."""
        return np.asarray(1 / np.bincount(self.publication)[self.publication])

    @property
    def positions(self) -> np.ndarray:
        """(M,) each membership's place in its publication's list, from 1."""
        return places_in_runs(self.publication) + 1

    def among(self, kept: np.ndarray) -> Self:
        """With only the publications of an (N,) mask. Groups keep their numbers."""
        rows = kept[self.publication]
        return type(self)(self.ids, self.names, self.publication[rows], self.group[rows])

    def members(self, group: int) -> np.ndarray:
        return np.asarray(self.publication[self.group == group])


def encoded(texts: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """A number for each text, and the distinct texts in order of first appearance."""
    codes = pc.dictionary_encode(texts)
    return codes.indices.to_numpy(), codes.dictionary


def commonest(group: np.ndarray, value: np.ndarray) -> np.ndarray:
    """(G,) the most frequent value in each of the groups 0 to G - 1; of equals, the lowest."""
    pairs, counts = np.unique(pair(group, value), return_counts=True)
    ranked = pairs[np.lexsort((-counts, pairs >> 32))]
    return ranked[np.diff(ranked >> 32, prepend=-1) != 0].astype(np.int32)


def places_in_runs(values: np.ndarray) -> np.ndarray:
    """For sorted values, how many equal ones come before each."""
    places = np.arange(len(values))
    return places - np.maximum.accumulate(np.where(np.diff(values, prepend=-1), places, 0))
