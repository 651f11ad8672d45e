"""How values, names and addresses are written on a page."""

from typing import Any
from urllib.parse import urlencode

from flask import g, request, url_for

from citedyn.platform.analysis.schema import DERIVED
from citedyn.platform.views.explorer.requests import Row

HEADINGS = {"luck": "Chance of luck", "luck_corrected": "Corrected"}
HEADINGS |= {name: declared.heading for name, declared in DERIVED.items()}


def heading(column: str) -> str:
    return HEADINGS.get(column) or column.replace("_", " ").capitalize()


def number(value: Any, column: str = "") -> str:
    if value is None:
        return "\N{EN DASH}"
    if isinstance(value, str):
        return value
    if column.endswith("year") or column == "community":
        return str(int(value))
    is_whole = value == round(value, 0) or abs(value) >= 99.95
    return f"{value:,.0f}" if is_whole else f"{value:#.3g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def title(row: Row) -> str:
    """Many corpora have no titles, and there the id stands in."""
    return row["title"] or f"{g.noun.capitalize()} {row['id']}"


def caption(row: Row) -> str:
    cited = "" if row.get("citations") is None else f" · {counted(row['citations'], 'citation')}"
    return f"{title(row)} · {row['year'] or 'undated'}{cited}"


def page_of(row: Row) -> str:
    """The id goes in the query, where a slash or a `..` is only text."""
    return url_for("publication.page", id=row["id"])


def address(**changes: Any) -> str:
    """The address of this page with some arguments changed, or removed by None."""
    arguments = request.args.to_dict(flat=False) | changes
    present = {name: value for name, value in arguments.items() if value is not None}
    return "?" + urlencode(present, doseq=True)


FILTERS = {f.__name__: f for f in (heading, number, counted, caption, page_of)} | {"named": title}
