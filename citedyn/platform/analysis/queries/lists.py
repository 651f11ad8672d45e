"""What is done with a query's answer, the same wherever the corpus is."""

from __future__ import annotations

from typing import Any

from citedyn.deferred import pd
from citedyn.errors import CitedynError
from citedyn.platform.analysis.fit_notes import describe_fit
from citedyn.platform.analysis.queries.base import Period, Queries
from citedyn.platform.analysis.schema import DERIVED, METHOD_OF, RANKED
from citedyn.platform.columns import NAMING
from citedyn.platform.frames import answer

DIRECTIONS = {"both": "both", "in": "in", "out": "out", "citing": "in", "cited": "out"}
ORIGINS = ("annotated", "rule", "predicted")


def history(queries: Queries, id_: str) -> pd.DataFrame:
    (own, received), coverage = queries.citing_years(id_), queries.coverage
    first, last, years = coverage.first_year, coverage.last_year, range(0)
    if own is not None and first is not None and last is not None and first <= own:
        years = range(own, last + 1)
    counts = [(year, received.get(year, 0)) for year in years]
    return answer(["year", "citations"], counts).astype("int64")


def neighbourhood(
    queries: Queries, id_: str, hops: int, direction: str, years: Period, limit: int
) -> pd.DataFrame:
    if direction not in DIRECTIONS:
        raise CitedynError(f"There is no direction {direction!r}. Use in, out or both.")
    if hops < 1:
        raise CitedynError(f"Cannot go {hops} citations away. Give --hops of 1 or more.")
    queries.check_ids([id_])
    names = ("id", "title", "year", "citations", "relation", "via")
    rows: list[list[Any]] = []
    frontier, seen, left_out = [id_], [id_], 0
    for hop in range(1, hops + 1):
        room = limit - len(rows)
        total, step = queries.neighbours(frontier, seen, DIRECTIONS[direction], years, room)
        rows += [[*(found[name] for name in names), hop] for found in step]
        frontier = [found["id"] for found in step]
        seen, left_out = seen + frontier, total - len(frontier)
        if left_out or not frontier:
            break
    frame = answer([*names, "hops"], rows)
    frame.attrs["left_out"] = left_out
    return frame


def ranking(
    queries: Queries, by: str, years: Period, exclude: list[str], limit: int
) -> pd.DataFrame:
    if by in DERIVED and by not in RANKED:
        raise CitedynError(f"Cannot rank by {by!r}. Choose from: {', '.join(RANKED)}.")
    queries.check_ids(exclude)
    found = queries.top(by, years, exclude, limit)
    found = found.drop(columns="value") if by in NAMING else found.rename(columns={"value": by})
    if by in DERIVED and DERIVED[by].evidence:
        found.attrs["notes"] = [f"Ranked among works with {DERIVED[by].evidence}."]
    return with_fit_note(found, queries, by)


def with_fit_note(found: pd.DataFrame, queries: Queries, name: str) -> pd.DataFrame:
    """Say which fit a property came from, if it came from one."""
    if name in METHOD_OF and (fit := queries.results.current(METHOD_OF[name])) and fit.file:
        found.attrs["notes"] = [f"From {describe_fit(fit)}."]
    return found


def source_links(
    queries: Queries,
    id_: str,
    depth: int | None,
    inspired: bool,
    limit: int,
    to: str | None = None,
    origins: list[str] | None = None,
) -> pd.DataFrame:
    origins = origins or list(ORIGINS)
    if unknown := set(origins).difference(ORIGINS):
        raise CitedynError(f"There is no origin {min(unknown)!r}. Use {', '.join(ORIGINS)}.")
    queries.check_ids([id_] if to is None else [id_, to])
    if to is None:
        found = queries.lineage(id_, inspired, depth, origins)
    elif (found := queries.source_path(id_, to, origins)).empty:
        found = queries.source_path(to, id_, origins)
    kept = found.head(limit).astype({"score": float})
    kept.attrs["left_out"] = len(found) - len(kept)
    return kept
