"""Networks against brute force and cases on paper, and their files as NetworkX reads them."""

import json
import warnings
from collections import Counter
from datetime import date
from itertools import combinations
from unittest.mock import patch

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import citedyn
from citedyn.errors import CitedynError, CitedynWarning
from citedyn.platform.analysis.networks import choices, graph
from citedyn.platform.stats import blocks, overlaps
from tests.tables import in_memory

NETWORKS = ("citation", "cocitation", "coupling", "coauthorship")
AWKWARD = "A \"b\" \\\\ 'c' <b>&amp;</b> {d} ]]>\r\n\te\x00\x0b\uffff é 😀\\"
WRITTEN = AWKWARD.replace("\x00\x0b\uffff", "␀␋\ufffd")
TEAMS = {"a": ["Ames, Ann", "Bell, Bob", "Cole, Cy"], "b": ["Ames, Ann", "Bell, Bob"]}
TEAMS |= {"c": ["Dunn, Di"], "d": ["Cole, Cy", "Dunn, Di"], "e": None}
REFERENCES = {"b": "ax", "c": "abx", "d": "abxy", "e": "y"}  # x and y are outside works


@pytest.fixture(scope="module")
def corpus():
    rows = [
        {"id": id_, "year": None if id_ == "e" else 2000 + n, "title": "Same", "authors": team}
        for n, (id_, team) in enumerate(TEAMS.items())
    ]
    read = in_memory(rows, [(id_, cited) for id_, all_ in REFERENCES.items() for cited in all_])
    return read.assign(
        tags={"a": ["p", "q"], "b": ["q", "p", "r"], "c": []},
        open={"a": True, "b": False},
        score={"a": 0.1 + 0.2, "b": float("inf")},
        label={"a": "mine"},
        decided={"a": date(2000, 1, 2)},
    )


def weights(network, name="weight"):
    ends = tuple if network.is_directed() else sorted
    return {"".join(ends((u[0], v[0]))): w for u, v, w in network.edges(data=name)}


def named(network):
    return nx.relabel_nodes(network, dict(network.nodes(data="label")))


def read_back(path):
    if path.suffix != ".json":
        readers = {".graphml": nx.read_graphml, ".gexf": nx.read_gexf, ".net": nx.read_pajek}
        return readers[path.suffix](path)
    content = json.loads(path.read_text(encoding="utf-8"), parse_constant=pytest.fail)["network"]
    network = nx.DiGraph()
    network.add_nodes_from((item["id"], item) for item in content["items"])
    network.add_weighted_edges_from(link.values() for link in content["links"])
    return network


def test_the_networks_of_works_on_paper(corpus):
    citation, cocitation, coupling = (corpus.to_networkx(name) for name in NETWORKS[:3])
    assert list(citation) == list(coupling) == list("abcde")
    assert weights(citation) == dict.fromkeys(["ba", "ca", "cb", "da", "db"], 1)
    assert weights(cocitation) == {"ab": 2, "ax": 3, "bx": 2, "ay": 1, "by": 1, "xy": 1}
    assert weights(coupling) == {"bc": 2, "bd": 2, "cd": 3, "de": 1}
    assert coupling["c"]["d"]["cosine"] == pytest.approx(3 / 12**0.5)
    assert cocitation.nodes["x"] == {"label": "x", "outside": True, "citations": 3}
    assert corpus.to_networkx(outside=True).number_of_edges() == 10
    assert weights(corpus.to_networkx("cocitation", outside=False)) == {"ab": 2}
    assert weights(corpus.to_networkx("coupling", outside=False)) == {"bc": 1, "bd": 1, "cd": 2}


def test_coauthorship_on_paper(corpus):
    network = named(corpus.to_networkx("coauthorship"))
    assert weights(network) == {"AB": 2, "AC": 1, "BC": 1, "CD": 1}
    fractions = {"AB": 1.5, "AC": 0.5, "BC": 0.5, "CD": 1}
    assert weights(network, "fractional_weight") == fractions
    assert weights(named(corpus.to_networkx("coauthorship", fractional=True))) == fractions
    described = {"publications": 2, "citations": 5, "first_year": 2000, "mean_year": 2000.5}
    assert network.nodes["Ames, Ann"] == {"label": "Ames, Ann", **described}
    assert weights(corpus.to_networkx("tags")) == {"pq": 2, "pr": 1, "qr": 1}


