"""The ref-source graph of a corpus in memory: the counterparts of the `source_*` Cypher files."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from citedyn.platform.corpus import Corpus
from citedyn.platform.frames import to_pandas
from citedyn.platform.stats.source_graph import HUBS, surest_origin

_GAPS = {"0-2": 2, "3-5": 5, "6-10": 10, "11-20": 20, "over 20": np.inf}
_SOURCE_CITATIONS = "source_citations"
_TRACED_YEAR = "traced_year"


def lineage(
    corpus: Corpus, id_: str, inspired: bool, depth: int | None, origins: list[str]
) -> pd.DataFrame:
    steps = _steps(corpus, id_, inspired, depth, origins)
    found = _named(corpus, steps).assign(is_predicted=lambda rows: rows["origin"] == "predicted")
    order = {"depth": True, "via": True, "is_predicted": True, "score": False, "id": True}
    order["origin"] = True  # a link may be both annotated and the rule's
    found = found.sort_values([*order], ascending=[*order.values()], na_position="first")
    return found.drop(columns="is_predicted").reset_index(drop=True)


def source_path(corpus: Corpus, id_: str, to: str, origins: list[str]) -> pd.DataFrame:
    steps = _steps(corpus, id_, False, None, origins).drop_duplicates("at")
    arrivals = dict(zip(steps["at"], range(len(steps)), strict=True))
    (at,), chain = corpus.locate([to]), []
    while at in arrivals:
        chain.append(arrivals[at])
        at, depth = steps[["via", "depth"]].iloc[chain[-1]]
        if depth == 1:
            break
    return _named(corpus, steps.iloc[chain[::-1]])


def source_counts(corpus: Corpus) -> dict[str, pd.DataFrame]:
    links = to_pandas([corpus.metadata.sources()]).astype({"paper": int, "source": int})
    if (links["origin"] == "predicted").all():
        return {}
    papers, sources = (
        corpus.describe(links[end].to_numpy(), ("year", "venue", "field"))
        for end in ("paper", "source")
    )
    gaps = (papers["year"] - sources["year"]).astype(float)
    links = links.assign(
        topic=papers["field"].fillna("unknown"),
        venue=papers["venue"],
        source_venue=sources["venue"],
        gap=pd.cut(gaps, [-np.inf, *_GAPS.values()], labels=[*_GAPS]),
    )
    counts = {"links": ("paper", "size"), "papers": ("paper", "nunique")}
    topics = links.groupby(["origin", "topic"], as_index=False).agg(papers=counts["papers"])
    venues = _tally(links, ["origin", "topic", "venue", "source_venue"], "links")
    per_paper = _tally(links, ["origin", "paper"], "sources")
    per_source = _tally(links, ["origin", "source"], "times")
    graphs = {"sources": surest_origin(links["origin"].unique()), "citations": None}
    return {
        "origins": links.groupby("origin", as_index=False).agg(
            **counts, sources=("source", "nunique")
        ),
        "sources_per_paper": _tally(per_paper, ["origin", "sources"], "papers"),
        "times_a_source": _tally(per_source, ["origin", "times"], "sources"),
        "hubs": pd.concat(
            [_hubs(corpus, name, _ends(corpus, origin)[1]) for name, origin in graphs.items()],
            ignore_index=True,
        ),
        "topics": _largest_first(topics, ["origin"], "papers"),
        "year_gaps": _tally(links, ["origin", "topic", "gap"], "links").astype({"gap": str}),
        "venue_influence": _largest_first(venues, ["origin", "topic"], "links"),
        "citation_rank": _citation_ranks(corpus, links),
        "components": pd.DataFrame(
            [{"graph": name, **components(corpus, origin)} for name, origin in graphs.items()]
        ),
    }


def components(corpus: Corpus, origin: str | None) -> dict[str, int]:
    """The size and components of the ref-sources of one origin, or with None of the citations."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    tails, heads = _ends(corpus, origin)
    members, ends = np.unique([tails, heads], return_inverse=True)
    graph = coo_array((np.ones(len(tails)), ends.reshape(2, -1)), shape=(len(members),) * 2)
    count, labels = connected_components(graph, connection="weak")
    sizes = {"publications": len(members), "links": len(tails)}
    return {**sizes, "components": count, "largest": int(np.bincount(labels).max(initial=0))}


