"""The works that a corpus cites and lacks: their ranking, and the page of one."""

from collections import Counter
from functools import partial

import pandas as pd
from flask import g, render_template, request

from citedyn.errors import NotFoundError
from citedyn.platform.analysis.outside_works import rank_outside_works
from citedyn.platform.analysis.queries.base import Period, Queries
from citedyn.platform.columns import NAMING
from citedyn.platform.frames import to_pandas
from citedyn.platform.graph.group_leaders import OUTSIDE, noted_ranking
from citedyn.platform.graph.queries import CypherQueries
from citedyn.platform.views.explorer.history_chart import Chart, total_chart, yearly_chart
from citedyn.platform.views.explorer.listing import PAGE_ROWS, Source, listing, preview
from citedyn.platform.views.explorer.opening import corpus_pages
from citedyn.platform.views.explorer.related import linked_works
from citedyn.platform.views.explorer.requests import Row, records
from citedyn.platform.views.explorer.waiting import (
    WHOLE_CORPUS,
    attempt,
    is_from_browser,
    stop_waiting,
)

_COCITED = 8

pages = corpus_pages("outside")


@pages.get("/outside-works")
def ranking() -> str:
    columns = ["year", "citations", "beauty", "awakening_year"]
    whole, head = partial(_ranked, g.corpus), partial(_leading, g.corpus)
    source = Source("outside works", "outside work", columns, whole, head, WHOLE_CORPUS)
    works = listing(source) if g.corpus.check.outside_works else None
    return render_template("outside_works.html", works=works)


@pages.get("/outside-work")
def page() -> str:
    id_ = request.args.get("id", "")
    if not (found := records(g.corpus.outside_work(id_))):
        raise NotFoundError(f"{g.name} has no outside work with the id {id_!r}.")
    citing = linked_works(id_, "in")
    together = Source(("cocited", id_), "work", ["shared"], partial(_cocited, g.corpus, id_))
    citers, charts = listing(citing), attempt(_charts, found[0], citing)
    if is_from_browser() and found[0]["citations"] > PAGE_ROWS:
        stop_waiting()  # co-citations take the references of every citer, so they come afterwards
    return render_template(
        "outside_work.html",
        work=found[0] | {"outside": True},
        citing=citers,
        charts=charts,
        cocited=preview(together, _COCITED),
    )


def _ranked(queries: Queries) -> pd.DataFrame:
    return rank_outside_works(queries.corpus, "citations", Period(), None).assign(outside=True)


def _leading(queries: CypherQueries, limit: int) -> pd.DataFrame | None:
    if (noted := noted_ranking(queries.results, OUTSIDE, limit)) is None:
        return None
    named = queries.stored.outside.read("explorer/works_by_id", ids=noted["id"].to_pylist())
    found = named[list(NAMING)].merge(to_pandas([noted])).assign(outside=True)
    found.attrs["total"] = queries.check.outside_works
    return found if len(found) == limit else None  # one has been given another id


def _cocited(queries: Queries, id_: str) -> pd.DataFrame:
    found = queries.related("cocited", id_, [], _COCITED)
    return found.assign(outside=~found["id"].isin(queries.known(list(found["id"]))))


def _charts(work: Row, citing: Source) -> list[Chart]:
    """Over the years that the corpus covers: nothing is known of citations before them."""
    coverage, (rows, is_whole) = g.corpus.coverage, citing.rows(needs_all=False)
    if is_whole:
        received = Counter(rows.column("year").to_pylist())
    else:
        received = Counter({row["year"]: row["publications"] for row in rows.facts["career"]})
    years = (year for year in coverage.years if year >= (work["year"] or year))
    history = [{"year": year, "citations": received[year]} for year in years]
    return [yearly_chart(history, []), total_chart(history)] if history else []
