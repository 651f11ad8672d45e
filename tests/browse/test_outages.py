"""What a page says when the explorer or the database refuses, hangs, restarts or changes."""

import socket
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

import citedyn
from citedyn.platform.views.explorer import database


@pytest.fixture
def expand(page, bare, console):
    """A dot that adds one work to the drawing, on a page with nothing else still to come."""
    page.goto(f"/corpus/{bare}/publication?id=twig")
    expect(page.locator("#suggested .work").first).to_be_visible()
    yield page.get_by_role("link", name="Expand: leaf")
    console[:] = [line for line in console if "Failed to load resource" not in str(line)]


@contextmanager
def hanging(pid):
    psutil.Process(pid).suspend()
    try:
        yield
    finally:
        psutil.Process(pid).resume()


def test_a_stopped_database_is_started_only_by_the_button(page, expand):
    citedyn.db_stop()
    try:
        expand.click()
        expect(page.locator("h1")).to_have_text("The database is stopped")
        assert not citedyn.db_status()["running"]
        page.get_by_role("button", name="Start the database").click(no_wait_after=True)
        expect(page.locator(".node.further")).to_have_count(1, timeout=180_000)
        expect(page.locator("#replaced")).to_be_hidden()
    finally:
        citedyn.db_start()


def test_an_explorer_that_hangs_refuses_and_restarts(page, expand, explorer):
    with hanging(explorer.process.pid):
        expand.click()
        expect(page.get_by_role("alert")).to_contain_text("has not answered yet")
    expect(page.locator(".node.further")).to_have_count(1)
    expect(page.get_by_role("alert")).to_be_hidden()

    explorer.stop()
    try:
        page.get_by_role("link", name="Collapse all").click()
        expect(page.get_by_role("alert")).to_contain_text("run “citedyn browse” again")
        expect(page.locator("[aria-busy]")).to_have_count(0)
    finally:
        explorer.start()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".node.further")).to_have_count(0)


def test_a_replaced_corpus_is_announced_once(page, load_graph, name):
    load_graph(name, {"a": 2000, "b": 2001}, [("b", "a")])
    page.goto(f"/corpus/{name}/publication?id=a")
    expect(page.locator("#suggested")).to_contain_text("no references")
    load_graph(name, {"a": 1990, "b": 2001}, [("b", "a")])
    page.get_by_role("link", name="Expand: Paper b").click()
    expect(page.locator("#replaced")).to_be_visible()
    expect(page.locator(".eyebrow")).to_contain_text("1990")
    page.reload()
    expect(page.locator("#replaced")).to_be_hidden()


def test_a_database_that_hangs_or_refuses(view, bare, monkeypatch):
    view(bare)
    with monkeypatch.context() as patch, hanging(citedyn.db_status()["pid"]):
        patch.setattr(database, "ANSWER_SECONDS", 0.2)
        assert "may be busy or hung" in view(bare, status=503).text
    assert view(bare).h1.text == bare

    with socket.socket() as unheard:  # bound and not listening, so it refuses
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setenv("CITEDYN_NEO4J_URI", f"bolt://127.0.0.1:{unheard.getsockname()[1]}")
        page = view(bare, status=503)
    assert "Cannot reach Neo4j" in page.text and not page.select("form")
