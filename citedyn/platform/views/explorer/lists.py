"""The pages that are lists: a corpus's front page, search, rankings, beauties, breakthroughs."""

from dataclasses import dataclass
from functools import lru_cache

import pandas as pd
from flask import g, render_template, request

from citedyn.platform.analysis.breakthroughs import saved_breakthroughs
from citedyn.platform.analysis.queries.base import Period
from citedyn.platform.analysis.queries.lists import neighbourhood, ranking
from citedyn.platform.analysis.queries.search import search_works
from citedyn.platform.analysis.schema import RANKED
from citedyn.platform.views.explorer.requests import (
    Row,
    choice_argument,
    corpus_pages,
    number_argument,
    records,
)

MOST_MATCHES = 30
MOST_ROWS = 200

_FRONT_PAGE_ROWS = 12

pages = corpus_pages("lists")


@dataclass(frozen=True)
class Table:
    """`columns` are those after the title. `sort` is None while rows are in their own order."""

    rows: list[Row]
    columns: list[str]
    sort: str | None
    descending: bool


def sortable(frame: pd.DataFrame, columns: list[str]) -> Table:
    """The rows in the order that the address asks for."""
    sort = choice_argument("sort", ["title", *columns]) if "sort" in request.args else None
    descending = choice_argument("order", ["desc", "asc"]) == "desc"
    if sort:
        key = (lambda titles: titles.astype("string").str.casefold()) if sort == "title" else None
        frame = frame.sort_values(sort, ascending=not descending, kind="stable", key=key)
    return Table(records(frame), columns, sort, descending)


def _period() -> Period:
    return Period(*map(number_argument, Period._fields))


@lru_cache
def _most_cited(label: str, mark: str) -> pd.DataFrame:
    """Ranking reads every node, too slow for a front page. Any write changes the store's `mark`."""
    return ranking(g.corpus, "citations", Period(), [], _FRONT_PAGE_ROWS)


@pages.get("/")
def overview() -> str:
    most_cited = _most_cited(g.corpus.stored.label, g.corpus.stored.mark)
    return render_template("overview.html", table=sortable(most_cited, ["year", "citations"]))


@pages.get("/search")
def search() -> str:
    text = request.args.get("q", "")
    table = sortable(search_works(g.corpus, text, MOST_MATCHES), ["year", "citations"])
    return render_template("search.html", table=table, text=text, most=MOST_MATCHES)


@pages.get("/rankings")
def rankings() -> str:
    by = choice_argument("by", list(RANKED))
    found = ranking(g.corpus, by, _period(), [], MOST_ROWS)
    table, notes = sortable(found, ["year", by]), found.attrs.get("notes", [])
    return render_template("rankings.html", table=table, by=by, rankings=RANKED, notes=notes)


@pages.get("/neighbours")
def neighbours() -> str:
    """What the drawing of a neighbourhood has no room for."""
    id_, direction = request.args.get("id", ""), choice_argument("direction", ["in", "out"])
    found = neighbourhood(g.corpus, id_, 1, direction, _period(), MOST_ROWS)
    return render_template(
        "neighbours.html",
        publication=records(g.corpus.show(id_))[0],
        direction=direction,
        table=sortable(found, ["year", "citations"]),
        left_out=found.attrs["left_out"],
    )


@pages.get("/beauties")
def beauties() -> str:
    found = g.corpus.beauties([], MOST_ROWS)
    found = found.assign(years_asleep=found["awakening_year"] - found["year"])
    columns = ["year", "awakening_year", "years_asleep", "citations", "beauty"]
    return render_template("beauties.html", table=sortable(found, columns))


@pages.get("/breakthroughs")
def breakthroughs() -> str:
    found = saved_breakthroughs(g.corpus, MOST_ROWS)
    columns = ["year", "citations", "expected", "luck", "luck_corrected"]
    return render_template("breakthroughs.html", table=sortable(found, columns))
