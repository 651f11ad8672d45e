"""The pages as the server renders them."""

import shlex
from contextlib import nullcontext
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import citedyn
from citedyn.errors import CitedynError
from citedyn.platform.analysis.sufficiency import TooSmallError, longest_horizon, require_citations
from citedyn.platform.graph.checks import Check
from citedyn.platform.views.explorer import neighbourhood
from citedyn.platform.views.explorer.history_chart import fan_chart, total_chart, yearly_chart
from citedyn.platform.views.explorer.server import USUAL_PORT, listen
from citedyn.platform.views.explorer.shortfalls import unmet_need
from tests.browse.reading import linked_id, listed, texts
from tests.browse.small import AWKWARD, PUBLICATIONS, WAKERS
from tests.tables import in_memory

VIEWS = ("", "search", "rankings", "map", "beauties", "breakthroughs", "authors", "outside-works")


def drawn(page):
    """{id: (x, y)} of the neighbours."""
    return {
        linked_id(node.select_one("a:has(text)")): tuple(
            map(float, node["transform"][10:-1].split())
        )
        for node in page.select(".node:not(.centre)")
    }


def test_the_first_page_leads_to_each_corpus(client, bare, analysed):
    page = client.get("/").text
    assert 'href="/corpus/browse%20bare/"' in page
    assert 'href="/corpus/browse.analysed/"' in page


def test_search_finds_titles_and_ids(view, bare):
    assert set(listed(view(bare, "search", q="tree"))) == {"root", "middle", "leaf", "alone"}
    assert texts(view(bare, "search", q="twig"), "td.title") == ["Patent twig"]
    assert "No patent in browse bare matches" in view(bare, "search", q="zebra").text


@settings(max_examples=15)
@given(text=st.text(max_size=30))
def test_any_text_can_be_searched_for(view, bare, text):
    assert view(bare, "search", q=text).h1


@pytest.mark.parametrize("corpus", ["bare", "analysed"])
def test_every_publication_has_a_page_under_its_own_title(view, request, corpus):
    for row in PUBLICATIONS:
        page = view(request.getfixturevalue(corpus), "publication", id=row["id"])
        assert page.h1.text == row["title"] or page.h1.text.endswith(row["id"])
        assert not page.select("main script, main img, main b")


def test_missing_steps_are_named_and_never_run(view, bare, hub):
    before = citedyn.corpora()
    stats, fit = "citedyn stats 'browse bare'", "citedyn fit 'browse hub' --model ccm"
    assert texts(view(bare, "beauties"), "code") == [stats]
    assert texts(view(bare, "rankings", by="pagerank"), "code") == [stats]
    assert texts(view(hub, "map"), "code") == [fit]
    assert texts(view(bare, "author", id="Lee, Ann"), "code") == [stats]
    assert texts(view(bare, "breakthroughs"), "code") == ["citedyn breakthroughs 'browse bare'"]
    advised = texts(view(hub, "publication", id="hub"), "code")
    assert advised[:3] == ["citedyn stats 'browse hub'", "citedyn forecast 'browse hub'", fit]
    assert citedyn.corpora().equals(before)


def test_a_small_corpus_says_why_it_has_no_fit_or_forecast(view, name, server):
    works = [{"id": f"p{n}", "year": 2000 + n, "authors": "Lee, Ann"} for n in range(10)]
    corpus = in_memory(works, [(f"p{n + 1}", f"p{n}") for n in range(9)])
    citedyn.stats(corpus)
    citedyn.save(corpus, name, replace=True)
    (author,) = citedyn.groups(name)["id"]
    need = "That takes 100 citations between dated publications, and it has 9 in all."
    fit = f"{name} is too small for a fit, which the map, similar works and fitness need. {need}"
    forecast = f"{name} is too small for a forecast. {need}"
    for page, place, reason in [
        (view(name), "main > .missing", fit),
        (view(name, "map"), ".lead", fit),
        (view(name, "rankings", by="ccm_fitness"), "#list", fit),
        (view(name, "similar", id="p0"), "#list", fit),
        (view(name, "publication", id="p0"), "#similar .missing", fit),
        (view(name, "publication", id="p0"), "#history .missing", forecast),
        (view(name, "author", id=author), "#forecast .missing", forecast),
    ]:
        assert texts(page, place) == [reason]
        assert "citedyn fit" not in page.text and "citedyn forecast" not in page.text


