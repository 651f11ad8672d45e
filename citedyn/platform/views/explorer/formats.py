"""How values, names and addresses are written on a page."""

from typing import Any
from urllib.parse import quote_plus, urlencode

from flask import g, request
from jinja2 import pass_context

from citedyn.platform.analysis.schema import DERIVED
from citedyn.platform.views.changes import percent_change
from citedyn.platform.views.explorer.requests import Row

HEADINGS = {name: declared.heading for name, declared in DERIVED.items()} | {
    "luck": "Chance of luck",
    "luck_corrected": "Corrected",
    "publications": "Works",
    "h_index": "h-index",
    "normalised_citations": "Against peers",
    "top10_share": "In the top tenth",
    "change": "Trend a year",
    "shared": "Works together",
}
# In plain words, where a property's own declaration has none or speaks to experts.
MEANINGS = {name: declared.meaning for name, declared in DERIVED.items()} | {
    "pagerank": "Citations, weighed by the standing of the works that make them",
    "beauty": "How long it lay uncited and how high it then rose (Ke et al. 2015)",
    "disruption": "Near 1, it is cited in place of its references; near -1, along with them",
    "normalised_citations": "Citations over the mean for the same year and field; 1 is usual",
    "ccm_fitness": "Its appeal once age and earlier citations are allowed for; 1 is usual",
    "ltcm_fitness": "Its lasting appeal, from the shape of its citation history",
    "hawkes_fitness": "Its appeal apart from citations that were copied from others; 1 is average",
    "h_index": "The largest h for which h works have h citations or more",
    "top10_share": "The share of works in the most cited tenth of their peers; 10% is usual",
    "change": "The recent yearly change in its share of publications; in colour if beyond chance",
    "expected": "The mean citations of ordinary works of the same year and venue",
    "luck": "The chance that an ordinary work gets as many citations",
    "luck_corrected": "That chance, allowing for how many works were tested",
}
_KIND_NAMES = {("case", "venue"): "court", ("patent", "author"): "inventor"}


def heading(column: str) -> str:
    return HEADINGS.get(column) or column.replace("_", " ").capitalize()


def meaning(column: str) -> str:
    return MEANINGS.get(column, "")


def kind_name(kind: str) -> str:
    return _KIND_NAMES.get((g.noun, kind), kind)


def number(value: Any, column: str = "") -> str:
    if value is None or value != value:
        return "\N{EN DASH}"
    if isinstance(value, str):
        return value
    if column.endswith("year") or column == "community":
        return str(int(value))
    if column == "top10_share":
        return f"{value:.0%}"
    if column == "similarity":
        return f"{value:.2f}"
    if column == "change":
        return percent_change(value, decimals=1)
    is_whole = value == round(value, 0) or abs(value) >= 99.95
    return f"{value:,.0f}" if is_whole else f"{value:#.3g}"


def compact(count: int) -> str:
    """For an axis, where there is room for five characters."""
    if count >= 10**6:
        return f"{count / 10**6:g}M"
    return f"{count / 1000:g}k" if count >= 1000 else str(count)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def title(row: Row) -> str:
    """Of a work or a group. Many corpora have no titles, and there the id stands in."""
    if row.get("kind") or row.get("outside"):
        return str(row.get("name") or row.get("title") or row["id"])
    return row["title"] or f"{g.noun.capitalize()} {row['id']}"


def caption(row: Row) -> str:
    cited = "" if row.get("citations") is None else f" · {counted(row['citations'], 'citation')}"
    return f"{title(row)} · {row['year'] or 'undated'}{cited}"


def page_of(row: Row) -> str:
    """The id goes in the query, where a slash or a `..` is only text.

    `url_for` would take a third of a list's time.
    """
    view = row.get("kind") or ("outside-work" if row.get("outside") else "publication")
    return f"{g.home}{view}?id={quote_plus(str(row['id']))}"


def address(**changes: Any) -> str:
    """The address of this page with some arguments changed, or removed by None."""
    arguments = request.args.to_dict(flat=False) | changes
    present = {name: value for name, value in arguments.items() if value is not None}
    return "?" + urlencode(present, doseq=True)


_FILTERS = (heading, meaning, number, compact, counted, caption, page_of)
FILTERS: dict[str, Any] = {function.__name__: function for function in _FILTERS} | {"named": title}
# Jinja would work out `"venue" | kind_name` once, for whichever corpus came first.
FILTERS["kind_name"] = pass_context(lambda context, kind: kind_name(kind))
TESTS = {
    "simulated": lambda origin: origin.startswith("simulated"),
    "meaningful": meaning,
    "given": lambda argument: any(request.args.getlist(argument)),
}
