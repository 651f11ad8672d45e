"""What the spellings of one name, source or title have in common."""

import re
from itertools import filterfalse

from citedyn.accents import unaccented

_WORD = re.compile(r"[^\W_]+")
_PARTICLES = r"(?:(?:van|von|vom|de[lnr]?|della|d[aiou]|d[ao]s|l[aeo]|te[nr]|el|al|st|mac|mc)\.? )*"
_NAME = re.compile(rf"({_PARTICLES}(?=\w{{3}})\w+|\w+)(?:[^,]*,)?\W*(\w?)")
_GIVEN_NAMES_FIRST = re.compile(rf"(.+?) ({_PARTICLES}\S+)(?: [js]r\.?)?", re.IGNORECASE)
_ENDS_IN_INITIALS = re.compile(r" (?:[^\W\da-z][.-]*){1,4}$")
_STARTS_WITH_INITIAL = re.compile(r"[^\W\d]\.[^,]* [^\s.,]{2,}$")
_NOBODY = frozenset(("anonymous", "anon", "unknown"))
# Abbreviated titles of journals and books leave these out.
_SMALL_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a an and at by for from in of on the to with d de del della der des di die du e el en et "
        "fur l la las le les los und y",
    )
)
_NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5", "vi": "6"}
_NO_SOURCE = re.compile(r"\W*(no title|unpub|in ?press|(personal )?communication$)")


def cited_name(name: str) -> str | None:
    """The first word of the surname, with its particles, and then the first initial.

    References put the surname first, unless they start with an initial.

    >>> [cited_name(name) for name in ("VANDERMERWE NJ", "van der Merwe, N.", "N. van der Merwe")]
    ['vandermerwe n', 'vandermerwe n', 'vandermerwe n']
    """
    return _name(_inverted(name) if _STARTS_WITH_INITIAL.match(name) else name)


def author_name(name: str) -> str | None:
    """As `cited_name`, for a record, which may also have "Given Surname"."""
    return _name(name if "," in name or _ENDS_IN_INITIALS.search(name) else _inverted(name))


def _inverted(name: str) -> str:
    found = _GIVEN_NAMES_FIRST.fullmatch(name)
    return f"{found[2]}, {found[1]}" if found else name


def _name(name: str) -> str | None:
    joined = unaccented(name).replace("-", "").replace("'", "").replace("\u2019", "")
    if not (found := _NAME.search(joined)) or found[1] in _NOBODY or joined.startswith("[no "):
        return None
    return f"{found[1].replace(' ', '').replace('.', '')} {found[2]}"


def source_words(source: str) -> str | None:
    """The words of a journal's or book's title that an abbreviation of it would keep.

    >>> source_words("The Journal of World Prehistory"), source_words("Physical Review E")
    ('journal world prehistory', 'physical review e')
    """
    plain = unaccented(source)
    is_spaced = plain.replace(" ", "").isalnum()  # most are, and need no pattern
    words = plain.split() if is_spaced else _WORD.findall(plain.replace("'s ", "s "))
    if not words or _NO_SOURCE.match(plain):
        return None
    kept = list(filterfalse(_SMALL_WORDS.__contains__, words))
    if words[-1] in _SMALL_WORDS and (len(words[-1]) == 1 or not kept):  # a section's letter
        kept.append(words[-1])
    return " ".join(kept)


def title_letters(title: str) -> str | None:
    """With numerals as digits, which tell the parts of a series apart."""
    return "".join(_NUMERALS.get(word, word) for word in _WORD.findall(unaccented(title))) or None


def are_one_source(cited: str, published: str) -> bool:
    """Whether the `source_words` of one abbreviate the other's, word for word.

    >>> are_one_source("j archaeol sci", "journal archaeological science")
    True
    >>> are_one_source("j archaeol sci", "journal archaeological science reports")
    False
    """
    ours, theirs = cited.split(), published.split()
    if ours == [word[0] for word in theirs] or cited == "".join(word[0] for word in theirs):
        return True
    return len(ours) == len(theirs) and all(map(_abbreviates, ours, theirs))


def are_related_sources(cited: str, published: str) -> bool:
    """Whether they start alike, as with a subtitle, a section or a title that was cut short."""
    return all(map(_abbreviates, cited.split()[:2], published.split()[:2]))


def _abbreviates(one: str, other: str) -> bool:
    """The letters of the shorter word come in order in the longer, as in "natl" or "archeol"."""
    short, long = sorted((one, other), key=len)
    letters = iter(long)
    return short[0] == long[0] and all(letter in letters for letter in short)
