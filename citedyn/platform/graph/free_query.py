"""Running users' own Cypher."""

from typing import Any

import pandas as pd
from neo4j.graph import Node, Path, Relationship

from citedyn.errors import CitedynError
from citedyn.platform.graph.catalog import list_corpora
from citedyn.platform.graph.outside_writes import refuse_outside_writes
from citedyn.platform.graph.store import Store, to_frame
from citedyn.progress import notify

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
            rows.append([_plain(value) for value in row])
            if number % _SAMPLE_EVERY == 0:
                size += _SAMPLE_EVERY * len(repr(rows[-1]))
            if size > MOST_CHARACTERS and number > _SAMPLE_EVERY and not write:
                raise CitedynError(
                    f"The result passes {MOST_CHARACTERS:,} characters after {number:,} rows. "
                    "Return fewer properties, add a LIMIT, or use `citedyn export`."
                )
        changes = result.consume().counters
    added = changes.nodes_created + changes.relationships_created
    if added or changes.nodes_deleted or changes.relationships_deleted:
        _outdate_edited_corpora(store)
    if changes.properties_set and "year" in text:
        notify("If that changed a corpus's years, run its stats, fits and forecast again.")
    return to_frame(result.keys(), rows)


def _outdate_edited_corpora(store: Store) -> None:
    for corpus in list_corpora(store):
        if corpus.write("store/outdate"):
            for saved in corpus.folder.glob("*.parquet"):
                saved.unlink()
            notify(f"{corpus.name} has changed, so its stats, fits and forecast must be run again.")


def _plain(value: Any) -> Any:
    """Graph elements become their properties, and dates become Python's."""
    if type(value) is list:
        return [_plain(item) for item in value]
    if isinstance(value, Relationship):
        return {"type": value.type, **_plain(dict(value))}
    if isinstance(value, dict | Node):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, Path):
        return _plain(list(value.nodes))
    return value.to_native() if hasattr(value, "to_native") else value
