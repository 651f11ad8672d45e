"""Linking the citation markers that GROBID found but could not give a target."""

import re
from collections import defaultdict
from collections.abc import Iterator

from citedyn.platform.tracing.tei.document import Document, Mention

_NUMBERS = re.compile(r"\[?\d{1,3}(?:[\s,;\[\]\u2013-]+\d{1,3})*[\s,;\]]*")
_RANGE = re.compile(r"(\d+)(?:\]?\s*[\u2013-]\s*\[?(\d+))?")
_SURNAME = re.compile(r"[^\W\d_a-z][\w'-]+")
_YEAR = re.compile(r"(?:19|20)\d\d")
_LONGEST_MARKER = 200
_LONGEST_RANGE = 30


def link_markers(document: Document, markers: list[Mention]) -> None:
    """Add a mention for each marker that names one entry beyond doubt, and count the others.

    A numeric marker is read only in a paper whose linked markers show that [n] is the nth entry.
    Any other needs the first author's surname, and the year if it gives one.
    """
    by_surname = defaultdict(list)
    for position, entry in enumerate(document.entries):
        if entry.authors:
            by_surname[entry.authors[0].rpartition(" ")[2].casefold()].append(position)
    numbered = _numbers_follow_bibliography(document)

    for marker in markers:
        text = _text(document, marker)
        if _NUMBERS.fullmatch(text):
            bracketed = numbered and any(sign in text for sign in "[],")
            found = [n - 1 for n in _numbers(text) if bracketed and 0 < n <= len(document.entries)]
        else:
            named = (by_surname.get(name.casefold()) for name in _SURNAME.findall(text))
            found = next(filter(None, named), [])
            if year := _YEAR.search(text):
                found = [at for at in found if document.entries[at].year in (int(year[0]), None)]
            found = found if len(found) == 1 else []
        document.mentions += [marker._replace(entry=position) for position in found]
        document.unresolved += not found
    document.mentions.sort(key=lambda mention: (mention.paragraph, mention.start))


def _text(document: Document, marker: Mention) -> str:
    end = min(marker.end, marker.start + _LONGEST_MARKER)
    return document.paragraphs[marker.paragraph].text[marker.start : end]


def _numbers(text: str) -> Iterator[int]:
    for first, last in _RANGE.findall(text):
        yield from range(int(first), int(last or first) + 1)[:_LONGEST_RANGE]


def _numbers_follow_bibliography(document: Document) -> bool:
    agreeing = sum(
        _text(document, mention).strip("[], ") == str(mention.entry + 1)
        for mention in document.mentions
    )
    return 2 * agreeing >= len(document.mentions)
