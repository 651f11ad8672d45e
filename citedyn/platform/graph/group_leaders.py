"""The start of each long list of groups, members or citers, noted when a corpus is measured.

A page then reads a few nodes in place of all. A note holds as long as the result behind it does.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from citedyn.errors import CitedynError
from citedyn.platform.analysis.queries.base import Period
from citedyn.platform.analysis.schema import NODE_METHODS
from citedyn.platform.corpus import Corpus
from citedyn.platform.graph import leaders
from citedyn.platform.graph.stored_results import StoredResults
from citedyn.platform.groups.kinds import NODES, unshadowed
from citedyn.platform.saved import read_result, result_origin, save_result

# Beside the kinds of group. The members of an outside work, as of a publication, are its citers.
CITERS, OUTSIDE = "citers", "outside works"
_ROWS_READ = 50  # to find one group


def note_group_leaders(corpus: Corpus, results: StoredResults) -> None:
    """After the nodes of its groups have been published."""
    from citedyn.platform.analysis.grouping import groups_of  # SciPy is slow to import
    from citedyn.platform.analysis.large_groups import LargeGroups
    from citedyn.platform.analysis.outside_works import rank_outside_works

    if len(corpus) < leaders.FEWEST_PUBLICATIONS or not results.current("normalised"):
        return
    large = LargeGroups(corpus, leaders.KEPT)
    _note(results, CITERS, "members", large.citer_summaries())
    if len(corpus.outside) > leaders.KEPT:
        ranked = rank_outside_works(corpus, "citations", Period(), leaders.KEPT)
        _note(results, OUTSIDE, "ranking", _table(ranked.drop(columns=["title", "year"])))
    for kind in (kind for kind, method in NODE_METHODS.items() if results.current(method)):
        groups = groups_of(corpus, unshadowed(kind))
        _note(results, kind, "members", large.summaries(groups))
        if len(groups) > leaders.KEPT:
            nodes = results.stored.of_kind(NODES[kind].label)
            ranked = nodes.read("groups", sort="citations", least=0, limit=leaders.KEPT)
            _note(results, kind, "ranking", _table(ranked[["id"]]))


def noted_members(results: StoredResults, kind: str, id_: str) -> dict[str, Any] | None:
    """The row of `LargeGroups` for one group or cited work; None if it has few members."""
    found = _noted(results, kind, "members", [id_])
    return dict(found.to_pylist()[0]) if found else None


def noted_ranking(results: StoredResults, kind: str, limit: int | None) -> pa.Table | None:
    """The ids of the most cited groups, or outside works; None if all have to be read."""
    found = _noted(results, kind, "ranking", None) if limit and limit <= leaders.KEPT else None
    return found[:limit] if found else None


def _note(results: StoredResults, kind: str, part: str, table: pa.Table) -> None:
    pages: Iterable[pa.Table] = [table]
    if part == "members":
        pages = (table[at : at + _ROWS_READ] for at in range(0, len(table), _ROWS_READ))
    with suppress(CitedynError, OSError):  # without room for it, the list reads every node
        save_result(pages, table.schema, _path(results, kind, part), of=_origin(results, kind))


def _noted(results: StoredResults, kind: str, part: str, ids: list[str] | None) -> pa.Table | None:
    path = _path(results, kind, part)
    with suppress(CitedynError, OSError):  # it is damaged, or the corpus has just been dropped
        if result_origin(path) == {"of": _origin(results, kind)}:
            return read_result(path, ids)
    return None


def _table(frame: pd.DataFrame) -> pa.Table:
    return pa.Table.from_pandas(frame, preserve_index=False)


def _origin(results: StoredResults, kind: str) -> str:
    return leaders.origin_of(results, [NODE_METHODS.get(kind, "degrees")])


def _path(results: StoredResults, kind: str, part: str) -> Path:
    return results.stored.folder / leaders.FOLDER / f"{kind} {part}.parquet".replace(" ", "-")
