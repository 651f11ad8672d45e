"""A publication's page."""

from collections import defaultdict
from typing import Any

from flask import abort, g, render_template, request

from citedyn.errors import CitedynError, MissingStepError
from citedyn.platform.analysis.queries import lists
from citedyn.platform.analysis.saved_forecasts import saved_forecast
from citedyn.platform.views.explorer.history_chart import fan_chart, total_chart, yearly_chart
from citedyn.platform.views.explorer.neighbourhood import MOST_EXPANSIONS, draw_neighbourhood
from citedyn.platform.views.explorer.requests import (
    Row,
    corpus_pages,
    number_argument,
    records,
)

USUAL_DEPTH = 3
MOST_DEPTH = 30
MOST_SOURCES = 60
MOST_SIMILAR = 8

_LONGEST_HORIZON = 10  # years, in the command that the page suggests

pages = corpus_pages("publication")


@pages.get("/publication")
def page() -> str:
    id_, expand = request.args.get("id", ""), request.args.getlist("expand")
    if len(expand) > MOST_EXPANSIONS:
        abort(400, f"At most {MOST_EXPANSIONS} neighbours can be expanded at once.")
    depth = min(max(number_argument("depth") or USUAL_DEPTH, 1), MOST_DEPTH)
    (publication,) = records(g.corpus.show(id_))
    return render_template(
        "publication.html",
        publication=publication,
        drawing=draw_neighbourhood(publication, expand),
        most_expansions=MOST_EXPANSIONS,
        lineage=_source_tree(id_, depth, inspired=False),
        inspired=_source_tree(id_, 1, inspired=True),
        depth=depth,
        most_depth=MOST_DEPTH,
        **_history(id_),
        **_similar(id_),
    )


def _history(id_: str) -> dict[str, Any]:
    history = records(lists.history(g.corpus, id_))
    if not history:
        return {}
    saved = saved_forecast(g.corpus, id_)
    forecast = [] if saved is None else records(saved)
    span = g.corpus.coverage.last_year - g.corpus.coverage.first_year
    return {
        "yearly": yearly_chart(history, forecast),
        "total": fan_chart(forecast) if forecast else total_chart(history),
        "charted": sum(row["citations"] for row in history),
        "forecast": forecast,
        "record": "" if saved is None else " ".join(saved.attrs["notes"]),
        "horizon": min(max(span // 3, 1), _LONGEST_HORIZON),
    }


def _similar(id_: str) -> dict[str, Any]:
    try:
        return {"similar": records(g.corpus.similar(id_, MOST_SIMILAR))}
    except MissingStepError as step:
        return {"similar_step": step}
    except CitedynError as error:
        return {"similar_problem": str(error)}


def _source_tree(id_: str, depth: int, inspired: bool) -> dict[str, Any]:
    """Rows nested under `branches`. A work that is reached twice has its own branches once."""
    found = lists.source_links(g.corpus, id_, depth + 1, inspired, MOST_SOURCES)
    rows = [row for row in records(found) if row["depth"] <= depth]
    goes_on = len(rows) < len(found)
    below: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        below[row["via"]].append(row)
    roots = below.pop(id_, [])
    for row in rows:
        row["branches"] = below.pop(row["id"], [])
    return {
        "branches": roots,
        "goes_on": goes_on,
        "left_out": 0 if goes_on else found.attrs["left_out"],
    }
