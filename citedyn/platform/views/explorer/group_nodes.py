"""What the pages read from the nodes of authors, venues, institutions and topics."""

from functools import partial

import pandas as pd
import pyarrow as pa
from flask import g

from citedyn.errors import MissingStepError
from citedyn.platform.frames import to_pandas
from citedyn.platform.graph.group_queries import leading
from citedyn.platform.graph.pull import pull_nodes, pull_properties
from citedyn.platform.graph.queries import CypherQueries
from citedyn.platform.graph.read_cache import cached_read
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.groups.kinds import NODES, TOPIC
from citedyn.platform.stats.indicators import INDICATORS
from citedyn.platform.views.explorer.formats import kind_name
from citedyn.platform.views.explorer.listing import Source
from citedyn.platform.views.explorer.requests import Row, command

_TRENDS = ["change", "change_low", "change_high", "trend"]


def nodes_of(kind: str) -> StoredCorpus:
    """Raises unless they are measured and up to date."""
    if kind not in g.kinds:
        raise MissingStepError(
            f"The {kind}s of {g.name} are not measured", command("citedyn stats {corpus}")
        )
    stored: StoredCorpus = g.corpus.stored
    return stored.of_kind(NODES[kind].label)


def groups_with_ids(kind: str, ids: list[str]) -> dict[str, Row]:
    found = nodes_of(kind).rows("groups/by_id", ids=ids)
    return {row["found"]["id"]: row["found"] | {"kind": kind} for row in found}


def groups_of_work(id_: str) -> dict[str, list[Row]]:
    """A publication's groups of each kind that is up to date, with authors in their order."""
    found = g.corpus.stored.rows("explorer/groups_of_work", id=id_) if g.kinds else []
    return {
        kind: [row.data() | {"kind": kind} for row in found if NODES[kind].label in row["labels"]]
        for kind in g.kinds
    }


def ranked_groups(kind: str) -> Source:
    """All of a kind. Topics go by size, and the others by citations."""
    columns = [*INDICATORS[:-1], "change"] if kind == TOPIC else list(INDICATORS)
    nodes_of(kind)  # raises unless they are measured
    whole = partial(_all_groups, g.corpus.stored, kind)
    head = None if kind == TOPIC else partial(_leading_groups, g.corpus, kind, g.kinds[kind])
    return Source(("groups", kind), kind_name(kind), columns, whole, head, kind=kind)


def _leading_groups(
    queries: CypherQueries, kind: str, count: int, limit: int
) -> pd.DataFrame | None:
    if (found := leading(queries.results, kind, limit)) is not None:
        found.attrs["total"] = count
    return found


def _all_groups(stored: StoredCorpus, kind: str) -> pd.DataFrame:
    """A million authors take seconds to read, so they are kept for the explorer's next run."""
    return to_pandas([cached_read(stored, f"{kind} nodes", partial(_read_groups, stored, kind))])


def _read_groups(stored: StoredCorpus, kind: str) -> pa.Table:
    nodes, order = stored.of_kind(NODES[kind].label), ["citations", "publications"]
    names = ["id", "name", *INDICATORS, *_TRENDS * (kind == TOPIC)]
    columns = pull_properties(nodes, pull_nodes(nodes), names)
    table = pa.table({name: pa.array(values, from_pandas=True) for name, values in columns.items()})
    keys = [(name, "descending") for name in (order[::-1] if kind == TOPIC else order)]
    return table.sort_by([*keys, ("id", "ascending")]) if len(table) else table
