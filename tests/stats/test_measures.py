"""Measures of single publications, main paths and pairs, on arrays."""

import doctest
from collections import Counter
from itertools import combinations, pairwise
from unittest.mock import patch

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from benchmarks.generated import generate
from citedyn.platform import coverage
from citedyn.platform.network import Network
from citedyn.platform.stats import blocks, later_citers
from citedyn.platform.stats.main_path import find_main_path
from citedyn.platform.stats.measures import awakening, beauty, disruption, early, percentile
from citedyn.platform.stats.overlaps import strongest_pairs
from citedyn.platform.stats.yearly import YearlyCitations
from tests.stats import reference
from tests.stats.reference import cited_once, corpora


@pytest.mark.parametrize("module", [awakening, beauty, coverage, disruption, percentile])
def test_examples_in_docstrings(module):
    failed, tried = doctest.testmod(module)
    assert tried and not failed


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        ([0, 0, 0, 0, 10], 15),  # 2.5 + 5 + 7.5
        ([5, 1, 5], 0),  # the first peak is at age 0
        ([0, 0, 4, 0, 4], 2),  # the first peak wins
        ([2, 1, 0, 8], 9),  # (4 - 1) / 1 + 6
        ([0, 5, 6], -0.4),  # above the line: (3 - 5) / 5
    ],
)
def test_beauty_on_paper(history, expected):
    assert beauty.beauty(YearlyCitations.of(cited_once(history)))[0] == pytest.approx(expected)


@given(corpora())
def test_beauty_and_windows_follow_their_definitions(network):
    yearly = YearlyCitations.of(network)
    histories = [reference.history(network, work) for work in range(network.size)]
    assert_allclose(beauty.beauty(yearly), list(map(reference.beauty, histories)), atol=1e-9)
    c5 = [
        sum(counts[:6]) if year + 5 <= network.last_complete_year else np.nan
        for counts, year in zip(histories, network.years, strict=True)
    ]
    assert_allclose(early.citations_within(yearly, 5), c5)


@given(st.lists(st.sampled_from([0, 0, 0, 0, 1, 2, 3, 6, 25]), min_size=1, max_size=16).filter(any))
@settings(max_examples=300)
def test_the_awakening_follows_its_definition(history):
    yearly, age = YearlyCitations.of(cited_once(history)), reference.turning_age(history)
    assert awakening.turning_age(yearly)[0] == age
    expected = 2000 + age if reference.has_slept(history) else np.nan
    assert_allclose(awakening.awakening_year(yearly)[0], expected)


@given(corpora())
def test_the_turning_ages_of_many_works_do_not_mix(network):
    expected = [reference.turning_age(reference.history(network, w)) for w in range(network.size)]
    assert awakening.turning_age(YearlyCitations.of(network)).tolist() == expected


@pytest.mark.parametrize(
    ("history", "year"),
    [
        ([0, 1, 0, 0, 0, 9], 2004),
        ([0, 0, 0, 0, 0, 0, 0, 1], np.nan),  # one citation
        ([0, 0, 30], np.nan),  # one year of sleep
        ([9, 4, 2, 1], np.nan),  # never slept
        ([8, 8, 8, 8, 8, 20], np.nan),  # was well cited all along
    ],
)
def test_only_a_work_that_slept_awakens(history, year):
    assert_allclose(awakening.awakening_year(YearlyCitations.of(cited_once(history)))[0], year)


def test_c5_waits_for_a_partly_covered_year():
    whole = cited_once([1, 0, 0, 0, 0, 2])
    partial = Network(whole.years, whole.citing, whole.cited, partial_year=2005)
    assert early.citations_within(YearlyCitations.of(whole), 5)[0] == 3
    assert np.isnan(early.citations_within(YearlyCitations.of(partial), 5)[0])


