"""The report, as a file and in a real browser."""

import base64
import io
import shutil

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from lxml import etree
from numpy.testing import assert_allclose

import citedyn
from benchmarks.generated import generate
from citedyn.errors import CitedynError
from citedyn.platform.views.report import study
from tests.tables import in_memory

pytestmark = pytest.mark.slow

MARKUP = "<b>$x_$</b> & <script>alert(1)</script>"
CORPUS = generate(2_200, 16_000)


@pytest.fixture(scope="module")
def marked():
    rows = [
        {"id": i, "year": year, "title": f"={MARKUP} 引用\x01 {i}", "venue": f"_<i>{i % 3}</i>"}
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


def downloads(path):
    links = BeautifulSoup(path.read_text(encoding="utf-8"), "lxml").select("a[download]")
    return {a["download"]: base64.b64decode(a["href"].partition(",")[2]) for a in links}


def table(files, name):
    return pd.read_csv(io.BytesIO(files[f"{name}.csv"]))


def test_each_panel_has_data_or_a_reason(written, marked, tiny):
    path, panels = written
    left_out = panels[~panels["shown"]].groupby("corpus")["panel"].agg(list)
    assert left_out["marked"] == ["map-field"]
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


def test_in_a_browser(written):
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("there is no Chromium on the PATH")
    requests, complaints = [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(written[0].as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [written[0].as_uri()]
        assert complaints == []
        assert page.locator("script, main b, main i").count() == 0
        assert MARKUP in page.inner_text("#panel-beauties")
        assert "<b>$x_$</b>" in page.text_content("#panel-map-community svg")
        assert "_<i>1</i>" in page.text_content("#panel-map-venue svg")
        assert "Citations (log scale)" in page.text_content("#panel-degrees svg")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        with page.expect_download() as download:
            page.locator("#panel-degrees a", has_text="CSV").first.click()
        assert pd.read_csv(download.value.path())["publications"].sum() == CORPUS.size


def test_robustness_is_a_section_only_when_asked_for(written, tiny, tmp_path):
    assert not written[1]["panel"].str.startswith("robustness").any()
    panels = citedyn.report(tiny, tmp_path / "r.html", robustness=True)["panel"]
    assert list(panels[-9:]) == [f"robustness-{figure}" for figure in range(9, 18)]


def test_exclusion_and_the_bound_on_models(written, marked, tmp_path, monkeypatch):
    monkeypatch.setattr(study, "MOST_PUBLICATIONS", 300)
    first = citedyn.beauties(marked)["id"][0]
    rows = citedyn.report(marked, tmp_path / "r.html", exclude=first).to_dict("records")
    files = downloads(tmp_path / "r.html")
    for panel in ("beauties", "map-year", "awakening"):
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
    citedyn.query(
        "MATCH (a {corpus: $name})-[:CITES]->(b {id: '0'}) "
        "CREATE (a)-[:HAS_SOURCE {origin: 'annotated'}]->(b)",
        {"name": name},
        write=True,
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
