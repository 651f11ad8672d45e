"""The knowledge map's page."""

import pandas as pd
from flask import g, render_template

from citedyn.platform.views.explorer.formats import title
from citedyn.platform.views.explorer.requests import (
    Row,
    choice_argument,
    corpus_pages,
    number_argument,
    records,
)
from citedyn.platform.views.knowledge_map import knowledge_map

COLOURS = 10  # as many as the style sheet has
_MARGIN = 2  # percent
_LANDMARKS = 14
_LANDMARK_WIDTH, _LANDMARK_HEIGHT = 26, 7  # percent that a label keeps to itself

pages = corpus_pages("knowledge")


@pages.get("/map")
def page() -> str:
    points = knowledge_map(g.corpus).sort_values("citations", ascending=False, kind="stable")
    groupings = [name for name in ("community", "field", "venue") if points[name].notna().any()]
    colour = choice_argument("colour", [*groupings, "nothing"])
    groups = points.get(colour, pd.Series(None, index=points.index, dtype=object))
    largest = list(groups.value_counts().index[:COLOURS])
    points = points.assign(
        x=_percent(points["x"]),
        y=_percent(points["y"]),
        radius=(2 + 6 * (points["citations"] / max(points["citations"].max(), 1)) ** 0.7).round(1),
        colour=pd.Index(largest).get_indexer(groups),
    )
    rows = records(points)
    first, last = int(points["year"].min()), int(points["year"].max())
    return render_template(
        "map.html",
        points=rows,
        landmarks=_landmarks(rows),
        legend=[_group_name(rows, colour, number) for number in range(len(largest))],
        groupings=groupings,
        colour=colour,
        first=first,
        last=last,
        year=min(max(number_argument("year") or last, first), last),
    )


def _percent(places: pd.Series) -> pd.Series:
    share = (places - places.min()) / (places.max() - places.min())
    return (_MARGIN + (100 - 2 * _MARGIN) * share.fillna(0.5)).round(2)


def _group_name(rows: list[Row], grouping: str, colour: int) -> str:
    """A community has only a number, so its most cited work names it."""
    leader = next(row for row in rows if row["colour"] == colour)
    return f"Around {title(leader)}" if grouping == "community" else leader[grouping]


def _landmarks(rows: list[Row]) -> list[Row]:
    """The most cited works whose labels stay clear of each other."""
    chosen: list[Row] = []
    for row in rows:
        if all(
            abs(row["x"] - other["x"]) > _LANDMARK_WIDTH
            or abs(row["y"] - other["y"]) > _LANDMARK_HEIGHT
            for other in chosen
        ):
            chosen.append(row)
    return chosen[:_LANDMARKS]
