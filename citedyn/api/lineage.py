"""Following ref-sources: what a paper builds on, and what it inspired."""

from __future__ import annotations

from collections.abc import Iterable

from citedyn.api.access import CorpusOrName, queries_of
from citedyn.arguments import as_names, most_rows
from citedyn.deferred import pd
from citedyn.platform.analysis.queries.lists import source_links


def sources(
    corpus: CorpusOrName,
    id: str,
    *,
    depth: int | None = 1,
    inspired: bool = False,
    to: str | None = None,
    origins: Iterable[str] | None = None,
    limit: int = 100,
) -> pd.DataFrame:
    """A paper's ref-sources, with a row for each HAS_SOURCE edge, the nearest first.

    Args:
        depth: How many steps of the lineage to follow; None follows it to its end.
        inspired: Go the other way, to the papers that build on this one.
        to: Give a shortest chain, of any length, between the two papers instead. It runs from
            whichever of them builds on the other, and is empty if neither does.
        origins: Follow only edges of these origins: annotated, rule or predicted.

    Returns:
        `id`, `title`, `year` and `depth` of the paper reached, the paper `via` which it was
        reached, and the edge's `origin` and `score`. `attrs["left_out"]` counts rows past `limit`.
    """
    goal = None if to is None else str(to)
    return source_links(
        queries_of(corpus), str(id), depth, inspired, most_rows(limit), goal, as_names(origins)
    )
