"""Finding a work by any spelling of its id, by its DOI, or by a reporter citation."""

from __future__ import annotations

import re

from citedyn.deferred import pd
from citedyn.errors import CitedynError, NotFoundError, unknown_id
from citedyn.identifiers import id_key, identifiers_within, reporter_key
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.analysis.queries.search_matching import Search, texts_of
from citedyn.platform.analysis.queries.search_words import Level

# A key that some other spelling could have. Looking for those reads every publication.
_RESPELT = re.compile(r"10\..+/|\d{4}\.\d{4,5}$|.+/\d{7}$|W\d+$")
_PLAIN_PART = re.compile(r"[a-z0-9.]+")
_MOST_NAMED, _LONGEST_TITLE = 5, 30
# An id as pages and reports show an untitled work, or after the name of its kind.
_LABELLED = re.compile(
    r"(?:(?:paper|case|patent|publication|work|id|pmid)[:#\s]+|[a-z-]+/)?(.+?)(?: \(\d{4}\))?",
    re.IGNORECASE | re.DOTALL,
)


def identified(queries: Queries, text: str) -> list[str]:
    """The ids of the publications that `text` names exactly. A DOI or a page can be shared."""
    text = text.strip()
    key, citation = id_key(text), reporter_key(text)
    if citation is None and not _RESPELT.match(key):
        return []
    if citation is None and (known := queries.known([key])):
        return known
    parts = _PLAIN_PART.findall(key.lower())
    core = max(parts[1:] or parts, key=len, default="")  # a publisher's DOIs all start alike
    volume, *_, page = (citation or "? ?").split()
    rows = queries.identifiers(None if citation else core, (volume, page) if citation else None)
    if citation:
        return [
            row["id"]
            for row in rows
            if citation in map(reporter_key, texts_of(row.get("cites_as")))
        ]
    return [row["id"] for row in rows if key in map(id_key, texts_of([row["id"], row.get("doi")]))]


def mentioned(queries: Queries, text: str) -> tuple[list[str], bool]:
    """The publications whose identifier is in a search, and whether it can be nothing else."""
    for part in dict.fromkeys([text, *identifiers_within(text)]):
        if found := identified(queries, part):
            return found, True
    bare = labelled[1] if (labelled := _LABELLED.fullmatch(text)) else text
    return queries.known(list(dict.fromkeys([text, bare, bare.upper(), bare.lower()])))[:1], False


def resolve(queries: Queries, text: str, outside: bool = False) -> str:
    """The id of the one publication, or if allowed the outside work, that `text` names."""
    if queries.known([text]):
        return text
    found = identified(queries, text)
    if len(found) > 1:
        raise CitedynError(
            f"{text!r} names {len(found)} publications. "
            f"Choose by id: {', '.join(found[:_MOST_NAMED])}."
        )
    if found:
        return found[0]
    for id_ in dict.fromkeys([text, id_key(text)]):
        if len(queries.outside_work(id_)):
            if outside:
                return id_
            raise NotFoundError(
                f"{text!r} is an outside work: {queries.name} cites it, and does not hold it. "
                "`show` and `cocited` take it."
            )
    raise NotFoundError(f"{unknown_id(queries.stored_name, text)}{_titles_like(queries, text)}")


def show_work(queries: Queries, text: str) -> pd.DataFrame:
    try:
        return queries.show(text)
    except NotFoundError:
        id_ = resolve(queries, text, outside=True)
    return (
        queries.show(id_)
        if queries.known([id_])
        else queries.outside_work(id_).assign(outside=[True])
    )


def _titles_like(queries: Queries, text: str) -> str:
    """A title never stands for an id: even the one exact match may not be the work meant."""
    if not 1 < len(text.split()) <= _LONGEST_TITLE:
        return ""
    search = Search(text)
    rows = queries.search_candidates(search, Level.NEAR, _MOST_NAMED) if search.words else []
    like = [row for row in rows if row["title"] and search.distance(row, Level.NEAR)]
    lines = [f"\n  {row['id']}  {row['title']} ({row['year'] or 'undated'})" for row in like]
    return "".join(["\nThese have such words:", *lines]) if like else ""
