"""Forecasts of groups, records, several cutoffs and streaming, as the library gives them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import citedyn
from benchmarks.shocked import shocked_corpus
from citedyn.errors import CitedynError
from citedyn.platform import results
from citedyn.platform.analysis import forecasting
from citedyn.platform.forecast import trials
from citedyn.platform.forecast.hindcasts import earlier_tasks
from citedyn.platform.forecast.task import Task
from citedyn.platform.selection import Selection

CORPUS = shocked_corpus(0.05, 0.1, 0.1, years=14, each=90)  # 1990 to 2003
MARGINS = ["total_median", "total_low", "total_high"]
CHEAP = {"years": 2, "model": "hawkes"}


@pytest.fixture(scope="module")
def authors():
    return citedyn.forecast(CORPUS, by="author", **CHEAP)


@pytest.fixture(scope="module")
def works():
    return citedyn.forecast(CORPUS, **CHEAP)


def test_an_authors_row_adds_up_their_works(authors, works):
    last = authors.query("year == 2005")
    author, publications = last.iloc[0], CORPUS.publications
    theirs = publications["id"][publications["authors"].str[0] == author["name"]]
    cited = CORPUS.citations["cited"].value_counts().reindex(theirs, fill_value=0)
    own = works[works["id"].isin(theirs)]
    assert (author["publications"], author["citations"]) == (len(theirs), cited.sum())
    assert author["h_index"] == (cited.sort_values()[::-1] > np.arange(len(cited))).sum()
    assert author["total_mean"] == pytest.approx(own["mean"].sum())
    bounds = own.query("year == 2005")[MARGINS].sum()
    assert bounds["total_low"] < author["total_low"] < author["total_high"] < bounds["total_high"]
    assert last["total_mean"].is_monotonic_decreasing
    ordered = "h_index <= h_index_low <= h_index_median <= h_index_high <= publications"
    assert authors.eval(ordered).all()


def test_a_named_group_is_as_among_all(authors):
    first, other = authors.iloc[40], authors.iloc[6]
    found = citedyn.forecast(CORPUS, [first["id"], other["name"]], by="author", **CHEAP)
    pd.testing.assert_frame_equal(found, authors.iloc[[40, 41, 6, 7]].reset_index(drop=True))
    top = citedyn.prospects(CORPUS, by="author", limit=2, **CHEAP)
    assert top[MARGINS].to_numpy().tolist() == authors[MARGINS].iloc[[1, 3]].to_numpy().tolist()


def test_a_group_narrowed_to_one_work_has_that_works_interval(works):
    found = citedyn.forecast(CORPUS, by="lot", where="id=1200", published=2003, **CHEAP)
    own = works.query("id == '1200'")
    assert found[MARGINS].to_numpy().tolist() == own[MARGINS].to_numpy().tolist()
    assert "h_index" not in found and found["publications"].tolist() == [1, 1]


def test_nothing_after_the_cutoff_reaches_a_group_or_its_record():
    publications = CORPUS.publications.query("year <= 2001")
    citations = CORPUS.citations[CORPUS.citations["citing"].isin(publications["id"])]
    expected = citedyn.forecast(citedyn.read(publications, citations), by="topic", **CHEAP)
    found = citedyn.forecast(CORPUS, by="topic", until=2001, **CHEAP)
    assert found.equals(expected) and found.attrs["record"] == expected.attrs["record"]
    assert found.attrs["record"]["cutoffs"] == [1999]


def test_a_record_is_the_backtest_of_its_cutoffs():
    record = citedyn.prospects(CORPUS, years=3, model="recent").attrs["record"]
    assert record["cutoffs"] == [1996, 1998, 2000]
    rows = citedyn.backtest(CORPUS, until=record["cutoffs"], years=3, models="recent")
    assert rows["until"].tolist() == [1996, 1996, 1998, 1998, 2000, 2000]
    rows = rows.query("forecaster == 'recent'")
    pooled = np.average(rows[["total_error", "coverage"]], axis=0, weights=rows["publications"])
    assert [record["error"], record["coverage"]] == pytest.approx(pooled)
    assert record["top_coverage"] == pytest.approx(rows["prospects_coverage"].mean())
    assert record["scored"] == rows["publications"].sum()
    one = citedyn.backtest(CORPUS, until=2000, years=3, models="recent")
    assert one.iloc[0].equals(rows.drop(columns="until").iloc[-1])


@pytest.mark.parametrize(
    ("until", "years", "cutoffs", "horizon"),
    [(2003, 2, [1999, 2000, 2001], 2), (1999, 3, [1995, 1996], 3), (1997, 5, [1995], 2)],
)
def test_earlier_cutoffs_are_those_that_the_default_can_learn_at(until, years, cutoffs, horizon):
    tasks = earlier_tasks(Task.of(Selection.of(CORPUS).network, until, years), "default")
    assert [(task.cutoff, task.horizon) for task in tasks] == [(c, horizon) for c in cutoffs]
    assert [task.past.last_year for task in tasks] == cutoffs


def test_a_short_history_has_no_record_and_says_so():
    found = citedyn.forecast(CORPUS, "5", years=2, until=1993, model="recent")
    assert "history is too short" in found.attrs["notes"][-1]
    assert found.attrs["record"]["error"] is None


def test_a_streamed_forecast_is_the_saved_one_and_its_record_is_reused(tmp_path, monkeypatch):
    corpus, out = replace(CORPUS, results=results.Results()), tmp_path / "all.parquet"
    written = citedyn.forecast(corpus, years=3, out=out)
    assert written.to_dict("records") == [{"file": str(out), "rows": 3 * len(corpus)}]
    assert citedyn.saved_forecast(corpus, "5") is None  # it would have piled up in memory
    monkeypatch.delattr(trials, "track_record")
    monkeypatch.setattr(results, "_PAGE", 100)  # which splits publications
    monkeypatch.setattr(forecasting, "_FEW_IDS", 10)
    whole = citedyn.forecast(corpus, years=3)
    assert whole.equals(pd.read_parquet(out)) and whole.attrs == written.attrs
    assert "3 years ahead from 1996, 1998 and 2000: error 0." in whole.attrs["notes"][-1]
    assert citedyn.saved_forecast(corpus, "5").attrs == whole.attrs
    citedyn.forecast(corpus, years=3, published=2003, out=out)
    late = whole[whole["id"].astype(int) >= 13 * 90]
    assert pd.read_parquet(out).equals(late.reset_index(drop=True))
    top = citedyn.prospects(corpus, years=3, limit=4)["id"]
    assert top.tolist() == whole.groupby("id")["mean"].sum().nlargest(4).index.tolist()


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        ("forecast", {"by": "country"}, "has any country"),
        ("forecast", {"by": "colour"}, "no column 'colour'"),
        ("forecast", {"by": "author", "ids": "Nobody"}, "no author with the id or name 'Nobody'"),
        ("forecast", {"by": "lot", "ids": ["1", "2"], "where": "id=7"}, "no publication to fore"),
        ("forecast", {"out": "all.txt"}, "end the name with"),
        ("prospects", {"by": "lot", "kind": "awakenings"}, "Groups have no ranking"),
        ("backtest", {"until": [2000, 2002]}, "2001 or earlier"),
        ("backtest", {"until": []}, "one year or several"),
        ("backtest", {"until": 2000, "by": "lot", "min_publications": 999}, "No lot has 999"),
        ("backtest", {"until": 2000, "by": "lot", "protocol": "paper"}, "scores no groups"),
    ],
)
def test_refusals(function, options, message):
    with pytest.raises(CitedynError, match=message):
        getattr(citedyn, function)(CORPUS, years=2, **options)
