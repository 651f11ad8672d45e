"""A search: what its text names, then the exact matches of its words, then looser ones."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from citedyn.deferred import pd
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.analysis.queries.naming import mentioned
from citedyn.platform.analysis.queries.search_matching import Search
from citedyn.platform.analysis.queries.search_words import Level
from citedyn.platform.columns import NAMING

Candidates = Callable[[Level, int], list[dict[str, Any]]]  # at most so many, for a level

EXACT, LOOSE = "exact", "loose"
NOTHING_EXACT = "Nothing matched exactly. These are looser matches."
# Our choices: how many candidates are judged at first, and at most, beyond those to be listed.
_FIRST_POOL, _LAST_POOL, _GROWTH = 300, 20_000, 8
_PART_OF_AN_ID = re.compile(r"(?=.*\d)(?=.*[./:-])[!-~]{6,}")


def search_works(queries: Queries, text: str, limit: int) -> pd.DataFrame:
    """The columns of NAMING, `citations` and `match`, which is EXACT or LOOSE. Exact rows lead."""
    found = dict(list(_matches(queries, text.strip(), limit).items())[:limit])
    table = queries.describe(list(found), [*NAMING, "citations"])
    table = table.assign(match=[found[id_] for id_ in table["id"]]).astype({"match": "str"})
    if found and EXACT not in found.values():
        table.attrs["notes"] = [NOTHING_EXACT]
    return table


def _matches(queries: Queries, text: str, limit: int) -> dict[str, str]:
    search = Search(text)
    ids, is_unmistakable = mentioned(queries, text)
    found = dict.fromkeys(_most_cited_first(queries, ids), EXACT)
    if is_unmistakable:
        return found
    candidates = _candidates(queries, search)
    for level in (Level.EXACT, Level.NEAR, Level.MISSPELT):
        if len(found) < limit:
            for id_ in _best(candidates, search, level, limit):
                found.setdefault(id_, EXACT if level == Level.EXACT else LOOSE)
    if not found and _PART_OF_AN_ID.fullmatch(text):
        ids = [row["id"] for row in queries.identifiers(text.lower(), None)]
        found = dict.fromkeys(_most_cited_first(queries, ids), LOOSE)
    return found or dict.fromkeys(_best(candidates, search, Level.PARTIAL, limit), LOOSE)


def _candidates(queries: Queries, search: Search) -> Candidates:
    """The misspelt ones take in the near ones, so one question serves both if they are few."""
    ask = cache(partial(queries.search_candidates, search))

    def candidates(level: Level, pool: int) -> list[dict[str, Any]]:
        is_among_few = level == Level.NEAR and len(ask(Level.MISSPELT, pool)) < pool
        return ask(Level.MISSPELT if is_among_few else level, pool)

    return candidates


def _best(candidates: Candidates, search: Search, level: Level, limit: int) -> list[str]:
    pool = limit + _FIRST_POOL
    while search.needed(level):
        rows = candidates(level, pool)
        distances = {row["id"]: d for row in rows if (d := search.distance(row, level))}
        is_all = len(rows) < pool or level == Level.PARTIAL  # those come with the most words first
        if is_all or len(distances) >= limit or pool >= limit + _LAST_POOL:
            return sorted(distances, key=distances.__getitem__)
        pool *= _GROWTH
    return []


def _most_cited_first(queries: Queries, ids: list[str]) -> list[str]:
    if len(ids := queries.listed_among(ids)) < 2:
        return ids
    table = queries.describe(ids, ["id", "citations"])
    citations = dict(zip(table["id"], table["citations"], strict=True))
    return sorted(ids, key=lambda id_: -citations[id_])
