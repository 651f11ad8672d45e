"""The forecast of every group of a kind: made once, saved with the corpus, and looked up by id.

It is that of `forecast --by`, for the years and seed of the publications' own saved forecast.
"""

from bisect import bisect_left
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
from flask import g

from citedyn.errors import MissingStepError
from citedyn.memory import release_freed
from citedyn.platform.analysis.grouping import kind_of
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.analysis.saved_forecasts import current_forecast
from citedyn.platform.analysis.schema import NODE_METHODS
from citedyn.platform.groups.kinds import unshadowed
from citedyn.platform.provenance import Provenance
from citedyn.platform.selection import Selection
from citedyn.platform.views.explorer.requests import Row, command
from citedyn.platform.views.explorer.waiting import computed

_PER_GROUP = ("id", "publications", "h_index")
_LEFT_OUT = ("name", "citations", "total_mean")


def group_forecast(kind: str, id_: str) -> tuple[list[Row], str]:
    """A row for each coming year, or none if the group has no work to forecast, and a note."""
    queries: Queries = g.corpus
    if not (saved := current_forecast(queries)):
        raise MissingStepError(f"{g.name} has no forecast", command("citedyn forecast {corpus}"))
    nodes = queries.results.published[NODE_METHODS[kind], None]
    wanted = replace(saved, settings={**saved.settings, "groups": nodes.made_at})
    doing = f"The forecasts of all {kind}s are being computed. That is done once, and can take "
    doing += "many minutes in a large corpus."
    making = partial(_kept, queries, kind, wanted)
    table = computed(("forecast", kind, wanted.key), making, doing, "forecasts")
    at = bisect_left(table["id"], id_, key=pa.StringScalar.as_py)
    if not (found := table[at : at + 1].to_pylist()) or found[0]["id"] != id_:
        return [], ""
    (row,) = found
    years = [
        {name: value[n] if isinstance(value, list) else value for name, value in row.items()}
        for n in range(len(row["year"]))
    ]
    return years, row["note"]


def _kept(queries: Queries, kind: str, wanted: Provenance) -> pa.Table:
    name = f"forecast-by-{kind}"
    if queries.results.table_provenance(name) != wanted:
        queries.results.keep_whole_table(name, wanted, _forecast(queries, kind, wanted))
        release_freed()
    return queries.results.table(name)


def _forecast(queries: Queries, kind: str, wanted: Provenance) -> pa.Table:
    """A row for each group, in order of id."""
    from citedyn.platform.analysis.forecasting import Outlook
    from citedyn.platform.analysis.group_forecasts import GroupOutlook
    from citedyn.platform.forecast.forecasters import default_caveat

    corpus, years = queries.corpus, wanted.settings["years"]
    outlook = Outlook(Selection.of(corpus), None, years, seed=wanted.settings["seed"])
    rows = outlook.choose([], None, np.ones(len(corpus), dtype=bool))
    by = kind if kind_of(corpus, kind) else unshadowed(kind)
    groups = GroupOutlook(outlook, by, "default", rows, [])
    table = pa.concat_tables(_by_group(page, years) for page in groups.pages()).sort_by("id")
    note = " ".join(filter(None, (default_caveat(outlook.task), str(groups.record))))
    notes = pa.DictionaryArray.from_arrays(np.zeros(len(table), np.int32), [note])
    return table.append_column("note", notes)


def _by_group(page: pa.Table, years: int) -> pa.Table:
    """A group's years as lists, so that a million authors fit in memory."""

    def column(name: str) -> pa.Array:
        values = page[name].combine_chunks()
        if name in _PER_GROUP:
            return values[::years]
        narrow = values.cast(pa.float32(), safe=False) if name != "year" else values
        return pa.FixedSizeListArray.from_arrays(narrow, years)

    return pa.table({name: column(name) for name in page.column_names if name not in _LEFT_OUT})
