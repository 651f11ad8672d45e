"""Changes to stored corpora that can put results out of date: Cypher, years and names."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import pandas as pd

from citedyn.errors import CitedynError
from citedyn.platform.analysis.measuring import publish_measures
from citedyn.platform.analysis.saved_forecasts import SAVED_FORECAST, current_forecast
from citedyn.platform.coverage import Stated, decide_coverage
from citedyn.platform.graph.catalog import list_corpora
from citedyn.platform.graph.free_query import run_free_query
from citedyn.platform.graph.freshness import Pulled, refresh
from citedyn.platform.graph.group_nodes import publish_group_nodes
from citedyn.platform.graph.leaders import forget_leaders
from citedyn.platform.graph.locks import lock
from citedyn.platform.graph.queries import CypherQueries, held
from citedyn.platform.graph.store import Store
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.stored_results import StoredResults
from citedyn.platform.metadata import UNDATED
from citedyn.platform.selection import Selection
from citedyn.platform.stats.measures import MEASURES
from citedyn.platform.stats.measures.base import Measuring
from citedyn.progress import caveat


def write_query(store: Store, text: str, parameters: dict[str, Any]) -> pd.DataFrame:
    """It may touch any corpus, so it holds them all, and checks each afterwards."""
    with lock(store, *(corpus.name for corpus in list_corpora(store))):
        corpora = list_corpora(store)
        marks = {corpus.label: corpus.mark for corpus in corpora}
        with_forecasts = {corpus.label for corpus in corpora if has_forecast(CypherQueries(corpus))}
        for corpus in corpora:
            corpus.end_analysis()
            forget_leaders(corpus, f"{text} {parameters}")
        try:
            rows = run_free_query(store, text, parameters, write=True)
        except CitedynError:
            with suppress(CitedynError):  # some of its batches may have been committed
                _check_edited(store, marks, with_forecasts)
            raise
        _check_edited(store, marks, with_forecasts)
    return rows


def state_years(name: str, stated: Stated, forget_earlier: bool) -> None:
    with held(name) as queries:
        corpus = queries.corpus
        stated = stated if forget_earlier else stated.over(corpus.stated)
        decide_coverage(corpus.years[corpus.years != UNDATED], stated)  # refuses what cannot be
        had_forecast = has_forecast(queries)
        queries.results.record(**stated._asdict())
        recheck(queries.stored.reread(), queries.results.finished, had_forecast)


def keep_thesaurus(name: str, thesaurus: Mapping[str, str]) -> None:
    """The measures and nodes that rest on names are brought up to date at once."""
    with held(name) as queries:
        current = {method: queries.results.current(method) for method in MEASURES}
        had_forecast = has_forecast(queries)
        queries.results.record(thesaurus=json.dumps(thesaurus) if thesaurus else None)
        pulled = recheck(stored := queries.stored.reread(), [], had_forecast)
        for method, result in current.items():
            if result and not pulled.results.current(method):
                selection = Selection.of(pulled.corpus, result.excluded)
                structure = CypherQueries(stored, pulled).structure
                publish_measures(Measuring(selection, structure), [method])
        publish_group_nodes(pulled.corpus, pulled.results)


def recheck(stored: StoredCorpus, finished: list[str], had_forecast: bool) -> Pulled:
    """Refresh a corpus after a change, and say which of its earlier results no longer hold."""
    pulled = refresh(stored)
    steps = []
    if set(finished) - set(pulled.results.finished):
        is_same_graph = pulled.check.fingerprint == stored.record.get("fingerprint")
        steps += ["stats"] if is_same_graph else ["stats", "fits"]
    if had_forecast and not current_forecast(CypherQueries(stored, pulled)):
        steps.append("forecast")
    if steps:
        listed = " and ".join(filter(None, [", ".join(steps[:-1]), steps[-1]]))
        caveat(f"{stored.name} has changed, so its {listed} must be run again.")
    return pulled


def has_forecast(queries: CypherQueries) -> bool:
    """A corpus that an edit has made unreadable has none, so that a query can still repair it."""
    if StoredResults(queries.stored).table_provenance(SAVED_FORECAST):
        with suppress(CitedynError):
            return current_forecast(queries) is not None
    return False


def _check_edited(store: Store, marks: dict[str, str], with_forecasts: set[str]) -> None:
    for stored in list_corpora(store):
        if marks.get(stored.label, stored.mark) != stored.mark:
            recheck(stored, stored.record["finished"], stored.label in with_forecasts)
