"""Reading a person's name, in whichever order and fullness it is written."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from citedyn.platform.groups.name_words import (
    CORPORATE,
    GENERATIONS,
    NICKNAMES,
    PARTICLES,
    letters,
)

_SUFFIX = re.compile(r"[ ,]+([JS][Rr]|II|III|IV|2nd|3rd)\.?(?=,|$)")
_ASIDE = re.compile(r"(?<=\w)\W? ?\([^\d()]*\)|^(?:Prof|Dr)\.? (?=\S+ \S)")
_WORD = re.compile(r"[^\s.,]+")
_HYPHEN = re.compile("[-\u2010-\u2015]")
_VOWEL = re.compile("[aeiouy]")
# Han and Hangul names put the surname first, and it is mostly one character.
_EAST_ASIAN = re.compile("(?:[\u3400-\u9fff\uac00-\ud7a3][ ,\u3000]*){2,5}")
# "Mueller" is also written "Muller". The length spares "Yuen", which is not "Yun".
_UMLAUT, _SHORTEST_WITH_UMLAUT = re.compile("(?<=[aou])e(?=[^aeiou])"), 6
_MOST_INITIALS = 4
_LONGEST = 120  # characters; a longer text is an unsplit list or a body's title


class Name(NamedTuple):
    """In plain lower case, with "" for what the spelling does not tell."""

    surname: str
    initial: str = ""
    first: str = ""
    second_initial: str = ""
    second: str = ""
    third_initial: str = ""
    generation: str = ""


def read_names(spellings: Iterable[str]) -> list[Name]:
    """Of a spelling's readings, the usual one, unless other spellings bear out another.

    >>> [name[:4] for name in read_names(["van der Merwe, Nick J.", "VANDERMERWE NJ"])]
    [('vandermerwe', 'n', 'nicholas', 'j'), ('vandermerwe', 'n', '', 'j')]
    >>> [name.surname for name in read_names(["Ana Soler Gil", "Soler Gil, A.", "Eva Soler Gil"])]
    ['solergil', 'solergil', 'gil']
    """
    names: list[Name] = []
    doubtful = []
    for spelling in spellings:
        usual, *others = _readings(spelling)
        doubtful += [(len(names), other) for other in others]
        names.append(usual)
    sought = {_support(names[at], other) for at, other in doubtful}
    known = {start for name in names for start in (name[:2], name[:3]) if start in sought}
    taken = [
        (at, names[at], other) for at, other in doubtful if _support(names[at], other) in known
    ]
    lengthened = {}
    for at, usual, other in taken:
        if _has_another_surname(usual, other):
            if other.surname == names[at].surname:  # which bears out no rarer given name
                continue
            lengthened[usual] = other
        names[at] = other
    middle = _with_middle_names(names, lengthened)
    return [middle.get(name, name) for name in names] if middle else names


def _support(usual: Name, other: Name) -> tuple[str, ...]:
    """What some spelling's usual reading must start with, for the other reading to be taken."""
    return other[:2] if _has_another_surname(usual, other) else other[:3]


def _has_another_surname(usual: Name, other: Name) -> bool:
    return other.initial == usual.initial and other.surname != usual.surname


def _with_middle_names(names: Iterable[Name], lengthened: dict[Name, Name]) -> dict[Name, Name]:
    """New readings of the surnames whose first word is elsewhere written as a middle initial.

    "Douglas Price, T." draws "Price, T. Douglas" to its surname, but "Price, TD" draws both back.
    `lengthened` has the usual readings that were given up for a longer surname.
    """
    starts = {name[:2] for both in lengthened.items() for name in both}
    alike = defaultdict(set)
    for name in names:
        if name[:2] in starts:
            alike[name[:2]].add(name)
    readings: dict[Name, Name] = {}
    for usual, other in sorted(lengthened.items()):
        is_abbreviated = any(_has_initials_of(name, usual) for name in alike[usual[:2]])
        bearers = alike[other[:2]]
        if is_abbreviated and all(_adds_no_initial(name, other) for name in bearers):
            readings |= {
                name: usual._replace(first=name.first, generation=name.generation)
                for name in bearers
            }
    return readings


def _has_initials_of(name: Name, full: Name) -> bool:
    has_third = name.third_initial or not full.third_initial
    return bool(name.second_initial and has_third) and _agree(name, full)


