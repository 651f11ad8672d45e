"""What two publications can share that suggests one author: co-authors and institutions."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from citedyn.platform.groups.base import places_in_runs
from citedyn.platform.groups.namesakes import first_places, numbered
from citedyn.platform.ranges import expand_ranges

# Of each kind, for one publication. It keeps the work for a large team in proportion to its size.
_MOST_CLUES = 8
# A co-author whom no stranger has is rarer than a small corpus can show: about one in this many.
_UNSEEN_PUBLICATIONS = 5000
_SCRAMBLER = np.uint32(2654435761)  # Knuth's multiplicative hash


class Clues(NamedTuple):
    """Publication p has the clues `clue[starts[p]:starts[p + 1]]`.

    owner: beside each, the block of the name that it is, or -1. A name is no clue to itself.
    counts: (C,) how many publications have each clue.
    """

    starts: np.ndarray
    clue: np.ndarray
    owner: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, size: int, publication: np.ndarray, clue: np.ndarray, owner: np.ndarray) -> Self:
        """All publications choose by one arbitrary order, so that like teams keep like clues."""
        kept = first_places(numbered(publication, clue))
        counts = np.bincount(clue[kept])
        kept = kept[counts[clue[kept]] > 1]
        is_crowded = np.bincount(publication[kept])[publication[kept]] > _MOST_CLUES
        crowded = kept[is_crowded]
        order = clue[crowded].astype(np.uint32) * _SCRAMBLER
        crowded = crowded[np.lexsort((order, publication[crowded]))]
        crowded = crowded[places_in_runs(publication[crowded]) < _MOST_CLUES]
        kept = np.sort(np.concatenate([kept[~is_crowded], crowded]))
        starts = np.append(0, np.cumsum(np.bincount(publication[kept], minlength=size)))
        return cls(starts, clue[kept], owner[kept], counts)


def shared_clues(
    kinds: Sequence[Clues], publication: np.ndarray, block: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The clues that mentions of one block share, as a mention, a key and a chance for each.

    The chance is that of a stranger's publication having the clue.
    """
    found, keys = [], 0
    for starts, clues, owner, counts in kinds:
        mention, places = expand_ranges(starts[publication], np.diff(starts)[publication])
        is_other = owner[places] != block[mention]
        mention, clue = mention[is_other], clues[places[is_other]]
        key = numbered(block[mention], clue)
        sharing = np.bincount(key)[key]
        strangers = np.maximum(counts[clue] - sharing, 0)
        chance = strangers / len(starts) + 1 / (len(starts) + _UNSEEN_PUBLICATIONS)
        found.append([values[sharing > 1] for values in (mention, key + keys, chance)])
        keys += len(key)
    mention, key, chance = map(np.concatenate, zip(*found, strict=True))
    return mention, key, chance
