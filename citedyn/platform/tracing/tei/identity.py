"""Which publication a bibliography entry describes, though the two are seldom spelt alike.

This serves the stored graph alone. No ranker uses it.
"""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import product, starmap
from typing import NamedTuple, Protocol, TypeVar

from rapidfuzz.distance import Levenshtein

from citedyn.accents import unaccented
from citedyn.loaders.matching.rules import TELLING_TITLE
from citedyn.loaders.matching.spellings import title_letters
from citedyn.platform.tracing.tei.document import Entry
from citedyn.platform.tracing.tei.matching import TEI_ID, title_key

_NEAR_YEARS = 2  # from a preprint to its publication
_SHORTEST_MISSPELT = 5  # a shorter word with one letter changed is often another word
_MOST_PARTS = 6
_CACHED = 2**15
_WORD = re.compile(r"[^\W_]+")
_BETWEEN_PARTS = re.compile(r"(?=[:.?!]\s|\s[-\u2013]+\s|\u2014)")
# A PDF's text often lacks its ligatures: "Classi cation".
_LIGATURE = re.compile(r"ff[il]?|f[il]")
_ARTICLE = re.compile(r"\W*(?:an?|the)\s")
# A part of a title that makes it another work than the rest alone.
_SEQUEL = re.compile(
    r"\b(part|vol(ume)?|reply|response|comments?|rejoinder|errat\w+|corrigend\w+|correction"
    r"|retract\w+|revisited|update|supplement\w*|[ivx]+)\b|^\W*\d{1,2}\b"
)
_NOT_NAMES = frozenset(("al", "and", "da", "de", "der", "et", "jr", "la", "van", "von"))


class Work(Protocol):
    id: str
    title: str
    authors: list[str]
    year: int | None


AnyWork = TypeVar("AnyWork", bound=Work)


class _Likeness(IntEnum):
    NONE = 0
    OTHER_AUTHORS = 1
    OTHER_TITLE = 2
    FULL = 3


class _Title(NamedTuple):
    """parts: each starts at a colon, a dash or a full stop, and comes with its `_letters`."""

    letters: str
    words: list[str]
    parts: list[tuple[str, str]]


def find_work(entry: Entry, works: Iterable[AnyWork]) -> AnyWork | None:
    """The work that the entry describes. Of equals the first wins, unless their titles differ.

    One that is known from bibliographies alone yields to any other that fits.
    """
    fits = [
        ((not work.id.startswith(TEI_ID), likeness), work)
        for work in works
        if (likeness := _likeness(entry, work))
    ]
    best = max((rank for rank, _ in fits), default=None)
    equals = [work for rank, work in fits if rank == best]
    return equals[0] if len({_title(work.title).letters for work in equals}) == 1 else None


def title_parts(title: str) -> set[str]:
    """Keys for an index. Two titles that fit share one, unless a word is misspelt."""
    read = _title(title)
    return {read.letters, "".join(read.words), *(letters for _, letters in read.parts)} - {""}


def share_an_author(first: Sequence[str], second: Sequence[str]) -> bool | None:
    """None if either list has no names. A name may be in any order, and lack its accents."""
    ours, theirs = _name_words(*first), _name_words(*second)
    if not (ours and theirs):
        return None
    leading = product(_name_words(first[0]), _name_words(second[0]))
    return not ours.isdisjoint(theirs) or any(starmap(_is_misspelt, leading))


def _likeness(entry: Entry, work: Work) -> _Likeness:
    ours, theirs = _title(entry.title), _title(work.title)
    is_same = ours.letters == theirs.letters or "".join(ours.words) == "".join(theirs.words)
    same_year = entry.year is not None and entry.year == work.year
    if not (ours.letters and (is_same or _are_variants(ours, theirs, same_year))):
        return _Likeness.NONE
    authors = share_an_author(entry.authors, work.authors)
    near = abs(entry.year - work.year) <= _NEAR_YEARS if entry.year and work.year else None
    is_telling = min(len(ours.letters), len(theirs.letters)) >= TELLING_TITLE
    if is_same and authors is False:
        # GROBID takes names from the entry before. A book's namesake, though, is its review.
        is_article = entry.analytic or bool(entry.identifiers)
        return _Likeness.OTHER_AUTHORS if is_telling and is_article and near else _Likeness.NONE
    if is_same:
        return _Likeness.FULL if title_key(entry.title) or (authors and near) else _Likeness.NONE
    agreeing = [sign for sign in (authors, near) if sign is not None]
    is_supported = all(agreeing) and len(agreeing) >= (1 if is_telling else 2)
    return _Likeness.OTHER_TITLE if is_supported else _Likeness.NONE


def _are_variants(one: _Title, other: _Title, same_year: bool) -> bool:
    """Whether words are misspelt, or one has more parts: an acronym, a subtitle or the venue.

    Authors add a subtitle to name their next paper, so that counts only within one year.
    """
    if len(one.words) == len(other.words) and all(
        a == b or _is_misspelt(a, b) for a, b in zip(one.words, other.words, strict=True)
    ):
        return True
    short, long = sorted((one, other), key=lambda title: len(title.letters))
    if not short.letters or short.letters not in long.letters:
        return False
    texts, letters = zip(*long.parts, strict=True)
    return any(
        "".join(letters[start:end]) == short.letters
        and not any(map(_SEQUEL.search, texts[:start] + texts[end:]))
        and (same_year or end == len(texts) or texts[end][0] in ".?!")
        for end in range(1, len(letters) + 1)
        for start in range(end)
    )


def _is_misspelt(one: str, other: str) -> bool:
    is_word = min(len(one), len(other)) >= _SHORTEST_MISSPELT and (one + other).isalpha()
    return is_word and one[0] == other[0] and Levenshtein.distance(one, other, score_cutoff=1) <= 1


@lru_cache(_CACHED)
def _title(title: str) -> _Title:
    plain = unaccented(title)
    parts = [(part, _letters(part)) for part in _BETWEEN_PARTS.split(plain, _MOST_PARTS - 1)]
    return _Title("".join(letters for _, letters in parts), _WORD.findall(plain), parts)


def _letters(part: str) -> str:
    start = article.end() if (article := _ARTICLE.match(part)) else 0
    return title_letters(_LIGATURE.sub("", part[start:])) or ""


def _name_words(*names: str) -> set[str]:
    return {
        word for word in _WORD.findall(unaccented(" ".join(names))) if len(word) > 1
    } - _NOT_NAMES
