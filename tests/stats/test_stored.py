"""What only a stored corpus has: GDS, steps that must be asked for, and the command line."""

import pytest
from pandas.testing import assert_frame_equal

import citedyn
from citedyn.errors import CitedynError, MissingStepError
from citedyn.platform.graph.catalog import hold_corpus
from citedyn.platform.graph.gds import projection
from citedyn.platform.graph.store import connect
from tests.graph.looking import by_driver
from tests.stats.small import PAPER_EDGES, PAPER_YEARS, WAKING


@pytest.fixture(scope="module")
def paper(load_graph):
    return load_graph("stats_paper", PAPER_YEARS, PAPER_EDGES)


def test_gds_and_python_number_components_and_communities_by_size(load_graph, name, monkeypatch):
    cliques = [range(6), range(6, 11), range(11, 14)]
    edges = [(f"{a:02}", f"{b:02}") for clique in cliques for a in clique for b in clique if b < a]
    load_graph(name, {f"{i:02}": 2000 for i in range(15)}, [*edges, ("06", "00")])
    network = citedyn.stats(name)["network"]
    table = citedyn.export(name)
    assert table["component"].tolist() == [0] * 11 + [1] * 3 + [2]
    assert table["community"].tolist() == [0] * 6 + [1] * 5 + [2] * 3 + [3]
    assert (network["components"], network["communities"]) == (3, 3)

    monkeypatch.setattr(connect(), "gds_version", None)
    assert citedyn.stats(name)["skipped"] == []
    assert_frame_equal(citedyn.export(name), table)


def test_the_commands_name_a_beauty_and_the_work_that_woke_it(load_graph, name, cli):
    load_graph(name, *WAKING)
    with pytest.raises(MissingStepError, match="citedyn stats"):
        citedyn.beauties(name)
    assert "prince (2000)" in cli("stats", name)
    (row,) = cli("beauties", name, "--json")
    assert (row["id"], row["awakening_year"]) == ("B", 1999)
    assert row["woken_by"] == [{"id": "prince", "title": None, "year": 2000, "cocitations": 3}]
    assert cli("beauties", name, "--exclude", "B", "--json") == []
    assert cli("cocited", name, "B", "--json")[0]["id"] == "prince"
    assert cli("coupled", name, "--limit", 1, "--json")[0]["shared"] == 2


def test_a_second_run_replaces_and_removes_values(paper, cli):
    def node(id_):
        query = "MATCH (p:Publication {corpus: $corpus, id: $id}) RETURN properties(p) AS p"
        return citedyn.query(query, {"corpus": paper, "id": id_})["p"][0]

    assert cli("stats", paper, "--json")["most_cited"][0]["id"] == "R"
    assert node("F")["disruption"] == 0.5
    cli("stats", paper, "--window", 20)
    assert node("F")["disruption"] == pytest.approx(1 / 3)
    cli("stats", paper, "--exclude", "R")
    assert not {"beauty", "pagerank", "c5"} & set(node("R")) and node("R")["citations"] == 4
    assert [row["id"] for row in cli("main-path", paper, "--json")] == ["R", "F", "A"]


def test_projections_do_not_outlive_their_command(paper):
    with hold_corpus(paper) as stored:
        for graph in (f"citedyn_{stored.label}_killed", "citedyn_Corpus_dropped_0", "users_own"):
            stored.store.run("CALL gds.graph.project($g, $label, '*')", g=graph, label=stored.label)
        with pytest.raises(KeyboardInterrupt), projection(stored, {"CITES": {}}):
            raise KeyboardInterrupt
        assert stored.rows("gds/projections") == []
        stored.store.run("CALL gds.graph.drop('users_own') YIELD graphName")  # it is still there


def test_refusals(load_graph, name, paper):
    load_graph(name, {"a": 2000, "b": 2001}, [("b", "a")])
    by_driver("MATCH ({corpus: $corpus})-[c:CITES]->() DELETE c", name)
    with pytest.raises(CitedynError, match="has no citations"):
        citedyn.stats(name)
    with pytest.raises(MissingStepError, match="--model ccm"):
        citedyn.pattern(paper, "radius")
