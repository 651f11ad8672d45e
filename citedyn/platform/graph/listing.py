"""What a store holds, as a table."""

from __future__ import annotations

from citedyn.deferred import pd
from citedyn.platform.frames import answer
from citedyn.platform.graph.catalog import list_corpora
from citedyn.platform.graph.queries import CypherQueries
from citedyn.platform.graph.store import Store
from citedyn.platform.stats.measures import MEASURES

_COLUMNS = (
    *("name", "system", "origin", "publications", "citations"),
    *("first_year", "last_year", "partial_year", "stats", "fits"),
)


def corpus_table(store: Store) -> pd.DataFrame:
    rows = []
    for queries in map(CypherQueries, list_corpora(store)):
        results = queries.results
        facts = {**queries.stored.record, **queries.check.facts()}
        facts["stats"] = all(map(results.current, MEASURES))
        facts["fits"] = sorted({fit.method for fit in results.fits if results.current(fit.method)})
        rows.append([facts[name] for name in _COLUMNS])
    return answer(_COLUMNS, rows)
