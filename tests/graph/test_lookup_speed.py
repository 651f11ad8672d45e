"""What makes look-ups quick: the modules that they leave out, and the leaders of rankings."""

import inspect
import json
import subprocess
import sys

import pandas as pd
import pytest
from typer.testing import CliRunner

import citedyn
from benchmarks.generated import generate
from citedyn import CitedynError
from citedyn.cli.main import app
from citedyn.platform.analysis.schema import RANKED
from citedyn.platform.graph import leaders
from citedyn.platform.graph.store import Store, connect

HEAVY = {"numpy", "pandas", "pyarrow", "scipy", "torch", "duckdb", "matplotlib", "requests"}
NAME = "quick"
# Each command runs as it does for a user, and then the modules that are loaded are listed.
SCRIPT = """
import json, sys
from citedyn.cli.main import run
for sys.argv[1:] in json.loads(sys.argv[1]):
    try:
        run()
    except SystemExit as stop:
        assert not stop.code
    print("LOADED", *sorted({name.partition(".")[0] for name in sys.modules}))
"""


@pytest.fixture(scope="module")
def memory():
    network = generate(600, 5_000)
    works = pd.DataFrame(
        {"id": range(602), "year": pd.array([*network.years, None, None], "Int64")}
    )
    works["title"] = [f"Work number{n % 7}" for n in works["id"]]
    links = pd.DataFrame({"citing": [*network.citing, 600], "cited": [*network.cited, 601]})
    corpus = citedyn.read(works, links)
    citedyn.stats(corpus)
    citedyn.fit(corpus, "ccm")
    citedyn.forecast(corpus, years=1)
    return corpus


