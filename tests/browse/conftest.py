"""A small corpus whose every answer can be read off the lists below."""

import pytest
from bs4 import BeautifulSoup

import citedyn
from citedyn.platform.views.explorer.app import create_app
from tests.browse.small import CITATIONS, PUBLICATIONS, SOURCES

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
    citedyn.query(_ADD_SOURCES, {"corpus": name, "sources": SOURCES}, write=True)
    citedyn.stats(name)
    citedyn.fit(name, "ccm")
    return name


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
