"""Lists of a whole corpus's works: rankings, sleeping beauties and breakthroughs."""

from functools import partial

import pandas as pd
import pyarrow.compute as pc
from flask import g, render_template

from citedyn.platform.analysis.breakthroughs import last_search, named_search
from citedyn.platform.analysis.queries.arrays import ArrayQueries
from citedyn.platform.analysis.queries.base import Period
from citedyn.platform.analysis.queries.lists import ranking
from citedyn.platform.analysis.schema import DEGREES, RANKED
from citedyn.platform.graph.queries import CypherQueries
from citedyn.platform.views.explorer.listing import Source, listing
from citedyn.platform.views.explorer.opening import corpus_pages
from citedyn.platform.views.explorer.requests import choice_argument
from citedyn.platform.views.explorer.waiting import WHOLE_CORPUS

pages = corpus_pages("lists")


def ranked_works(by: str) -> Source:
    queries: CypherQueries = g.corpus

    def whole() -> pd.DataFrame:
        return ranking(ArrayQueries(queries.corpus), by, Period(), [], len(queries.corpus))

    head = partial(ranking, queries, by, Period(), [])
    return Source(("ranking", by), g.noun, ["year", by], whole, head, WHOLE_CORPUS)


@pages.get("/rankings")
def rankings() -> str:
    by, finished = choice_argument("by", list(RANKED)), g.corpus.results.finished
    is_computed = {name: name in DEGREES or name in finished for name in RANKED}
    return render_template(
        "rankings.html", works=listing(ranked_works(by)), by=by, rankings=is_computed
    )


@pages.get("/beauties")
def beauties() -> str:
    queries: CypherQueries = g.corpus
    queries.require("awakening_year")

    def head(limit: int) -> pd.DataFrame:
        found = queries.beauties([], limit)
        return found.assign(years_asleep=found["awakening_year"] - found["year"])

    columns = ["year", "awakening_year", "years_asleep", "citations", "beauty"]
    whole = partial(head, queries.check.publications)
    works = listing(Source("beauties", g.noun, columns, whole, head, WHOLE_CORPUS))
    return render_template("beauties.html", works=works)


@pages.get("/breakthroughs")
def breakthroughs() -> str:
    queries: CypherQueries = g.corpus
    name, search = last_search(queries)

    def head(limit: int | None) -> pd.DataFrame:
        cited = queries.results.table(name).filter(pc.field("citations") > 0)
        return named_search(queries, cited[:limit])

    columns = ["year", "citations", "expected", "luck", "luck_corrected"]
    works = listing(Source((name, search.key), g.noun, columns, partial(head, None), head))
    return render_template("breakthroughs.html", works=works, search=search.settings)
