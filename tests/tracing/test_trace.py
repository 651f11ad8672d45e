import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import citedyn
from citedyn.cli.main import app
from citedyn.platform.graph.catalog import find_corpus
from tests.tracing.papers import BODY, ENTRIES, entry, section, tei, untargeted


def test_the_source_comes_first_with_its_sentence(cli, paper):
    rows = cli("trace", paper, "--json")
    assert sorted(row["entry"] for row in rows) == ["b0", "b1", "b2"]
    assert (rows[0]["paper"], rows[0]["title"]) == ("sparse", "Attention networks for documents")
    assert rows[0]["sentence"].startswith("Inspired by Vance et al. [2], we propose")
    assert 1 > rows[0]["score"] > 0.5 > rows[1]["score"] >= rows[2]["score"] > 0
    assert "sparse: 3 references" in cli("trace", paper)


def test_tracing_needs_no_database_or_training_library(paper):
    heavy = "{'neo4j', 'torch', 'lightgbm', 'sklearn'}"
    script = f"import citedyn, sys; citedyn.trace(sys.argv[1]); print({heavy} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", script, paper], capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stderr


def test_bad_files_do_not_lose_the_others(paper):
    paper.with_name("cut.xml").write_bytes(paper.read_bytes()[:300])
    paper.with_name("plain.xml").write_bytes(tei(BODY, []))
    result = CliRunner().invoke(app, ["trace", str(paper.parent), "absent.xml", "--json"])
    assert [row["paper"] for row in json.loads(result.stdout)] == ["sparse"] * 3
    assert result.exit_code == 1
    for message in ("cut.xml is not complete", "plain.xml has no bibliography", "read absent.xml"):
        assert message in result.stderr
    with pytest.warns(match="2 of the 3 files could not be traced"):
        assert len(citedyn.trace(paper.parent).attrs["failures"]) == 2


@pytest.mark.parametrize("body", ["", section("Introduction", f"See {untargeted('?')}.")])
def test_without_mentions_the_titles_decide(body, paper):
    paper.write_bytes(tei(body, ENTRIES))
    with pytest.warns(match="no citation in the text points to an entry"):
        found = citedyn.trace(paper)
    assert found["entry"][0] == "b1"
    assert found["sentence"].isna().all()


def test_a_single_empty_entry(paper):
    paper.write_bytes(tei("", ["<biblStruct/>"], title=""))
    (score,) = citedyn.trace(paper)["score"]
    assert 0 < score < 1


def test_a_new_paper_joins_a_corpus_without_changing_its_history(load_graph, name, paper):
    rows = [{"id": "a", "year": 2017, "title": "Attention Networks for Documents."}]
    rows.append({"id": "b", "year": 2018, "title": "Attention networks for documents and images"})
    load_graph(name, rows, [("b", "a")])
    found = citedyn.trace(paper, corpus=name)
    assert found["score"].equals(citedyn.trace(paper)["score"])
    (edge,) = citedyn.sources(name, found["paper_id"][0]).to_dict("records")
    assert (edge["id"], edge["origin"], edge["score"]) == ("a", "predicted", found["score"][0])
    assert citedyn.show(name, found["paper_id"][0])["year"].isna().all()

    title = "Attention 'networks' \\ for \"documents\" (文書)"
    paper.write_bytes(tei(BODY, [ENTRIES[0], entry(1, title, year=2016), ENTRIES[2]]))
    citedyn.trace(paper, paper, corpus=name)
    edges = citedyn.sources(name, found["paper_id"][0])
    assert edges[["title", "year"]].to_numpy().tolist() == [[title, 2016]]
    assert find_corpus(name).record["publications"] == 4


def test_a_source_joins_the_work_that_the_corpus_has(load_graph, name, paper):
    rows = [
        {"id": "a", "year": 2018, "title": "DocNet - Attention Networks for Documents"},
        {"id": "b", "year": 2017, "title": "Aufmerksamkeit", "doi": "10.5555/Att"},
    ]
    load_graph(name, rows, [("a", "b")])
    identified = ENTRIES[1].replace("</monogr>", '<idno type="DOI">10.5555/att</idno></monogr>')
    unknown = entry(1, "Attention for other documents")
    for source, id_, size in ((unknown, "tei:", 4), (ENTRIES[1], "a", 3), (identified, "b", 3)):
        paper.write_bytes(tei(BODY, [ENTRIES[0], source, ENTRIES[2]]))
        assert citedyn.trace(paper, corpus=name)["stored_as"][0].startswith(id_)
        assert find_corpus(name).record["publications"] == size
        assert len(citedyn.pull(name)) == size
