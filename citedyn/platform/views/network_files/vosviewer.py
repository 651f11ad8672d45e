"""VOSviewer's JSON. VOSviewer itself lays the items out and clusters them."""

import html
import json
import math
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from citedyn.platform.analysis.networks.graph import Graph
from citedyn.platform.views.network_files.text import joined, numbers

_DESCRIBED = ("label", "authors", "venue", "year", "id")
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def vosviewer(graph: Graph) -> Iterator[str]:
    """Items are numbered from 1, and keep their ids as `identifier`."""
    yield '{"network": {\n"items": ['
    yield from _separated(_items(graph))
    yield '\n],\n"links": ['
    yield from _separated(_links(graph))
    yield "\n]}}\n"


def _separated(pages: Iterable[list[str]]) -> Iterator[str]:
    for number, rows in enumerate(filter(None, pages)):
        yield (",\n" if number else "\n") + ",\n".join(rows)


def _items(graph: Graph) -> Iterator[list[str]]:
    first = 1
    for page in graph.node_pages():
        yield [
            _encode(_item(n, node, graph.counts)) for n, node in enumerate(page.to_pylist(), first)
        ]
        first += len(page)


def _links(graph: Graph) -> Iterator[list[str]]:
    for page in graph.edge_pages(numbers(len(graph.ids))):
        ends = ('{"source_id": ', page["source"], ', "target_id": ', page["target"])
        yield joined(*ends, ', "strength": ', page["weight"], "}").to_pylist()


def _item(number: int, node: dict[str, Any], counts: Iterable[str]) -> dict[str, Any]:
    """A weight sizes an item, and may be neither missing nor negative. A score colours it."""
    described = dict.fromkeys(str(node[name]) for name in _DESCRIBED if node.get(name))
    item = {
        "id": number,
        "label": node["label"],
        "identifier": node["id"],
        "description": "<br>".join(map(_as_html, described)),
        "weights": {name: node[name] or 0 for name in counts},
        "scores": {
            name: value + 0  # a flag becomes 0 or 1
            for name, value in node.items()
            if isinstance(value, int | float) and math.isfinite(value)
        },
    }
    if doi := node.get("doi"):
        item["url"] = f"https://doi.org/{quote(str(doi))}"
    return item


def _as_html(text: str) -> str:
    """VOSviewer takes {name} for a placeholder, unless a tag parts the braces."""
    return html.escape(text).replace("{", "<span>{</span>")