def _ends(corpus: Corpus, origin: str | None) -> tuple[np.ndarray, np.ndarray]:
    if origin is None:
        return corpus.citing, corpus.cited
    links = corpus.metadata.sources().filter(pc.field("origin") == origin)
    return links["paper"].to_numpy(), links["source"].to_numpy()


def _steps(
    corpus: Corpus, id_: str, inspired: bool, depth: int | None, origins: list[str]
) -> pd.DataFrame:
    """Each link that a breadth-first walk meets: the position it leads to `at`, from `via`."""
    links = corpus.metadata.sources().to_pandas()
    ends = {"source": "via", "paper": "at"} if inspired else {"paper": "via", "source": "at"}
    links = links[links["origin"].isin(origins)].rename(columns=ends)
    frontier = seen = set(corpus.locate([id_]))
    steps = [links[:0].assign(depth=0)]
    while frontier and (depth is None or len(steps) <= depth):
        steps.append(links[links["via"].isin(frontier)].assign(depth=len(steps)))
        frontier = set(steps[-1]["at"]) - seen
        seen = seen | frontier
    return pd.concat(steps, ignore_index=True)


def _named(corpus: Corpus, steps: pd.DataFrame) -> pd.DataFrame:
    at, steps = steps["at"].to_numpy(), steps.reset_index(drop=True)
    found = corpus.describe(at)
    if corpus.metadata.has(_TRACED_YEAR):
        found["year"] = found["year"].fillna(corpus.describe(at, [_TRACED_YEAR])[_TRACED_YEAR])
    via = corpus.ids.take(steps["via"].to_numpy()).to_pandas()
    return found.assign(depth=steps["depth"], via=via, origin=steps["origin"], score=steps["score"])


def _tally(rows: pd.DataFrame, by: list[str], name: str) -> pd.DataFrame:
    return rows.groupby(by, observed=True).size().reset_index(name=name)


def _largest_first(rows: pd.DataFrame, within: list[str], count: str) -> pd.DataFrame:
    ascending = [True] * len(within) + [False]
    return rows.sort_values([*within, count], ascending=ascending, ignore_index=True)


def _hubs(corpus: Corpus, graph: str, targets: np.ndarray) -> pd.DataFrame:
    links = np.bincount(targets, minlength=len(corpus))
    among = np.flatnonzero(links >= max(np.sort(links)[-HUBS:][0], graph == "sources"))
    found = corpus.describe(among).assign(links=links[among])
    found.insert(0, "graph", graph)
    return found.sort_values(["links", "id"], ascending=[False, True]).head(HUBS)


def _citation_ranks(corpus: Corpus, links: pd.DataFrame) -> pd.DataFrame:
    """Where a paper's most cited source stands among its references; ties stand in their middle.

    The publisher's counts are used if most references of an origin's papers have one.
    """
    references = pd.DataFrame({"paper": corpus.citing, "source": corpus.cited})
    references = links[["origin", "paper"]].drop_duplicates().merge(references, on="paper")
    cited = references["source"].to_numpy()
    given = pd.Series(np.nan, references.index)
    if corpus.metadata.has(_SOURCE_CITATIONS):
        cells = corpus.column(_SOURCE_CITATIONS).take(cited).to_pandas()
        given = pd.to_numeric(cells, errors="coerce").astype(float).where(lambda n: n >= 0)
    is_given = given.notna().groupby(references["origin"]).transform("mean") > 0.5
    references = references.assign(
        citations=given.where(is_given, corpus.citation_counts[cited]),
        counted=np.where(is_given, _SOURCE_CITATIONS, "within_corpus"),
    ).dropna()
    ranks = references.groupby(["origin", "paper"])["citations"].rank(ascending=False).astype(int)
    ranked = links.merge(references.assign(rank=ranks), on=["origin", "paper", "source"])
    best = ranked.groupby(["origin", "topic", "paper", "counted"], as_index=False)["rank"].min()
    tally = _tally(best, ["origin", "topic", "rank", "counted"], "papers")
    return tally[["origin", "topic", "rank", "papers", "counted"]]
