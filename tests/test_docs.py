"""The docs' commands and queries run, and their links lead somewhere."""

import re

import numpy as np
import pandas as pd
import pytest
from typer.main import get_command

import citedyn
from benchmarks.corpora import DATA
from citedyn.cli.main import app
from citedyn.platform.analysis.grouping import groups_of
from scripts.write_reference import REFERENCE, render
from tests.data import needs_data
from tests.groups.teams import with_pandas
from tests.manual import ROOT, follow, further_blocks, todays_manual

COMMANDS = get_command(app)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_command_reference_is_current():
    assert REFERENCE.read_text(encoding="utf-8") == render(), "run scripts/write_reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    targets = [(page.parent / file if file else page, anchor) for file, anchor in links]
    assert [file for file, _ in targets if not file.exists()] == []
    assert [anchor for file, anchor in targets if anchor and anchor not in anchors(file)] == []


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall("^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def assert_exists_with_its_flags(line):
    command, words = COMMANDS, line.split()
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    flags = {flag for option in command.params for flag in option.opts + option.secondary_opts}
    assert {word for word in words if word.startswith("--")} <= flags, line


def test_the_commands_of_the_examples_exist_with_their_flags():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES if page != REFERENCE)
    blocks = "".join(re.findall(r"^```sh\n(.*?)^```", manual, re.DOTALL | re.MULTILINE))
    lines = re.findall(r"\bcitedyn ([^#\n]+)", blocks)
    assert len(lines) > 50
    for line in lines:
        assert_exists_with_its_flags(line)


def test_the_commands_for_the_papers_exist_with_their_flags():
    rows = (ROOT / "docs/papers.md").read_text(encoding="utf-8").partition("|---|")[2]
    lines = [line for line in re.findall("`(.+?)`", rows) if not line.startswith(("python", "-"))]
    assert len(lines) > 50
    for line in lines:
        assert_exists_with_its_flags(line)


@needs_data
def test_the_tutorial_and_then_the_cookbook(server, cli, tmp_path, monkeypatch):
    if further_blocks() is not None:
        pytest.skip("tests/graph/test_release.py runs these same commands, and this cookbook")
    follow(todays_manual(), cli, tmp_path, monkeypatch)


@needs_data
@pytest.mark.slow
def test_the_tutorials_study_of_archaeology_agrees_with_pandas(monkeypatch):
    (_, code), names = todays_manual().tutorial[-1], {}
    monkeypatch.setenv("DATA", str(DATA))
    exec(code, names)
    assert len(code.splitlines()) < 15 and len(names["rising"]) and len(names["teams"]) == 6
    corpus = names["corpus"]
    for by in ("author", "venue"):
        groups = groups_of(corpus, by)
        members = pd.Series(groups.ids.take(groups.group), corpus.ids.take(groups.publication))
        expected = with_pandas(corpus, by, memberships=members)
        found = citedyn.groups(corpus, by).set_index("id").loc[expected.index, list(expected)]
        np.testing.assert_allclose(found, expected, atol=1e-9)


def test_the_demo_says_it_is_simulated_and_spares_a_corpus_named_demo(cli, load_graph, tmp_path):
    load_graph("demo", {"a": 2000, "b": 2001}, [("b", "a")])
    printed = cli("demo", "--out", tmp_path)
    assert "demo-2 is a SIMULATED corpus" in printed and "citedyn browse" in printed
    assert "<svg" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert len(citedyn.export("demo")) == 2
