"""One real managed Neo4j for the whole run, and corpora to put in it.

Set CITEDYN_TEST_HOME to keep that server, and the real corpora in it, between runs.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings
from typer.testing import CliRunner

import citedyn
from benchmarks.corpora import FILES
from citedyn.cli.main import app
from citedyn.errors import name_flags
from tests.data import require_data

name_flags(on_command_line=True)  # tests/test_messages.py has the wording of the library
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Keeps every test away from the developer's own store. The server starts on first need."""
    from citedyn.platform.graph.managed.server import ManagedServer

    kept = os.environ.get("CITEDYN_TEST_HOME")
    folder = Path(kept) if kept else tmp_path_factory.mktemp("citedyn home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CITEDYN_HOME", str(folder))
        for name in [name for name in os.environ if name.startswith("CITEDYN_NEO4J_")]:
            patch.delenv(name)
        yield folder
    if not kept:
        ManagedServer(folder.resolve()).stop()


@pytest.fixture(scope="session")
def load_graph(tmp_path_factory):
    """load_graph(name, {id: year} or a list of row dicts, [(citing, cited), ...]) -> name"""

    def load(name, publications, citations, system="science"):
        if isinstance(publications, dict):
            publications = [{"id": id_, "year": year} for id_, year in publications.items()]
        folder = tmp_path_factory.mktemp("graph")
        files = folder / "publications.parquet", folder / "citations.parquet"
        pd.DataFrame(publications).astype({"id": str, "year": "Int64"}).to_parquet(files[0])
        pd.DataFrame(citations, columns=["citing", "cited"], dtype=str).to_parquet(files[1])
        citedyn.load("table", *files, corpus=name, system=system, replace=True)
        return name

    return load


@pytest.fixture
def name(request):
    """A corpus name of this test's own."""
    return re.sub(r"\W+", "_", request.node.name)[-90:]


@pytest.fixture(scope="session")
def real_data():
    require_data()


def _real(name, system):
    require_data()
    if name not in set(citedyn.corpora()["name"]):
        citedyn.load("table", *FILES[name], corpus=name, system=system)
    return name


@pytest.fixture(scope="session")
def scotus():
    """Shared by many tests: add statistics and default fits, and change nothing else."""
    return _real("scotus", "law")


@pytest.fixture(scope="session")
def hepth():
    return _real("hepth", "science")


@pytest.fixture(scope="session")
def vis():
    return _real("vis", "science")


@pytest.fixture(scope="session")
def cli():
    """cli("top", name, "--json") runs in this process; returns the JSON, or else the text."""

    def run(*arguments):
        result = CliRunner().invoke(app, [str(a) for a in arguments], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    return run


@pytest.fixture(scope="session")
def refusal():
    """refusal("top", "nope", VARIABLE="x") runs a real process that must fail; returns stderr."""

    def run(*arguments, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "citedyn", *map(str, arguments)],
            env={**os.environ, **{key: str(value) for key, value in environment.items()}},
            capture_output=True,
            text=True,
        )
        assert done.returncode != 0, done.stdout
        assert "Traceback" not in done.stderr, done.stderr
        return done.stderr

    return run
