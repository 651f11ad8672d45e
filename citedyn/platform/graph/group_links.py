"""The relationships between groups and their publications."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.graph.pull import in_pages, positions_by_node, unpack
from citedyn.platform.graph.store import LINK_BATCH
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.groups.base import Groups
from citedyn.platform.groups.kinds import Node
from citedyn.platform.network import pair, unpair


def update_links(
    stored: StoredCorpus,
    node: Node,
    groups: Groups,
    nodes: np.ndarray,
    kept: np.ndarray,
    publications: np.ndarray,
) -> None:
    """`nodes` and `publications` are node ids. Only the groups that were `kept` have links yet."""
    place_of = positions_by_node(publications)

    def page(rows: slice) -> np.ndarray:
        (row,) = stored.rows("groups/pull_links", nodes=nodes[kept[rows]], type=node.relationship)
        group, publication = unpack(np.array(row["pairs"], np.int64))
        ends = pair(place_of(publication), kept[rows][group])
        return np.array([ends, row["links"], row["positions"]], np.int64)

    pages = in_pages(page, len(kept), "Reading groups") if len(kept) else ()
    held, links, held_positions = np.hstack([np.empty((3, 0), np.int64), *pages])
    wanted, positions = pair(groups.publication, groups.group), groups.positions * node.leads
    match = pc.index_in(pa.array(wanted), pa.array(held)).fill_null(-1).to_numpy()
    is_there = np.append(held_positions, -1)[match] == positions
    if len(stale := np.delete(links, match[is_there])):
        stored.run("groups/delete_links", links=stale)
    publication, group = unpair(wanted[~is_there])
    tails, heads = node.ends(nodes[group], publications[publication])
    positions = positions[~is_there]

    def send(rows: slice) -> None:
        ends = {"tails": tails[rows], "heads": heads[rows], "positions": positions[rows]}
        stored.write("groups/create_links", type=node.relationship, **ends)

    if len(tails):
        list(in_pages(send, len(tails), f"Linking {node.label.lower()}s", LINK_BATCH))