@pytest.mark.parametrize(
    ("years", "citations", "of_fit", "of_forecast"),
    [
        ([2000, 2001, 2002], 100, "", ""),
        ([2000, 2001, 2002], 99, "it has 99 in all", "it has 99 in all"),
        ([2000, 2001], 100, "", "it covers 2"),
    ],
)
def test_the_pages_draw_the_line_where_analyse_does(years, citations, of_fit, of_forecast):
    works = {f"p{n}": years[n % len(years)] for n in range(citations + 1)}
    corpus = in_memory(works, [(id_, "p0") for id_ in works if id_ != "p0"])
    check = Check("", "", len(corpus), len(corpus.citing), 0, corpus.coverage, "[]")
    for step, lack, require in [
        ("fit", of_fit, require_citations),
        ("forecast", of_forecast, partial(longest_horizon, wanted=5)),
    ]:
        assert unmet_need(check, step).partition(", and ")[2] == lack
        with pytest.raises(TooSmallError) if lack else nullcontext():
            require(corpus)


def test_the_advised_forecast_reaches_every_work_up_to_an_unfinished_year(view, cli, name, server):
    """Twenty years of works, of which only the last three complete ones cite."""
    years = {f"p{n}": 1990 + n // 10 for n in range(230)}
    citations = [(f"p{n}", f"p{n - back}") for n in range(180, 230) for back in (30, 41, 52, 63)]
    citedyn.save(in_memory(years, citations, complete_through=2010), name, replace=True)
    (advice,) = texts(view(name, "publication", id="p210"), "#history code")
    cli(*shlex.split(advice)[1:])

    (unfinished,) = texts(view(name, "publication", id="p210"), "#history")
    assert "Forecast for 2011\N{EN DASH}2013" in unfinished and "has none" not in unfinished
    (later,) = texts(view(name, "publication", id="p220"), "#history")
    assert later.endswith("up to the unfinished year 2011, so this paper has none.")


def test_the_history_says_what_it_cannot_place(view, analysed):
    page = view(analysed, "publication", id="middle")
    tips = [slot["aria-label"] for slot in page.select("figure:first-child .slot")]
    assert [tip for tip in tips if "· 1 citation" in tip] == ["2005 · 1 citation"]
    assert "Left out: 1 citation from undated, stray or earlier works." in texts(
        page, "#history .note"
    )


def test_charts_of_a_history_whose_partial_last_year_is_forecast_whole():
    history = [{"year": 2000 + age, "citations": count} for age, count in enumerate([4, 6, 1])]
    names = ("year", "low", "median", "high", "total_low", "total_median", "total_high")
    rows = [(2002, 1, 3, 5, 1, 3, 5), (2003, 0, 2, 8, 2, 5, 10)]
    forecast = [dict(zip(names, row, strict=True)) for row in rows]
    assert total_chart(history).observed == [(2000, 4), (2001, 10), (2002, 11)]
    fan = fan_chart(forecast)
    assert fan.fan == [(2001, 0, 0, 0), (2002, 1, 3, 5), (2003, 2, 5, 10)]
    assert fan.median == "16.667,100.0 50.0,70.0 83.333,50.0"
    tip = yearly_chart(history, forecast).tips[2002]
    assert tip == "2002 · 1 citation so far · forecast 3 (1 to 5)"


def test_neighbours_lie_in_order_of_year_and_expand(view, analysed):
    assert set(drawn(view(analysed, "publication", id="middle"))) == {"root", "leaf", "undated"}
    page = view(analysed, "publication", id="middle", expand=["leaf", "root", "not drawn"])
    places = drawn(page)
    assert set(places) == {"root", "leaf", "undated", "twig", *AWKWARD}
    in_order = [places[id_][0] for id_ in ("undated", "root", "../..", "leaf", "twig")]
    assert in_order == sorted(set(in_order))
    assert len(set(places.values())) == len(places)
    assert len(page.select(".link")) == 7


def test_a_hub_is_bounded_and_says_what_it_left_out(view, hub):
    page = view(hub, "publication", id="hub")
    assert len(drawn(page)) == neighbourhood.FIRST_STEP
    assert "c20" in drawn(page)
    assert texts(page, "#left-out a") == ["1,486 citing works"]


def test_a_lineage_is_a_tree_that_marks_predictions(view, analysed):
    page = view(analysed, "publication", id="twig")
    assert texts(page, "#lineage .tree .badge") == [
        "predicted 0.75",
        "rule",
        "annotated",
        "predicted 0.50",
    ]
    assert linked_id(page.select_one(".tree .tree .tree a")) == "root"
    shallow = view(analysed, "publication", id="leaf", depth=1)
    assert [linked_id(link) for link in shallow.select("#lineage .work")] == ["middle", "twig"]
    assert "Go further back" in shallow.text
    assert "Go further back" not in page.text


def test_lists_sort_by_the_address(view, analysed):
    assert listed(view(analysed, "beauties"))[0] == "sleeper"
    assert listed(view(analysed, "rankings"))[:3] == ["sleeper", "root", "middle"]
    assert listed(view(analysed, "rankings", since=2010, until="")) == WAKERS
    by_title = view(analysed, "search", q="tree", sort="title", order="asc")
    assert listed(by_title) == ["leaf", "middle", "root", "alone"]
    by_year = listed(view(analysed, "rankings", sort="year", order="asc"))
    assert (by_year[0], by_year[-1]) == ("sleeper", "undated")


def test_the_map_dims_what_comes_after_its_year(view, analysed):
    page = view(analysed, "map", year=2000)
    assert {linked_id(link) for link in page.select(".map g:not(.later) a")} == {"sleeper", "root"}
    assert len(view(analysed, "map", colour="nothing").select("circle")) == 14
    assert texts(view(analysed, "map", colour="community"), "option[selected]") == ["topic"]


@pytest.mark.parametrize(
    ("path", "arguments", "status", "message"),
    [
        ("publication", {"id": "nope"}, 404, "no publication with the id 'nope'"),
        ("publication", {"id": "root", "expand": ["x"] * 13}, 400, "At most 12"),
        ("rankings", {"since": "soon"}, 400, "since must be a whole number"),
        ("rankings", {"until": 10**30}, 400, "until must be a whole number"),
        ("rankings", {"by": "title"}, 400, "by must be one of: citations"),
        ("search", {"q": "tree", "sort": "id"}, 400, "sort must be one of: title"),
        ("search", {"q": "a " * 300}, 400, "Use fewer"),
        ("outside-work", {"id": "root"}, 404, "no outside work with the id 'root'"),
        ("rankings", {"page": "next"}, 400, "page must be a whole number"),
        ("rankings", {"where": "citations"}, 200, "Cannot read the condition"),
        ("rankings", {"where": "colour=red"}, 200, "There is no column 'colour'"),
        ("rankings", {"where": "year>soon", "format": "csv"}, 400, "Cannot compare year"),
        ("nowhere", {}, 404, "not found"),
    ],
)
def test_a_bad_address_is_explained(view, bare, path, arguments, status, message):
    assert message in view(bare, path, status, **arguments).text


def test_an_unknown_corpus_is_explained(view, bare):
    assert "There is no corpus named 'nope'" in view("nope", status=404).text


def test_only_reads_addressed_to_this_machine_are_answered(client, bare):
    for path in ("/", "/static/page.css", *(f"/corpus/{bare}/{name}" for name in VIEWS)):
        with client.get(path, headers={"Host": "127.0.0.1:8765"}) as answer:
            assert answer.status_code == 200
            assert answer.headers["Content-Security-Policy"].startswith("default-src 'none'")
        for host in ("example.test", "localhost.example.test:8765"):
            refused = client.get(path, headers={"Host": host})
            assert (refused.status_code, refused.mimetype) == (400, "text/plain")
        assert client.post(path).status_code == 405
    assert client.post("/start", data={"token": "güess"}).status_code == 403


def test_it_can_start_at_a_corpus(bare, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("citedyn.platform.views.explorer.server.serve", lambda *_: None)
    citedyn.browse(port=0, open_browser=True, corpus=bare)
    assert opened[0].endswith("/corpus/browse%20bare/")
    with pytest.raises(CitedynError, match="no corpus named 'absent'"):
        citedyn.browse(port=0, corpus="absent")


def test_it_listens_on_loopback_and_finds_a_port():
    with listen(None) as first, listen(None) as second:
        assert first.getsockname()[0] == second.getsockname()[0] == "127.0.0.1"
        assert second.getsockname()[1] != USUAL_PORT
        with pytest.raises(CitedynError, match="Choose another --port"):
            listen(first.getsockname()[1])
