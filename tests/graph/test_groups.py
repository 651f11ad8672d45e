"""Authors, venues, institutions and topics as nodes."""

import pandas as pd
import pytest

import citedyn
from citedyn.cypher import cypher
from citedyn.errors import CitedynWarning
from citedyn.platform.graph.catalog import find_corpus
from citedyn.platform.graph.queries import CypherQueries
from citedyn.platform.graph.store import connect
from citedyn.platform.groups.kinds import NODES
from tests.groups.teams import BY_HAND, random_corpus
from tests.tables import in_memory

WROTE = """
MATCH (a:Author {corpus: $corpus})-[w:WROTE]->(p)
WITH p, a ORDER BY w.position RETURN p.id AS id, collect(a.name) AS names
"""


def teams(corpus):
    return dict(map(tuple, connect().rows(WROTE, corpus=corpus)))


def edit(corpus, match, change):
    connect().write(f"MATCH (n:{match}) WHERE n.corpus = $corpus {change}", corpus=corpus)


def count(label, corpus):
    query = f"MATCH (n:{label} {{corpus: $corpus}}) RETURN count(n)"
    return connect().rows(query, corpus=corpus)[0][0]


def test_nodes_answer_as_python_does_and_topics_keep_their_ids(dropped, monkeypatch):
    works, links = random_corpus()
    first = works.at[0, "author_ids"][0]
    # At first, the works on bones are the fewest.
    early = works[(works["year"] < 2005) & ((works.index % 3 > 0) | (works.index < 150))]
    citedyn.load("table", early, links, corpus=dropped, outside=False)
    assert teams(dropped) == dict(zip(early["id"], early["authors"], strict=True))
    assert find_corpus(dropped).record["groups"] == ["Author", "Venue", "Institution"]
    citedyn.stats(dropped)
    before = citedyn.export(dropped).set_index("id")
    edit(dropped, f"Author {{id: '{first}'}}", "SET n.mine = 1")

    citedyn.load("table", works, links, corpus=dropped, add=True)
    assert teams(dropped) == dict(zip(works["id"], works["authors"], strict=True))
    assert "Topic" not in find_corpus(dropped).record["groups"]
    citedyn.stats(dropped)
    after = citedyn.export(dropped).set_index("id")
    linked = before.dropna(subset="topic").index
    kept = before.loc[linked, ["topic", "community"]] == after.loc[linked, ["topic", "community"]]
    assert kept["topic"].mean() > max(0.5, kept["community"].mean())
    assert after["community"].value_counts().sort_index().is_monotonic_decreasing
    assert after.groupby("topic")["community"].nunique().max() == 1
    assert count("Topic", dropped) == after["topic"].nunique()
    assert citedyn.query("MATCH (a:Author) WHERE a.mine = 1 RETURN a.id AS id")["id"][0] == first

    memory = citedyn.pull(dropped)
    citedyn.groups(dropped, "venue")  # checks the corpus, which is not pulled from here on
    monkeypatch.setattr(CypherQueries, "corpus", property(lambda self: pytest.fail("pulled")))
    for kind, node in NODES.items():
        for options in ({}, {"sort": "top10_share", "limit": 2}):
            stored, computed = (citedyn.groups(c, kind, **options) for c in (dropped, memory))
            pd.testing.assert_frame_equal(stored, computed, check_dtype=False, rtol=1e-4)
            assert stored.attrs == computed.attrs
        stored, computed = (citedyn.group(c, stored.at[0, "id"]) for c in (dropped, memory))
        for table in ("works", "career"):
            pd.testing.assert_frame_equal(stored.pop(table), computed.pop(table), check_dtype=False)
        pd.testing.assert_frame_equal(pd.DataFrame([stored]), pd.DataFrame([computed]), rtol=1e-4)
        given = {"corpus": dropped, "label": node.label, "sort": "top10_share", "id": stored["id"]}
        as_written = citedyn.query(cypher("groups"), given | {"least": 5, "limit": 1})
        assert as_written["id"].tolist() == [stored["id"]]
        assert len(citedyn.query(cypher("group_works"), given)) == stored["publications"]
    shared = citedyn.query(cypher("coauthors"), {"corpus": dropped, "id": first, "limit": 99})
    others = works["author_ids"][works["author_ids"].map(lambda ids: first in ids)].explode()
    assert dict(shared[["id", "shared"]].to_numpy()) == dict(others.value_counts().drop(first))


def test_edits_and_corrections_reach_the_nodes(dropped, cli, tmp_path):
    citedyn.save(in_memory(*BY_HAND), dropped)
    edit(dropped, "Publication {id: 'a'}", "SET n.topic = 'mine'")
    with pytest.warns(CitedynWarning, match="'topic' is kept as 'user_topic'"):
        citedyn.stats(dropped)
    assert citedyn.show(dropped, "a").loc[0, ["user_topic", "self_citations"]].tolist() == [
        "mine",
        2,
    ]
    assert "Ann Lee" in cli("groups", dropped) and "By year" in cli("show", dropped, "ann lee")

    edit(dropped, "Publication {id: 'a'}", "SET n.authors = ['Di Roy', 'Ann Lee']")
    shown = citedyn.show(dropped, "a")
    assert "self_citations" not in shown and "beauty" in shown
    assert citedyn.group(dropped, "Di Roy", "author")["citations"] == 3
    with pytest.warns(CitedynWarning, match="out of date: Author"):
        citedyn.query("MATCH (a:Author {corpus: $corpus}) RETURN a.name", {"corpus": dropped})
    citedyn.stats(dropped)
    assert teams(dropped)["a"] == ["Di Roy", "Ann Lee"]

    (tmp_path / "names.txt").write_text("label\treplace by\ncy ode\tAnn Lee\n")
    cli("thesaurus", dropped, tmp_path / "names.txt")
    assert (count("Author", dropped), teams(dropped)["c"]) == (3, ["Bo Zhu", "Ann Lee"])
    assert cli("show", dropped, "a", "--json")["self_citations"] == 2
    citedyn.save(citedyn.pull(dropped), f"{dropped} copy")
    assert cli("groups", f"{dropped} copy", "--json") == cli("groups", dropped, "--json")
    assert citedyn.corpora().set_index("name").at[f"{dropped} copy", "stats"]
    citedyn.drop(f"{dropped} copy")
    citedyn.load(
        "table",
        pd.DataFrame({"id": ["a", "b"], "year": [2000, 2001]}),
        pd.DataFrame({"citing": ["b"], "cited": ["a"]}),
        corpus=dropped,
        replace=True,
    )
    for name in (dropped, f"{dropped} copy"):
        assert [count(node.label, name) for node in NODES.values()] == [0] * 4
