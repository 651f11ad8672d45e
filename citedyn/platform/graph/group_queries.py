"""Reading groups from their nodes, which spares pulling the corpus."""

import numpy as np
import pandas as pd

from citedyn.platform.analysis.queries.base import GroupWorks
from citedyn.platform.analysis.schema import NODE_METHODS
from citedyn.platform.frames import to_frame
from citedyn.platform.graph.group_leaders import noted_ranking
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.stored_results import StoredResults
from citedyn.platform.groups.kinds import NODES
from citedyn.platform.results import Results
from citedyn.platform.stats.indicators import BOUNDS, INDICATORS, MEANS


def measured_kinds(stored: StoredCorpus, results: Results) -> list[str]:
    """The kinds whose nodes hold what `groups` would compute by default."""
    current = {kind: results.current(method) for kind, method in NODE_METHODS.items()}
    return [
        kind
        for kind, nodes in current.items()
        if nodes and nodes.provenance.settings["measured"] and not nodes.excluded
        if kind not in stored.loaded_columns
    ]


def ranked(
    results: StoredResults, kind: str, sort: str, least: int, limit: int | None
) -> pd.DataFrame | None:
    """None if there is no such group."""
    nodes = results.stored.of_kind(NODES[kind].label)
    counting = "groups/count" if least > 1 else "groups/count_all"
    if (count := nodes.rows(counting, least=least)[0]["groups"]) == 0:
        return None
    table = leading(results, kind, limit) if sort == "citations" and least <= 1 else None
    if table is None:
        table = nodes.read("groups", sort=sort, least=least, limit=limit or count)[:limit]
    table = table.astype(dict.fromkeys([*MEANS, *BOUNDS], float))
    table.attrs["left_out"] = count - len(table)
    return table


def leading(results: StoredResults, kind: str, limit: int | None) -> pd.DataFrame | None:
    """The most cited, if so many have been noted."""
    if (noted := noted_ranking(results, kind, limit)) is None:
        return None
    nodes, names = results.stored.of_kind(NODES[kind].label), ["id", "name", *INDICATORS, *BOUNDS]
    found = [row["found"] for row in nodes.rows("groups/by_id", ids=noted["id"].to_pylist())]
    rows = [[group.get(name) for name in names] for group in found]
    return to_frame(names, rows) if len(rows) == limit else None


def called(stored: StoredCorpus, kind: str, text: str) -> list[dict[str, object]]:
    """The group with this id, or else up to two with this name."""
    rows = stored.of_kind(NODES[kind].label).rows("groups/called", text=text)
    found = [row["found"] for row in rows]
    return found[:1] if found and found[0]["id"] == text else found


def group_works(stored: StoredCorpus, kind: str, text: str) -> GroupWorks | None:
    """None unless there is just one such group."""
    if len(found := called(stored, kind, text)) != 1:
        return None
    return works_of(stored.of_kind(NODES[kind].label), kind, found[0])


def works_of(nodes: StoredCorpus, kind: str, group: dict[str, object]) -> GroupWorks:
    """`group` has the properties of one of the `nodes`."""
    works = nodes.read("group_works", id=group["id"])
    cited_in = works.pop("cited_in")
    return GroupWorks(
        kind,
        {name: group.get(name, np.nan) for name in ("id", "name", *INDICATORS, *BOUNDS)},
        works.astype({"year": "Int64"}),
        np.repeat(np.arange(len(works)), cited_in.map(len)),
        np.array([year for years in cited_in for year in years], dtype=np.int64),
    )
