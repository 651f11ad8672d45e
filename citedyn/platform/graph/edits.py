"""Changes to stored corpora that can put results out of date: users' Cypher, and stated years."""

import re
from contextlib import suppress
from typing import Any

import pandas as pd

from citedyn.errors import CitedynError
from citedyn.platform.analysis.schema import DERIVED
from citedyn.platform.coverage import Stated, decide_coverage
from citedyn.platform.graph.catalog import list_corpora
from citedyn.platform.graph.free_query import run_free_query
from citedyn.platform.graph.freshness import Check, refresh
from citedyn.platform.graph.locks import lock
from citedyn.platform.graph.queries import CypherQueries, held
from citedyn.platform.graph.store import Store
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.metadata import UNDATED
from citedyn.platform.results import COMPLETE
from citedyn.progress import caveat

_ROWS_LOOKED_AT = 1000  # for whole nodes, which bring every property with them


def read_query(store: Store, text: str, parameters: dict[str, Any]) -> pd.DataFrame:
    """The nodes keep a value that is out of date, so a query that reads one is told."""
    corpora = list_corpora(store)  # a killed load is cleared up before it can be seen
    rows = run_free_query(store, text, parameters, write=False)
    words = {*re.findall(r"[.'\"]`?(\w+)", text), *map(str, parameters.values())}
    named = words.union(*map(_keys, rows.head(_ROWS_LOOKED_AT).to_numpy().flat)) & {*DERIVED}
    chosen = [c for c in corpora if c.name in (*parameters.values(), *re.split("['\"]", text))]
    for stored in (chosen or corpora) if named else ():
        results = CypherQueries(stored).results.published.values()
        stale = named & {name for r in results if r.state != COMPLETE for name in r.properties}
        if stale:
            caveat(f"In {stored.name}, these are out of date: {', '.join(sorted(stale))}.")
    return rows


def write_query(store: Store, text: str, parameters: dict[str, Any]) -> pd.DataFrame:
    """It may touch any corpus, so it holds them all, and checks each afterwards."""
    with lock(store, *(corpus.name for corpus in list_corpora(store))):
        before = {corpus.label: corpus.mark for corpus in list_corpora(store)}
        try:
            rows = run_free_query(store, text, parameters, write=True)
        except CitedynError:
            with suppress(CitedynError):  # some of its batches may have been committed
                _check_edited(store, before)
            raise
        _check_edited(store, before)
    return rows


def state_years(name: str, stated: Stated, forget_earlier: bool) -> None:
    with held(name) as queries:
        corpus = queries.corpus
        stated = stated if forget_earlier else stated.over(corpus.stated)
        decide_coverage(corpus.years[corpus.years != UNDATED], stated)  # refuses what cannot be
        queries.results.record(**stated._asdict())
        recheck(queries.stored.reread(), queries.results.finished)


def recheck(stored: StoredCorpus, finished: list[str]) -> Check:
    """Refresh a corpus after a change, and say so if `finished` properties no longer hold."""
    pulled = refresh(stored)
    if set(finished) - set(pulled.results.finished):
        caveat(f"{stored.name} has changed, so its stats, fits and forecast must be run again.")
    return pulled.check


def _check_edited(store: Store, marks: dict[str, str]) -> None:
    for stored in list_corpora(store):
        if marks.get(stored.label, stored.mark) != stored.mark:
            recheck(stored, stored.record["finished"])


def _keys(value: Any) -> set[str]:
    if isinstance(value, list):
        return set().union(*map(_keys, value))
    return set(value) if isinstance(value, dict) else set()
