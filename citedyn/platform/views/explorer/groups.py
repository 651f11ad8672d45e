"""The ranking of each kind of group, and the page of one author, venue, institution or topic."""

from functools import partial
from typing import Any

import pandas as pd
from flask import g, render_template, request

from citedyn.errors import NotFoundError
from citedyn.platform.analysis.group_tables import profile
from citedyn.platform.conditions import Condition
from citedyn.platform.corpus import NAMING
from citedyn.platform.coverage import Coverage
from citedyn.platform.graph.group_queries import works_of
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.groups.kinds import NODES
from citedyn.platform.stats.indicators import LEAST_FOR_INTERVAL, MEANS
from citedyn.platform.views.explorer.formats import kind_name
from citedyn.platform.views.explorer.group_forecasts import group_forecast
from citedyn.platform.views.explorer.group_nodes import groups_with_ids, nodes_of, ranked_groups
from citedyn.platform.views.explorer.history_chart import fan_chart, yearly_chart
from citedyn.platform.views.explorer.listing import Source, listing, preview
from citedyn.platform.views.explorer.members import leading_members
from citedyn.platform.views.explorer.opening import corpus_pages
from citedyn.platform.views.explorer.requests import Row, records
from citedyn.platform.views.explorer.waiting import attempt

_KIND = f"<any({', '.join(NODES)}):kind>"
_COAUTHORS = 8

pages = corpus_pages("groups")


@pages.get(f"/{_KIND}s")
def ranking(kind: str) -> str:
    """A mean is ranked among groups with enough works, or single works would lead."""
    least = LEAST_FOR_INTERVAL if request.args.get("sort") in MEANS else None
    enough = [Condition("publications", ">=", least)] if least else []
    groups = attempt(lambda: listing(ranked_groups(kind), *enough))
    return render_template("groups.html", kind=kind, groups=groups, least=least)


@pages.get(f"/{_KIND}")
def page(kind: str) -> str:
    group = _group(kind)
    whole = partial(_works, nodes_of(kind), group, g.corpus.coverage)
    head = partial(leading_members, g.corpus, kind, group["id"])
    works = Source(("works", kind, group["id"]), g.noun, ["year", "citations"], whole, head)
    return render_template(
        "group.html",
        group=group,
        works=listing(works),
        career=attempt(_career, works),
        coauthors=preview(_coauthors(group), _COAUTHORS) if kind == "author" else None,
        key_works=records(g.corpus.describe(ids, NAMING))
        if (ids := group.get("key_works"))
        else [],
        outlook=attempt(_outlook, group),
    )


@pages.get("/coauthors")
def coauthors() -> str:
    author = _group("author")
    found = listing(_coauthors(author))
    return render_template("related.html", relation="Co-authors of", subject=author, found=found)


def _group(kind: str) -> Row:
    id_ = request.args.get("id", "")
    if group := groups_with_ids(kind, [id_]).get(id_):
        return group
    raise NotFoundError(f"{g.name} has no {kind_name(kind)} with the id {id_!r}. Search by name.")


def _works(nodes: StoredCorpus, group: Row, coverage: Coverage) -> pd.DataFrame:
    found = profile(works_of(nodes, group["kind"], group), coverage)
    works: pd.DataFrame = found["works"]
    works.attrs["career"] = records(found["career"])
    return works


def _career(works: Source) -> dict[str, Any]:
    years = works.rows(needs_all=False)[0].facts["career"]
    counts = ("publications", g.noun), ("citations", "citation")
    return {name: yearly_chart(years, [], name, noun) for name, noun in counts if years}


def _outlook(group: Row) -> dict[str, Any]:
    years, notes = group_forecast(group["kind"], group["id"])
    return {"years": years, "chart": fan_chart(years), "notes": notes} if years else {}


def _coauthors(author: Row) -> Source:
    stored, id_ = g.corpus.stored, author["id"]
    whole = partial(stored.read, "coauthors", id=id_, limit=g.kinds["author"])
    return Source(("coauthors", id_), kind_name("author"), ["shared"], whole, kind="author")
