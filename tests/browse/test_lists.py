"""Lists, the pages of groups and outside works, and the jobs behind them."""

import io
from importlib import import_module
from threading import Event

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

import citedyn
from citedyn.platform.conditions import Condition
from citedyn.platform.graph import freshness, leaders
from citedyn.platform.graph.catalog import find_corpus
from citedyn.platform.views.explorer import jobs, outside
from citedyn.platform.views.explorer.app import create_app
from citedyn.platform.views.explorer.rows import Choice, Rows, arrange
from citedyn.platform.views.explorer.search import NameIndex
from tests.browse.reading import linked_id, listed, texts
from tests.tables import in_memory

BROWSER = {"Sec-Fetch-Mode": "navigate"}


def downloaded(client, corpus, view, **arguments):
    answer = client.get(f"/corpus/{corpus}/{view}", query_string=arguments | {"format": "csv"})
    assert answer.mimetype == "text/csv", answer.text
    return pd.read_csv(io.BytesIO(answer.data), dtype={"id": str})


@given(
    works=st.lists(
        st.tuples(st.sampled_from(["Ábc d", "abd", "x", None]), st.none() | st.integers(1, 4)),
        min_size=1,
    ),
    descending=st.booleans(),
)
def test_rows_are_filtered_and_then_sorted_with_the_missing_last(works, descending):
    frame = pd.DataFrame(works, columns=["title", "year"]).astype({"year": "Int64"})
    choice = Choice("AB", (Condition("year", "!=", 2),), "year", descending)
    kept = [n for n, (title, year) in enumerate(works) if title in ("Ábc d", "abd") and year != 2]
    sign = -1 if descending else 1
    expected = sorted(kept, key=lambda n: 9 if works[n][1] is None else sign * works[n][1])
    assert arrange(Rows(frame.assign(id="w")), choice).tolist() == expected


def test_names_are_found_by_whole_words_in_any_order():
    names = ["Schölkopf, Bernhard", "Lee, Ann", "Leeson, Ann", "Ann Lee Lee"]
    index = NameIndex(Rows(pd.DataFrame({"id": list("abcd"), "name": names})))
    found = [index.find(text).tolist() for text in ("ann LEE", "scholkopf", "le", "")]
    assert found == [[1, 3], [0], [], []]


def test_the_pages_of_a_ranking_join_up_and_equal_its_download(view, client, field):
    """The first four come from the store's own ranking, and the rest from the whole corpus."""
    pages = [listed(view(field, "rankings", page=page)) for page in range(1, 9)]
    expected = list(citedyn.top(field, limit=999)["id"])
    assert [id_ for page in pages for id_ in page] == expected
    assert listed(view(field, "rankings", page="last")) == pages[-1] == expected[350:]
    assert list(downloaded(client, field, "rankings")["id"]) == expected


def test_a_search_goes_on_past_its_first_page(view, field):
    assert "More than 50 papers found." in view(field, "search", q="wheat").text
    pages = [view(field, "search", q="wheat", page=page) for page in range(1, 5)]
    assert texts(pages[-1], "#found") == ["180 papers found."]
    assert len({id_ for page in pages for id_ in listed(page)}) == 180


def test_a_condition_may_be_on_any_column_or_group(view, analysed):
    assert listed(view(analysed, "rankings", where="author=Zhu, Bo")) == ["root", "leaf"]
    assert listed(view(analysed, "rankings", where=["citations>1", "venue!="])) == [
        "root",
        "middle",
    ]
    assert listed(view(analysed, "authors", where="publications<3")) == ["Zhu, Bo"]


def test_a_download_is_safe_in_a_spreadsheet(client, analysed):
    venues = downloaded(client, analysed, "venues")
    assert venues[["name", "publications", "citations"]].to_numpy().tolist() == [
        ["Forest Letters", 2, 6],
        ["'=Leaf & <Stem>", 1, 1],
    ]


def test_a_mean_is_ranked_among_groups_with_enough_works(view, analysed):
    page = view(analysed, "authors", sort="normalised_citations")
    assert listed(page) == [] and "with 5 works or more" in page.text


def test_an_author_has_works_a_history_and_the_forecast_of_the_command(view, analysed):
    page = view(analysed, "author", id="Lee, Ann")
    assert listed(page) == ["root", "middle", "leaf"]
    assert texts(page, ".facts dd")[:3] == ["3", "7", "2"]
    tips = [slot["aria-label"] for slot in page.select("#history .slot")]
    assert [tip for tip in tips if "· 0" not in tip] == [
        *("2000 · 1 paper", "2002 · 1 paper", "2005 · 1 paper"),
        *("2002 · 1 citation", "2004 · 3 citations", "2005 · 1 citation", "2008 · 1 citation"),
    ]
    assert texts(page, "#coauthors li") == ["Zhu, Bo 2"]
    end = citedyn.forecast(analysed, "Lee, Ann", years=2, by="author").iloc[-1]
    (said,) = texts(page, "#forecast .outlook")
    assert f": {end['total_median']:.0f} new citation" in said
    assert f"interval of {end['total_low']:.0f} to {end['total_high']:.0f}." in said
    assert f"2010, is forecast to be {end['h_index_median']:.0f} " in said


