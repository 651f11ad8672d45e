import numpy as np
import pandas as pd
import pytest

import citedyn
from citedyn import CitedynError
from citedyn.cypher import FOLDER
from citedyn.platform.graph import free_query
from citedyn.platform.graph.catalog import find_corpus

NASTY = '=1+1 [x] "Müller" \\ \'}) DETACH DELETE (p) //\n<b>日本</b>'
WORKS = [
    {"id": "007", "year": 1990, "title": "Root of the tree"},
    {"id": "7", "year": 1991, "title": NASTY},
    {"id": "b", "year": 1993, "title": "Branch of the tree"},
    {"id": "c", "year": 1993, "title": "Leaf"},
    {"id": "u", "year": None, "title": "Undated"},
]
EDGES = [("7", "007"), ("b", "007"), ("c", "007"), ("c", "b"), ("u", "c")]


@pytest.fixture(scope="module")
def tree(load_graph):
    load_graph("other tree", WORKS, [("b", "7")])
    return load_graph("tree", WORKS, EDGES, system="law")


def test_show_gives_text_back_unchanged(tree, cli):
    shown = cli("show", tree, "7", "--json")
    assert (shown["title"], shown["year"], shown["references"]) == (NASTY, 1991, 1)
    assert citedyn.show(tree, "007").at[0, "citations"] == 3
    assert "[x]" in cli("show", tree, "7")


def test_history_counts_quiet_years(tree):
    history = citedyn.history(tree, "007")
    assert history.to_numpy().tolist() == [[1990, 0], [1991, 1], [1992, 0], [1993, 2]]


def test_search_takes_an_id_and_any_text(tree):
    found = (list(citedyn.search(tree, text)["id"]) for text in ("007", "tree", NASTY))
    assert list(found) == [["007"], ["007", "b"], ["7"]]


@pytest.mark.parametrize(
    ("options", "found"),
    [
        ({}, {"007": 1, "c": 1}),
        ({"direction": "in"}, {"c": 1}),
        ({"direction": "out", "hops": 5}, {"007": 1}),
        ({"hops": 2}, {"007": 1, "c": 1, "7": 2, "u": 2}),
        ({"hops": 2, "until": 1991}, {"007": 1, "7": 2}),
        ({"since": 1993}, {"c": 1}),
    ],
)
def test_neighbours(tree, options, found):
    rows = citedyn.neighbours(tree, "b", **options)
    assert dict(zip(rows["id"], rows["hops"], strict=True)) == found


def test_neighbours_counts_what_it_leaves_out(tree):
    rows = citedyn.neighbours(tree, "007", limit=1)
    assert (list(rows["relation"]), rows.attrs["left_out"]) == (["cites"], 2)


def test_top_by_citations_needs_no_statistics(tree, cli):
    assert cli("top", tree, "--limit", 1, "--json") == [
        {"id": "007", "title": "Root of the tree", "year": 1990, "citations": 3}
    ]
    assert list(citedyn.top(tree, exclude=["007"], limit=2)["id"]) == ["b", "c"]


def test_a_missing_step_is_named(tree):
    with pytest.raises(CitedynError, match="citedyn stats tree"):
        citedyn.top(tree, "beauty")
    with pytest.raises(CitedynError, match="citedyn fit tree --model ccm"):
        citedyn.similar(tree, "b")


def test_unknown_names_are_explained(tree, refusal):
    assert "no corpus named 'nope'" in refusal("top", "nope")
    assert "citedyn search tree" in refusal("show", tree, "nope")


@pytest.mark.parametrize(
    "text",
    [
        "CREATE (:Stray)",
        "MATCH (p:Case) SET p.stray = 1",
        "CALL db.createLabel('Stray')",
        "CREATE INDEX FOR (s:Stray) ON (s.x)",
        "CALL gds.graph.export('g', {dbName: 'stray'})",
        "CREATE USER stray SET PASSWORD 'long enough'",
    ],
)
def test_query_is_read_only(tree, text):
    with pytest.raises(CitedynError, match="--write"):
        citedyn.query(text)


