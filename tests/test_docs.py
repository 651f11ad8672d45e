"""The docs' commands and queries run, and their links lead somewhere."""

import re
import shlex
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import citedyn
from benchmarks.corpora import DATA
from scripts.write_reference import REFERENCE, render
from tests.data import needs_data

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def test_the_command_reference_is_current():
    assert REFERENCE.read_text(encoding="utf-8") == render(), "run scripts/write_reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@needs_data
def test_the_tutorial_and_then_the_cookbook(server, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATA", str(DATA))
    for name in {"scotus", "hepth", "pst"} & set(citedyn.corpora()["name"]):
        citedyn.drop(name)
    printed = []
    for language, code in blocks("tutorial.md"):
        if language == "python":
            exec(code, {})
            continue
        for line in code.splitlines():
            program, *words = (word.replace("$DATA", str(DATA)) for word in shlex.split(line))
            if program == "citedyn":
                printed.append(cli(*words))
            else:
                subprocess.run([program, *words], check=True)
    assert "Detroit Timber" in printed[2] and "Detroit Timber" not in printed[3]
    assert pd.read_csv("papers.csv").equals(pd.read_csv(DATA / "hepth/papers.csv"))
    cases = citedyn.export("scotus", embeddings=False).query("1990 <= year <= 1999")
    assert set(pd.read_csv("nineties.csv", dtype=str)["id"]) == set(cases["id"])

    queries = [code for language, code in blocks("schema.md") if language == "cypher"]
    assert queries and [query for query in queries if citedyn.query(query).empty] == []


def test_the_demo_says_it_is_simulated_and_spares_a_corpus_named_demo(cli, load_graph, tmp_path):
    load_graph("demo", {"a": 2000, "b": 2001}, [("b", "a")])
    printed = cli("demo", "--out", tmp_path)
    assert "demo-2 is a SIMULATED corpus" in printed and "citedyn browse" in printed
    assert "<svg" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert len(citedyn.export("demo")) == 2
