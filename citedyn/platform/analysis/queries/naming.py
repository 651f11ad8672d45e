"""Finding a work by any spelling of its id, by its DOI, or by a reporter citation."""

import re

import pandas as pd

from citedyn.errors import CitedynError, NotFoundError
from citedyn.identifiers import id_key, reporter_key
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.corpus import NAMING, unknown_id

# A key that some other spelling could have. Looking for those reads every publication.
_RESPELT = re.compile(r"10\..+/|\d{4}\.\d{4,5}$|.+/\d{7}$|W\d+$")
_LONGEST_PLAIN_PART = re.compile(r"[a-z0-9.]+")
_MOST_NAMED = 5


def identified(queries: Queries, text: str) -> list[str]:
    """The ids of the publications that `text` names exactly. A DOI or a page can be shared."""
    text = text.strip()
    key, citation = id_key(text), reporter_key(text)
    if citation is None and not _RESPELT.match(key):
        return []
    if citation is None and (known := queries.known([key])):
        return known
    core = max(_LONGEST_PLAIN_PART.findall(key.lower()), key=len, default="")
    volume, *_, page = (citation or "? ?").split()
    rows = queries.identifiers(None if citation else core, (volume, page) if citation else None)
    if citation:
        return [
            row["id"] for row in rows if citation in map(reporter_key, _texts(row.get("cites_as")))
        ]
    return [row["id"] for row in rows if key in map(id_key, _texts([row["id"], row.get("doi")]))]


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
    raise unknown_id(queries.stored_name, text)


def show_work(queries: Queries, text: str) -> pd.DataFrame:
    try:
        return queries.show(text)
    except NotFoundError:
        id_ = resolve(queries, text, outside=True)
    return (
        queries.show(id_)
        if queries.known([id_])
        else queries.outside_work(id_).assign(outside=True)
    )


def search_works(queries: Queries, text: str, limit: int) -> pd.DataFrame:
    """An identifier is matched exactly. Any other text is searched for in titles and authors."""
    if found := queries.listed_among(identified(queries, text)):
        named = queries.describe(found, [*NAMING, "citations"])
        return named.sort_values("citations", ascending=False, kind="stable", ignore_index=True)[
            :limit
        ]
    return queries.search(text, limit)


def _texts(values: object) -> list[str]:
    """A user's column of that name may hold anything."""
    return [
        value
        for value in (values if isinstance(values, list) else [values])
        if isinstance(value, str)
    ]
