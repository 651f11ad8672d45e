"""A real managed Neo4j for each worker, for the tests that need a server, and corpora to put in it.

A test is marked `server` if it is in tests/graph or uses the fixture `server`, as the stored
corpora do. `pytest -m quick` runs all others that are not marked `slow`.
Set CITEDYN_TEST_HOME to keep the server, and the real corpora in it, between runs.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from typer.testing import CliRunner

import citedyn
from benchmarks.corpora import FILES
from citedyn.cli.main import app
from citedyn.errors import name_flags
from citedyn.platform.graph.managed.server import ManagedServer
from tests.data import require_data
from tests.graph.looking import stored_names
from tests.tables import tables_of

name_flags(on_command_line=True)  # tests/test_messages.py has the wording of the library
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

UNMARKED = "This test starts the server. Use the fixture `server`, or @pytest.mark.server."


def pytest_configure(config):
    # The servers here live too briefly to repay Java's optimising compiler.
    os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
    if config.getoption("numprocesses"):  # the workers' idle threads would spin against each other
        os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        if "server" in item.fixturenames or Path(__file__).with_name("graph") in item.path.parents:
            item.add_marker("server")
        if not {"server", "slow"} & {mark.name for mark in item.iter_markers()}:
            item.add_marker("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """A hook, since a fixture would not reach the fixtures of a wider scope."""
    with pytest.MonkeyPatch.context() as patch:
        if not item.get_closest_marker("server"):
            patch.setattr(ManagedServer, "start", lambda self: pytest.fail(UNMARKED))
        return (yield)


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory, worker_id):
    """Keeps every test away from the developer's own store. The server starts on first need."""
    kept = os.environ.get("CITEDYN_TEST_HOME")
    folder = Path(kept, worker_id) if kept else tmp_path_factory.mktemp("citedyn home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CITEDYN_HOME", str(folder))
        for name in [name for name in os.environ if name.startswith("CITEDYN_NEO4J_")]:
            patch.delenv(name)
        yield folder
    if not kept:
        ManagedServer(folder.resolve()).stop()


@pytest.fixture(autouse=True)
def _no_server_in_subprocesses(request, home):
    if request.node.get_closest_marker("server"):
        yield
        return
    unused = home / "without a server"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CITEDYN_HOME", str(unused))
        yield
    if unused.is_dir() and (started := ManagedServer(unused.resolve())).running():
        started.stop()
        pytest.fail(UNMARKED)


@pytest.fixture(scope="session")
def server():
    """Marks the tests that use it, directly or through another fixture."""


@pytest.fixture(scope="session")
def load_graph(server):
    """load_graph(name, {id: year} or a list of row dicts, [(citing, cited), ...]) -> name"""

    def load(name, publications, citations, system="science"):
        tables = tables_of(publications, citations)
        citedyn.load("table", *tables, corpus=name, system=system, replace=True)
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
    if name not in stored_names():
        citedyn.load("table", *FILES[name], corpus=name, system=system)
    return name


@pytest.fixture(scope="session")
def scotus(server):
    """Shared by many tests: add statistics and default fits, and change nothing else."""
    return _real("scotus", "law")


@pytest.fixture(scope="session")
def hepth(server):
    return _real("hepth", "science")


@pytest.fixture(scope="session")
def vis(server):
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


@pytest.fixture(scope="session")
def browser():
    """Shared, since a process can run only one Playwright."""
    from playwright.sync_api import sync_playwright

    from tests.browse.running import CHROMIUM, QUIET

    if CHROMIUM is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
