"""The graph of ref-sources beside the citation graph (Zhang et al. 2024, sections 1 and 4)."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

HUBS = 10
ALL_TOPICS = "all"
_SHARES_OF_SOURCES = np.arange(0, 21) / 20


def source_statistics(counts: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Small named tables from the `counts` of ref-sources, or none for a corpus without any.

    Each origin has rows of its own, so a prediction changes no figure of the annotations.
    `components` and `hubs` compare the citations with the annotated edges, or else the rule's.
    In `citation_rank`, `counted` says whose citations were counted.
    """
    if not counts:
        return {}
    gaps = _with_all_topics(counts["year_gaps"], "gap", "links")
    ranks = _with_all_topics(counts["citation_rank"], "rank", "papers")
    ranks = ranks.sort_values(["origin", "topic", "rank"], ignore_index=True)
    links, papers = (
        table.groupby(["origin", "topic"])[count]
        for table, count in ((gaps, "links"), (ranks, "papers"))
    )
    by_origin, parts = counts["times_a_source"].groupby("origin"), counts["components"]
    return {
        **counts,
        "concentration": pd.concat(
            [concentration(rows).assign(origin=name) for name, rows in by_origin], ignore_index=True
        ),
        "year_gaps": gaps.assign(share=gaps["links"] / links.transform("sum")),
        "citation_rank": ranks.assign(cumulative_share=papers.cumsum() / papers.transform("sum")),
        "components": parts.assign(largest_share=parts["largest"] / parts["publications"]),
    }


def surest_origin(origins: pd.Series) -> str:
    return str(min(origins, key=lambda origin: (origin == "predicted", origin)))


def concentration(frequency: pd.DataFrame) -> pd.DataFrame:
    """The share of all edges that lead to the most used 5%, 10%, ... of the sources."""
    ordered = frequency.sort_values("times", ascending=False)
    sources = np.cumsum([0, *ordered["sources"]])
    links = np.cumsum([0, *(ordered["sources"] * ordered["times"])])
    shares = np.interp(_SHARES_OF_SOURCES, sources / sources[-1], links / links[-1])
    return pd.DataFrame({"share_of_sources": _SHARES_OF_SOURCES, "share_of_links": shares})


def _with_all_topics(table: pd.DataFrame, by: str, count: str) -> pd.DataFrame:
    kept = [name for name in table.columns if name not in ("topic", count)]
    overall = table.groupby(kept, as_index=False, sort=False)[[count]].sum()
    if by == "gap":
        start = overall[by].astype(str).str.extract(r"(\d+)")[0].astype(int)
        overall = overall.iloc[np.lexsort([start, overall["origin"]])]
    together = pd.concat([overall.assign(topic=ALL_TOPICS), table], ignore_index=True)
    return together[table.columns].astype({count: int})
