"""`load --add` gives what loading everything at once would, or changes nothing."""

import pandas as pd
import pytest

import citedyn
from benchmarks.corpora import FILES
from citedyn import CitedynError
from citedyn.platform.graph.catalog import find_corpus
from tests.data import needs_data
from tests.graph.faults import signalled
from tests.graph.looking import assert_same, by_driver, graph_of

WORKS = pd.DataFrame(
    {
        "id": ["a", "b", "c"],
        "date": ["2000-03-04", "2001-05-06", "2002-12-30"],
        "title": ["Ant", "Bee", "Cat"],
        "pages": [1, 2, 3],
    }
)


def links(*pairs):
    return pd.DataFrame([list(pair) for pair in pairs], columns=["citing", "cited"])


def add(corpus, works, *pairs, **options):
    tables = pd.DataFrame(works), links(*pairs or ["ba"])
    return citedyn.load("table", *tables, corpus=corpus, add=True, **options)


def citations(corpus):
    return sorted(map("".join, citedyn.export(corpus, citations=True).to_numpy()))


@pytest.fixture
def corpus(dropped):
    citedyn.load("table", WORKS, links("ba", "cb", "cx", "ya"), corpus=dropped, replace=True)
    return dropped


@needs_data
def test_scotus_in_four_steps_equals_scotus_whole(dropped):
    parts, whole = dropped, f"{dropped}_"
    options = {"system": "law", "replace": True}
    citedyn.load("table", *FILES["scotus"], corpus=whole, **options)
    citedyn.load("table", *FILES["scotus"], corpus=parts, years="-1990", **options)
    for years in ("1995-1998", "1991-1994", "1999-"):
        report = citedyn.load("table", *FILES["scotus"], corpus=parts, years=years, add=True)
    assert (report["publications"], report["citations"]) == (30_288, 216_738)
    for edges in (False, True):
        assert_same(*(citedyn.export(name, citations=edges) for name in (parts, whole)))
    citedyn.coverage(whole, automatic=True)  # any writer records the fingerprint
    assert graph_of(parts) == graph_of(whole)


@pytest.mark.parametrize("query", ["store/create_citations", "store/finish_addition"])
def test_a_killed_addition_changes_nothing(corpus, query, tmp_path):
    citedyn.stats(corpus)
    before = graph_of(corpus)
    (tmp_path / "works.csv").write_text("id,year,title\nx,1999,New\na,2000,Corrected\n")
    (tmp_path / "links.csv").write_text("citing,cited\na,x\nb,z\n")
    arguments = "table", tmp_path / "works.csv", tmp_path / "links.csv"
    assert signalled(query, "SIGKILL", "load", *arguments, "--corpus", corpus, "--add").returncode
    assert graph_of(corpus) == before and "beauty" in citedyn.export(corpus)
    citedyn.load(*arguments, corpus=corpus, add=True)
    assert citations(corpus) == ["ax", "ba", "cb", "cx"]
    assert len(list(find_corpus(corpus).folder.glob("unresolved-*"))) == 1


def test_corrections_change_only_what_they_give(corpus):
    citedyn.stats(corpus)
    report = add(corpus, {"id": ["a", "b"], "year": [2000, 2001], "title": ["Ape", None]})
    assert (report["publications_corrected"], report["publications_added"]) == (1, 0)
    assert "beauty" in citedyn.export(corpus)
    with pytest.warns(match="must be run again"):
        add(corpus, {"id": ["c"], "year": [1999], "open": [True]})
    table = citedyn.export(corpus)
    assert "beauty" not in table
    assert table[["id", "title", "pages"]].to_numpy().tolist() == [
        ["c", "Cat", 3],
        ["a", "Ape", 1],
        ["b", "Bee", 2],
    ]
    assert list(table["date"][1:]) == ["2000-03-04", "2001-05-06"]
    assert "2002" not in str(table["date"][0])
    assert [name for name in table if name in ("pages", "open")] == ["pages", "open"]
    assert [node["p"]["ordinal"] for node in graph_of(corpus)[0]] == [1, 2, 0]
    assert list(citedyn.search(corpus, "ape")["id"]) == ["a"]


def test_a_reference_links_when_either_end_arrives(corpus):
    assert add(corpus, {"id": ["x"], "year": [1999]})["citations_added"] == 1
    assert add(corpus, {"id": ["y"], "year": [2003]}, "yc")["citations_added"] == 2
    assert add(corpus, {"id": ["y"], "year": [2003]}, "yc")["citations_added"] == 0
    assert citations(corpus) == ["ba", "cb", "cx", "ya", "yc"]


def test_users_properties_and_relationships_survive(corpus):
    theirs = "MATCH (a:Publication {corpus: $corpus, id: 'a'})<-[c:CITES]-(b {id: 'b'}) "
    by_driver(f"{theirs} SET a.note = 'mine', a:Read, c.why = 1 CREATE (a)-[:LIKES]->(b)", corpus)
    add(corpus, {"id": ["a", "d"], "year": [1998, 2003], "title": ["Ape", "Dog"]}, "ba", "da")
    kept = "MATCH (a:Read)-[:LIKES]->(b) RETURN a.title AS title, a.note AS note, c.why AS why"
    assert by_driver(theirs + kept, corpus) == [{"title": "Ape", "note": "mine", "why": 1}]


def test_stated_years_are_kept_and_checked_against_the_result(corpus):
    assert citedyn.coverage(corpus, complete_through=2001)["partial_year"] == 2002
    assert citedyn.pull(corpus).coverage.partial_year == 2002
    before = graph_of(corpus)
    with pytest.raises(CitedynError, match="--complete-through 2000 or later"):
        add(corpus, {"id": ["d"], "year": [2003]}, complete_through=1900)
    assert graph_of(corpus) == before
    add(corpus, {"id": ["d"], "year": [2002]})
    assert citedyn.coverage(corpus)["complete_through"] == 2001
    report = add(corpus, {"id": ["c"], "year": [2003]}, complete_through=2003)
    assert (report["last_year"], report["partial_year"]) == (2003, None)
    assert citedyn.coverage(corpus, automatic=True)["complete_through"] is None
