"""`citedyn browse` in a real browser. A console error or an outside request fails any test."""

import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

import citedyn
from benchmarks.corpora import DATA
from tests.browse.small import AWKWARD
from tests.data import needs_data

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on the PATH")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def address(server):
    citedyn.db_start()
    command = [sys.executable, "-m", "citedyn", "browse", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", process.stderr.readline())[0]
        finally:
            process.terminate()
        assert process.stderr.read() == ""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)


@pytest.fixture
def page(browser, address):
    problems, requested = [], []
    with browser.new_context(base_url=address) as context:
        page = context.new_page()
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda request: requested.append(request.url))
        yield page
    assert problems == []
    assert [url for url in requested if not url.startswith(address)] == []


def search_and_open(page, text, title):
    page.get_by_role("searchbox").fill(text)
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile(r"/search\?"))
    page.get_by_role("link", name=title, exact=True).first.click()
    page.wait_for_url(re.compile(r"/publication\?"))
    expect(page.locator("h1")).to_have_text(title)


@needs_data
def test_search_for_miranda_expand_a_neighbour_and_see_the_forecast(scotus, page):
    if citedyn.saved_forecast(scotus, "23601") is None:
        citedyn.forecast(scotus, years=5)
    page.goto("/")
    page.get_by_role("heading", name="scotus", exact=True).click()
    search_and_open(page, "Miranda", "Miranda v. Arizona")
    expect(page.locator(".facts dd").first).to_have_text("221")

    expect(page.locator(".node")).to_have_count(29)
    page.get_by_role("link", name="Expand: Gregg v. Georgia").click()
    expect(page.locator(".node")).to_have_count(37)
    page.reload()
    expect(page.locator(".node.further")).to_have_count(8)
    page.get_by_role("link", name="Collapse: Gregg v. Georgia").click()
    expect(page.locator(".node")).to_have_count(29)

    end = citedyn.saved_forecast(scotus, "23601").iloc[-1]
    expect(page.locator(".outlook")).to_contain_text(f"{end['total_median']:.0f} new citations")
    expect(page.locator(".fan").last).to_be_visible()
    page.locator(".slot").last.scroll_into_view_if_needed()
    # Scrolling hides the tip, and its event arrives with the next frame.
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.locator(".slot").last.hover()
    expect(page.get_by_role("tooltip")).to_contain_text(f"{end['year']} · forecast")


@needs_data
def test_follow_a_pst_lineage(page):
    if "pst" not in set(citedyn.corpora()["name"]):
        citedyn.load("pst", DATA / "pst/PST.tar.xz", corpus="pst")
    page.goto("/corpus/pst/")
    search_and_open(page, "hard negative mixing", "Hard Negative Mixing for Contrastive Learning")
    lineage = page.locator("#lineage")
    expect(lineage.locator(".tree .tree .tree").first).to_be_visible()
    for source in ("Momentum contrast", "non-parametric instance discrimination"):
        lineage.get_by_role("link", name=source).first.click()
        expect(page.locator("h1")).to_contain_text(source, ignore_case=True)
    expect(lineage.locator("h3 + .tree")).to_contain_text("Momentum contrast", ignore_case=True)


@pytest.mark.parametrize(("id_", "title"), AWKWARD.items())
def test_markup_quotes_and_cypher_stay_text(analysed, page, id_, title):
    page.goto(f"/corpus/{analysed}/")
    search_and_open(page, title, title)
    expect(page).to_have_title(f"{title} · citedyn")
    expect(page.locator(".eyebrow .id")).to_have_text(id_)

    page.goto(f"/corpus/{analysed}/publication?id=root")
    page.get_by_role("link", name=f"Expand: {title}").click()
    page.get_by_role("link", name=f"Collapse: {title}").hover(position={"x": 10, "y": 10})
    expect(page.get_by_role("tooltip")).to_contain_text(title)
    expect(page.locator("main img, main b, main script, #tip *")).to_have_count(0)


def test_the_slider_changes_the_map_and_its_address(analysed, page):
    page.goto(f"/corpus/{analysed}/map")
    shown = page.locator(".map g:not(.later) circle")
    expect(shown).to_have_count(14)
    page.get_by_role("slider").fill("2002")
    expect(shown).to_have_count(3)
    page.reload()
    expect(shown).to_have_count(3)
    page.get_by_role("button", name="Play").click()
    expect(page).to_have_url(re.compile("year=2010"))
    expect(shown).to_have_count(14)


def test_every_view_fits_a_phone(analysed, page):
    page.set_viewport_size({"width": 360, "height": 700})
    for view in ("", "search?q=tree", "publication?id=middle", "map", "beauties", "rankings"):
        page.goto(f"/corpus/{analysed}/{view}")
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view
