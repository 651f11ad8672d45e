"""What the pages read from the nodes of authors, venues, institutions and topics."""

import shlex
from functools import partial

import pandas as pd
from flask import g

from citedyn.errors import MissingStepError
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.groups.kinds import NODES, TOPIC
from citedyn.platform.stats.indicators import INDICATORS
from citedyn.platform.views.explorer.formats import kind_name
from citedyn.platform.views.explorer.listing import Source
from citedyn.platform.views.explorer.requests import Row

_TRENDS = ["change", "change_low", "change_high", "trend"]


def nodes_of(kind: str) -> StoredCorpus:
    """Raises unless they are measured and up to date."""
    if kind not in g.kinds:
        raise MissingStepError(
            f"The {kind}s of {g.name} are not measured", f"citedyn stats {shlex.quote(g.name)}"
        )
    stored: StoredCorpus = g.corpus.stored
    return stored.of_kind(NODES[kind].label)


def groups_with_ids(kind: str, ids: list[str]) -> dict[str, Row]:
    found = nodes_of(kind).rows("explorer/groups_by_id", ids=ids)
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
    whole = partial(_read_groups, nodes_of(kind), kind)
    return Source(("groups", kind), kind_name(kind), columns, whole, kind=kind)


def _read_groups(nodes: StoredCorpus, kind: str) -> pd.DataFrame:
    found, order = nodes.read("explorer/groups"), ["publications", "citations"]
    if kind != TOPIC:
        found, order = found.drop(columns=_TRENDS), order[::-1]
    return found.sort_values([*order, "id"], ascending=[False, False, True])
