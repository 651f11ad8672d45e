"""Nodes and weighted edges, in the types that every network format has."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

if TYPE_CHECKING:
    import networkx as nx

NODE_PAGE, EDGE_PAGE = 20_000, 200_000  # each about 20 MB as XML
LIST_SEPARATOR = "; "


@dataclass(frozen=True, eq=False)
class Graph:
    """ids: (V,). source, target: (E,) positions among them.

    values: (E,) `weight`, and then the edges' other numbers.
    describe: at least one page of nodes, with `id`, `label` and their other columns.
    counts: the columns that may size a node.
    names: (V,) for the edge table, where ids say too little.
    min_weight: that of the search for pairs, as given or as chosen.
    """

    ids: pa.Array
    source: np.ndarray
    target: np.ndarray
    values: Mapping[str, np.ndarray]
    describe: Callable[[], Iterator[pa.Table]]
    counts: tuple[str, ...]
    directed: bool = False
    min_weight: int = 1
    names: pa.Array | None = None

    def node_pages(self) -> Iterator[pa.Table]:
        """Every column is of flags, 64-bit numbers or text. There is at least one page."""
        for page in self.describe():
            for start in range(0, max(len(page), 1), NODE_PAGE):
                part = page[start : start + NODE_PAGE]
                yield pa.table([_plain(c.combine_chunks()) for c in part], part.column_names)

    def edge_pages(self, ends: pa.Array) -> Iterator[pa.Table]:
        """`source` and `target`, as `ends` calls the nodes, and the values. At least one page."""
        for start in range(0, max(len(self.source), 1), EDGE_PAGE):
            rows = slice(start, start + EDGE_PAGE)
            values = {name: _plain(pa.array(column[rows])) for name, column in self.values.items()}
            source, target = ends.take(self.source[rows]), ends.take(self.target[rows])
            yield pa.table({"source": source, "target": target, **values})

    def edge_table(self) -> Iterator[pa.Table]:
        if self.names is None:
            yield from self.edge_pages(self.ids)
            return
        for page, named in zip(self.edge_pages(self.ids), self.edge_pages(self.names), strict=True):
            page = page.append_column("source_name", named["source"])
            yield page.append_column("target_name", named["target"])

    def to_networkx(self) -> nx.Graph:
        import networkx as nx

        graph = nx.DiGraph() if self.directed else nx.Graph()
        for page in self.node_pages():
            graph.add_nodes_from(
                (row.pop("id"), {name: value for name, value in row.items() if value is not None})
                for row in page.to_pylist()
            )
        ids = list(graph)  # so that all edges of a node share one string
        for page in self.edge_pages(pa.array(np.arange(len(ids)))):
            source, target, *values = (column.to_numpy().tolist() for column in page)
            graph.add_edges_from(
                (ids[one], ids[other], dict(zip(self.values, numbers, strict=True)))
                for one, other, *numbers in zip(source, target, *values, strict=True)
            )
        return graph


def _plain(column: pa.Array) -> pa.Array:
    if pa.types.is_boolean(column.type):
        return column
    if pa.types.is_integer(column.type):
        return column.cast(pa.int64())
    if pa.types.is_floating(column.type):
        return pc.if_else(pc.is_nan(column), None, column.cast(pa.float64()))
    if pa.types.is_nested(column.type):
        texts = column.cast(pa.list_(pa.string()))
        filled = pa.ListArray.from_arrays(texts.offsets, texts.values.fill_null(""))
        joined = pc.binary_join(filled, LIST_SEPARATOR)
        return pc.if_else(pc.equal(joined, ""), None, joined)
    return column.cast(pa.string())
