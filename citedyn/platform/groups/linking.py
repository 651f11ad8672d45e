"""Which mentions of like names are one author."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from citedyn.platform.groups.clusters import Clusters
from citedyn.platform.groups.evidence import Clues, shared_clues
from citedyn.platform.groups.namesakes import UNKNOWN, Names, first_places, numbered

# The first two were tuned on Scopus's export of 2023 and on the benchmark's generated teams.
# At ten times this doubt, chance links chain the bearers of a common name together.
_MOST_DOUBT = 0.01  # the namesakes that are expected to share a clue by chance
_INITIALS_TOLERANCE = 0.5  # of the namesakes that are tolerated, where no first name is shared
_MOST_TOLERATED = 2.0  # so that no name is merged of which several namesakes are expected
_UNSEEN_REPEATS = 10  # added to both sides of those odds, which a small table cannot tell
_HABITUAL = 5  # so many unclaimed mentions of one rare spelling are mostly one author's
_MOST_SLIPS = 0.25  # of a name's mentions; a list now and then repeats an author by mistake
_PART = 1 << 18  # mentions at a time, which bounds the memory for their clues


def link(
    names: Names,
    spelling: np.ndarray,
    publication: np.ndarray,
    source_id: np.ndarray,
    clues: Sequence[Clues],
) -> np.ndarray:
    """(M,) a number for each mention's author: that of its source id if it has or gains one."""
    is_sole = np.bincount(publication)[publication] == 1
    parts = {
        _Part(names, spelling[rows], publication[rows], source_id[rows], is_sole[rows]): rows
        for rows in _open_blocks(names.block[spelling], source_id)
    }
    for part in parts:
        part.join_on_clues(clues)
    tolerated = _tolerated(list(parts))
    unused = source_id.max() + 1
    author = np.where(source_id == UNKNOWN, unused + np.arange(len(source_id)), source_id)
    for part, rows in parts.items():
        part.join_on_names(tolerated)
        part.join_habitual(tolerated)
        label = numbered(part.clusters.label)
        gained = part.clusters.traits[part.clusters.label, -1]
        author[rows] = np.where(
            gained == UNKNOWN, unused + rows[first_places(label)][label], gained
        )
    return author


def _open_blocks(block: np.ndarray, source_id: np.ndarray) -> Iterator[np.ndarray]:
    """The mentions of the blocks in which there is something to decide, in parts of whole ones."""
    sizes = np.bincount(block)
    is_open = (sizes > 1) & (np.bincount(block, source_id == UNKNOWN) > 0)
    part = np.where(is_open, np.cumsum(sizes * is_open) // _PART, UNKNOWN).astype(np.int16)
    rows = np.argsort(part[block], kind="stable")[sizes[~is_open].sum() :]
    if len(rows):
        yield from np.split(rows, np.flatnonzero(np.diff(part[block[rows]])) + 1)


def _tolerated(parts: Sequence["_Part"]) -> float:
    """The namesakes that a name may be expected to have, and be merged without a clue.

    Where a repeated name nearly always comes with a clue, the lack of one suggests a namesake.
    So these are the odds that a repeat has no clue.
    """
    without, with_clue = _UNSEEN_REPEATS, _UNSEEN_REPEATS
    for part in parts:
        rows = part.source_id == UNKNOWN
        identical = numbered(part.names.agreements[-1].key[part.spelling[rows]])
        clusters = numbered(identical, part.clusters.label[rows]).max()
        without += clusters - identical.max()
        with_clue += len(identical) - 1 - clusters
    return min(without / with_clue, _MOST_TOLERATED)


@dataclass(eq=False)
class _Part:
    """Some whole blocks, with an item for each mention."""

    names: Names
    spelling: np.ndarray
    publication: np.ndarray
    source_id: np.ndarray
    is_sole: np.ndarray

    @property
    def traits(self) -> np.ndarray:
        return np.column_stack([self.names.details[self.spelling], self.source_id])

    @cached_property
    def clusters(self) -> Clusters:
        alone = np.where(self.source_id == UNKNOWN, np.arange(len(self.spelling)), UNKNOWN)
        block = self.names.block[self.spelling]
        return Clusters(numbered(block, self.source_id, alone), self.traits)

    def join_on_clues(self, clues: Sequence[Clues]) -> None:
        block = self.names.block[self.spelling]
        mention, clue, chance = shared_clues(clues, self.publication, block)
        for keys, namesakes, _ in self.names.agreements:
            is_open = _varies(clue, self.clusters.label[mention])
            mention, clue, chance = mention[is_open], clue[is_open], chance[is_open]
            key, doubt = keys[self.spelling[mention]], namesakes[self.spelling[mention]] * chance
            rows = np.flatnonzero((key != UNKNOWN) & (doubt < _MOST_DOUBT))
            doubt = doubt[rows] + chance[rows] * np.finfo(np.float32).eps  # rare names have none
            self.clusters.join(mention[rows], numbered(clue[rows], key[rows]), doubt)

    def join_on_names(self, tolerated: float) -> None:
        """A name that one publication has twice has a namesake, unless that is a rare slip."""
        for keys, namesakes, is_full in self.names.agreements[:-1]:
            key, doubt = keys[self.spelling], namesakes[self.spelling]
            limit = self._limit(key, tolerated, is_full)
            rows = np.flatnonzero((key != UNKNOWN) & (doubt < limit))
            places = numbered(key[rows], self.publication[rows])
            rows = rows[_shares(key[rows], np.bincount(places)[places] > 1) < _MOST_SLIPS]
            self.clusters.join(rows, key[rows], doubt[rows])

    def join_habitual(self, tolerated: float) -> None:
        """Join a frequent spelling's mentions to each other, if rivals kept them from the rest."""
        keys, namesakes, _ = self.names.agreements[-1]
        key, doubt = keys[self.spelling], namesakes[self.spelling]
        is_unclaimed = (self.clusters.traits[self.clusters.label] == self.traits).all(axis=1)
        is_rare = doubt < self._limit(key, tolerated, is_full=False)
        rows = np.flatnonzero(is_unclaimed & is_rare & (self.source_id == UNKNOWN))
        rows = rows[np.bincount(key[rows])[key[rows]] >= _HABITUAL]
        self.clusters.join(rows, key[rows], doubt[rows])

    def _limit(self, key: np.ndarray, tolerated: float, is_full: bool) -> np.ndarray:
        """The namesakes tolerated for each key. A sole author has no co-author to be known by."""
        sole = _shares(key - UNKNOWN, self.is_sole)
        limit = sole * _MOST_TOLERATED + (1 - sole) * tolerated
        return limit if is_full else limit * _INITIALS_TOLERANCE


def _shares(key: np.ndarray, holds: np.ndarray) -> np.ndarray:
    """For each item, the share of those with its key for which something holds."""
    return np.asarray(np.bincount(key, holds)[key] / np.bincount(key)[key])


def _varies(key: np.ndarray, value: np.ndarray) -> np.ndarray:
    """For each item, whether those with its key have more than one value."""
    some = np.empty(key.max(initial=0) + 1, value.dtype)
    some[key] = value
    return np.asarray(np.bincount(key, value != some[key])[key] > 0)
