"""The works around a publication, and where each is drawn.

Time runs left to right. Earlier works have their labels on the left and later ones on the right,
a row each, so that no label can cover another.
"""

import math
from dataclasses import dataclass, field
from statistics import fmean

from flask import g

from citedyn.platform.analysis.queries.base import Period
from citedyn.platform.analysis.queries.lists import neighbourhood
from citedyn.platform.views.explorer.requests import Row, records

FIRST_STEP = 14  # references, and as many citing works
NEXT_STEP = 4
MOST_EXPANSIONS = 12

WIDTH = 1100
_LABEL_ROOM = 270
_UNDATED_ROOM = 60
_TICK_ROOM = 52
_MOST_LETTERS = 70
_ROW_HEIGHT = 24
_AXIS_HEIGHT = 34
_LETTER_WIDTH, _CAPITAL_WIDTH = 6.6, 8.8


@dataclass(eq=False)
class Node:
    """`kind` is centre, reference, citing or further. `via` is the node that brought it in."""

    key: int
    row: Row
    kind: str
    via: "Node | None" = None
    children: list["Node"] = field(default_factory=list)
    expanded: bool = False
    left_out: dict[str, int] = field(default_factory=dict)
    on_left: bool = False
    x: float = 0
    y: float = 0
    radius: float = 0

    @property
    def letters(self) -> int:
        """How much of the title fits between the dot and the edge."""
        room = self.x if self.on_left else WIDTH - self.x
        start = str(self.row["title"] or self.row["id"] or " ")[:_MOST_LETTERS]
        widths = (_CAPITAL_WIDTH if letter.isupper() else _LETTER_WIDTH for letter in start)
        return min(_MOST_LETTERS, int((room - 55) / fmean(widths)))


@dataclass(frozen=True)
class Drawing:
    """`links` has (citing, cited). `axis` has (x, label)."""

    centre: Node
    nodes: list[Node]
    links: list[tuple[Node, Node]]
    axis: list[tuple[float, str]]
    height: int
    expanded: list[Node]
    width: int = WIDTH


def draw_neighbourhood(publication: Row, expand: list[str]) -> Drawing:
    """The most cited neighbours, and those of each drawn work in `expand`."""
    centre = Node(0, publication, "centre")
    nodes = {publication["id"]: centre}
    _expand(centre, nodes, FIRST_STEP)
    expanded = []
    for id_ in expand:
        if id_ in nodes and not nodes[id_].expanded:
            _expand(nodes[id_], nodes, NEXT_STEP)
            expanded.append(nodes[id_])
    found = g.corpus.stored.rows("explorer/links", ids=list(nodes))
    links = [(nodes[row["citing"]], nodes[id_]) for row in found for id_ in row["cited"]]
    drawn = list(nodes.values())
    most_cited = max(node.row["citations"] for node in drawn) or 1
    for node in drawn:
        node.radius = round(4 + 6.5 * math.sqrt(node.row["citations"] / most_cited), 1)
    centre.radius = max(centre.radius, 8)
    axis = _place_by_year(drawn)
    return Drawing(centre, drawn, links, axis, _place_in_rows(centre), expanded)


def _expand(node: Node, nodes: dict[str, Node], most: int) -> None:
    node.expanded = True
    for direction, kind in (("out", "reference"), ("in", "citing")):
        # Those that are drawn already must not use up the places.
        limit = most + len(nodes)
        found = neighbourhood(g.corpus, node.row["id"], 1, direction, Period(), limit)
        new = [row for row in records(found) if row["id"] not in nodes]
        node.left_out[direction] = found.attrs["left_out"] + len(new[most:])
        for row in new[:most]:
            nodes[row["id"]] = Node(len(nodes), row, "further" if node.via else kind, node)
            node.children.append(nodes[row["id"]])


def _place_by_year(nodes: list[Node]) -> list[tuple[float, str]]:
    """Set each x, and return the axis. Undated works get a column before the first year.

    Neighbours crowd into the years around the publication, so distance from it is a square root.
    """
    centre, dated = nodes[0], [node for node in nodes if node.row["year"] is not None]
    axis: list[tuple[float, str]] = [(_LABEL_ROOM, "undated")] if dated != nodes else []
    years = [node.row["year"] for node in dated]
    origin = years[0] if years else 0
    start = _LABEL_ROOM + _UNDATED_ROOM * len(axis)

    def stretched(year: float) -> float:
        return math.copysign(math.sqrt(abs(year - origin)), year - origin)

    low, high = stretched(min(years, default=0) - 0.2), stretched(max(years, default=0) + 0.2)

    def x(year: float) -> float:
        return round(start + (stretched(year) - low) / (high - low) * (WIDTH - _LABEL_ROOM - start))

    for node in nodes:
        node.x = _LABEL_ROOM if node.row["year"] is None else x(node.row["year"])
        if node is not centre and node.x == centre.x:  # keep the two sides' dots apart
            node.x += -11 if node.kind == "reference" else 11
        node.on_left = node.x < centre.x
    span = range(min(years), max(years) + 1) if years else []
    roundest_first = sorted(
        span, key=lambda year: (year != origin, year % 50 > 0, year % 10 > 0, year % 5 > 0)
    )
    for year in roundest_first:
        if all(abs(x(year) - taken) >= _TICK_ROOM for taken, _ in axis):
            axis.append((x(year), str(year)))
    return axis


def _place_in_rows(centre: Node) -> int:
    """Set each y, and return the height.

    The farthest in time are nearest to the middle row, so that links fan out without crossing
    labels. A work's own neighbours follow it outwards.
    """
    quarters: dict[bool, tuple[list[Node], list[Node]]] = {True: ([], []), False: ([], [])}

    def add(node: Node, half: int) -> None:
        quarters[node.on_left][half].append(node)
        for child in sorted(node.children, key=lambda child: -abs(child.x - node.x)):
            add(child, half)

    turns = {True: 0, False: 0}
    for node in sorted(centre.children, key=lambda node: -abs(node.x - centre.x)):
        add(node, turns[node.on_left] % 2)
        turns[node.on_left] += 1
    above, below = (max(len(side[half]) for side in quarters.values()) for half in (0, 1))
    centre.y = _AXIS_HEIGHT + (above + 0.5) * _ROW_HEIGHT
    for side in quarters.values():
        for nodes, direction in zip(side, (-1, 1), strict=True):
            for row, node in enumerate(nodes, 1):
                node.y = centre.y + direction * row * _ROW_HEIGHT
    return _AXIS_HEIGHT + (above + below + 2) * _ROW_HEIGHT
