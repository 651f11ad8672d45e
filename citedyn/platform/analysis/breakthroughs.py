"""Searching a corpus for breakthroughs, and keeping the last search."""

import shlex

import numpy as np
import pandas as pd
import pyarrow as pa

from citedyn.arguments import check_false_discoveries
from citedyn.errors import MissingStepError
from citedyn.platform.analysis.impact import group_labels, hawkes_of
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.corpus import NAMING
from citedyn.platform.provenance import Provenance
from citedyn.platform.selection import Selection
from citedyn.progress import notify

USUAL_FALSE_DISCOVERIES = 0.05
_SAVED, _VERSION = "breakthroughs", 2
_MOST_SAVED = 1000
_SHOWN = (*NAMING, "venue")


def find_breakthroughs(
    past: Selection, false_discoveries: float, listed: np.ndarray, limit: int
) -> pd.DataFrame:
    """All young works are tested, and those that are `listed` in the corpus are returned."""
    from citedyn.platform.forecast.surges import SURGE_HISTORY, early_surges

    check_false_discoveries(false_discoveries)
    corpus, network, (model, note) = past.corpus, past.network, hawkes_of(past)
    start = network.size_by(network.last_year - SURGE_HISTORY)
    found = early_surges(model, network, group_labels(past, "venue", start), start)
    found["breakthrough"] = found["luck_corrected"] <= false_discoveries
    notify(
        f"{found['breakthrough'].sum():,} of the {len(found):,} publications of "
        f"{network.years[found.index.min()]} to {network.last_year} stand out from "
        "ordinary fitness."
    )
    is_latest = network.last_year == corpus.coverage.complete_through
    if is_latest and not past.excluded and false_discoveries == USUAL_FALSE_DISCOVERIES:
        best = found.head(max(limit, _MOST_SAVED))
        table = pa.Table.from_pandas(best, preserve_index=False)
        table = table.add_column(0, "id", corpus.ids.take(past.positions[best.index]))
        provenance = Provenance(corpus.column_fingerprint("venue"), {}, _VERSION)
        corpus.results.keep_whole_table(_SAVED, provenance, table)
    found = found[listed[past.positions[found.index]]].head(limit)
    named = past.describe(found.index.to_numpy(), _SHOWN)
    found = pd.concat([named, found.reset_index(drop=True)], axis=1)
    found.attrs["notes"] = [note]
    return found


def saved_breakthroughs(
    queries: Queries, limit: int, listed: np.ndarray | None = None
) -> pd.DataFrame:
    """Titles are read afresh, since the search does not rest on them."""
    saved = queries.results.table_provenance(_SAVED)
    if not (saved and saved.holds(queries.fingerprint("venue"), _VERSION)):
        raise MissingStepError(
            f"{queries.name} has not been searched for breakthroughs",
            f"citedyn breakthroughs {shlex.quote(queries.name)}",
        )
    table = queries.results.table(_SAVED)
    if listed is not None:
        table = table.filter(listed[queries.corpus.locate(table["id"].to_pylist())])
    found = table[:limit].to_pandas()
    return pd.concat([queries.describe(list(found.pop("id")), _SHOWN), found], axis=1)
