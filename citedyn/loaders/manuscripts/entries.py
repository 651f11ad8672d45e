"""An entry of a reference list, as its file describes it."""

import re
from dataclasses import dataclass, field
from typing import Self

from citedyn.identifiers import doi_key, id_key

_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|2[01]\d\d)(?!\d)")
_FIRST_PAGE = re.compile(r"[^\s,\u2010-\u2015-]+")
# A DOI may hold a semicolon or a comma, so it ends at a space, a URL's query, or the next DOI.
_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:/|%2[fF])(?:(?![,;|](?:doi|http|10\.\d{4}))[^\s\"?&])+")
_CLOSERS = {")": "(", "]": "[", "}": "{", ">": "<"}


@dataclass(frozen=True)
class Entry:
    """place: its key or its line, for messages. ids: DOIs and any other ids that it has.

    authors: as "Surname, Given" or "Given Surname". One that could not be read has only a `text`.
    """

    place: str
    text: str
    ids: list[str] = field(default_factory=list)
    authors: list[str] = field(default_factory=list)
    year: int | None = None
    title: str | None = None
    venue: str | None = None
    volume: str | None = None
    page: str | None = None

    @classmethod
    def of(
        cls,
        place: str,
        ids: list[str],
        authors: list[str],
        date: str,
        title: str,
        venue: str,
        volume: str,
        pages: str,
    ) -> Self:
        """From fields as they are written, with "" for those that are missing."""
        year, page = _YEAR.search(date), _FIRST_PAGE.search(pages.removeprefix("pp."))
        keys = [key for id_ in ids if id_ for key in dois_in(id_) or [id_key(id_.strip())]]
        authors = [name for name in authors if name.strip()]
        parts = [*authors[:1], year and year[0], title or venue]
        return cls(
            place,
            ", ".join(filter(None, parts)) or " ".join(keys),
            list(dict.fromkeys(keys)),
            authors,
            int(year[0]) if year else None,
            title or None,
            venue or None,
            volume or None,
            page[0] if page else None,
        )


def dois_in(text: str) -> list[str]:
    """
    >>> dois_in("Moss (doi:10.5555/A(1)2), 10.5555/b;https://doi.org/10.5555/c.")
    ['10.5555/a(1)2', '10.5555/b', '10.5555/c']
    """
    return [key for doi in _DOI.findall(text) if (key := doi_key(_unpunctuated(doi)))]


def _unpunctuated(doi: str) -> str:
    doi = doi.rstrip(".,;'")
    if (opener := _CLOSERS.get(doi[-1])) and doi.count(opener) < doi.count(doi[-1]):
        return doi[:-1]
    return doi
