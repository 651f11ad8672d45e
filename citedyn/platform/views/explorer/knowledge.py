"""The knowledge map's page."""

from functools import partial

import numpy as np
import pandas as pd
from flask import g, render_template, request

from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.analysis.schema import EMBEDDING
from citedyn.platform.groups.kinds import TOPIC
from citedyn.platform.views.explorer.formats import title
from citedyn.platform.views.explorer.group_nodes import groups_of_work, groups_with_ids
from citedyn.platform.views.explorer.opening import corpus_pages
from citedyn.platform.views.explorer.requests import (
    Row,
    choice_argument,
    number_argument,
    records,
)
from citedyn.platform.views.explorer.waiting import WHOLE_CORPUS, computed
from citedyn.platform.views.knowledge_map import knowledge_map

COLOURS = 10  # as many as the style sheet has
_MARGIN = 2  # percent
_LEAST_RADIUS = (100, 2000), (6, 2)  # for so many points, in pixels

pages = corpus_pages("knowledge")


@pages.get("/map")
def page() -> str:
    g.corpus.require(EMBEDDING)
    laying_out = partial(_points, g.corpus, TOPIC in g.kinds)
    points = computed("map", laying_out, "The map is being laid out.", WHOLE_CORPUS)
    offered = (TOPIC if TOPIC in points else "community", "field", "venue")
    groupings = [*(name for name in offered if points[name].notna().any()), "nothing"]
    if request.args.get("colour") == "community" and TOPIC in groupings:  # its name in release 0.1
        colour = TOPIC
    else:
        colour = choice_argument("colour", groupings)
    groups = points.get(colour, pd.Series(None, index=points.index, dtype=object))
    largest = list(groups.value_counts().index[:COLOURS])
    rows = records(points.assign(colour=pd.Index(largest).get_indexer(groups)))
    leaders = [next(row for row in rows if row["colour"] == n) for n in range(len(largest))]
    first, last = int(points["year"].min()), int(points["year"].max())
    return render_template(
        "map.html",
        points=rows,
        legend=_legend(leaders, colour),
        groupings=groupings,
        colour=colour,
        first=first,
        last=last,
        year=min(max(number_argument("year") or last, first), last),
    )


def _points(queries: Queries, has_topics: bool) -> pd.DataFrame:
    """The most cited first, with places in percent."""
    points = knowledge_map(queries).sort_values("citations", ascending=False, kind="stable")
    if has_topics:
        points[TOPIC] = queries.describe(list(points["id"]), [TOPIC])[TOPIC].to_numpy()
    least = np.interp(len(points), *_LEAST_RADIUS)
    share = points["citations"] / max(points["citations"].max(), 1)
    return points.assign(
        x=_percent(points["x"]),
        y=_percent(points["y"]),
        radius=(least + 6 * share**0.7).round(2),
    )


def _percent(places: pd.Series) -> pd.Series:
    share = (places - places.min()) / (places.max() - places.min())
    return (_MARGIN + (100 - 2 * _MARGIN) * share.fillna(0.5)).round(2)


def _legend(leaders: list[Row], grouping: str) -> list[Row]:
    """From each colour's most cited work, its `name`, and its `kind` and `id` if it has a page."""
    if grouping == TOPIC:
        topics = groups_with_ids(TOPIC, [row[TOPIC] for row in leaders])
        return [topics.get(row[TOPIC], {"name": row[TOPIC]}) for row in leaders]
    if grouping == "community":  # it has only a number
        return [{"name": f"Around {title(row)}"} for row in leaders]
    stored = (groups_of_work(row["id"]).get(grouping) for row in leaders)
    return [
        groups[0] if groups else {"name": row[grouping]}
        for row, groups in zip(leaders, stored, strict=True)
    ]
