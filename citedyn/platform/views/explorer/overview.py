"""The first pages: the list of corpora, and each corpus's own."""

from typing import Any

import pandas as pd
from flask import g, render_template

from citedyn.platform.graph.listing import corpus_table
from citedyn.platform.graph.stored import all_corpora
from citedyn.platform.groups.kinds import TOPIC
from citedyn.platform.views.explorer.database import ask_store
from citedyn.platform.views.explorer.group_nodes import ranked_groups
from citedyn.platform.views.explorer.listing import preview
from citedyn.platform.views.explorer.lists import ranked_works
from citedyn.platform.views.explorer.opening import CHECKING, corpus_pages
from citedyn.platform.views.explorer.requests import records
from citedyn.platform.views.explorer.waiting import attempt, computed

_WORKS, _GROUPS, _TRENDS = 10, 6, 5  # rows on a corpus's page

pages = corpus_pages("overview")


def corpora() -> str:
    store, marks = ask_store(lambda store: (store, {c.mark for c in all_corpora(store)}))
    g.edition = store, min(marks, default="")
    table = computed("corpora", lambda: corpus_table(store), CHECKING, "corpora")
    return render_template("corpora.html", corpora=records(table))


@pages.get("/")
def page() -> str:
    kinds = [kind for kind, count in g.kinds.items() if count]
    return render_template(
        "overview.html",
        most_cited=preview(ranked_works("citations"), _WORKS),
        trends=attempt(_trends) if TOPIC in kinds else None,
        leading={kind: preview(ranked_groups(kind), _GROUPS) for kind in kinds},
    )


def _trends() -> dict[str, Any]:
    """For rising and for fading, how many topics are, and the fastest of them."""
    topics, _ = ranked_groups(TOPIC).rows()

    def fastest(trend: str, frame: pd.DataFrame) -> dict[str, Any]:
        found = frame[frame["trend"] == trend].assign(kind=TOPIC)
        found = found.sort_values("change", ascending=trend == "fading", kind="stable")
        return {"count": len(found), "rows": records(found[:_TRENDS])}

    def both() -> dict[str, Any]:
        frame = topics.table.to_pandas()
        return {trend: fastest(trend, frame) for trend in ("rising", "fading")}

    return computed("trends", both, "The trends are being read.")