def test_narrowing(corpus):
    narrowed = corpus.to_networkx
    assert weights(narrowed(where="year>2000")) == {"cb": 1, "db": 1}
    assert weights(narrowed("cocitation", where="year<2002")) == {"ab": 2}
    assert list(narrowed("cocitation", top=2)) == ["a", "x"]
    assert list(narrowed("cocitation", min_weight=2, isolates=False)) == ["a", "b", "x"]
    assert weights(narrowed("coupling", top=2, by="strength")) == {"cd": 3}
    late = named(narrowed("coauthorship", where="year>2000", min_weight=2))
    assert (len(late), weights(late)) == (4, {})
    leading = named(narrowed("coauthorship", top=2, by="citations"))
    assert weights(leading, "fractional_weight") == {"AB": 1.5}


@pytest.mark.parametrize("suffix", [".graphml", ".gexf", ".net", ".json"])
def test_files_hold_the_network(corpus, suffix, tmp_path, monkeypatch):
    monkeypatch.setattr(graph, "NODE_PAGE", 3)
    monkeypatch.setattr(graph, "EDGE_PAGE", 3)
    path = tmp_path / f"network{suffix}"
    for name in NETWORKS:
        for where in (None, "year=1900"):
            written = citedyn.export(corpus, path, network=name, where=where).iloc[0]
            expected, found = corpus.to_networkx(name, where), read_back(path)
            assert len(found) == len(expected) == written["nodes"]
            assert found.number_of_edges() == expected.number_of_edges() == written["edges"]
            assert found.is_directed() == (name == "citation" or suffix == ".json")
            found = found if name == "citation" else found.to_undirected()
            found = nx.relabel_nodes(found, dict(zip(found, expected, strict=True)))
            assert weights(found) == weights(expected)
    assert [file.name for file in tmp_path.iterdir()] == [path.name]


@pytest.mark.parametrize("suffix", [".graphml", ".gexf"])
def test_columns_and_measures_keep_their_types(corpus, suffix, tmp_path):
    measured = corpus.assign()
    citedyn.stats(measured)
    citedyn.export(measured, path := tmp_path / f"network{suffix}", network="cocitation")
    nodes = dict(read_back(path).nodes)
    assert nodes == dict(measured.to_networkx("cocitation").nodes)
    expected = {"label": "Same", "user_label": "mine", "year": 2000, "open": True, "tags": "p; q"}
    expected |= {"score": 0.1 + 0.2, "decided": "2000-01-02", "citations": 3, "outside": False}
    assert {name: repr(nodes["a"][name]) for name in expected} == {
        name: repr(value) for name, value in expected.items()
    }
    assert nodes["a"]["pagerank"] > 0 and nodes["x"]["citations"] == 3
    assert "year" not in nodes["e"] and "tags" not in nodes["c"]


def test_any_text_survives(tmp_path):
    odd = 'o"d\\d & <id>\\'
    corpus = in_memory(
        [{"id": id_, "year": 2000 + n, "title": AWKWARD} for n, id_ in enumerate([odd, "b", "c"])],
        [("b", odd)],
    )
    corpus = corpus.assign(**{'<my "note">': AWKWARD})
    found = {}
    for suffix in (".graphml", ".gexf", ".net", ".json"):
        citedyn.export(corpus, path := tmp_path / f"network{suffix}")
        found[suffix] = read_back(path)
        assert (len(found[suffix]), found[suffix].number_of_edges()) == (3, 1)
    for network in (found[".graphml"], found[".gexf"]):
        assert network.nodes[odd]["label"] == network.nodes[odd]['<my "note">'] == WRITTEN
    assert next(iter(found[".net"])).endswith("😀\\ [o\uff02d\\d & <id>\\]")
    item = found[".json"].nodes[1]
    assert (item["label"], item["identifier"]) == (AWKWARD, odd)
    assert "&lt;b&gt;&amp;amp;&lt;/b&gt; <span>{</span>d}" in item["description"]


