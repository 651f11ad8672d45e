"""`citedyn browse` in a real browser. A console error or an outside request fails any test."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import citedyn
from tests.browse.small import AWKWARD

# The smallest text as it is drawn, and the text that is cut off at the side of the page or its SVG.
MEASURE_TEXT = """() => {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const parts = [...document.querySelectorAll("input, select")];
  for (let text; (text = texts.nextNode()); ) if (text.data.trim()) parts.push(text.parentElement);
  const shown = parts.filter((part) => part.getBoundingClientRect().width > 0);
  const scale = (part) => part.getScreenCTM?.().d ?? 1;
  const size = (part) => parseFloat(getComputedStyle(part).fontSize) * scale(part);
  const isCut = (part) => {
    const box = part.getBoundingClientRect();
    const frame = (part.closest(".graph, .map") ?? document.body).getBoundingClientRect();
    return box.left < frame.left - 1 || box.right > frame.right + 1;
  };
  return [Math.min(...shown.map(size)), shown.filter(isCut).map((part) => part.textContent)];
}"""


def visit(page, corpus, view=""):
    page.goto(f"/corpus/{corpus}/{view}")
    expect(page.locator(".pending")).to_have_count(0)
    page.wait_for_load_state()


def click(within, name):
    within.get_by_role("link", name=name, exact=True).first.click()


def search(page, text):
    page.get_by_role("searchbox").fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(f"“{text}”")


def titles(page):
    return page.locator("td.title > a")


def test_from_a_search_to_an_author_a_work_its_forecast_and_suggestions(analysed, page):
    page.goto("/")
    page.get_by_role("heading", name=analysed, exact=True).click()
    expect(page.locator("#most-cited .work").first).to_have_text("A long sleep")
    search(page, "ann lee")
    click(page.locator("#authors"), "Lee, Ann")
    expect(page.locator("#forecast .fan")).to_be_attached()
    click(page, "leaf of the tree")
    expect(page.locator(".byline dd").first).to_have_text("Zhu, Bo; Lee, Ann")
    suggested = list(citedyn.suggest(analysed, "leaf", 5)["title"])
    expect(page.locator("#suggested .work")).to_have_text(suggested)
    assert "Root of the tree" in suggested

    end = citedyn.saved_forecast(analysed, "leaf").iloc[-1]
    expect(page.locator(".outlook")).to_contain_text(f"{end['total_median']:.0f} new citation")
    page.locator(".slot").last.scroll_into_view_if_needed()
    # Scrolling hides the tip, and its event arrives with the next frame.
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.locator(".slot").last.hover()
    expect(page.get_by_role("tooltip")).to_contain_text(f"{end['year']} · forecast")
    click(page, "=Leaf & <Stem>")
    expect(titles(page)).to_have_text(["leaf of the tree"])


def test_looser_matches_are_listed_below_the_exact_ones_and_not_counted(analysed, page):
    visit(page, analysed, "search?q=tree&sort=title&order=asc")
    expect(page.locator("#found")).to_have_text("3 papers found.")
    expect(titles(page)).to_contain_text(["leaf", "Middle", "Root", "Alone among trees"])
    expect(page.locator(".looser ~ .listing td.title")).to_have_count(1)
    search(page, "Wakers")
    expect(page.locator("#found")).to_contain_text("No paper matches exactly.")
    expect(page.locator(".looser ~ .listing td.title")).to_have_count(6)


@pytest.mark.parametrize(("id_", "title"), AWKWARD.items())
def test_markup_quotes_and_cypher_stay_text(analysed, page, id_, title):
    visit(page, analysed, "rankings")
    search(page, title)
    click(titles(page).locator(".."), title)
    expect(page).to_have_title(f"{title} · citedyn")
    expect(page.locator(".eyebrow .id")).to_have_text(id_)

    visit(page, analysed, "publication?id=root")
    page.get_by_role("link", name=f"Expand: {title}").click()
    page.get_by_role("link", name=f"Collapse: {title}").hover(position={"x": 10, "y": 10})
    expect(page.get_by_role("tooltip")).to_contain_text(title)
    expect(page.locator("main img, main b, main script, #tip *")).to_have_count(0)


def test_the_citations_of_one_year_can_be_listed_sorted_and_downloaded_whole(hub, page):
    visit(page, hub, "publication?id=hub")
    click(page.locator(".facts"), "1,500")
    page.get_by_label("From").fill("2000")
    page.get_by_label("To", exact=True).fill("1999")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator("#reversed")).to_contain_text("2000 comes after 1999")
    click(page, "Show 1999 to 2000")
    expect(page.locator(".summary")).to_contain_text("of 899 papers")
    page.get_by_label("To", exact=True).fill("1999")
    page.keyboard.press("Enter")
    expect(page.locator(".summary")).to_contain_text("1 to 50 of 599 papers, filtered from 1,500.")

    click(page, "Title")
    in_order = sorted(f"c{number}" for number in range(599))
    expect(titles(page)).to_have_text([f"Paper {id_}" for id_ in in_order[:50]])
    click(page, "Last")
    expect(titles(page)).to_have_text([f"Paper {id_}" for id_ in in_order[550:]])
    expect(page.get_by_role("link", name="Next")).to_have_count(0)
    with page.expect_download() as download:
        click(page, "Download all as CSV")
    assert list(pd.read_csv(download.value.path())["id"]) == in_order


def test_the_overview_has_trends_and_marks_a_simulation(field, analysed, page):
    page.goto("/")
    expect(page.locator(".card", has_text=field)).to_contain_text("simulated")
    visit(page, analysed)
    expect(page.locator("#simulated")).to_have_count(0)
    visit(page, field)
    expect(page.locator("#simulated")).to_be_visible()
    expect(page.locator("#fading .work")).to_have_text([re.compile("wheat", re.I)])
    expect(page.locator("#rising .work")).to_have_text([re.compile("laser", re.I)])
    page.locator("#rising .work").click()
    expect(page.locator(".lead")).to_contain_text("This one is rising")
    expect(titles(page).first).to_have_text("laser 0")


def test_the_breakthroughs_are_the_cited_works_of_the_last_search(field, page):
    visit(page, field, "breakthroughs")
    expect(page.locator("#tested")).to_contain_text("the 90 papers of 2006 to 2008")
    found = citedyn.breakthroughs(field, until=2008, limit=999)
    cited = found[found["citations"] > 0]
    assert 0 < len(cited) < len(found)
    expect(titles(page)).to_have_text(list(cited["title"]))
    expect(page.locator(".summary")).to_contain_text(f"{len(cited)} papers.")
    assert citedyn.breakthroughs(field, saved=True)["year"].min() == 2009


def test_a_ranking_that_is_not_computed_leaves_the_choice_of_others(bare, page):
    visit(page, bare, "rankings")
    page.get_by_label("Rank by").select_option(label="PageRank (not computed)")
    expect(page.locator("#list code")).to_have_text("citedyn stats 'browse bare'")
    page.go_back()
    expect(page.get_by_label("Rank by")).to_have_value("citations")
    page.go_forward()
    page.get_by_label("Rank by").select_option("references")
    expect(page.locator("thead")).to_contain_text("References")


def test_a_source_is_listed_once_and_its_marks_are_explained(analysed, page):
    visit(page, analysed, "publication?id=leaf")
    root = page.locator("#lineage .tree .tree li")
    expect(root).to_have_text(["Root of the tree 2000 annotated predicted 0.50"])
    expect(page.locator(".origins dt")).to_have_text(["annotated", "rule", "predicted"])
    expect(page.locator(".origins")).to_contain_text("The score, from 0 to 1, is the chance")
    click(page.locator("#lineage"), "List every link")
    expect(titles(page)).to_have_count(3)


def test_two_quick_clicks_keep_both_expansions(analysed, page):
    visit(page, analysed, "publication?id=middle")
    page.evaluate("""() => ["Root", "leaf"].forEach((title) => document
        .querySelector(`[aria-label^="Expand: ${title}"]`)
        .dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true })))""")
    expect(page.locator(".node.further")).to_have_count(4)
    page.reload()
    page.get_by_role("link", name="Collapse: Root").click()
    expect(page.locator(".node.further")).to_have_count(1)


def test_the_map_agrees_with_its_controls_and_its_legend_lists_a_topic(analysed, page):
    visit(page, analysed, "map")
    shown, slider = page.locator(".map g:not(.later) > a > circle"), page.get_by_role("slider")
    expect(shown).to_have_count(14)
    slider.fill("2002")
    expect(shown).to_have_count(3)
    page.get_by_label("Colour by").select_option("venue")
    expect(page.locator(".legend li").first).to_have_text("Forest Letters")
    slider.fill("2000")
    page.go_back()
    expect(page.get_by_label("Colour by")).to_have_value("topic")
    expect(slider).to_have_value("2002")
    expect(shown).to_have_count(3)

    page.get_by_role("button", name="Play").click()
    expect(page).to_have_url(re.compile("year=2010"))
    largest = citedyn.topics(analysed).iloc[0]
    click(page.locator(".legend"), largest["name"])
    expect(titles(page)).to_have_count(int(largest["publications"]))


def test_the_map_zooms_by_wheel_key_and_pinch_and_a_drag_opens_nothing(analysed, page):
    visit(page, analysed, "map")
    page.locator(".map").scroll_into_view_if_needed()
    drawing, dot = page.locator(".dots"), page.locator(".dots a[href$='=root'] circle")

    def place():
        box = dot.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    x, y = place()
    page.mouse.move(x, y)
    page.mouse.wheel(0, -400)
    expect(drawing).to_have_attribute("width", re.compile(r"^271\."))
    assert place() == pytest.approx((x, y), abs=3)  # it zooms about the pointer
    step = 15 if x < page.viewport_size["width"] / 2 else -15
    page.mouse.down()
    page.mouse.move(x - step, y, steps=3)
    page.mouse.up()
    assert place()[0] == pytest.approx(x - step, abs=3)
    expect(page).to_have_url(re.compile(r"/map\?.*zoom=2\.718"))

    page.locator(".map").press("0")
    page.locator(".map").press("+")
    expect(drawing).to_have_attribute("width", "160%")
    page.locator(".map").press("ArrowRight")
    expect(drawing).to_have_attribute("x", re.compile(r"^-45"))

    touch, y = page.context.new_cdp_session(page), page.locator(".map").bounding_box()["y"] + 200
    for kind, half in (("touchStart", 50), ("touchMove", 100)):
        fingers = [{"x": 600 + side * half, "y": y, "id": 1 + side} for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    expect(drawing).to_have_attribute("width", re.compile(r"^(320|319\.9)"))


def test_on_a_phone_no_text_is_under_11_pixels_and_nothing_overflows(analysed, field, page):
    page.set_viewport_size({"width": 390, "height": 700})
    views = {
        analysed: [
            *("", "search?q=lee", "publication?id=middle&expand=root", "map", "beauties"),
            *("authors", "author?id=Lee, Ann", "outside-works", "outside-work?id=a book"),
            "sources?id=twig",
        ],
        field: ["", "../..", "topic?id=T1", "rankings?since=2005&until=2001", "breakthroughs"],
    }
    for corpus, view in ((name, view) for name in views for view in views[name]):
        visit(page, corpus, view)
        page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
        smallest, cut_off = page.evaluate(MEASURE_TEXT)
        assert (smallest >= 11, cut_off) == (True, []), view
        assert page.evaluate("document.documentElement.scrollWidth") == 390, view
