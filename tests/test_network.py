from hypothesis import given
from hypothesis import strategies as st

from citedyn.platform.network import Network

YEARS = [2000, 2000, 2001, 2003, 2003, 2004]
edge_lists = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)))


def edges_of(network):
    return list(zip(network.citing.tolist(), network.cited.tolist(), strict=True))


@given(edge_lists, st.integers(1999, 2005))
def test_a_cut_corpus_has_exactly_the_citations_made_by_then(edges, year):
    network = Network.from_edges(YEARS, [i for i, _ in edges], [j for _, j in edges]).until(year)
    expected = {(i, j) for i, j in edges if i != j and YEARS[j] <= YEARS[i] <= year}
    assert edges_of(network) == sorted(expected)
    assert list(zip(*network.adjacency().nonzero(), strict=True)) == sorted(expected)
