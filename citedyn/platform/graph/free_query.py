"""Running users' own Cypher."""

from __future__ import annotations

from typing import Any

from neo4j.graph import Node, Path, Relationship

from citedyn.deferred import pd
from citedyn.errors import CitedynError
from citedyn.platform.frames import answer
from citedyn.platform.graph.outside_writes import refuse_outside_writes
from citedyn.platform.graph.store import Store

MOST_CHARACTERS = 1_000_000_000
_FETCHED_ROWS = 20_000
_SAMPLE_EVERY = 100


def run_free_query(
    store: Store, text: str, parameters: dict[str, Any], write: bool
) -> pd.DataFrame:
    if not text.strip():
        raise CitedynError("The query is empty. Try: MATCH (p:Publication) RETURN count(p)")
    with store.session(write, fetch_size=_FETCHED_ROWS) as session:
        if not write:
            refuse_outside_writes(store, session, text, parameters)
        result = session.run(text, parameters)
        rows: list[list[Any]] = []
        size = 0
        for number, row in enumerate(result):
            rows.append([plain(value) for value in row])
            if number % _SAMPLE_EVERY == 0:
                size += _SAMPLE_EVERY * len(repr(rows[-1]))
            if size > MOST_CHARACTERS and number > _SAMPLE_EVERY and not write:
                raise CitedynError(
                    f"The result passes {MOST_CHARACTERS:,} characters after {number:,} rows. "
                    "Return fewer properties, add a LIMIT, or use `citedyn export`."
                )
        result.consume()
    return answer(result.keys(), rows)


def plain(value: Any) -> Any:
    """Graph elements become their properties, and dates become Python's."""
    if type(value) is list:
        return [plain(item) for item in value]
    if isinstance(value, Relationship):
        return {"type": value.type, **plain(dict(value))}
    if isinstance(value, dict | Node):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, Path):
        return plain(list(value.nodes))
    return value.to_native() if hasattr(value, "to_native") else value