def test_the_edge_table(corpus, tmp_path):
    edges = citedyn.export(corpus, network="coupling", min_weight=3)
    assert edges[["source", "target", "weight"]].to_numpy().tolist() == [["c", "d", 3]]
    citedyn.export(corpus, tmp_path / "edges.parquet", network="coauthorship")
    first = pd.read_parquet(tmp_path / "edges.parquet").iloc[0]
    assert first[["source_name", "target_name", "weight"]].tolist() == [*TEAMS["b"], 2]


@pytest.mark.parametrize("seed", range(12))
def test_the_search_equals_brute_force_whatever_it_passes_over(seed):
    rng = np.random.default_rng(seed)
    dense = rng.random((40, 25)) < rng.random(25) ** 4
    expected = Counter(pair for column in dense.T for pair in combinations(*column.nonzero(), 2))
    links = csr_array(dense.astype(np.int32))
    least, most = ((1 + seed % 4, 10**6), (None, 60), (None, 5))[seed % 3]
    with (
        patch.multiple(overlaps, HUB_ROWS=seed, LEAST_SAVING=seed // 6),
        patch.object(blocks, "BLOCK_WORK", 300),
    ):
        pairs, reached = overlaps.pairs_sharing(links, least, most)
        strongest = overlaps.strongest_pairs(links, 10)
    ranked = sorted(expected.values(), reverse=True)
    assert reached == max([least or 1, *(weight + 1 for weight in ranked[most:])])
    rows = sorted((*pair, weight) for pair, weight in expected.items() if weight >= reached)
    assert list(zip(*pairs, strict=True)) == rows
    assert strongest.shared.tolist() == ranked[:10]


def test_a_hub_is_not_expanded_into_its_pairs(monkeypatch):
    """All of 30,000 works cite the hub, and each shares one more reference with one other."""
    works = np.arange(30_000)
    links = overlaps.incidence(
        np.tile(works, 2), np.append(works * 0, 1 + works // 2), (30_000,) * 2
    )
    visited, found = [], overlaps._Search._found
    monkeypatch.setattr(overlaps._Search, "_found", lambda *a: visited.append(1) or found(*a))
    pairs, least = overlaps.pairs_sharing(links, None, 20_000)
    assert (least, pairs.first.tolist()) == (2, works[::2].tolist())
    assert overlaps.strongest_pairs(links, 1_000).shared.tolist() == [2] * 1_000
    assert len(visited) < 20  # all the hub's pairs would fill 450 blocks


def test_past_the_limits(corpus, monkeypatch):
    with warnings.catch_warnings(action="error", category=CitedynWarning):
        corpus.to_networkx("cocitation")
    monkeypatch.setattr(choices, "DEFAULT_PAIRS", 5)
    with pytest.warns(CitedynWarning, match="the 3 with a weight of 2 .* 3 of the total .* 10"):
        assert corpus.to_networkx("cocitation").number_of_edges() == 3
    assert corpus.to_networkx("cocitation", min_weight=1).number_of_edges() == 6
    monkeypatch.setattr(choices, "MOST_PAIRS", 5)
    with pytest.raises(CitedynError, match="Raise --min-weight"):
        corpus.to_networkx("cocitation", min_weight=1)


def test_a_consortium_makes_no_edges_and_is_counted(corpus):
    crowded = corpus.assign(tags={"a": [f"n{n}" for n in range(5_000)], "b": ["n1", "n2"]})
    with pytest.warns(CitedynWarning, match="leaves out 1, .* 'a' with 5,000"):
        network = crowded.to_networkx("tags")
    assert (len(network), list(network.edges(data="weight"))) == (5_000, [("n1", "n2", 1)])
    assert weights(named(corpus.to_networkx("coauthorship", max_team=2))) == {"AB": 1, "CD": 1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"network": "friendship"}, "Choose from: citation, .*tags"),
        ({"network": "country"}, "names any country"),
        ({"network": "coupling", "citations": True}, "either"),
        ({"network": "coupling", "fractional": True}, "--fractional does not apply"),
        ({"network": "citation", "top": 2, "by": "age"}, "Choose citations or strength"),
        ({"network": "coupling", "min_weight": 0.5}, "whole number"),
        ({"top": 3}, "--top does not apply"),
        ({"out": "network.gml"}, "end the name with"),
    ],
)
def test_refusals(corpus, arguments, message):
    with pytest.raises(CitedynError, match=message):
        citedyn.export(corpus, **arguments)
