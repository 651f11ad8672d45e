"""A user's own Cypher that only reads, with a word on values that are out of date."""

from __future__ import annotations

import re
from typing import Any

from citedyn.deferred import pd
from citedyn.platform.analysis.schema import DERIVED, NODE_METHODS
from citedyn.platform.graph.catalog import list_corpora
from citedyn.platform.graph.free_query import run_free_query
from citedyn.platform.graph.queries import CypherQueries
from citedyn.platform.graph.store import Store
from citedyn.platform.groups.kinds import NODES
from citedyn.platform.results import COMPLETE, Result
from citedyn.progress import caveat

_ROWS_LOOKED_AT = 1000  # for whole nodes, which bring every property with them


def read_query(store: Store, text: str, parameters: dict[str, Any]) -> pd.DataFrame:
    """The nodes keep a value that is out of date, so a query that reads one is told."""
    corpora = list_corpora(store)  # a killed load is cleared up before it can be seen
    rows = run_free_query(store, text, parameters, write=False)
    words = {*re.findall(r"[.'\"]`?(\w+)", text), *map(str, parameters.values())}
    first = rows.head(_ROWS_LOOKED_AT)
    named = words.union(*(_keys(list(first[name])) for name in first.columns)) & {*DERIVED}
    named |= {node.label for node in NODES.values()} & {*re.findall(r":\s*`?(\w+)", text)}
    chosen = [c for c in corpora if c.name in (*parameters.values(), *re.split("['\"]", text))]
    for stored in (chosen or corpora) if named else ():
        results = CypherQueries(stored).results.published.values()
        stale = named & {name for r in results if r.state != COMPLETE for name in _written_by(r)}
        if stale:
            caveat(f"In {stored.name}, these are out of date: {', '.join(sorted(stale))}.")
    return rows


def _written_by(result: Result) -> list[str]:
    """Its properties, or the label of its nodes."""
    labels = [NODES[kind].label for kind, method in NODE_METHODS.items() if method == result.method]
    return [*result.properties, *labels]


def _keys(value: Any) -> set[str]:
    if isinstance(value, list):
        return set().union(*map(_keys, value))
    return set(value) if isinstance(value, dict) else set()
