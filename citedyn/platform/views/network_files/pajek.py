"""Pajek's network format, which holds a label for each node and a weight for each edge."""

from collections.abc import Iterator

import pyarrow.compute as pc

from citedyn.platform.analysis.networks.graph import Graph
from citedyn.platform.views.network_files.text import (
    CONTROL_SYMBOLS,
    joined,
    lines,
    numbers,
    replaced,
)

# Pajek has no escape for a quote. It and NetworkX both give a backslash a meaning.
_ESCAPES = {'"': "\N{FULLWIDTH QUOTATION MARK}", "\\": "\\\\"} | CONTROL_SYMBOLS
_SPACES = r"[\s\v\x{85}\x{2028}\x{2029}]+"


def pajek(graph: Graph) -> Iterator[str]:
    """A label ends with the id, because readers take nodes with equal labels for one."""
    yield f"*Vertices {len(graph.ids)}\n"
    vertices, written = numbers(len(graph.ids)), 0
    for page in graph.node_pages():
        name = pc.replace_substring_regex(page["label"], _SPACES, " ")
        is_id = pc.equal(page["label"], page["id"])
        label = pc.if_else(is_id, page["id"], joined(name, " [", page["id"], "]"))
        yield lines(vertices[written : written + len(page)], ' "', replaced(label, _ESCAPES), '"')
        written += len(page)
    yield "*Arcs\n" if graph.directed else "*Edges\n"
    for page in graph.edge_pages(vertices):
        yield lines(page["source"], " ", page["target"], " ", page["weight"])