def test_each_system_has_its_own_words_whichever_is_opened_first(view, bare, analysed):
    labels = [
        texts(view(name, "publication", id="root"), ".byline dt") for name in (bare, analysed)
    ]
    assert labels == [["Inventors", "Venue"], ["Authors", "Venue", "Topic"]]


def test_outside_works_are_ranked_and_have_a_page(view, analysed):
    assert listed(view(analysed, "outside-works")) == ["a book"]
    page = view(analysed, "outside-work", id="a book")
    assert listed(page) == ["root", "middle", "leaf"]
    assert [linked_id(link) for link in page.select("#cocited a")] == ["root", "middle"]
    references = view(analysed, "neighbours", id="leaf", direction="out")
    assert texts(references, "td.title") == ["a book outside", "Middle of the tree"]


def test_the_noted_start_of_a_long_list_gives_the_same_page(server, name, monkeypatch):
    rng, ids = np.random.default_rng(0), [f"w{number}" for number in range(900)]
    works = [
        {
            "id": id_,
            "year": 2000 + at // 90,
            "venue": "AB"[at < 400],
            "authors": f"Ann, N{at % 300}",
        }
        for at, id_ in enumerate(ids)
    ]
    works[5]["year"] = None
    links = [(ids[at], ids[rng.integers(at)]) for at in range(1, 900) for _ in range(3)]
    links += [(id_, cited) for id_ in ids[2::2] for cited in ("w0", "book")]
    links += [(ids[rng.integers(900)], f"out{number % 300}") for number in range(1200)]
    corpus = in_memory(works, links)
    citedyn.stats(corpus)
    monkeypatch.setattr(leaders, "FEWEST_PUBLICATIONS", 0)
    citedyn.save(corpus, name)
    paths = ["", "authors", "venue?id=A", "venue?id=B&page=4", "neighbours?id=w0"]
    paths += ["outside-works", "outside-work?id=book"]

    def answers():
        client = create_app().test_client()
        pages = [client.get(f"/corpus/{name}/{path}").text for path in paths]
        return pages, citedyn.groups(name, limit=20)

    with monkeypatch.context() as patch:
        for reading in ("groups._works", "group_nodes._all_groups", "outside._ranked"):
            patch.setattr(f"{outside.__package__}.{reading}", _only_for_small(reading))
        noted, ranked = answers()
    assert "1 to 50 of 500 papers" in " ".join(noted[2].split())
    for note in (find_corpus(name).folder / leaders.FOLDER).glob("*.parquet"):
        note.unlink()
    whole, expected = answers()
    for path, page, same in zip(paths, noted, whole, strict=True):
        assert page == same, path
    pd.testing.assert_frame_equal(ranked, expected)
    assert ranked.attrs == expected.attrs


def _only_for_small(reading):
    """The two venues, and the topics, are few enough to be read whole."""
    module, function = reading.split(".")
    read = getattr(import_module(f"{outside.__package__}.{module}"), function)
    return lambda *given: read(*given) if given[-1] in ("venue", "topic") else 1 / 0


def test_a_slow_list_is_computed_once_and_does_not_hold_up_its_page(analysed, monkeypatch):
    client, release, calls, rank = create_app().test_client(), Event(), [], outside._ranked
    monkeypatch.setattr(outside, "_ranked", lambda q: (calls.append(release.wait()), rank(q))[1])
    client.get(f"/corpus/{analysed}/beauties")
    waiting = client.get(f"/corpus/{analysed}/outside-works", headers=BROWSER).text
    release.set()
    assert "being computed" in waiting and "<h1>Rankings</h1>" in waiting
    done = BeautifulSoup(client.get(f"/corpus/{analysed}/outside-works").text, "lxml")
    assert listed(done) == ["a book"] and calls == [True]


def test_the_usual_pages_need_no_pull(view, analysed, monkeypatch):
    view(analysed, "author", id="Lee, Ann")  # its forecast is saved
    client = create_app().test_client()
    monkeypatch.setattr(freshness, "pull", lambda stored: 1 / 0)
    views = ("", "authors", "author?id=Zhu, Bo", "rankings", "search?q=lee", "neighbours?id=root")
    for path in (*views, "publication?id=root", "outside-work?id=a book", "beauties"):
        assert client.get(f"/corpus/{analysed}/{path}").status_code == 200, path


def test_jobs_are_kept_for_one_edition_and_within_their_bounds(monkeypatch):
    kept, made = jobs.Jobs(), []
    monkeypatch.setattr(jobs, "_MOST_KEPT", 2)
    for edition, key in ["1a", "1b", "1a", "1c", "1a", "1b", "2b"]:
        kept.start(edition, key, lambda name=edition + key: made.append(name)).result()
    assert made == ["1a", "1b", "1c", "1b", "2b"]

    with pytest.raises(ZeroDivisionError):
        kept.start("2", "fails", lambda: 1 / 0).result()
    monkeypatch.setattr(jobs, "_RETRY_SECONDS", -1)
    assert kept.start("2", "fails", lambda: "again").result() == "again"