def test_query_parameters_and_writes(tree, cli):
    text = "MATCH (p:Case {corpus: $corpus, id: $id}) WHERE p.year > $year RETURN p.year AS year"
    parameters = ["--param", "corpus=tree", "--param", "id=7", "--param", "year=1990"]
    assert cli("query", text, *parameters, "--json") == [{"year": 1991}]
    made = cli("query", "CREATE (n:Note {a: 1}) WITH n, n.a AS a DELETE n RETURN a", "--write")
    assert "1" in made


def test_export(tree, tmp_path):
    citedyn.export(tree, tmp_path / "all.parquet")
    citedyn.export(tree, tmp_path / "all.csv")
    assert pd.read_parquet(tmp_path / "all.parquet")["title"][1] == NASTY
    text = pd.read_csv(tmp_path / "all.csv", dtype={"id": str})
    assert list(text["id"]) == [work["id"] for work in WORKS]
    assert text["title"][1] == f"'{NASTY}"
    edges = citedyn.export(tree, citations=True)
    assert sorted(map(tuple, edges.to_numpy())) == sorted(EDGES)
    with pytest.raises(CitedynError, match=r"\.csv or \.parquet"):
        citedyn.export(tree, tmp_path / "all.xls")


def test_library_files_run_as_they_are(tree):
    rows = citedyn.query((FOLDER / "history.cypher").read_text(), {"corpus": tree, "id": "007"})
    assert rows.equals(citedyn.history(tree, "007"))


def test_real_corpora_match_their_published_counts(scotus, hepth):
    corpora = citedyn.corpora().set_index("name")
    counts = ["publications", "citations", "partial_year"]
    assert list(corpora.loc[scotus, counts]) == [30_288, 216_738, 2002]
    assert list(corpora.loc[hepth, counts]) == [27_770, 352_807 - 39, 2003]
    top = citedyn.top(scotus, limit=3)
    assert list(top["id"]) == ["26191", "23601", "1016"]
    assert list(top["citations"]) == [248, 221, 196]


def test_similar_finds_the_true_nearest(scotus, vis):
    citedyn.fit(vis, "ccm")
    citedyn.fit(scotus, "ccm")
    table = citedyn.export(scotus)
    table = table[table["ccm_placed"].astype(bool)]
    vectors, ids = np.stack(table["ccm_embedding"]), table["id"].to_numpy()
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-4)
    assert (table["ccm_fitness"] > 0).all()
    stored, hits = find_corpus(scotus), []
    stored.await_index(stored.record["vector_index"])
    for position in np.random.default_rng(0).choice(len(ids), 200, replace=False):
        truth = ids[np.argsort(-vectors @ vectors[position])[1:11]]
        found = citedyn.similar(scotus, ids[position])["id"]
        assert set(found) <= set(ids)
        hits.append(np.isin(truth, found).mean())
    assert np.mean(hits) >= 0.99
    titles = " ".join(citedyn.similar(scotus, "23601", limit=20)["title"])
    assert "Escobedo" in titles


def test_awkward_results_and_parameters(tree, cli, tmp_path, monkeypatch):
    cli("query", "UNWIND [1, 'a', null] AS x RETURN x", "--out", tmp_path / "mixed.parquet")
    assert list(pd.read_parquet(tmp_path / "mixed.parquet")["x"][:2]) == ["1", '"a"']
    with pytest.raises(CitedynError, match="64 bits"):
        citedyn.top(tree, limit=2**70)
    with pytest.raises(CitedynError, match="end the name with"):
        cli("query", "CREATE (:Stray)", "--write", "--out", "rows.txt")
    assert citedyn.query("MATCH (s:Stray) RETURN s").empty
    monkeypatch.setattr(free_query, "MOST_CHARACTERS", 10_000)
    with pytest.raises(CitedynError, match="add a LIMIT"):
        citedyn.query("UNWIND range(1, 100000) AS x RETURN x")


def test_a_lone_id_is_not_read_as_letters(tree):
    assert "007" not in set(citedyn.top(tree, exclude="007")["id"])
