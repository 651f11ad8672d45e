"""The kinds of group, and finding those that a corpus's columns name."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from citedyn.deferred import np, pa

if TYPE_CHECKING:
    from citedyn.platform.corpus import Corpus
    from citedyn.platform.groups.base import Groups, Mentions

TOPIC = "topic"
VERSION = 3  # raise it when groups or their measures change, and stored ones count as out of date


class Kind(NamedTuple):
    """`find` is given `columns` as lists of text. The first holds the spellings."""

    columns: Sequence[str]
    find: Callable[[Mapping[str, pa.Array]], Mentions]


class Node(NamedTuple):
    """How a kind is stored. `leads`: its relationships point from it, and say at which position."""

    label: str
    relationship: str
    leads: bool = False

    def ends(self, groups: np.ndarray, publications: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tails and the heads of its relationships."""
        return (groups, publications) if self.leads else (publications, groups)


def _authors(columns: Mapping[str, pa.Array]) -> Mentions:
    from citedyn.platform.groups.authors import find_authors

    return find_authors(columns)


def _named(names: str, ids: str, columns: Mapping[str, pa.Array]) -> Mentions:
    from citedyn.platform.groups.spellings import by_id_or_name

    return by_id_or_name(columns[names], columns.get(ids))


def _named_kind(names: str, ids: str = "") -> Kind:
    return Kind([names, ids] if ids else [names], partial(_named, names, ids))


KINDS = {
    "author": Kind(("authors", "author_ids", "institutions"), _authors),
    "venue": _named_kind("venue", "venue_id"),
    "institution": _named_kind("institutions", "institution_ids"),
    "country": _named_kind("countries"),
    "keyword": _named_kind("keywords"),
}
NODES = {
    "author": Node("Author", "WROTE", leads=True),
    "venue": Node("Venue", "PUBLISHED_IN"),
    "institution": Node("Institution", "AFFILIATED_WITH"),
    TOPIC: Node("Topic", "ABOUT"),
}


def unshadowed(kind: str) -> str:
    """The `by` that means this kind even where a user's own column has the kind's name."""
    return KINDS[kind].columns[0] if kind in KINDS else kind


def find_mentions(corpus: Corpus, kind: str) -> Mentions:
    """Of one of KINDS, with the corpus's thesaurus applied."""
    from citedyn.platform.groups.thesaurus import corrected

    return corrected(KINDS[kind].find(corpus.texts(KINDS[kind].columns)), corpus.thesaurus)


def find_groups(corpus: Corpus, kind: str) -> Groups:
    from citedyn.platform.groups.base import Groups

    return corpus.remembered(kind, lambda: Groups.of(find_mentions(corpus, kind)))
