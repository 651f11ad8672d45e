"""The arguments in a request's address, and the rows that a page is given."""

import shlex
from typing import Any

import pandas as pd
from flask import abort, g, request

Row = dict[str, Any]

_LARGEST_NUMBER = 10**6  # no year or depth is near it, and Neo4j's integers are bounded


def records(frame: pd.DataFrame) -> list[Row]:
    """Rows in Python's own types, with None for whatever is missing."""
    names, rows = list(frame.columns), frame.to_numpy(dtype=object, na_value=None)
    return [dict(zip(names, row, strict=True)) for row in rows]


def command(template: str) -> str:
    """A command line for the request's corpus, safe to paste into a shell."""
    return template.format(corpus=shlex.quote(g.name))


def number_argument(name: str) -> int | None:
    """A whole number from the address; None if it is absent or blank."""
    if not request.args.get(name, "").strip():
        return None
    value = request.args.get(name, type=int)
    if value is None or abs(value) > _LARGEST_NUMBER:
        abort(400, f"In the address, {name} must be a whole number of up to six digits.")
    return value


def choice_argument(name: str, choices: list[str]) -> str:
    """One of `choices` from the address; the first if it is absent."""
    value = request.args.get(name) or choices[0]
    if value not in choices:
        abort(400, f"In the address, {name} must be one of: {', '.join(choices)}.")
    return value
