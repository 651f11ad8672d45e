"""Any list as a page shows it: filtered and sorted whole, and then cut into pages or downloaded."""

import sys
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from flask import Response, abort, g, request

from citedyn.files import csv_parts
from citedyn.platform.analysis.listing import meeting
from citedyn.platform.analysis.queries.base import Period, Queries
from citedyn.platform.conditions import Condition, parse_conditions
from citedyn.platform.views.explorer.requests import Row, choice_argument, number_argument
from citedyn.platform.views.explorer.rows import Choice, Rows, arrange
from citedyn.platform.views.explorer.waiting import (
    WHOLE_CORPUS,
    Obstacle,
    attempt,
    computed,
    is_download,
)

PAGE_ROWS = 50
_DOWNLOAD_ROWS = 50_000  # at a time
_READING = (
    "This list is being computed. That is done once, and can take a minute in a large corpus."
)


@dataclass(frozen=True)
class Source:
    """Where a list comes from. `whole` and `head` run as jobs, and `key` tells them from others.

    noun: what a row is. columns: those shown after its name. kind: of group, if a row is one.
    head: the first so many rows, or None if they come no sooner than all. It may know the `total`.
    lane: that of `whole`.
    """

    key: Hashable
    noun: str
    columns: list[str]
    whole: Callable[[], pd.DataFrame]
    head: Callable[[int], pd.DataFrame | None] | None = None
    lane: str | None = None
    kind: str | None = None
    head_rows: int = 4 * PAGE_ROWS  # as far as most readers go

    @property
    def naming(self) -> str:
        return "name" if self.kind else "title"

    def rows(self, needs_all: bool = True) -> tuple[Rows, bool]:
        """Its rows, or at least the first `head_rows`, and whether those are all."""
        first = computed((self.key, "head"), self._first_rows, _READING) if self.head else None
        if first is not None and ((is_whole := len(first) <= self.head_rows) or not needs_all):
            return first, is_whole
        return computed(self.key, lambda: Rows(self.whole()), _READING, self.lane), True

    def _first_rows(self) -> Rows | None:
        first = self.head(self.head_rows + 1) if self.head else None
        return None if first is None else Rows(first)


@dataclass(frozen=True)
class Listing:
    """One page of a list, after `skipped` rows. `total` may be None until all are read."""

    source: Source
    rows: list[Row]
    total: int | None = None
    unfiltered: int | None = None
    skipped: int = 0
    choice: Choice = field(default_factory=Choice)
    facts: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def page(self) -> int:
        return self.skipped // PAGE_ROWS + 1

    @property
    def goes_on(self) -> bool:
        return self.total is None or self.skipped + len(self.rows) < self.total


def listing(source: Source, *conditions: Condition) -> Listing | Obstacle:
    """The page that the address asks for. If it asks for a download, that ends the request."""
    return attempt(_listing, source, conditions)


def preview(source: Source, count: int) -> Listing | Obstacle:
    """The first rows, whatever the address says."""

    def first() -> Listing:
        rows, _ = source.rows(needs_all=False)
        return Listing(source, _records(source, rows.table[:count]))

    return attempt(first)


def period() -> Period:
    return Period(*map(number_argument, Period._fields))


def _listing(source: Source, conditions: tuple[Condition, ...]) -> Listing:
    choice, is_last = _choice(source, conditions), request.args.get("page") == "last"
    page = sys.maxsize if is_last else max(number_argument("page") or 1, 1)
    needs_all = not choice.is_plain or page * PAGE_ROWS > source.head_rows or is_download()
    rows, is_whole = source.rows(needs_all)
    numbers: range | np.ndarray = range(len(rows))
    if len(rows) and not choice.is_plain:
        others = None if source.kind else partial(_ids_meeting, g.corpus)
        reads_corpus = {c.column for c in choice.conditions} - {*rows.table.column_names}
        arranging = partial(arrange, rows, choice, others)
        lane = WHOLE_CORPUS if reads_corpus else None
        numbers = computed((source.key, choice), arranging, "This list is being arranged.", lane)
    if is_download():
        abort(_download(rows.table, np.asarray(numbers, np.int64)))
    skipped = min(page - 1, max(len(numbers) - 1, 0) // PAGE_ROWS) * PAGE_ROWS
    shown = rows.table.take(np.asarray(numbers[skipped : skipped + PAGE_ROWS], np.int64))
    total, unfiltered = (len(numbers), len(rows)) if is_whole else [rows.facts.get("total")] * 2
    return Listing(source, _records(source, shown), total, unfiltered, skipped, choice, rows.facts)


def _choice(source: Source, conditions: tuple[Condition, ...]) -> Choice:
    sorts = [source.naming, *source.columns]
    sort = choice_argument("sort", sorts) if request.args.get("sort") else None
    descending = choice_argument("order", ["desc", "asc"]) == "desc"
    ends = zip((">=", "<="), period(), strict=True)
    conditions += tuple(Condition("year", sign, year) for sign, year in ends if year is not None)
    conditions += tuple(parse_conditions(filter(str.strip, request.args.getlist("where"))))
    return Choice(request.args.get("words", "").strip(), conditions, sort, descending)


def _ids_meeting(queries: Queries, condition: Condition) -> pa.Array:
    return queries.corpus.ids.filter(meeting(queries.corpus, [condition]))


def _records(source: Source, table: pa.Table) -> list[Row]:
    return [row | {"kind": source.kind} for row in table.to_pylist()]


def _download(table: pa.Table, numbers: np.ndarray) -> Response:
    def parts() -> Iterator[pa.Table]:
        for start in range(0, len(numbers), _DOWNLOAD_ROWS):
            yield table.take(numbers[start : start + _DOWNLOAD_ROWS])

    response = Response(csv_parts(parts(), table.schema), mimetype="text/csv")
    view = request.path.rpartition("/")[2]
    response.headers.set("Content-Disposition", "attachment", filename=f"{view}.csv")
    return response
