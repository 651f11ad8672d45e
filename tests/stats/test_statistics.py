"""`stats` and the pattern commands, in memory. test_stored.py holds a stored corpus equal."""

from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import citedyn
from citedyn.errors import CitedynError
from citedyn.platform.network import Network
from citedyn.platform.stats import curves
from citedyn.platform.stats.yearly import YearlyCitations
from tests.stats import reference
from tests.stats.small import PAPER_EDGES, PAPER_YEARS, WAKING
from tests.tables import in_memory, real_corpus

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


def nodes(corpus):
    return citedyn.export(corpus).set_index("id")


@pytest.fixture(scope="module")
def random():
    years = {str(i): YEARS[i] if i < SIZE else None for i in range(SIZE + 2)}
    corpus = in_memory(years, EDGES)
    citedyn.stats(corpus)
    return corpus


@pytest.fixture(scope="module")
def found(random):
    table = nodes(random).loc[[str(i) for i in range(SIZE + 2)]]
    return table.select_dtypes("number").astype(float)


@pytest.fixture
def paper():
    return in_memory(PAPER_YEARS, PAPER_EDGES, covered_from=1990, complete_through=2020)


def test_degrees_count_every_edge(found):
    assert found["citations"].tolist() == [GRAPH.in_degree(i) for i in range(SIZE + 2)]
    assert found["references"].tolist() == [GRAPH.out_degree(i) for i in range(SIZE + 2)]


