"""Procedures that a read-only session lets through, since they write outside the database.

The managed server does not load them. Any other server is asked what a query would call.
"""

import re
from collections.abc import Iterator
from typing import Any

import neo4j

from citedyn.errors import CitedynError
from citedyn.platform.graph.store import Store

_WRITERS = (
    r"gds\.(\w+\.)?(graph\.export|backup|restore|model\.(store|delete|publish))",
    r"apoc\.export",
    # These run Cypher that is given as a string, which no plan shows.
    r"gds\.graph\.project\.cypher",
    r"apoc\.(cypher|periodic|do|when|case|graph\.fromCypher)",
)
_CALL = re.compile(rf"(?<![\w.])(?P<name>({'|'.join(_WRITERS)})[\w.]*)\(")
# PROFILE cannot be combined with EXPLAIN. It may follow comments and CYPHER options.
_PROFILE = re.compile(
    r"\A((?:\s|//[^\n]*+|(?>/\*.*?\*/)|CYPHER|[\d.]++|\w++\s*=\s*\w++)*+)PROFILE\b",
    re.IGNORECASE | re.DOTALL,
)


def refuse_outside_writes(
    store: Store, session: neo4j.Session, query: str, parameters: dict[str, Any]
) -> None:
    """Raise if the query could write. The plan has resolved names, however they were spelt."""
    if store.server and store.server.forbids_exports:
        return
    plan = session.run("EXPLAIN " + _PROFILE.sub(r"\1", query), parameters).consume().plan
    for step in _steps(plan or {}):
        if call := _CALL.search(step):
            raise CitedynError(
                f"{call['name']} can write outside the database. To allow it, add --write."
            )


def _steps(plan: dict[str, Any]) -> Iterator[str]:
    yield plan.get("args", {}).get("Details", "")
    for child in plan.get("children", ()):
        yield from _steps(child)
