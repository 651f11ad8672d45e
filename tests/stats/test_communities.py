"""Communities of a graph that is large enough to be merged down first."""

import networkx
import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score

from benchmarks.planted import Planting
from citedyn.platform.network import adjacency
from citedyn.platform.stats import communities
from citedyn.platform.stats.communities import find_communities, modularity


def test_merging_down_finds_planted_subjects_and_loses_no_modularity(monkeypatch):
    corpus, _ = Planting(publications=4_000).grow(0)
    graph = adjacency(len(corpus), corpus.citing, corpus.cited, np.float32)
    plain = find_communities(graph + graph.T)
    monkeypatch.setattr(communities, "MOST_PLAIN_LINKS", 5_000)
    merged = find_communities(graph + graph.T)
    assert np.array_equal(merged, find_communities(graph + graph.T))
    assert adjusted_rand_score(corpus.column("field").to_pylist(), merged) > 0.99
    found, usual = (modularity(corpus.citing, corpus.cited, each) for each in (merged, plain))
    assert found >= usual - 1e-3
    links = networkx.from_scipy_sparse_array(graph + graph.T)
    parts = [np.flatnonzero(merged == label) for label in np.unique(merged)]
    assert found == pytest.approx(networkx.community.modularity(links, parts))


@pytest.mark.parametrize(
    ("graph", "count"),
    [
        (networkx.star_graph(40), 1),
        (networkx.complete_graph(12), 1),
        (networkx.disjoint_union(networkx.ring_of_cliques(8, 5), networkx.empty_graph(3)), 11),
    ],
)
def test_graphs_that_cannot_be_merged_down_far(graph, count, monkeypatch):
    monkeypatch.setattr(communities, "MOST_PLAIN_LINKS", 0)
    links = csr_array(networkx.to_numpy_array(graph, dtype=np.float32))
    assert len(set(find_communities(links))) == count
