"""Whether a publication matches the words of a search, and how well, wherever the corpus is."""

import re
from collections.abc import Mapping
from functools import cached_property
from math import ceil
from typing import Any

from citedyn.platform.analysis.queries.search_words import (
    JOINERS,
    LETTER,
    STOP_WORDS,
    Level,
    Word,
    folded,
    plain_words,
    search_words,
    spell,
    written_words,
)

# A word starts where it does in the full-text index, or after one letter, as in `d'Alembert`.
_START = rf"(?<!\w)(?<![^\W\d]{{2}}[{JOINERS}])(?<!\d[.,](?=\d))"
_UNSPACED_BEFORE = r"(?<=[\u0e00-\u0eff\u3040-\u9fff])"
_END = rf"(?!{LETTER})"
_UNDATED = 10_000  # years away from any other
_INITIALS = re.compile(r"(?<![\w.'])([^\W\d_])[A-Z]{0,2}(?![\w'])")
# Our choices. A partial match has this share of the words typed, or else a title of a few words
# lies wholly among them, as when a reference is pasted.
_MOST_WORDS, FEWEST_TITLE_WORDS = 2 / 3, 3


class Search:
    def __init__(self, text: str) -> None:
        self.words, self._phrase = search_words(text), " ".join(plain_words(text))
        self._patterns: dict[tuple[Word, Level], re.Pattern[str]] = {}

    def needed(self, level: Level) -> list[Word]:
        """A looser match may lack `of` and the like, and a partial one the year too."""
        words = self.words
        if level > Level.EXACT:
            words = [word for word in words if not word.is_minor] or words
        return [word for word in words if not word.year] if level == Level.PARTIAL else words

    def abbreviations(self, word: Word, level: Level) -> str | None:
        """They say so little that another word has to match."""
        return word.abbreviations(level) if len(self.needed(level)) > 1 else None

    @cached_property
    def enough_words(self) -> int:
        return ceil(_MOST_WORDS * len(self.needed(Level.PARTIAL)))

    def distance(self, row: Mapping[str, Any], level: Level) -> tuple[int, ...] | None:
        """None if a row's title, authors and year do not match at this level. Less is better."""
        title, authors = " ".join(texts_of(row["title"])), texts_of(row["authors"])
        text, words = folded("\n".join([title, *authors])), self.needed(level)
        inexact = [
            word
            for word in words
            if not (word.year and word.year == row["year"]) and not self._has(text, word)
        ]
        if level == Level.EXACT:
            return None if inexact else self._order_of_words(title)
        if level == Level.PARTIAL:
            found = len(words) - len(inexact)
            is_enough = found >= self.enough_words or self._holds_title(title, found)
            return (len(inexact), self._years_apart(row["year"])) if is_enough else None
        left = [word for word in inexact if not self._has(text, word, level)]
        if not all(
            any(other not in left and not other.year for other in words)
            and (self._is_abbreviated(word, level, title) or self._is_initial(word, authors))
            for word in left
        ):
            return None
        return len(left), sum(word.is_minor and not self._has(text, word) for word in self.words)

    def _order_of_words(self, title: str) -> tuple[int]:
        """The very title comes first, then a title with the words in a row."""
        phrase = " ".join(plain_words(title))
        is_in_a_row = len(self.words) == 1 or f" {self._phrase} " in f" {phrase} "
        return (0 if phrase == self._phrase else 1 if is_in_a_row else 2,)

    def _years_apart(self, year: object) -> int:
        typed = [word.year for word in self.words if word.year]
        return abs(typed[0] - year) if typed and isinstance(year, int) else _UNDATED

    def _holds_title(self, title: str, found: int) -> bool:
        own = set(plain_words(title)) - STOP_WORDS
        return min(found, len(own)) >= FEWEST_TITLE_WORDS and own <= {*self._phrase.split()}

    def _has(self, text: str, word: Word, level: Level = Level.EXACT) -> bool:
        if word.is_unspaced:
            return word.text in text
        if (word, level) not in self._patterns:
            self._patterns[word, level] = _pattern(word, level)
        found = (match[0].rstrip(JOINERS) for match in self._patterns[word, level].finditer(text))
        return any(form == word.text or form not in STOP_WORDS for form in found)

    def _is_abbreviated(self, word: Word, level: Level, title: str) -> bool:
        """One or two letters, as in `Southern P. R.`, count only beside the right neighbour."""
        if not (shape := self.abbreviations(word, level)):
            return False
        forms = ["", *written_words(title), ""]
        for before, form, after in zip(forms, forms[1:], forms[2:], strict=False):
            bare = form.replace("'", "").rstrip(".")
            if bare != form and not Word(bare).is_minor and re.fullmatch(shape, bare):
                sides = ((before, word.before), (after, word.after))
                beside = (a and a[:1] == b[:1] and not Word(b).is_minor for a, b in sides)
                if len(bare) > 2 or any(beside) or (len(bare) == 2 and len(self.words) > 3):
                    return True
        return False

    def _is_initial(self, word: Word, authors: list[str]) -> bool:
        """Of an author whose name has another of the words."""
        others = [other for other in self.needed(Level.NEAR) if other != word]
        return bool(self.abbreviations(word, Level.NEAR)) and any(
            word.text[0] in folded("".join(_INITIALS.findall(author)))
            and any(self._has(folded(author), other) for other in others)
            for author in authors
        )


def text_pattern(word: Word, level: Level, anything: str) -> str:
    """For folded text, in the syntax that Python and Arrow share."""
    splits = (f"{head}[-\u2010-\u2013 ]{tail}s?" for head, tail in word.splits(level))
    return f"({'|'.join([spell(word.shape(level), f'[{JOINERS}]?', anything), *splits])})"


def texts_of(values: object) -> list[str]:
    """An edit, or a user's column, may have left anything in a property."""
    listed = values if isinstance(values, list) else [values]
    return [value for value in listed if isinstance(value, str)]


def _pattern(word: Word, level: Level) -> re.Pattern[str]:
    letter = r"[\w\u0900-\u0dff]"  # about LETTER, which takes far longer to compile
    pattern = text_pattern(word, level, letter)
    if slips := "|".join(word.slips(level)).replace(".", r"\w"):  # of a whole word of the index
        pattern += rf"|(?<!\w[{JOINERS}])({slips})(?![{JOINERS}]\w)"
    return re.compile(f"(?:{_START}|{_UNSPACED_BEFORE})({pattern}){_END}")
