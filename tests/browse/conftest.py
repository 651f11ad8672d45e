"""Small corpora whose every answer can be read off their lists, and a browser to see them in."""

from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import citedyn
from citedyn.platform.views.explorer.app import create_app
from tests.browse.running import Explorer
from tests.browse.small import CITATIONS, PUBLICATIONS, SOURCES, two_literatures
from tests.graph.looking import by_driver
from tests.tables import in_memory

expect.set_options(timeout=30_000)

_ADD_SOURCES = """
UNWIND $sources AS row
MATCH (a:Publication {corpus: $corpus, id: row[0]}), (b:Publication {corpus: $corpus, id: row[1]})
CREATE (a)-[:HAS_SOURCE {origin: row[2], score: row[3]}]->(b)
"""


@pytest.fixture(scope="package")
def bare(load_graph):
    """Loaded and nothing more. It has the same ids as `analysed`, which must never leak in."""
    return load_graph("browse bare", PUBLICATIONS, CITATIONS, system="patents")


@pytest.fixture(scope="package")
def analysed(load_graph, bare):
    name = load_graph("browse.analysed", PUBLICATIONS, CITATIONS)
    by_driver(_ADD_SOURCES, name, sources=SOURCES)
    citedyn.stats(name)
    citedyn.fit(name, "ccm")
    citedyn.forecast(name, years=2)
    return name


@pytest.fixture(scope="package")
def hub(load_graph):
    """1,500 works cite the hub, 599 of them in 1999. One of those is cited itself."""
    years = {f"c{number}": 1999 if number < 599 else 2000 + number % 3 for number in range(1500)}
    citations = [(id_, "hub") for id_ in years] + [("c600", "c20")]
    return load_graph("browse hub", {"hub": 1997, **years}, citations)


@pytest.fixture(scope="package")
def field(server):
    """It passes for simulated, and was last searched for breakthroughs up to 2008."""
    corpus = replace(in_memory(*two_literatures()), origin="simulated by hand")
    citedyn.stats(corpus)
    citedyn.breakthroughs(corpus)
    citedyn.breakthroughs(corpus, until=2008)
    citedyn.save(corpus, "browse field", replace=True)
    return "browse field"


@pytest.fixture(scope="package")
def client(server):
    return create_app().test_client()


@pytest.fixture(scope="package")
def view(client):
    """view(corpus, "search", q="x") -> the parsed page, which must have the expected status."""

    def get(corpus, path="", status=200, **arguments):
        response = client.get(f"/corpus/{corpus}/{path}", query_string=arguments)
        assert response.status_code == status, response.text
        return BeautifulSoup(response.text, "lxml")

    return get


@pytest.fixture(scope="package")
def explorer(server):
    citedyn.db_start()
    running = Explorer()
    yield running
    running.stop()


@pytest.fixture
def console():
    """What the browser complained of. It must end empty."""
    problems = []
    yield problems
    assert problems == []


@pytest.fixture
def page(browser, explorer, console):
    requested = []
    with browser.new_context(base_url=explorer.address, has_touch=True) as context:
        page = context.new_page()
        page.on("console", lambda message: console.append(message.text))
        page.on("pageerror", console.append)
        page.on("request", lambda request: requested.append(request.url))
        yield page
    assert [url for url in requested if not url.startswith(explorer.address)] == []
