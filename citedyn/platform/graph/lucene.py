"""A search as a question to the full-text index, whose answer holds at least every match.

The index is the same in every release. It drops stop words, folds only Latin letters, and keeps
the punctuation inside a word, so each word is asked for as a regular expression.
"""

import re
from collections import defaultdict
from functools import cache
from itertools import chain
from typing import Any

from citedyn.platform.analysis.queries.search_matching import Search
from citedyn.platform.analysis.queries.search_words import (
    IDEOGRAPHS,
    JOINERS,
    MARKS,
    RUNS,
    STOP_WORDS,
    Level,
    Word,
    folded,
    spell,
)

# Lucene takes 1,024 clauses, and a loose word makes up to 140. The longest words say the most.
_MOST_WORDS, _MOST_PARTIAL_WORDS, _LONGEST_SHAPE = 6, 40, 60
_GAP = f"[{MARKS}{JOINERS}]*"
# It finds hardly more between Latin letters, and has fewer ranges, so Lucene builds it sooner.
_LATIN_GAP = "[^a-z0-9]*"
# Latin-1 for the micro sign; Greek, Cyrillic, Armenian, Hebrew and Arabic; Greek with breathings.
_UNFOLDED = (range(0xB5, 0xB6), range(0x370, 0x700), range(0x1F00, 0x2000))


def index_question(search: Search, level: Level) -> dict[str, Any]:
    """`lucene` is None if the index can tell nothing. `unindexed` are the words that it lacks."""
    words = sorted(search.needed(level), key=lambda word: -len(word.text))
    indexed = [word for word in words if word.text not in STOP_WORDS and not word.year]
    if level == Level.PARTIAL:
        clauses = [_clause(search, word, level) for word in indexed[:_MOST_PARTIAL_WORDS]]
        return {"lucene": " ".join(clauses) or '""', "unindexed": []}
    clauses = [f"+{_clause(search, word, level)}" for word in indexed[:_MOST_WORDS]]
    unindexed = [_unindexed(word) for word in words if word not in indexed]
    return {"lucene": " ".join(clauses) or None, "unindexed": unindexed}


def _unindexed(word: Word) -> dict[str, Any]:
    """`letters` spare most texts the slower pattern. Two letters may be initials, as in A.N."""
    return {
        "year": word.year,
        "letters": word.text if len(word.text) > 2 else word.text[0],
        "pattern": rf"(?is)(.*[^a-z])?{spell(word.text, _GAP, '')}([^a-z].*)?",
    }


def _clause(search: Search, word: Word, level: Level) -> str:
    if word.is_unspaced:
        parts = re.findall(f"([{IDEOGRAPHS}])|([{RUNS}]+)", word.text[:_LONGEST_SHAPE])
        return _all_of([f'"{alone}"' if alone else f"/.*{run}.*/" for alone, run in parts])
    shape = word.shape(level)
    if len(word.text) > _LONGEST_SHAPE:
        shape = Word(word.text[:_LONGEST_SHAPE]).shape(Level.EXACT) + ".*"
    forms = [f'"{word.text}"', _term(shape)]  # only a quoted word is scored by its rarity
    if word.slips(level):
        forms.append(f"{word.written.rstrip('.')}~1")
    for head, tail in word.splits(level):
        ends = _either([f'"{tail}"', f'"{tail}s"'])
        forms.append(_all_of([f'"{head}"'] if tail in STOP_WORDS else [f'"{head}"', ends]))
    letters = re.findall(r"[^\W\d]+", word.text)
    if letters and letters != [word.text] and word.text.isalnum():  # the index splits CO₂ at the ₂
        forms.append(_all_of([f'"{part}"' for part in letters[:_MOST_WORDS]]))
    if abbreviations := search.abbreviations(word, level):
        forms += [f"title:{_term(abbreviations)}", f"authors:{_term(word.text[0] + '.?.?')}"]
    return _either(forms)


def _term(shape: str) -> str:
    gap = _LATIN_GAP if shape.isascii() else _GAP
    return f"/(.[{JOINERS}])*{spell(shape, gap, '.', _with_accents)}([{JOINERS},].*)?/"


def _either(clauses: list[str]) -> str:
    return f"({' '.join(clauses)})"


def _all_of(clauses: list[str]) -> str:
    """Lucene drops a clause that is a stop word."""
    return _either([f"+{clause}" for clause in clauses])


def _with_accents(letter: str) -> str:
    return letter if letter.isascii() else f"[{letter}{_accented()[letter]}]"


@cache
def _accented() -> dict[str, str]:
    forms: dict[str, str] = defaultdict(str)
    for letter in map(chr, chain(*_UNFOLDED)):
        forms[folded(letter)] += letter
    return forms
