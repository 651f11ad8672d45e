"""A publication's page."""

from collections import defaultdict
from typing import Any

from flask import abort, g, render_template, request

from citedyn.platform.analysis.queries import lists
from citedyn.platform.analysis.saved_forecasts import saved_forecast
from citedyn.platform.views.explorer.group_nodes import groups_of_work
from citedyn.platform.views.explorer.history_chart import fan_chart, total_chart, yearly_chart
from citedyn.platform.views.explorer.listing import preview
from citedyn.platform.views.explorer.neighbourhood import MOST_EXPANSIONS, draw_neighbourhood
from citedyn.platform.views.explorer.opening import corpus_pages
from citedyn.platform.views.explorer.related import similar_works, suggested_works
from citedyn.platform.views.explorer.requests import Row, number_argument, records
from citedyn.platform.views.explorer.waiting import is_from_browser, stop_waiting

USUAL_DEPTH = 3
MOST_DEPTH = 30
MOST_SOURCES = 60
MOST_SIMILAR = 8
MOST_SUGGESTED = 5
_MEASURES = (
    *("citations", "references", "cohort_percentile", "c10", "disruption", "beauty"),
    *("awakening_year", "ccm_fitness", "ltcm_fitness", "hawkes_fitness"),
)

pages = corpus_pages("publication")


@pages.get("/publication")
def page() -> str:
    id_, expand = request.args.get("id", ""), request.args.getlist("expand")
    if len(expand) > MOST_EXPANSIONS:
        abort(400, f"At most {MOST_EXPANSIONS} neighbours can be expanded at once.")
    depth = min(max(number_argument("depth") or USUAL_DEPTH, 1), MOST_DEPTH)
    (publication,) = records(g.corpus.show(id_))
    if is_from_browser():  # it gets similar and suggested works afterwards, as they take longest
        stop_waiting()
    return render_template(
        "publication.html",
        publication=publication,
        suggested=preview(suggested_works(id_), MOST_SUGGESTED) if is_from_browser() else None,
        measures=[name for name in _MEASURES if publication.get(name) is not None],
        groups=groups_of_work(id_),
        drawing=draw_neighbourhood(publication, expand),
        most_expansions=MOST_EXPANSIONS,
        lineage=_source_tree(id_, depth, inspired=False),
        inspired=_source_tree(id_, 1, inspired=True),
        depth=depth,
        most_depth=MOST_DEPTH,
        similar=preview(similar_works(id_, MOST_SIMILAR), MOST_SIMILAR),
        **_history(id_),
    )


def _history(id_: str) -> dict[str, Any]:
    history = records(lists.history(g.corpus, id_))
    if not history:
        return {}
    saved = saved_forecast(g.corpus, id_)
    forecast = [] if saved is None else records(saved)
    return {
        "yearly": yearly_chart(history, forecast),
        "total": fan_chart(forecast) if forecast else total_chart(history),
        "charted": sum(row["citations"] for row in history),
        "forecast": forecast,
        "record": "" if saved is None else " ".join(saved.attrs["notes"]),
    }


def _source_tree(id_: str, depth: int, inspired: bool) -> dict[str, Any]:
    """Rows nested under `branches`. A work that is reached twice has its own branches once.

    A source that is both annotated and predicted is one row, with both among its `marks`.
    """
    found = lists.source_links(g.corpus, id_, depth + 1, inspired, MOST_SOURCES)
    goes_on = bool((found["depth"] > depth).any())
    links: dict[tuple[str, str], Row] = {}
    for edge in records(found[found["depth"] <= depth]):
        links.setdefault((edge["via"], edge["id"]), edge | {"marks": []})["marks"].append(edge)
    rows = list(links.values())
    below: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        below[row["via"]].append(row)
    roots = below.pop(id_, [])
    for row in rows:
        row["branches"] = below.pop(row["id"], [])
    return {
        "branches": roots,
        "origins": {mark["origin"] for row in rows for mark in row["marks"]},
        "goes_on": goes_on,
        "left_out": 0 if goes_on else found.attrs["left_out"],
    }
