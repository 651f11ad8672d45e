"""Lists of the works around one: citing, cited, similar, suggested, and its sources."""

from functools import partial

import pandas as pd
from flask import g, render_template, request

from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.analysis.queries.lists import ORIGINS
from citedyn.platform.analysis.suggesting import Suggester
from citedyn.platform.corpus import NAMING
from citedyn.platform.graph.group_leaders import CITERS
from citedyn.platform.views.explorer.listing import Source, listing
from citedyn.platform.views.explorer.members import leading_members
from citedyn.platform.views.explorer.opening import corpus_pages
from citedyn.platform.views.explorer.requests import choice_argument, records

# Beyond so many, a work is hardly nearer or likelier than any other.
_MOST_SIMILAR, _MOST_SUGGESTED = 200, 100

pages = corpus_pages("related")


def linked_works(id_: str, direction: str) -> Source:
    """Those that cite a publication or an outside work (`in`), or that it cites (`out`)."""
    whole = partial(g.corpus.stored.read, "explorer/linked", id=id_, direction=direction)
    head = partial(leading_members, g.corpus, CITERS, id_) if direction == "in" else None
    noun = g.noun if direction == "in" else "reference"
    return Source(("linked", id_, direction), noun, ["year", "citations"], whole, head)


def similar_works(id_: str, limit: int) -> Source:
    whole = partial(g.corpus.similar, id_, limit)
    return Source(("similar", id_, limit), g.noun, ["year", "similarity"], whole)


def suggested_works(id_: str) -> Source:
    whole = partial(_suggest, g.corpus, id_)
    return Source(("suggested", id_), "suggestion", ["year", "score"], whole, lane="suggestions")


@pages.get("/neighbours")
def neighbours() -> str:
    direction = choice_argument("direction", ["in", "out"])
    relation = "Works that cite" if direction == "in" else "References of"
    return _page(relation, linked_works(_id(), direction))


@pages.get("/similar")
def similar() -> str:
    note = f"Up to {_MOST_SIMILAR} works that are cited in the same company. 1 is the most alike."
    return _page("Works similar to", similar_works(_id(), _MOST_SIMILAR), note)


@pages.get("/suggestions")
def suggestions() -> str:
    note = f"Up to {_MOST_SUGGESTED} works of its time that its references point to. "
    note += "The score is a work's chance of being one more reference."
    return _page("Suggested references for", suggested_works(_id()), note)


@pages.get("/sources")
def sources() -> str:
    inspired = choice_argument("direction", ["out", "in"]) == "in"
    whole = partial(g.corpus.lineage, _id(), inspired, None, list(ORIGINS))
    columns = ["year", "depth", "origin", "score"]
    source = Source(("sources", _id(), inspired), "link", columns, whole)
    return _page("Works that build on" if inspired else "The whole lineage of", source)


def _id() -> str:
    return request.args.get("id", "")


def _page(relation: str, source: Source, note: str = "") -> str:
    g.corpus.check_ids([_id()])
    (work,) = records(g.corpus.describe([_id()], [*NAMING, "references"]))
    found = listing(source)
    return render_template("related.html", relation=relation, subject=work, found=found, note=note)


def _suggest(queries: Queries, id_: str) -> pd.DataFrame:
    found = Suggester(queries, None, [], None, _MOST_SUGGESTED).for_publication(id_)
    return found.assign(because=found["because"].str.replace("your references", "its references"))
