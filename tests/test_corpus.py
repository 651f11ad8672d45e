import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from citedyn.platform.network import Network, find_partial_year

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


@pytest.mark.parametrize(
    ("counts", "partial"),
    [
        ([100, 110, 120, 40], 2003),
        ([100, 90, 80, 70], None),
        ([3, 3, 3, 1], None),
        ([100, 100, 100, 100, 0, 0, 1], 2004),
        ([100, 110, 120, 40, 3], 2003),
        ([100, 100, 100, 40, 100], None),
    ],
)
def test_a_partial_year_is_a_drop_beyond_chance(counts, partial):
    assert find_partial_year(np.repeat(2000 + np.arange(len(counts)), counts)) == partial