def test_measures_in_time_follow_their_definitions(found):
    histories = [reference.history(DATED, work) for work in range(SIZE)]
    cohorts = [found["citations"][:SIZE][year == YEARS] for year in YEARS]
    expected = {
        "beauty": list(map(reference.beauty, histories)),
        "awakening_year": [
            year + reference.turning_age(counts) if reference.has_slept(counts) else np.nan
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


def test_components_and_communities_are_numbered_by_size():
    cliques = [range(6), range(6, 11), range(11, 14)]
    edges = [(a, b) for clique in cliques for a in clique for b in clique if b < a]
    corpus = in_memory(dict.fromkeys(range(15), 2000), [*edges, (6, 0)])
    network = citedyn.stats(corpus)["network"]
    table = nodes(corpus).loc[[str(i) for i in range(15)]]
    assert table["component"].tolist() == [0] * 11 + [1] * 3 + [2]
    assert table["community"].tolist() == [0] * 6 + [1] * 5 + [2] * 3 + [3]
    assert (network["components"], network["communities"]) == (3, 3)


@pytest.mark.parametrize("exclude", [[], ["0", "150"]])
def test_loaded_and_simulated_corpora_are_measured_alike(random, exclude):
    kept = np.array([i for i in range(SIZE) if str(i) not in exclude])
    edges = np.searchsorted(kept, [edge for edge in EDGES if set(edge) <= set(kept)])
    corpus = Network.from_edges(YEARS[kept], *edges.T)
    yearly = YearlyCitations.of(corpus)
    expected = {
        "degrees": curves.degree_distribution(yearly),
        "attachment": curves.attachment_curve(yearly),
        "aging": curves.aging_function(yearly, curves.aging_levels(yearly)),
        "spectrum": curves.cited_year_spectrum(corpus.years[corpus.cited], 1980, 2004),
    }
    for name, table in expected.items():
        assert_frame_equal(citedyn.pattern(random, name, exclude=exclude)[table.columns], table)
    growth = citedyn.pattern(random, "growth", exclude=exclude)
    assert growth["publications"].tolist() == np.bincount(corpus.years - 1980).tolist()
    assert growth["citations"].tolist() == np.bincount(corpus.citation_years - 1980).tolist()


def test_cocitation_and_coupling(random):
    for related, graph in ((citedyn.cocited, GRAPH.reverse()), (citedyn.coupled, GRAPH)):
        shared = Counter(b for via in graph[7] for b in graph.pred[via] if b != 7)
        rows = related(random, 7, limit=500).to_dict("records")
        assert {int(row["id"]): row["shared"] for row in rows} == shared
        cosine = rows[0]["shared"] / np.sqrt(len(graph[7]) * len(graph[int(rows[0]["id"])]))
        assert rows[0]["cosine"] == pytest.approx(cosine)
        assert related(random, 7, exclude=["7"], limit=500)["shared"].tolist() == [
            row["shared"] for row in rows
        ]

        (pair,) = related(random, limit=1).to_dict("records")
        most = max(len({*graph[a]} & {*graph[b]}) for a in graph for b in graph if a < b)
        assert pair["shared"] == most == related(random, pair["id"])["shared"][0]
        without = related(random, exclude=pair["id"])
        assert pair["id"] not in {*without["id"], *without["other_id"]}


def test_a_beauty_and_the_work_that_woke_it():
    corpus = in_memory(*WAKING, covered_from=1990)
    (row,) = citedyn.beauties(corpus).to_dict("records")
    assert (row["id"], row["awakening_year"]) == ("B", 1999)
    assert row["woken_by"] == [{"id": "prince", "title": None, "year": 2000, "cocitations": 3}]
    assert citedyn.beauties(corpus, exclude="B").empty


def test_the_window_and_exclusion(paper):
    assert citedyn.stats(paper)["most_cited"]["id"][0] == "R"
    assert nodes(paper)["disruption"]["F"] == 0.5
    assert citedyn.measures(paper, window=20).set_index("id")["disruption"]["F"] == 1 / 3
    assert nodes(paper)["disruption"]["F"] == 0.5
    citedyn.stats(paper, window=20)
    assert nodes(paper)["disruption"]["F"] == pytest.approx(1 / 3)

    assert "R" not in set(citedyn.stats(paper, exclude="R")["most_cited"]["id"])
    table = nodes(paper)
    assert table.loc["R", ["beauty", "pagerank", "c5"]].isna().all()
    assert table["citations"]["R"] == 4
    assert citedyn.main_path(paper)["id"].tolist() == ["R", "F", "A"]


def test_a_corpus_without_dates_gets_what_needs_none():
    corpus = in_memory({"a": 2000, "b": None, "c": None}, [("b", "c"), ("a", "c")])
    with pytest.warns(citedyn.CitedynWarning, match="no citations between dated"):
        result = citedyn.stats(corpus)
    assert result["growth"] is None and result["most_cited"]["citations"][0] == 2
    with pytest.raises(CitedynError, match="no citations between dated"):
        citedyn.pattern(corpus, "growth")


def test_refusals(paper):
    unlinked = replace(paper, citing=paper.citing[:0], cited=paper.cited[:0])
    for call, message in [
        (lambda: citedyn.stats(unlinked), "has no citations"),
        (lambda: citedyn.stats(paper, window=0), "1 or more"),
        (lambda: citedyn.stats(paper, exclude=["nobody"]), "no publication with the id 'nobody'"),
        (lambda: citedyn.pattern(paper, "shape"), "Choose from: growth"),
        (lambda: citedyn.pattern(paper, "growth", citations=[5]), "only for the aging"),
        (lambda: citedyn.cocited(paper, "nobody"), "no publication with the id"),
    ]:
        with pytest.raises(CitedynError, match=message):
            call()


@pytest.mark.slow
def test_disruption_waits_for_its_window_and_is_ranked_on_evidence():
    hepth = real_corpus("hepth")
    best = citedyn.top(hepth, "disruption")
    table = citedyn.measures(hepth).set_index("id")
    is_open = table["year"] + 5 > hepth.coverage.complete_through
    assert is_open.mean() > 0.5
    assert table.filter(regex="disruption(_.)?$")[is_open].isna().all(axis=None)
    i, j, k = (table[f"disruption_{n}"].astype(float) for n in "ijk")
    known = table["disruption"].notna()
    assert_allclose(table["disruption"][known], ((i - j) / (i + j + k))[known])

    assert (i + j)[best["id"]].min() >= 5 and table["references"][best["id"]].min() >= 5
    assert best["disruption"].nunique() > 15 and "5 references or more" in best.attrs["notes"][0]


def test_the_beauties_of_the_supreme_court_slept_and_were_woken_by_works_cited_with_them():
    scotus = real_corpus("scotus")
    found = citedyn.beauties(scotus, limit=len(scotus))
    assert len(found) > 200 and found["citations"].min() >= 5
    assert (found["awakening_year"] - found["year"]).min() >= 3
    citers = scotus.citations.groupby("cited")["citing"].agg(set)
    pairs = [(row, waker) for row in found[:200].itertuples() for waker in row.woken_by]
    assert len(pairs) > 200
    for row, waker in pairs:
        assert waker["id"] in citers[row.id] and 0 <= waker["year"] - row.awakening_year <= 3
        assert waker["cocitations"] == len(citers[row.id] & citers[waker["id"]]) > 0


def test_known_values_of_the_supreme_court():
    scotus = real_corpus("scotus")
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
