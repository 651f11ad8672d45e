"""`stats` and the pattern commands, against Neo4j."""

from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import citedyn
from citedyn.cypher import cypher
from citedyn.errors import CitedynError, MissingStepError
from citedyn.platform.graph.catalog import find_corpus, hold_corpus
from citedyn.platform.graph.gds import projection
from citedyn.platform.graph.pull import pull
from citedyn.platform.graph.store import connect
from citedyn.platform.network import Network
from citedyn.platform.stats import curves
from citedyn.platform.stats.yearly import YearlyCitations
from tests.stats import reference

SIZE = 300
_RNG = np.random.default_rng(1)
YEARS = np.sort(1980 + _RNG.integers(25, size=SIZE))
# Some point to a later year or form circles. The two last publications are undated.
EDGES = sorted(
    {
        (int(a), int(b))
        for a, b in (_RNG.random((5_000, 2)) ** [0.7, 2.5] * (SIZE + 2))
        if a // 1 != b // 1
    }
)
DATED = Network.from_edges(YEARS, *zip(*(e for e in EDGES if max(e) < SIZE), strict=True))
GRAPH = nx.DiGraph(EDGES)

PAPER_YEARS = {"R": 1990, "O": 1995, "F": 2000, "A": 2001, "K": 2002, "L": 2020}
PAPER_EDGES = [tuple(edge) for edge in ("FR", "AF", "OR", "KR", "LR")]


def nodes(corpus):
    query = "MATCH (p:Publication {corpus: $corpus}) RETURN properties(p) AS p"
    return pd.DataFrame(list(citedyn.query(query, {"corpus": corpus})["p"])).set_index("id")


@pytest.fixture(scope="module")
def random(load_graph):
    years = {str(i): YEARS[i] if i < SIZE else None for i in range(SIZE + 2)}
    name = load_graph("stats_random", years, EDGES)
    citedyn.stats(name)
    return name


@pytest.fixture(scope="module")
def found(random):
    return nodes(random).loc[[str(i) for i in range(SIZE + 2)]]


@pytest.fixture(scope="module")
def paper(load_graph):
    return load_graph("stats_paper", PAPER_YEARS, PAPER_EDGES)


def test_degrees_count_every_edge(found):
    assert found["citations"].tolist() == [GRAPH.in_degree(i) for i in range(SIZE + 2)]
    assert found["references"].tolist() == [GRAPH.out_degree(i) for i in range(SIZE + 2)]


def test_measures_in_time_follow_their_definitions(found):
    histories = [reference.history(DATED, work) for work in range(SIZE)]
    cohorts = [found["citations"][:SIZE][year == YEARS] for year in YEARS]
    expected = {
        "beauty": list(map(reference.beauty, histories)),
        "awakening_year": [
            year + reference.awakening_age(counts) if any(counts) else np.nan
            for year, counts in zip(YEARS, histories, strict=True)
        ],
        "disruption": reference.disruption(DATED, 5),
        "c5": [sum(counts[:6]) if len(counts) > 5 else np.nan for counts in histories],
        "c10": [sum(counts[:11]) if len(counts) > 10 else np.nan for counts in histories],
        "cohort_percentile": [
            100 * ((cohort < own).mean() + (cohort == own).mean() / 2)
            for cohort, own in zip(cohorts, found["citations"], strict=False)
        ],
    }
    for name, values in expected.items():
        assert_allclose(found[name], [*values, np.nan, np.nan], atol=1e-9, err_msg=name)


def test_pagerank_has_converged(found):
    expected = nx.pagerank(GRAPH, tol=1e-13, max_iter=1000)
    shares = found["pagerank"] / found["pagerank"].sum()
    assert_allclose(shares, [expected[i] for i in range(SIZE + 2)], rtol=1e-4)


def test_the_query_for_one_disruption_agrees(random, found):
    for id_ in found.index[:SIZE:25]:
        one = citedyn.query(cypher("disruption"), {"corpus": random, "id": id_, "window": 5})
        assert_allclose(one["disruption"].astype(float), found["disruption"][id_])


def test_components_and_communities_are_numbered_by_size(load_graph, name):
    cliques = [range(6), range(6, 11), range(11, 14)]
    edges = [(a, b) for clique in cliques for a in clique for b in clique if b < a]
    load_graph(name, dict.fromkeys(range(15), 2000), [*edges, (6, 0)])
    network = citedyn.stats(name)["network"]
    table = nodes(name).loc[[str(i) for i in range(15)]]
    assert table["component"].tolist() == [0] * 11 + [1] * 3 + [2]
    assert table["community"].tolist() == [0] * 6 + [1] * 5 + [2] * 3 + [3]
    assert (network["components"], network["communities"]) == (3, 3)


@pytest.mark.parametrize("exclude", [[], ["0", "150"]])
def test_stored_and_simulated_corpora_are_measured_alike(random, exclude):
    with hold_corpus(random) as stored:
        corpus = pull(stored, exclude).corpus
    yearly = YearlyCitations.of(corpus)
    expected = {
        "degrees": curves.degree_distribution(yearly),
        "attachment": curves.attachment_curve(yearly),
        "aging": curves.aging_function(yearly, curves.aging_levels(yearly)),
        "spectrum": curves.cited_year_spectrum(yearly),
    }
    for name, table in expected.items():
        assert_frame_equal(citedyn.pattern(random, name, exclude=exclude)[table.columns], table)
    growth = citedyn.pattern(random, "growth", exclude=exclude)
    assert growth["publications"].tolist() == np.bincount(corpus.years - 1980).tolist()
    assert growth["citations"].tolist() == np.bincount(corpus.citation_years - 1980).tolist()


