"""GraphML 1.0 and GEXF 1.2, as Gephi and NetworkX read them."""

from collections.abc import Iterator
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.analysis.networks.graph import Graph
from citedyn.platform.views.network_files.text import (
    CONTROL_SYMBOLS,
    Column,
    joined,
    lines,
    numbers,
    replaced,
)

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_TYPES = {pa.bool_(): "boolean", pa.int64(): "long", pa.float64(): "double", pa.string(): "string"}
_KNOWN_BY_KEY = {"node": "label", "edge": "weight"}  # to Gephi
# A parser turns a bare tab or line break into a space. The other controls cannot be written at all.
_ESCAPES = (
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
    | CONTROL_SYMBOLS
    | {character: f"&#{ord(character)};" for character in "\t\n\r"}
    | dict.fromkeys("\ufffe\uffff", "\N{REPLACEMENT CHARACTER}")
)


class _Elements:
    """Pages of nodes or of edges, and the key of each column that is written as an attribute."""

    def __init__(self, kind: str, pages: Iterator[pa.Table], built_in: tuple[str, ...]) -> None:
        first = next(pages)
        self.kind, self.pages = kind, chain([first], pages)
        self._fields = {
            field.name if field.name == _KNOWN_BY_KEY[kind] else f"{kind[0]}{number}": field
            for number, field in enumerate(first.schema)
            if field.name not in built_in
        }

    def declarations(self, form: str) -> Iterator[str]:
        for key, field in self._fields.items():
            name = _escaped(pa.array([field.name]))[0].as_py()
            yield form.format(kind=self.kind, key=key, name=name, type=_TYPES[field.type])

    def attributes(self, page: pa.Table, opening: str, closing: str) -> list[Column]:
        return [
            joined(opening.format(key=key), _escaped(page[field.name]), closing)
            for key, field in self._fields.items()
        ]


def graphml(graph: Graph) -> Iterator[str]:
    nodes = _Elements("node", graph.node_pages(), ("id",))
    edges = _Elements("edge", graph.edge_pages(_escaped(graph.ids)), ("source", "target"))
    key = '<key id="{key}" for="{kind}" attr.name="{name}" attr.type="{type}"/>\n'
    data = ('<data key="{key}">', "</data>")
    yield _DECLARATION + '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    yield from chain(nodes.declarations(key), edges.declarations(key))
    yield f'<graph edgedefault="{_direction(graph)}">\n'
    for page in nodes.pages:
        yield lines(
            '<node id="', _escaped(page["id"]), '">', *nodes.attributes(page, *data), "</node>"
        )
    for page in edges.pages:
        yield lines("<edge", *_ends(page), ">", *edges.attributes(page, *data), "</edge>")
    yield "</graph>\n</graphml>\n"


def gexf(graph: Graph) -> Iterator[str]:
    nodes = _Elements("node", graph.node_pages(), ("id", "label"))
    edges = _Elements("edge", graph.edge_pages(_escaped(graph.ids)), ("source", "target", "weight"))
    yield _DECLARATION + '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    yield f'<graph mode="static" defaultedgetype="{_direction(graph)}">\n'
    for elements in (nodes, edges):
        yield f'<attributes class="{elements.kind}" mode="static">\n'
        yield from elements.declarations('<attribute id="{key}" title="{name}" type="{type}"/>\n')
        yield "</attributes>\n"
    yield "<nodes>\n"
    for page in nodes.pages:
        named = (' id="', _escaped(page["id"]), '" label="', _escaped(page["label"]), '"')
        yield lines("<node", *named, *_attvalues(nodes, page))
    yield "</nodes>\n<edges>\n"
    written = 0
    for page in edges.pages:
        weighed = (' id="', numbers(len(page), written), '" weight="', page["weight"], '"')
        yield lines("<edge", *_ends(page), *weighed, *_attvalues(edges, page))
        written += len(page)
    yield "</edges>\n</graph>\n</gexf>\n"


def _attvalues(elements: _Elements, page: pa.Table) -> list[str | Column]:
    """The rest of a GEXF element, after the attributes in its tag."""
    values = elements.attributes(page, '<attvalue for="{key}" value="', '"/>')
    return ["><attvalues>", *values, f"</attvalues></{elements.kind}>"] if values else ["/>"]


def _ends(page: pa.Table) -> list[str | Column]:
    return [' source="', page["source"], '" target="', page["target"], '"']


def _direction(graph: Graph) -> str:
    return "directed" if graph.directed else "undirected"


def _escaped(column: Column) -> Column:
    if pa.types.is_floating(column.type):  # Java and Python both read this spelling
        return pc.replace_substring(column.cast(pa.string()), "inf", "Infinity")
    is_text = pa.types.is_string(column.type) or pa.types.is_large_string(column.type)
    return replaced(column, _ESCAPES) if is_text else column
