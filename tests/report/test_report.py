"""The report, as a file and in a real browser."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from bs4 import BeautifulSoup
from lxml import etree
from numpy.testing import assert_allclose

import citedyn
from benchmarks.generated import generate
from citedyn.errors import CitedynError
from citedyn.platform.metadata import SOURCE_LINKS
from citedyn.platform.views.report import bounds
from citedyn.platform.views.report.charts.style import RED
from tests.graph.looking import by_driver
from tests.report.written import downloads, table, write_sections
from tests.tables import in_memory

pytestmark = pytest.mark.slow

MARKUP = "<b>$x_$</b> & <script>alert(1)</script>"
CORPUS = generate(2_200, 16_000)
PHONE, TABLET, LAPTOP = 390, 860, 1280
# The size on the screen of every piece of text, with the scaling of its SVG, and where it lies.
TEXTS = """() => [...document.querySelectorAll("body *")].flatMap(element => {
    const own = [...element.childNodes].some(node => node.nodeType == 3 && node.data.trim());
    if (!own || !element.getClientRects().length) return [];
    const size = part => parseFloat(getComputedStyle(element, part).fontSize);
    const scale = element.getScreenCTM ? element.getScreenCTM().a : 1;
    const box = element.getBoundingClientRect();
    const frame = (element.closest("article") ?? document.body).getBoundingClientRect();
    return [{
        text: element.textContent,
        size: scale * Math.min(size(), size("::before")),
        inside: box.left >= frame.left && box.right <= frame.right,
    }];
})"""


@pytest.fixture(scope="module")
def marked():
    rows = [
        {
            "id": i,
            "year": year,
            "title": f"={MARKUP} 引用\x01 {i}",
            "venue": f"_<i>{i % 3}</i>",
            "authors": f"{'ABCDEFG'[i % 7]}anson, Ann",
        }
        for i, year in enumerate(CORPUS.years)
    ]
    return in_memory(rows, list(zip(CORPUS.citing, CORPUS.cited, strict=True)), name="marked")


@pytest.fixture(scope="module")
def tiny():
    return in_memory({"a": 2000, "b": 2001, "c": None}, [("b", "a")], name="tiny")


@pytest.fixture(scope="module")
def written(marked, tiny, tmp_path_factory):
    """The corpora have no statistics and no fits before this."""
    path = tmp_path_factory.mktemp("report") / "report.html"
    return path, citedyn.report([marked, tiny], path)


@pytest.fixture(scope="module")
def sudden(tmp_path_factory):
    """60 to 177 works a year, of which only the last years' cite any: 8, 80 and 800 times.

    Each of those has the work 0, the most cited, as its ref-source, except every fourth.
    """
    years = np.repeat(np.arange(1980, 2020), np.arange(60, 180, 3))
    rows = [{"id": f"{i:04}", "year": y, "venue": f"V{i % 3}"} for i, y in enumerate(years)]
    citers = [np.searchsorted(years, 2017 + k) + i for k in range(3) for i in range(10**k)]
    links = [(f"{i:04}", f"{j:04}") for i in citers for j in (0, *range(i % 50 + 1, i % 50 + 8))]
    corpus = in_memory(rows, links, complete_through=2019)
    sources = [
        {"paper": i, "source": 0 if n % 4 else i % 50 + 1, "origin": "annotated"}
        for n, i in enumerate(citers)
    ]
    metadata = replace(corpus.metadata, source_links=pa.Table.from_pylist(sources, SOURCE_LINKS))
    path = tmp_path_factory.mktemp("report") / "sudden.html"
    write_sections(replace(corpus, metadata=metadata), path, "growth", "sources")
    return path


@pytest.fixture(scope="module")
def view(browser):
    """view(path, width) -> a page in Chromium. An outside request or a complaint is a failure."""
    requests, complaints = [], []
    with browser.new_page() as page:
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))

        def show(path, width=LAPTOP):
            page.set_viewport_size({"width": width, "height": 800})
            if not page.url.startswith(path.as_uri()):
                page.goto(path.as_uri())
            return page

        yield show
    assert complaints == []
    assert [url for url in requests if not re.match(r"data:|file:.*\.html$", url)] == []


def y_ticks(page, panel):
    texts = page.locator(f"#panel-{panel} .y-tick").all_text_contents()
    return [float(text.replace(",", "")) for text in texts]


def test_each_panel_has_data_or_a_reason(written, marked, tiny):
    path, panels = written
    left_out = panels[~panels["shown"]].groupby("corpus")["panel"].agg(list)
    assert left_out["marked"] == ["outside", "map-field"]
    assert {"publications", "aging", "map-community", "errors"} <= set(left_out["tiny"])

    files, text = downloads(path), BeautifulSoup(path.read_text(encoding="utf-8"), "lxml").text
    for row in panels.itertuples():
        assert row.text.endswith(".") and "nan" not in row.text.split() and row.text in text
        assert row.shown == (f"{row.corpus}-{row.panel}.csv" in files)
        assert not row.shown or len(table(files, f"{row.corpus}-{row.panel}"))
    figures = [etree.fromstring(content) for name, content in files.items() if name[-4:] == ".svg"]
    assert len(figures) >= 20 and all(figure.tag.endswith("svg") for figure in figures)


def test_real_curves_are_those_of_pattern(written, marked):
    files = downloads(written[0])
    for curve in ("degrees", "attachment", "beauty"):
        compared = table(files, f"marked-model-{curve}")
        assert set(compared["network"]) == {"Real", "CCM", "CCM, new places", "LTCM", "PAM"}
        real = compared[compared.pop("network") == "Real"]
        assert_allclose(real, citedyn.pattern(marked, curve)[real.columns])
    assert table(files, "marked-beauties")["title"].str.startswith("'=").all()


def test_the_harder_tests_are_shown_beside_the_models(written, marked):
    files, texts = (
        downloads(written[0]),
        written[1].set_index(["corpus", "panel"])["text"]["marked"],
    )
    assert "zero" in set(table(files, "marked-errors")["forecaster"])
    assert "with new ones" in texts["model-aging"] and "which is fitted as" in texts["radius"]
    assert "alone makes no sleeping beauty" in texts["model-scores"]


def test_the_findings_come_first_and_agree_with_the_commands(written, marked):
    files, page = downloads(written[0]), BeautifulSoup(written[0].read_text("utf-8"), "lxml")
    assert page.select_one("main section")["id"] == "findings"
    prospects = citedyn.prospects(marked, years=5, limit=5)
    for panel, expected in {
        "topics": citedyn.topics(marked, limit=8),
        "most-cited": citedyn.top(marked, "citations", limit=5),
        "authors": citedyn.groups(marked, "author", limit=5),
        "overlooked": citedyn.beauties(marked, limit=5),
        "prospects": prospects,
    }.items():
        assert table(files, f"marked-{panel}")["id"].astype(str).tolist() == list(expected["id"])
    record = prospects.attrs["record"]
    values = [value.text for value in page.select("#panel-record .value")]
    assert float(values[0][:-1]) == pytest.approx(np.exp(record["error"]), abs=0.005)
    assert values[2] == f"{record['coverage']:.0%}"


def test_users_text_stays_text_and_files_can_be_downloaded(written, view):
    page = view(written[0])
    assert page.locator("script, main b, main i").count() == 0
    assert MARKUP in page.inner_text("#panel-beauties")
    assert "<b>$x_$</b>" in page.inner_text("#panel-most-cited")
    assert "_<i>1</i>" in page.inner_text("#panel-map-venue .legend")
    with page.expect_download() as download:
        page.locator("#panel-degrees a", has_text="CSV").first.click()
    assert pd.read_csv(download.value.path())["publications"].sum() == CORPUS.size


@pytest.mark.parametrize("width", [PHONE, TABLET, LAPTOP])
def test_all_text_is_11_px_or_more_and_no_column_is_hidden(written, sudden, view, width):
    for path, some_text in [(written[0], "Citations (log scale)"), (sudden, "Papers")]:
        page = view(path, width)
        texts = pd.DataFrame(page.evaluate(TEXTS))
        assert some_text in set(texts["text"]) and page.locator("td").count()
        assert texts.query("size < 11 or not inside").to_dict("records") == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("width", [PHONE, TABLET, LAPTOP])
def test_the_menu_covers_no_heading(written, view, width):
    page = view(written[0], width)
    for key in ("growth", "space"):
        page.click(f"nav a[href='#{key}']")
        menu, heading = (page.locator(part).bounding_box() for part in ("nav", f"#{key} h2"))
        assert max(menu["y"] + menu["height"], -1) <= heading["y"] < 100


def test_axes_follow_the_data_and_have_a_tick_above_it(sudden, view):
    page = view(sudden)
    assert table(downloads(sudden), "part-citations")["citations_fit"].min() < 1e-13
    assert y_ticks(page, "citations") == [3, 10, 30, 100, 300, 1000]
    assert y_ticks(page, "publications") == [60, 80, 100, 120, 140, 160, 180]


def test_the_rank_chart_marks_the_value_that_its_sentence_quotes(sudden, view):
    panel = view(sudden).locator("#panel-source-rank")
    assert "For 75% of" in panel.inner_text() and "75%" in panel.locator(".legend").inner_text()
    dot, one, zero, all_ = (
        part.bounding_box()
        for part in [
            panel.locator(".plot .dots"),
            panel.locator(".x-tick").first,
            *(panel.locator(".y-tick").nth(end) for end in (0, -1)),
        ]
    )
    height = (zero["y"] + zero["height"] / 2 - dot["y"] - dot["height"] / 2) / (
        zero["y"] - all_["y"]
    )
    assert height == pytest.approx(0.75, abs=0.02)
    assert dot["x"] + dot["width"] / 2 == pytest.approx(one["x"] + one["width"] / 2, abs=2)


def test_each_forecaster_has_an_interval_of_its_own(written, view):
    panel = view(written[0]).locator("#panel-errors")
    assert panel.locator(".area").count() == 0
    means = panel.locator(".plot").last
    rows = [line.bounding_box()["y"] for line in means.locator(".line").all()]
    assert len(rows) == 7 and min(np.diff(rows)) > 15
    assert means.locator(".y-tick").first.text_content() in panel.locator(".finding").inner_text()


def test_the_neighbourhood_shows_what_its_caption_says(written, marked, view):
    works = table(downloads(written[0]), "marked-awakening")
    beauty, near = str(works["id"][0]), works[works["is_near"]][1:]
    assert beauty == citedyn.beauties(marked)["id"][0]
    by_radius = near["id"].iloc[np.argsort(np.hypot(near["x"], near["y"]))].astype(str)
    assert list(by_radius[:10]) == list(citedyn.similar(marked, beauty, limit=10)["id"])

    panel, citers = view(written[0]).locator("#panel-awakening"), works[works["cites_it"]]
    assert f"hold {citers['is_near'].mean():.0%} of those that cite it" in panel.inner_text()
    last = panel.locator(".plot").last
    years = [int(year) for year in re.findall(r"\d{4}", last.inner_text())]
    drawn = last.locator(f"[stroke='{RED}']").get_attribute("d").count("M")
    assert drawn == citers["year"].between(years[0], years[-1]).sum() > 0


def test_ten_works_get_no_fit_and_no_advice_that_cannot_be_followed(tmp_path, view):
    links = [(i, j) for i in range(10) for j in range(i) if (i + j) % 3 == 0 or j == 0]
    corpus = in_memory({i: 2010 + i for i in range(10)}, links)
    panels = citedyn.report(corpus, tmp_path / "r.html").set_index("panel")
    assert not corpus.results.fits
    assert not panels["shown"][["prospects", "record", "model-scores", "map-year", "spread"]].any()
    text = view(tmp_path / "r.html").inner_text("body")
    assert "learns nothing from fewer than 100" in text and "kappa" not in text
    assert not re.search(r"--\w|`", text)


def test_robustness_is_a_section_only_when_asked_for(written, tiny, tmp_path):
    assert not written[1]["panel"].str.startswith("robustness").any()
    panels = citedyn.report(tiny, tmp_path / "r.html", robustness=True)["panel"]
    assert list(panels[-9:]) == [f"robustness-{figure}" for figure in range(9, 18)]


def test_exclusion_and_the_bound_on_models(written, marked, tmp_path, monkeypatch):
    monkeypatch.setattr(bounds, "MOST_PUBLICATIONS", 300)
    first = citedyn.beauties(marked)["id"][0]
    rows = citedyn.report(marked, tmp_path / "r.html", exclude=first).to_dict("records")
    files = downloads(tmp_path / "r.html")
    for panel in ("overlooked", "most-cited", "prospects", "beauties", "map-year", "awakening"):
        assert int(first) not in table(files, f"marked-{panel}")["id"].tolist()
    assert citedyn.beauties(marked)["id"][0] == first  # its results are left alone

    assert table(files, "marked-degrees")["publications"].sum() == CORPUS.size - 1
    sizes = table(files, "marked-model-degrees").groupby("network")["publications"].sum()
    assert sizes.nunique() == 1 and 250 < sizes.iloc[0] <= 300
    texts = {row["panel"]: row["text"] for row in rows}
    assert f"{sizes.iloc[0]} publications" in texts["model-degrees"]


def test_a_stored_corpus_with_ref_sources_gets_their_section(load_graph, name, tmp_path, cli):
    rows = [{"id": i, "year": 2000 + i, "venue": f"V{i % 2}", "field": "AI"} for i in range(4)]
    load_graph(name, rows, [(1, 0), (2, 0), (2, 1), (3, 0), (3, 2)])
    by_driver(
        "MATCH (a {corpus: $name})-[:CITES]->(b {id: '0'}) "
        "CREATE (a)-[:HAS_SOURCE {origin: 'annotated'}]->(b)",
        name=name,
    )
    with pytest.raises(CitedynError, match="no corpus named 'nothing'"):
        citedyn.report([name, "nothing"], tmp_path / "r.html")
    assert list(tmp_path.iterdir()) == [] and citedyn.fits(name).empty

    found = cli("report", name, "--out", tmp_path / "r.html", "--json")
    panels = pd.DataFrame(found).set_index("panel")
    assert panels["shown"].filter(like="source").tolist() == [True] * 7
    assert "the greatest inspires 3" in panels["text"]["source-frequency"]
    assert citedyn.stats(name)["sources"]["origins"]["links"].tolist() == [3]


def test_refusals_come_before_any_work(tiny, tmp_path):
    for arguments, options, message in [
        ((tiny, tmp_path / "r.pdf"), {}, "end the name with .html"),
        ((tiny, tmp_path / "absent" / "r.html"), {}, "create the folder"),
        ((tiny, tmp_path / "r.html"), {"exclude": ["z"]}, "has the id 'z'"),
    ]:
        with pytest.raises(CitedynError, match=message):
            citedyn.report(*arguments, **options)
    assert list(tmp_path.iterdir()) == []
