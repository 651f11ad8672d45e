"""Opening a corpus of store format 1, whose results do not say what they were made from.

So each is checked against the corpus as it is, and one that agrees gets its provenance. The graph
is left alone until a command writes to the corpus, which makes it format 2.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np

from citedyn.errors import CitedynError
from citedyn.platform.analysis.measuring import compute_measure
from citedyn.platform.analysis.saved_forecasts import SAVED_FORECAST, forecast_provenance
from citedyn.platform.analysis.schema import PLACED, property_names
from citedyn.platform.corpus import Corpus
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.stored_results import StoredResults
from citedyn.platform.graph.writeback import write_properties
from citedyn.platform.provenance import Provenance
from citedyn.platform.results import WRITING, Result
from citedyn.platform.saved import result_origin
from citedyn.platform.selection import Selection
from citedyn.platform.stats.measures import MEASURES
from citedyn.platform.stats.measures.base import DEFAULT_WINDOW, Measuring
from citedyn.platform.stats.measures.structure import find_structure, pagerank

_VERSION = 1  # of every method, in format 1
_NO_INPUTS = ""


def adopt(stored: StoredCorpus, corpus: Corpus) -> list[Result]:
    for layout in stored.folder.glob("map-*.parquet"):  # it has works that are not placed
        layout.unlink(missing_ok=True)
    _adopt_forecast(stored, corpus)
    fits = [_fit(stored, corpus, row["fit"]) for row in stored.rows("fits")]
    return [*_measures(stored, corpus), *fits]


def flag_placed(stored: StoredCorpus, corpus: Corpus, nodes: np.ndarray) -> None:
    """Give a CCM fit of format 1 the flag that it lacks. The caller holds the corpus."""
    fit = corpus.results.current("ccm")
    if fit and PLACED not in fit.properties:
        selection = Selection.of(corpus, fit.excluded)
        write_properties(stored, nodes, selection.spread({PLACED: selection.network.linked}))
        corpus.results.published[fit.key] = replace(fit, properties=[*fit.properties, PLACED])


def _measures(stored: StoredCorpus, corpus: Corpus) -> Iterator[Result]:
    excluded = stored.record.get("statistics_excluded", [])
    window = stored.record.get("disruption_window", DEFAULT_WINDOW)
    selection = _selection(corpus, excluded) or Selection.of(corpus)
    measuring = Measuring(selection, partial(find_structure, corpus), window)
    for name, measure in MEASURES.items():
        if names := [key for key in property_names(name) if key in stored.record["finished"]]:
            agrees = measure.version == _VERSION and _agrees(name, measuring)
            inputs = corpus.fingerprint if agrees else _NO_INPUTS
            provenance = Provenance(inputs, measure.settings_of(measuring), _VERSION)
            yield Result(name, provenance, names, excluded, made_at=stored.record["loaded_at"])


def _agrees(name: str, measuring: Measuring) -> bool:
    corpus = measuring.corpus
    if name == "structure":  # communities cannot be found again alike, but any edit moves PageRank
        expected = {"pagerank": pagerank(corpus)[0]}
        expected["pagerank"][corpus.locate(measuring.selection.excluded)] = np.nan
    else:
        columns = compute_measure(name, measuring).items()
        expected = {key: column.to_numpy(zero_copy_only=False) for key, column in columns}
    counts = corpus.coverage.covers(corpus.years) | (corpus.citation_counts > 0)
    for key, values in expected.items():
        found = corpus.column(key).to_numpy(zero_copy_only=False).astype(float)
        # What `trace` added after the statistics has no values.
        compared = counts | ~np.isnan(found)
        if not np.allclose(found[compared], values[compared], 1e-4, 1e-6, equal_nan=True):
            return False
    return True


def _fit(stored: StoredCorpus, corpus: Corpus, node: dict[str, Any]) -> Result:
    cutoff, selection = node.get("cutoff"), _selection(corpus, node["excluded"])
    partial_year = stored.record.get("partial_year")
    agrees = False
    if selection:
        network = selection.until(cutoff).network
        was_partial = partial_year if partial_year and partial_year <= (cutoff or np.inf) else None
        agrees = (network.fingerprint, network.partial_year) == (node["fingerprint"], was_partial)
    names = [name for name in property_names(node["model"]) if name in stored.record["finished"]]
    # An edit that outdated a fit also took its properties off the list.
    is_whole = bool(cutoff or names or not property_names(node["model"]))
    inputs = corpus.fingerprint if agrees and is_whole else _NO_INPUTS
    fit = Result(
        node["model"],
        Provenance(inputs, json.loads(node["settings"]), _VERSION),
        [] if cutoff else names,
        node["excluded"],
        cutoff,
        json.loads(node["parameters"]),
        node["file"],
        node["fitted_at"],
    )
    return replace(fit, state=WRITING) if node["state"] == WRITING else fit


def _adopt_forecast(stored: StoredCorpus, corpus: Corpus) -> None:
    origin = result_origin(stored.folder / f"{SAVED_FORECAST}.parquet") or {}
    if "graph" not in origin or origin["until"] != corpus.coverage.complete_through:
        return
    past, results = Selection.of(corpus).until(origin["until"]), cast(StoredResults, corpus.results)
    table = results.table(SAVED_FORECAST)
    ids = corpus.ids.take(past.positions).sort()
    has_same_ids = table["id"].combine_chunks()[:: origin["years"]].equals(ids)
    if past.network.fingerprint == origin["graph"] and has_same_ids:
        provenance = forecast_provenance(corpus, origin["years"], origin["seed"], covariates=False)
        results.keep_whole_table(SAVED_FORECAST, replace(provenance, version=_VERSION), table)


def _selection(corpus: Corpus, excluded: list[str]) -> Selection | None:
    try:
        return Selection.of(corpus, excluded)
    except CitedynError:  # an excluded publication has been deleted since
        return None