def test_cocitation_and_coupling(random, cli):
    for command, graph in (("cocited", GRAPH.reverse()), ("coupled", GRAPH)):
        shared = Counter(b for via in graph[7] for b in graph.pred[via] if b != 7)
        rows = cli(command, random, 7, "--limit", 500, "--json")
        assert {int(row["id"]): row["shared"] for row in rows} == shared
        cosine = rows[0]["shared"] / np.sqrt(len(graph[7]) * len(graph[int(rows[0]["id"])]))
        assert rows[0]["cosine"] == pytest.approx(cosine)

        (pair,) = cli(command, random, "--limit", 1, "--json")
        most = max(len({*graph[a]} & {*graph[b]}) for a in graph for b in graph if a < b)
        assert pair["shared"] == most == cli(command, random, pair["id"], "--json")[0]["shared"]
        without = cli(command, random, "--exclude", pair["id"], "--json")
        assert pair["id"] not in {row[end] for row in without for end in ("id", "other_id")}


def test_a_beauty_and_the_work_that_woke_it(load_graph, name, cli):
    late = [f"late{i}" for i in range(4)]
    years = {"B": 1990, "bystander": 2000, "prince": 2000, **dict.fromkeys(late, 2001)}
    edges = [(work, "B") for work in years if work != "B"] + [(work, "prince") for work in late[:3]]
    load_graph(name, years, edges)
    with pytest.raises(MissingStepError, match="citedyn stats"):
        citedyn.beauties(name)
    assert "prince (2000)" in cli("stats", name)
    (row,) = cli("beauties", name, "--json")
    assert (row["id"], row["awakening_year"]) == ("B", 1999)
    assert row["woken_by"][0] == {"id": "prince", "title": None, "year": 2000, "cocitations": 3}
    assert cli("beauties", name, "--exclude", "B", "--json") == []


def test_the_window_and_exclusion(paper, cli):
    assert cli("stats", paper, "--json")["most_cited"][0]["id"] == "R"
    assert nodes(paper)["disruption"]["F"] == 0.5
    cli("stats", paper, "--window", 20)
    assert nodes(paper)["disruption"]["F"] == pytest.approx(1 / 3)

    assert "R" not in [
        row["id"] for row in cli("stats", paper, "--exclude", "R", "--json")["most_cited"]
    ]
    table = nodes(paper)
    assert table.loc["R", ["beauty", "pagerank", "c5"]].isna().all()
    assert table["citations"]["R"] == 4
    assert [row["id"] for row in cli("main-path", paper, "--json")] == ["R", "F", "A"]


def test_without_gds_only_its_statistics_are_skipped(load_graph, name, monkeypatch, capsys):
    load_graph(name, PAPER_YEARS, PAPER_EDGES)
    monkeypatch.setattr(connect(), "gds_version", None)
    result = citedyn.stats(name)
    assert result["skipped"] == ["pagerank", "component", "community"]
    assert "Skipped: pagerank, component, community" in capsys.readouterr().err
    assert sorted(find_corpus(name).finished) == sorted(result["written"])
    assert nodes(name)["disruption"]["F"] == 0.5


def test_projections_do_not_outlive_their_command(paper):
    with hold_corpus(paper) as stored:
        for graph in (f"citedyn_{stored.label}_killed", "citedyn_Corpus_dropped_0", "users_own"):
            stored.store.run("CALL gds.graph.project($g, $label, '*')", g=graph, label=stored.label)
        with pytest.raises(KeyboardInterrupt), projection(stored, {"CITES": {}}):
            raise KeyboardInterrupt
        assert stored.rows("gds/projections") == []
        stored.store.run("CALL gds.graph.drop('users_own') YIELD graphName")  # it is still there


def test_a_corpus_without_dates_gets_what_needs_none(load_graph, name, cli):
    load_graph(name, {"a": 2000, "b": None, "c": None}, [("b", "c"), ("a", "c")])
    result = cli("stats", name, "--json")
    assert result["growth"] is None and result["most_cited"][0]["citations"] == 2
    with pytest.raises(CitedynError, match="no citations between dated"):
        citedyn.pattern(name, "growth")


def test_refusals(load_graph, name, paper):
    load_graph(name, {"a": 2000, "b": 2001}, [("b", "a")])
    citedyn.query("MATCH ({corpus: $name})-[c:CITES]->() DELETE c", {"name": name}, write=True)
    for call, message in [
        (lambda: citedyn.stats(name), "has no citations"),
        (lambda: citedyn.stats(paper, window=0), "1 or more"),
        (lambda: citedyn.stats(paper, exclude=["nobody"]), "no publication with the id 'nobody'"),
        (lambda: citedyn.pattern(paper, "shape"), "Choose from: growth"),
        (lambda: citedyn.pattern(paper, "growth", citations=[5]), "only for the aging"),
        (lambda: citedyn.pattern(paper, "radius"), "--model ccm"),
        (lambda: citedyn.cocited(paper, "nobody"), "no publication with the id"),
    ]:
        with pytest.raises(CitedynError, match=message):
            call()


def test_known_values_of_the_supreme_court(scotus):
    result = citedyn.stats(scotus)
    assert result["most_cited"][["id", "citations"]][:3].to_numpy().tolist() == [
        ["26191", 248],
        ["23601", 221],
        ["1016", 196],
    ]
    beauties = result["sleeping_beauties"][:3]
    assert beauties["id"].tolist() == ["12236", "466", "362"]
    assert_allclose(beauties["beauty"], [3578.062, 371.976, 325.279], atol=5e-4)
    assert result["network"]["pagerank_iterations"] > 20
    assert citedyn.beauties(scotus, exclude=["12236"], limit=1)["id"].tolist() == ["466"]
