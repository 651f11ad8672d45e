"""The corpus that a request is about."""

from functools import partial
from typing import Any

from flask import Blueprint, g, url_for

from citedyn.platform.analysis.saved_forecasts import SAVED_FORECAST, current_forecast
from citedyn.platform.analysis.schema import NODE_METHODS
from citedyn.platform.graph.catalog import find_corpus
from citedyn.platform.graph.queries import CypherQueries
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.stored_results import StoredResults
from citedyn.platform.groups.kinds import NODES
from citedyn.platform.staged import SYSTEM_LABELS
from citedyn.platform.views.explorer.database import ask_store
from citedyn.platform.views.explorer.waiting import computed

CHECKING = "Something was written to the store, so it is being checked for changes."


def corpus_pages(name: str) -> Blueprint:
    """Routes under one corpus. While they run, `g.corpus` is that corpus and `g.name` its name.

    `g.home` is its address, `g.noun` is what its publications are called, and `g.kinds` counts its
    groups of each kind.
    """
    pages = Blueprint(name, __name__, url_prefix="/corpus/<corpus>")

    @pages.url_value_preprocessor
    def open_corpus(endpoint: str | None, values: Any) -> None:
        stored = ask_store(partial(find_corpus, values.pop("corpus")))
        g.name, g.noun = stored.name, SYSTEM_LABELS[stored.record["system"]].lower()
        g.home = url_for("overview.page")
        g.edition = stored.store, stored.mark  # any write changes the mark
        key = "checked", SAVED_FORECAST in StoredResults(stored).table_names  # which is no write
        g.corpus, g.kinds = computed(key, partial(_checked, stored), CHECKING, stored.label)

    @pages.url_defaults
    def keep_corpus(endpoint: str, values: dict[str, Any]) -> None:
        if "corpus" not in values:
            values["corpus"] = g.name

    return pages


def _checked(stored: StoredCorpus) -> tuple[CypherQueries, dict[str, int]]:
    """After a write, telling what is up to date takes reading the corpus. No page should."""
    queries = CypherQueries(stored)
    results = queries.results
    current_forecast(queries)
    counts = {
        kind: stored.of_kind(node.label).rows("groups/count_all")[0]["groups"]
        for kind, node in NODES.items()
        if (nodes := results.current(NODE_METHODS[kind])) and nodes.provenance.settings["measured"]
    }
    return queries, counts
