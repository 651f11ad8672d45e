"""The networks that a corpus has, by name."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from citedyn.errors import CitedynError
from citedyn.platform.analysis.grouping import groups_of
from citedyn.platform.analysis.listing import meeting
from citedyn.platform.analysis.networks.choices import Choices
from citedyn.platform.analysis.networks.graph import Graph
from citedyn.platform.analysis.networks.teams import team_network
from citedyn.platform.analysis.networks.works import citation_network, pair_network
from citedyn.platform.conditions import Where, parse_conditions
from citedyn.platform.corpus import Corpus
from citedyn.platform.groups.kinds import find_groups

if TYPE_CHECKING:
    import networkx as nx

CITATION = "citation"
_OF_WORKS: dict[str, Callable[[Corpus, np.ndarray, Choices], Graph]] = {
    CITATION: citation_network,
    "cocitation": partial(pair_network, cocited=True),
    "coupling": partial(pair_network, cocited=False),
}
_OF_GROUPS = {"coauthorship": "author", "institution": "institution", "country": "country"}


def network_of(corpus: Corpus, network: str, where: Where, choices: Choices) -> Graph:
    """`network` is one of the names above, or a column of lists such as `keywords`."""
    lists = [field.name for field in corpus.metadata.schema if pa.types.is_nested(field.type)]
    name = network if network in lists else str(network).lower().replace("-", "")
    if name not in (known := [*_OF_WORKS, *_OF_GROUPS, *lists]):
        raise CitedynError(f"There is no network {network!r}. Choose from: {', '.join(known)}.")
    listed = meeting(corpus, parse_conditions(where))
    if name in _OF_WORKS:
        return _OF_WORKS[name](corpus, listed, choices)
    by = _OF_GROUPS.get(name, name)
    # Co-authors are those of `authors`, whatever a user's own column `author` may hold.
    groups = find_groups(corpus, by) if name == "coauthorship" else groups_of(corpus, by)
    if not len(groups):
        raise CitedynError(
            f"No publication of {corpus.title} names any {by}. Load files that have them, or "
            "choose another --network."
        )
    return team_network(corpus, groups.among(listed), choices)


def networkx_of(corpus: Corpus, network: str, where: Where, choices: Mapping[str, Any]) -> nx.Graph:
    return network_of(corpus, network, where, Choices(**choices)).to_networkx()