@pytest.fixture(scope="module")
def stored(memory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(leaders, "FEWEST_PUBLICATIONS", 0)
        patch.setattr(leaders, "FEWEST_BY_YEAR", 0)
        patch.setattr(leaders, "KEPT", 6)
        citedyn.save(memory, NAME, replace=True)
        yield NAME


def in_a_process(*commands):
    """What each command prints, and the packages that are loaded after it."""
    run = [sys.executable, "-c", SCRIPT, json.dumps(commands)]
    printed, answers = subprocess.run(run, capture_output=True, text=True, check=True).stdout, []
    for _ in commands:
        text, _, printed = printed.partition("LOADED ")
        loaded, _, printed = printed.partition("\n")
        answers.append((text, set(loaded.split())))
    return answers


def test_lookups_print_the_same_without_the_heavy_libraries(stored):
    citedyn.similar(stored, "300")
    commands = [
        ["corpora"],
        ["db", "status"],
        ["search", stored, "numbr3"],
        ["search", stored, "zebra", "--json"],
        ["top", stored, "--by", "ccm_fitness", "--limit", "5"],
        ["top", stored, "--by", "year", "--json"],
        ["neighbours", stored, "300", "--hops", "2"],
        ["cocited", stored, "300"],
        ["coupled", stored, "300"],
        ["beauties", stored],
        ["sources", stored, "300"],
        ["query", "UNWIND [1, null] AS n RETURN n, 'a' AS a"],
        ["similar", stored, "300"],
        ["show", stored, "300"],
        ["show", stored, "601", "--json"],
    ]
    expected = [CliRunner().invoke(app, command).stdout for command in commands]
    assert "Forecast" in expected[-2]
    for command, text, (printed, loaded) in zip(
        commands, expected, in_a_process(*commands), strict=True
    ):
        assert printed == text
        assert loaded & HEAVY == ({"pyarrow"} if command[0] == "show" else set()), command


def test_help_and_version_import_no_driver():
    (_, _), (version, loaded) = in_a_process(["--help"], ["--version"])
    assert version.startswith("citedyn 0.") and not loaded & {*HEAVY, "neo4j"}


def test_a_lookup_that_must_check_the_corpus_again_can_pull_it(stored, tmp_path):
    expected = CliRunner().invoke(app, ["show", stored, "300", "--json"]).stdout
    connect().write("CREATE (n:Note) DELETE n CREATE (:Passing)")
    connect().write("MATCH (n:Passing) DELETE n")
    out = str(tmp_path / "top.csv")
    (printed, loaded), _ = in_a_process(
        ["show", stored, "300", "--json"], ["top", stored, "--out", out]
    )
    assert printed == expected and "numpy" in loaded
    assert list(pd.read_csv(out, dtype=str)["id"]) == list(citedyn.top(stored)["id"])


@pytest.fixture
def scans(monkeypatch):
    """The rankings that read every node."""
    asked, table = [], Store.table

    def recorded(store, query, /, **parameters):
        asked.extend([query] * ("among" not in parameters))
        return table(store, query, **parameters)

    monkeypatch.setattr(Store, "table", recorded)
    return asked


def test_leaders_give_every_ranking_with_its_ties(memory, stored, scans):
    middle = int(memory.years[300])
    periods = [{}, {"since": middle}, {"until": middle}, {"since": middle, "until": middle}]
    for by in [name for name in RANKED if name in memory.results.finished]:
        first = citedyn.top(memory, by, limit=1)["id"]
        for options in [*({**p, "limit": 6} for p in periods), {"exclude": first, "limit": 5}]:
            found, expected = (citedyn.top(c, by, **options)["id"] for c in (stored, memory))
            assert list(found) == list(expected), (by, options)
    found, expected = (citedyn.beauties(c, limit=6) for c in (stored, memory))
    assert found.to_dict("list") == expected.to_dict("list") and len(found) and not scans
    assert list(citedyn.top(stored, limit=7)["id"]) == list(citedyn.top(memory, limit=7)["id"])
    assert len(scans) == 1


def test_leaders_are_never_stale(memory, stored, scans):
    def first(by):
        return citedyn.top(stored, by, limit=1).at[0, "id"]

    one = "MATCH (p:Publication {corpus: 'quick', id: $id}) "
    leader, second = citedyn.top(memory, "pagerank", limit=2)["id"]
    connect().write(one + "SET p.pagerank = 0", id=leader)  # as in Neo4j Browser
    assert first("pagerank") == second
    citedyn.query(one + "SET p.beauty = 1e6", {"id": "599"}, write=True)
    assert first("beauty") == "599"
    citedyn.stats(stored, exclude=first("c5"))
    del scans[:]
    assert first("c5") == citedyn.top(memory, "c5", limit=2).at[1, "id"] and not scans
    citedyn.query(one + "DETACH DELETE p", {"id": leader}, write=True)
    with pytest.raises(CitedynError, match="citedyn stats"):
        first("c5")


WITH_LIMITS = {
    name: inspect.signature(function)
    for name in citedyn.__all__
    if inspect.isfunction(function := getattr(citedyn, name))
    if {"limit", "corpus"} <= {*inspect.signature(function).parameters}
}


@pytest.mark.parametrize("name", WITH_LIMITS)
def test_a_bad_limit_is_refused(memory, name):
    given = {"id": "300", "text": "work", "references": ["300"], "by": "year", "years": 1}
    parameters = WITH_LIMITS[name].parameters
    options = {key: value for key, value in given.items() if key in parameters}
    for limit in (-1, 0, 2.5, "3", True):
        with pytest.raises(CitedynError, match="Cannot list"):
            getattr(citedyn, name)(memory, **options, limit=limit)


def test_a_limit_of_none_lists_all(stored, memory):
    assert len(citedyn.top(memory, limit=None)) == len(memory)
    assert len(citedyn.search(stored, "work", limit=None)) > 600


def test_a_smaller_corpus_notes_only_its_overall_leaders(memory, stored, name, monkeypatch):
    monkeypatch.setattr(leaders, "FEWEST_BY_YEAR", len(memory) + 1)
    citedyn.save(memory, name, replace=True)
    first_year = int(memory.years[0])
    for period in ({}, {"since": first_year + 5}, {"until": first_year + 1}):
        found, expected = (citedyn.top(c, limit=5, **period)["id"] for c in (name, memory))
        assert list(found) == list(expected)
