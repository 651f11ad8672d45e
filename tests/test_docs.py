"""The docs' commands and queries run, and their links lead somewhere."""

import re

import pytest

import citedyn
from scripts.write_reference import REFERENCE, render
from tests.data import needs_data
from tests.manual import ROOT, follow, released_manual, todays_manual

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_command_reference_is_current():
    assert REFERENCE.read_text(encoding="utf-8") == render(), "run scripts/write_reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@needs_data
def test_the_tutorial_and_then_the_cookbook(server, cli, tmp_path, monkeypatch):
    then, now = released_manual(), todays_manual()
    if then and then.tutorial == now.tutorial:
        pytest.skip("tests/graph/test_release.py runs these same commands, and this cookbook")
    follow(now, cli, tmp_path, monkeypatch)


def test_the_demo_says_it_is_simulated_and_spares_a_corpus_named_demo(cli, load_graph, tmp_path):
    load_graph("demo", {"a": 2000, "b": 2001}, [("b", "a")])
    printed = cli("demo", "--out", tmp_path)
    assert "demo-2 is a SIMULATED corpus" in printed and "citedyn browse" in printed
    assert "<svg" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert len(citedyn.export("demo")) == 2