def _adds_no_initial(name: Name, other: Name) -> bool:
    is_within = name.second_initial in ("", other.second_initial) and not name.third_initial
    return is_within and _agree(name, other)


def _agree(one: Name, other: Name) -> bool:
    return all(ours == theirs for ours, theirs in zip(one, other, strict=True) if ours and theirs)


def _readings(spelling: str) -> Iterator[Name]:
    if not spelling.isascii() and _EAST_ASIAN.fullmatch(spelling):
        surname, *rest = filter(str.isalpha, spelling)
        yield Name(surname, rest[0], "".join(rest))
        return
    if len(spelling) > _LONGEST or not CORPORATE.isdisjoint(_WORD.findall(spelling.lower())):
        yield Name(letters(spelling.lower().removeprefix("the ")) or spelling)
        return
    text, generation = _ASIDE.sub(" ", spelling), ""
    # In "Smith JR" and "Smith, II" the letters are initials.
    if (found := _SUFFIX.search(text)) and len(_WORD.findall(text)) > 2:
        text, generation = _SUFFIX.sub("", text, 1), GENERATIONS[found[1].lower()]
    is_capitals = text.isupper()
    for surname_words, given in _divisions(text, is_capitals):
        surname = _surname("".join(surname_words)) or spelling
        for parts in _given_names(" ".join(given), is_capitals):
            yield Name(surname, *parts, generation)


def _divisions(text: str, is_capitals: bool) -> Iterator[tuple[list[str], list[str]]]:
    """The words of the surname and of the given names, the usual division first."""
    before, _, after = text.partition(",")
    surname, given = _WORD.findall(before), _WORD.findall(after)
    if not given:
        words, end = surname, len(surname)
        while end > 1 and _are_initials(words[end - 1], is_capitals, beside_comma=False):
            end -= 1
        if end < len(words) and len(words[0]) > 1:
            yield words[:end], words[end:]
            if len(words[-1]) > 1:  # "Ann LEE"
                yield words[-1:], words[:-1]
            return
        surname, given = words[-1:], words[:-1]
    while len(given) > 1 and given[-1].lower() in PARTICLES and not _are_initials(given[-1]):
        surname, given = [given[-1], *surname], given[:-1]
    yield surname, given
    for start in range(len(given) - 1, 0, -1):  # a surname of several words
        if len(given[start]) > 1:
            yield given[start:] + surname, given[:start]


def _are_initials(word: str, is_capitals: bool = False, beside_comma: bool = True) -> bool:
    """In a name that is all in capitals, only its length and vowels tell a word from initials."""
    if not word.isupper():
        return False
    plain = letters(word)
    most = 2 + beside_comma if is_capitals and _VOWEL.search(plain) else _MOST_INITIALS
    return plain.isalpha() and len(plain) <= most


@lru_cache(maxsize=1 << 16)
def _surname(text: str) -> str:
    plain = letters(text)
    return _UMLAUT.sub("", plain) if len(plain) >= _SHORTEST_WITH_UMLAUT else plain


@lru_cache(maxsize=1 << 16)
def _given_names(text: str, is_capitals: bool) -> list[tuple[str, str, str, str, str]]:
    """The readings of the given names, each as the five middle fields of a Name."""
    words = text.split()
    parts: list[str] = []
    for word in words:
        pieces = letters(word) if _are_initials(word, is_capitals) else _HYPHEN.split(word)
        parts += filter(None, map(letters, pieces))
    first, second, third = [*parts, "", "", ""][:3]
    apart = _fields(first, second, third)
    if len(first) > 1 and len(second) > 1:  # "Xiao-Ping" and "Xiao Ping" are also "Xiaoping"
        joined = (first[0], first + second, second[0], "", third[:1])
        return [joined] if _HYPHEN.search(words[0]) else [apart, joined]
    if is_capitals and len(first) == 1 and len(word := letters(words[0])) > 1:  # "LEE, ANN"
        return [apart, _fields(word, *[*parts[len(word) :], "", ""][:2])]
    return [apart]


def _fields(first: str, second: str, third: str) -> tuple[str, str, str, str, str]:
    """A nickname keeps its own initial, under which its bearer is listed."""
    in_full = [sys.intern(NICKNAMES.get(n, n)) if len(n) > 1 else "" for n in (first, second)]
    return first[:1], in_full[0], second[:1], in_full[1], third[:1]