def test_disruption_on_paper():
    # R, F, and after F: two cite only F, one cites both, one only R, and one is too late.
    years = [1990, 2000, 2001, 2002, 2003, 2005, 2006]
    network = Network.from_edges(years, [1, 2, 3, 4, 4, 5, 6], [0, 1, 1, 1, 0, 0, 1])
    assert disruption.disruption(network, 5)["disruption"][1] == (2 - 1) / 4
    assert disruption.disruption(network, 6)["disruption"][1] == (3 - 1) / 5
    assert np.isnan(disruption.disruption(network)["disruption"][0])  # no references
    assert [disruption.disruption(network, 5)[f"disruption_{n}"][1] for n in "ijk"] == [2, 1, 1]
    assert np.isnan(disruption.disruption(network, 7)["disruption"][1])  # 2007 is yet to come


@given(corpora(), st.integers(1, 6), st.sampled_from([1, 3, 64]), st.sampled_from([7, 10**6]))
def test_disruption_is_the_same_whatever_counts_as_a_hub(network, window, hub, work):
    with (
        patch.object(later_citers, "_FEWEST_HUB_CITERS", hub),
        patch.object(blocks, "BLOCK_WORK", work),
    ):
        found = disruption.disruption(network, window)
    assert_allclose(found["disruption"], reference.disruption(network, window))
    counts = np.column_stack([found[f"disruption_{n}"] for n in "ijk"])
    assert_allclose(counts, reference.later_citers(network, window))


def test_disruption_with_real_hubs():
    network = generate(1_500, 30_000)
    assert network.citations.max() > 300
    assert_allclose(disruption.disruption(network)["disruption"], reference.disruption(network, 5))


def test_main_path_on_paper():
    # Of the paths 0-2-3-4, 1-2-3-4, 0-2-4, 1-2-4 and 0-3-4, three use 3-4, and two each 0-2, 2-3.
    network = Network.from_edges(range(5), [2, 2, 3, 3, 4, 4], [0, 1, 2, 0, 3, 2])
    path, weights = find_main_path(network)
    assert path[0] in (0, 1) and path[1:].tolist() == [2, 3, 4]
    assert_allclose(weights, [np.nan, 2 / 5, 2 / 5, 3 / 5])


@given(corpora(most=11))
def test_main_path_is_the_heaviest_of_all_paths(network):
    graph = nx.DiGraph((cited, citing) for citing, cited in reference.edges(network))
    for circle in list(nx.strongly_connected_components(graph)):
        graph.remove_edges_from((b, a) for a, b in combinations(sorted(circle), 2))
    ends = [node for node, degree in graph.out_degree if degree == 0]
    starts = [node for node, degree in graph.in_degree if degree == 0 and node not in ends]
    paths = [path for start in starts for path in nx.all_simple_paths(graph, start, ends)]
    uses = Counter(edge for path in paths for edge in pairwise(path))

    path, weights = find_main_path(network)
    assert path.tolist() in paths
    assert_allclose(weights[1:], [uses[edge] / len(paths) for edge in pairwise(path)])
    heaviest = max(sum(uses[edge] for edge in pairwise(path)) for path in paths)
    assert weights[1:].sum() == pytest.approx(heaviest / len(paths))


def test_main_path_with_more_paths_than_a_float_holds():
    works = np.arange(2, 2_000)
    network = Network.from_edges(range(2_000), [1, *works, *works], [0, *(works - 1), *(works - 2)])
    path, weights = find_main_path(network)
    assert len(path) == 2_000
    assert weights[1_000] == pytest.approx(1 / np.sqrt(5))  # Fibonacci numbers on both sides


@given(corpora(), st.integers(1, 12), st.sampled_from([5, 10**6]))
def test_strongest_pairs_miss_none(network, limit, work):
    links = network.adjacency(np.int32)
    shared = (links @ links.T).toarray()
    with patch.object(blocks, "BLOCK_WORK", work):
        pairs = pd.DataFrame(strongest_pairs(links, limit)._asdict())
    expected = sorted(filter(None, shared[np.triu_indices(network.size, 1)]), reverse=True)
    assert pairs["shared"].tolist() == expected[:limit]
    assert (pairs["first"] < pairs["second"]).all()
    assert not pairs.duplicated(["first", "second"]).any()
    assert (shared[pairs["first"], pairs["second"]] == pairs["shared"]).all()
