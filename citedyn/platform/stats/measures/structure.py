"""PageRank, components and communities. On a server that has it, GDS finds the first two."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from citedyn.deferred import np
from citedyn.platform.properties import Property
from citedyn.platform.stats.measures.base import Measure, Measuring, Structure, numbered_by_size

if TYPE_CHECKING:
    from citedyn.platform.corpus import Corpus

DAMPING = 0.85
_TOLERANCE = 1e-7  # GDS's default


def find_structure(corpus: Corpus) -> Structure:
    from scipy.sparse.csgraph import connected_components

    from citedyn.platform.network import adjacency

    graph = adjacency(len(corpus), corpus.citing, corpus.cited, np.float32)
    _, component = connected_components(graph, connection="weak")
    del graph
    community, quality = communities(corpus)
    scores, iterations = pagerank(corpus)
    return Structure(scores, component, community, iterations, quality)


def communities(corpus: Corpus) -> tuple[np.ndarray, float]:
    """(N,) labels, and their modularity."""
    from citedyn.platform.network import adjacency
    from citedyn.platform.stats.communities import find_communities, modularity

    links = adjacency(len(corpus), corpus.citing, corpus.cited, np.float32)
    links = links + links.T
    labels = find_communities(links)
    return labels, modularity(corpus.citing, corpus.cited, labels)


def pagerank(corpus: Corpus) -> tuple[np.ndarray, int]:
    """(N,) scores on GDS's scale, where an uncited work has 0.15, and the rounds they took.

    Libraries share out the score of a work without references among all others, and GDS does not.
    """
    from citedyn.platform.network import adjacency

    citers = adjacency(len(corpus), corpus.citing, corpus.cited, np.float64).T
    share = DAMPING / np.maximum(corpus.reference_counts, 1)
    scores = flow = np.full(len(corpus), 1 - DAMPING)
    rounds = 0
    while flow.max(initial=0) > _TOLERANCE:
        flow, rounds = citers @ (share * flow), rounds + 1
        scores = scores + flow
    return scores, rounds


def structure_summary(structure: Structure) -> dict[str, Any]:
    components, communities = (
        np.bincount(numbered_by_size(groups))
        for groups in (structure.component, structure.community)
    )
    return {
        "pagerank_iterations": structure.pagerank_iterations,
        "components": len(components),
        "largest_component": int(components[0]),
        "communities": int((communities > 1).sum()),
        "largest_community": int(communities[0]),
        "modularity": float(structure.modularity),
    }


def _compute(measuring: Measuring) -> dict[str, np.ndarray]:
    structure, scores = measuring.structure, measuring.structure.pagerank.copy()
    # An excluded work stays out of every ranking but that by degree.
    scores[measuring.corpus.locate(measuring.selection.excluded)] = np.nan
    return {
        "pagerank": scores,
        "component": numbered_by_size(structure.component),
        "community": numbered_by_size(structure.community),
    }


MEASURE = Measure(
    [
        Property("pagerank", float, "PageRank; an uncited work has 0.15", "PageRank"),
        Property("component", int, "Weakly connected; 0 is the largest", ranked=False),
        Property("community", int, "Community by modularity; 0 is the largest", ranked=False),
    ],
    _compute,
    temporal=False,
)
