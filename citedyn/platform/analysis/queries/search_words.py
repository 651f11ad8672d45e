"""The words of a search, and the spellings that each may have in a title or a name.

A spelling is a *shape*: a regular expression of letters, digits, `.`, `*`, `?`, `|` and brackets.
`spell` turns it into one for Python, for Arrow or for Lucene, so all three look for the same.
"""

import re
import unicodedata
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from citedyn.accents import PLAIN_LETTERS
from citedyn.errors import CitedynError

MOST_SEARCH_WORDS = 200
# Those of Lucene's English analyser, which the full-text index does not hold.
STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an and are as at be but by for if in into is it no not of on or such that the their
        then there these they this to was will with""",
    )
)
# Accents, Hebrew and Arabic vowel points, the soft hyphen and the zero-width joiners.
MARKS = "\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u00ad\u200c\u200d"
JOINERS = "'.:_"  # Unicode's rules for words, and so Lucene, keep these between two letters
# Scripts without spaces. Lucene makes a word of each ideograph, and of each run of the others.
IDEOGRAPHS = "\u3040-\u309f\u3400-\u9fff\U00020000-\U0002ffff"
RUNS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u30a1-\u30fa\u30fc"
_UNSPACED = IDEOGRAPHS + RUNS
LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"  # \w lacks India's vowel signs

_WORD = re.compile(
    rf"[{_UNSPACED}]+|{LETTER}+(?:(?:(?<!\d)[{JOINERS}](?!\d)|(?<=\d)[.,](?=\d)|_){LETTER}+)*\.?"
)
_MARK = re.compile(f"[{MARKS}]")
_PLAIN = PLAIN_LETTERS | str.maketrans("\u2018\u2019\u02bcħŧŋ", "'''htn")
_FILLER = re.compile(r"\b(?:and|the|et al)\b\.?")
_YEAR = re.compile(r"(1[5-9]|20)\d\d")
_VERSUS, _US = ("v", "vs", "versus"), ("united", "states")
_ABBREVIATION = re.compile(r"\w{2,6}\.|\w{2,5}'(?!s$)\w{1,2}")  # Bd. and Nat'l
_POINT = "\0"  # a decimal point or comma, in a shape
# Our choices. A shorter word is one slip away from too many others.
_SHORTEST_MISSPELT, _SHORTEST_MISSPELT_AT_START, _LONGEST_VARIED = 4, 6, 24


class Level(IntEnum):
    """How far a match is from what was typed. Each takes in those before it."""

    EXACT = 0
    NEAR = 1  # the start of a word, a plural, a compound, an abbreviation or an initial
    MISSPELT = 2
    PARTIAL = 3  # most of the words, exactly


_LOOSE = (Level.NEAR, Level.MISSPELT)


class Word(NamedTuple):
    """`text` is as `written`, less its punctuation. The words beside it may be empty."""

    text: str
    written: str = ""
    before: str = ""
    after: str = ""

    @property
    def year(self) -> int | None:
        return int(self.text) if _YEAR.fullmatch(self.text) else None

    @property
    def is_minor(self) -> bool:
        return self.text in STOP_WORDS or self.text in _VERSUS

    @property
    def is_unspaced(self) -> bool:
        return bool(re.match(f"[{_UNSPACED}]", self.text))

    def varies(self, level: Level) -> bool:
        is_fixed = self.is_minor or self.is_unspaced or not re.search(r"[^\W\d]", self.text)
        return level in _LOOSE and not is_fixed and len(self.text) <= _LONGEST_VARIED

    def shape(self, level: Level) -> str:
        word = re.sub("[.,]", _POINT, self.text)
        shapes = list(_VERSUS) if word in _VERSUS else [word]
        if self.varies(level):
            shapes = [f"{word}.*", *_other_number(word)]
            if word.isalpha() and _ABBREVIATION.fullmatch(self.written):
                shapes.append(".*".join(word) + ".*")
        if level in _LOOSE and not self.is_minor:
            pairs = [(self.before, self.text), (self.text, self.after)]
            compounds = ["us" if pair == _US else "".join(pair) for pair in pairs if all(pair)]
            shapes += [f"{c}s?" for c in compounds if c.isalnum() and len(c) <= _LONGEST_VARIED]
        return f"({'|'.join(shapes)})"

    def splits(self, level: Level) -> list[tuple[str, str]]:
        """The ways to write it as two words, as `treemap` is in `tree-maps`."""
        word = self.text if self.varies(level) and self.text.isalnum() else ""
        pairs = [_US] if word == "us" else [(word[:at], word[at:]) for at in range(1, len(word))]
        return [pair for pair in pairs if not STOP_WORDS.issuperset(pair)]

    def slips(self, level: Level) -> list[str]:
        """Shapes with a letter wrong, missing or added, or with two letters swapped."""
        word = self.written.rstrip(".")
        is_long = len(word) >= _SHORTEST_MISSPELT and word.replace("'", "").isalpha()
        if level != Level.MISSPELT or not is_long or not self.varies(level):
            return []
        first = 0 if len(word) >= _SHORTEST_MISSPELT_AT_START else 1
        cuts = [(word[:at], word[at:]) for at in range(first, len(word))]
        return [
            *(f"{head}.?{tail[1:]}" for head, tail in cuts),
            *(f"{head}.{tail}" for head, tail in cuts),
            *(head + tail[1] + tail[0] + tail[2:] for head, tail in cuts[:-1]),
        ]

    def abbreviations(self, level: Level) -> str | None:
        """The shape of its first letter with any of the others, as `Bd.` is for `Board`."""
        if not self.varies(level) or not self.text.isalpha():
            return None
        return self.text[0] + "".join(f"{letter}?" for letter in self.text[1:])


def folded(text: str) -> str:
    """
    >>> folded("Schölkopf, Łukasz; Straße; CO₂; Σωκράτης")
    'scholkopf, lukasz; strasse; co2; σωκρατησ'
    """
    if text.isascii():
        return text.lower()
    bare = _MARK.sub("", unicodedata.normalize("NFKD", text.replace("™", " ")))
    return unicodedata.normalize("NFC", bare).casefold().translate(_PLAIN)


def plain_words(text: str) -> list[str]:
    """
    >>> plain_words("The U.S. vs. O'Brien-Smith et al., 3.5")
    ['us', 'v', 'obrien', 'smith', '3.5']
    """
    return ["v" if word in _VERSUS else word for word in map(_joined, written_words(text))]


def search_words(text: str) -> list[Word]:
    written = written_words(text)
    if len(text.split()) > MOST_SEARCH_WORDS or len(written) > MOST_SEARCH_WORDS:
        raise CitedynError(f"The search has over {MOST_SEARCH_WORDS} words. Use fewer.")
    plain = [*map(_joined, written)]
    words = map(Word, plain, written, ["", *plain], [*plain[1:], ""])
    return list({word.text: word for word in words}.values())


def spell(shape: str, gap: str, anything: str, letter: Callable[[str], str] = str) -> str:
    """A shape as a regular expression, in which `gap` may follow each letter.

    >>> spell("ab?.*", "'?", "[a-z]")
    "(a'?)(b'?)?[a-z]*"
    """

    def piece(found: re.Match[str]) -> str:
        if special := {".": anything, _POINT: "[.,]"}.get(found[0]):
            return special
        return f"({found[0]}_?)" if found[0].isdigit() else f"({letter(found[0])}{gap})"

    return re.sub(r"[^*?|()]", piece, shape)


def written_words(text: str) -> list[str]:
    plain = folded(text)
    return _WORD.findall(_FILLER.sub(" ", plain)) or _WORD.findall(plain)


def _joined(word: str) -> str:
    return re.sub(r"[':_]|(?<!\d)\.|\.$", "", word)


def _other_number(word: str) -> list[str]:
    """The singular of an English plural, and the plural that does not start with its singular."""
    endings = (("s", ""), ("es", ""), ("ies", "y"), ("y", "ies"))
    stems = ((word.removesuffix(old), new) for old, new in endings if word.endswith(old))
    return [stem + new for stem, new in stems if len(stem) > 2]
