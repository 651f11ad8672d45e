"""Searching a corpus for breakthroughs, and keeping the last search."""

import shlex
from collections.abc import Mapping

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
# The last search with the default options, and the cited works of the last with any.
_SAVED, _SAVED_LAST, _VERSION = "breakthroughs", "breakthroughs-last", 2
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
    search = {
        "since": int(network.years[found.index.min()]),
        "until": int(network.last_year),
        "tested": len(found),
        "found": int(found["breakthrough"].sum()),
        "false_discoveries": false_discoveries,
        "excluded": len(past.excluded),
    }
    notify(
        f"{search['found']:,} of the {len(found):,} publications of {search['since']} to "
        f"{search['until']} stand out from ordinary fitness."
    )
    _keep(past, _SAVED_LAST, found[found["citations"] > 0], search)
    is_latest = network.last_year == corpus.coverage.complete_through
    if is_latest and not past.excluded and false_discoveries == USUAL_FALSE_DISCOVERIES:
        _keep(past, _SAVED, found.head(max(limit, _MOST_SAVED)), {})
    found = found[listed[past.positions[found.index]]].head(limit)
    named = past.describe(found.index.to_numpy(), _SHOWN)
    found = pd.concat([named, found.reset_index(drop=True)], axis=1)
    found.attrs["notes"] = [note]
    return found


def saved_breakthroughs(
    queries: Queries, limit: int, listed: np.ndarray | None = None
) -> pd.DataFrame:
    table = queries.results.table(_current(queries, _SAVED)[0])
    if listed is not None:
        table = table.filter(listed[queries.corpus.locate(table["id"].to_pylist())])
    return named_search(queries, table[:limit])


def last_search(queries: Queries) -> tuple[str, Provenance]:
    """The name of its table. Its settings say what was tested, unless an older citedyn saved it."""
    return _current(queries, _SAVED_LAST, _SAVED)


def named_search(queries: Queries, table: pa.Table) -> pd.DataFrame:
    """Titles are read afresh, since the search does not rest on them."""
    found = table.to_pandas()
    return pd.concat([queries.describe(list(found.pop("id")), _SHOWN), found], axis=1)


def _keep(past: Selection, name: str, rows: pd.DataFrame, settings: Mapping[str, float]) -> None:
    corpus, table = past.corpus, pa.Table.from_pandas(rows, preserve_index=False)
    table = table.add_column(0, "id", corpus.ids.take(past.positions[rows.index]))
    provenance = Provenance(corpus.column_fingerprint("venue"), settings, _VERSION)
    corpus.results.keep_whole_table(name, provenance, table)


def _current(queries: Queries, *names: str) -> tuple[str, Provenance]:
    """The first of these tables that is up to date."""
    for name in names:
        saved = queries.results.table_provenance(name)
        if saved and saved.holds(queries.fingerprint("venue"), _VERSION):
            return name, saved
    raise MissingStepError(
        f"{queries.name} has not been searched for breakthroughs",
        f"citedyn breakthroughs {shlex.quote(queries.name)}",
    )
