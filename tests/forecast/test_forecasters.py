"""Forecasts and backtests on arrays, without a server."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from scipy.stats import sem

from benchmarks.corpora import read_corpus
from citedyn.errors import CitedynError
from citedyn.platform.forecast.backtest import PROTOCOLS, Backtest
from citedyn.platform.forecast.figures import prediction_errors
from citedyn.platform.forecast.forecasters import FORECASTERS, default_caveat
from citedyn.platform.forecast.learned import learn
from citedyn.platform.forecast.paper import PaperBacktest
from citedyn.platform.forecast.scoring import top_share
from citedyn.platform.forecast.tables import likely_awakenings, yearly_tables
from citedyn.platform.forecast.task import Task
from citedyn.platform.models import model_class
from citedyn.platform.models.ccm import CCM
from citedyn.platform.models.prediction import new_citations
from citedyn.platform.models.wiring import draw_references, wire
from citedyn.platform.network import Network, Volumes
from tests.data import needs_data
from tests.models.graphs import corpus_of, small_corpora, volumes

CORPUS = model_class("hawkes")().grow(volumes(years=18, each=50, growth=0.03))


def table(corpus, name, until, years):
    task = Task.of(corpus, until, years)
    rows = np.arange(task.past.size)
    parts = yearly_tables(FORECASTERS[name](task), task, rows, pa.array(rows.astype(str)), 0.8)
    return pa.concat_tables(parts).to_pandas()


def scores(corpus, until, years, names, protocol="standard"):
    test = Backtest.of(corpus, Task.of(corpus, until, years), PROTOCOLS[protocol])
    return test.scores(names).set_index("forecaster")


def assert_usable(frame):
    values = frame.drop(columns="id")
    assert np.isfinite(values).all(axis=None) and (values >= 0).all(axis=None)


@pytest.mark.parametrize("name", FORECASTERS)
def test_a_table_gives_the_forecasters_own_margins(name):
    """The table puts totals in order, which must never hide more than a rounding."""
    task, frame = Task.of(CORPUS, 2003, 3), table(CORPUS, name, 2003, 3)
    total = FORECASTERS[name](task)(np.arange(task.past.size)).total.summary(0.8).reshape(3, -1)
    moved = frame[["total_low", "total_median", "total_high"]].to_numpy().T - total
    assert np.abs(moved).max() <= 1 and np.mean(moved != 0) < 0.01


def test_a_tables_margins_hold_what_came():
    """Counts tie, so a quantile q is right if the share below it is under q, and up to it over."""
    frame, came = table(CORPUS, "default", 2003, 4), new_citations(CORPUS, 2003, 4).toarray()
    busy = frame["mean"].to_numpy() > 1  # elsewhere 0 is nearly every quantile
    for prefix, counts in (("", came), ("total_", came.cumsum(axis=1))):
        for column, level in (("low", 0.1), ("median", 0.5), ("high", 0.9)):
            gap = (counts.ravel() - frame[prefix + column])[busy]
            assert np.mean(gap < 0) - 0.04 < level < np.mean(gap <= 0) + 0.04


@pytest.mark.parametrize("name", FORECASTERS)
def test_nothing_after_the_cutoff_reaches_a_forecast(name):
    past, rng = CORPUS.until(2003), np.random.default_rng(1)
    years = np.concatenate([past.years, np.sort(rng.integers(2004, 2020, 900))])
    citing = np.concatenate([past.citing, rng.integers(past.size, len(years), 9000)])
    cited = np.concatenate([past.cited, rng.integers(0, len(years), 9000)])
    scrambled = Network.from_edges(years, citing, cited, partial_year=2019)
    whole = table(CORPUS, name, 2003, 3)
    assert_usable(whole)
    assert whole.equals(table(past, name, 2003, 3))
    assert whole.equals(table(scrambled, name, 2003, 3))


def test_the_recent_rate_worked_out_on_paper():
    corpus = corpus_of([2000, 2001, 2002, 2003, 2003], [(1, 0), (2, 0), (3, 0), (4, 0), (4, 3)])
    frame = table(corpus, "recent", None, 2).set_index(["id", "year"])
    assert frame.loc["0", "total_median"].tolist() == [1.5, 3]
    assert frame.loc["3", "median"].tolist() == [1, 1]


def test_pam_moments_match_its_simulation():
    past, future = CORPUS.until(2003), Volumes.of(CORPUS, after=2003)
    task = Task(past, 2003, 4, true_volumes=future)
    model, rows = task.model("pam"), np.argsort(past.citations)[-200:]
    rng = np.random.default_rng(0)

    def cite(year):
        return draw_references(year.citations + model.parameters["c0"], year.wanted, rng)

    runs = [new_citations(wire(past, future, cite), 2003, 4)[rows].sum(1) for _ in range(60)]
    total = FORECASTERS["pam"](task)(rows).total.last()
    assert total.mean.sum() == pytest.approx(np.mean(runs, axis=0).sum(), rel=0.03)
    variance = total.mean + total.mean**2 / total.size
    assert variance.sum() == pytest.approx(np.var(runs, axis=0, ddof=1).sum(), rel=0.1)


@pytest.mark.parametrize(("source", "growth"), [("hawkes", 0.15), ("ltcm", -0.05), ("pam", 0.03)])
def test_the_default_holds_up_in_other_worlds(source, growth):
    each = 60 if growth > 0.1 else 500
    corpus = model_class(source)().grow(volumes(years=24, each=each, references=14, growth=growth))
    found = scores(corpus, 2008, 5, ["default", "recent", "zero"])
    assert found["total_error"].idxmin() == "default"
    assert 0.72 < found.loc["default", "coverage"] < 0.9


@needs_data
@pytest.mark.parametrize(
    ("name", "until", "years", "size", "errors", "ltcm"),
    [
        ("scotus", 1985, 15, 728, [0.485, 2.020, 1.089, 0.495], "ties"),
        ("hepth", 1998, 4, 3957, [0.607, 1.633, 0.868, 0.631], "loses"),
        ("vis", 2005, 10, 147, [0.782, 1.264, 1.109, 0.671], "wins"),
    ],
)
@pytest.mark.slow
def test_real_backtests_give_the_documented_figures(name, until, years, size, errors, ltcm):
    found = scores(read_corpus(name)[0], until, years, ["default", "zero", "recent", "ltcm"])
    assert (found["publications"] == size).all()
    assert found["total_error"].tolist() == pytest.approx(errors, abs=0.01)
    behind = found["behind_best_low"] > 0
    assert (behind["ltcm"], behind["default"]) == (ltcm == "loses", ltcm == "wins")


def test_intervals_are_those_of_a_mean_and_of_a_paired_difference():
    test = Backtest.of(CORPUS, Task.of(CORPUS, 2003, 3), PROTOCOLS["standard"])
    best, other = (test.run(name).total_error for name in ("hawkes", "recent"))
    found = test.scores(["recent", "hawkes"]).iloc[0]
    for measure, values in (("total_error", other), ("behind_best", other - best)):
        width = found[f"{measure}_high"] - found[f"{measure}_low"]
        assert found[measure] == pytest.approx(values.mean())
        assert width == pytest.approx(2 * 1.96 * sem(values), rel=0.12)


@needs_data
@pytest.mark.slow
def test_likely_awakenings_wake_far_more_often_than_the_rest():
    corpus, _ = read_corpus("scotus")
    task = Task.of(corpus, 1960, 10)
    ranked = likely_awakenings(learn(task), task, 0.8, limit=corpus.size)
    woke = new_citations(corpus, 1960, 10).sum(1)[ranked.index] >= ranked["needed"]
    assert woke[:50].mean() > 10 * woke.mean()


def test_only_the_papers_protocol_sees_true_volumes():
    task = Task.of(CORPUS, 2003, 3)
    assert Backtest.of(CORPUS, task, PROTOCOLS["standard"]).task.true_volumes is None
    test = Backtest.of(CORPUS, task, PROTOCOLS["paper"])
    assert len(test.task.true_volumes.years) == CORPUS.size_by(2006) - CORPUS.size_by(2003)
    assert set(CORPUS.years[test.rows]) == {1998} and task.past.citations[test.rows].min() >= 15


def test_the_papers_protocol_places_uniformly_and_scores_each_run_by_year(monkeypatch):
    runs, extend = [], CCM.extend

    def watched(model, *arguments):
        assert model.placement == "uniform"
        runs.append(extend(model, *arguments))
        return runs[-1]

    monkeypatch.setattr(CCM, "extend", watched)
    fit = CCM(dimensions=8).fit(CORPUS.until(2003))
    task = Task.of(CORPUS, 2003, 3, fitter=lambda *_: fit)
    test = PaperBacktest.of(CORPUS, task, PROTOCOLS["paper"]._replace(least_citations=3))
    scores = test.scores(["ccm", "zero"]).set_index("forecaster")
    assert len(runs) == 5 and fit.placement == "recent"
    drawn = np.stack([new_citations(run, 2003, 3)[test.rows].toarray() for run in runs])
    errors = np.abs(np.log1p(drawn) - np.log1p(test.actual)).mean(axis=(0, 2))
    top = top_share(test.actual.sum(axis=1), 0.1)
    assert scores.loc["ccm", "annual_error"] == pytest.approx(errors.mean())
    assert scores.loc["ccm", "top10_error"] == pytest.approx(np.average(errors, weights=top))
    assert scores.loc["zero", "precision"] == pytest.approx(top.mean())


def test_figure_4_has_every_panel_for_every_year():
    frame = prediction_errors(CORPUS, forecasters=["zero", "pam"])
    assert len(frame) == 2 * 3 * (2007 - frame.attrs["cutoff"])
    assert frame.attrs["cohort"] == frame.attrs["cutoff"] - 5
    cutoff, least = frame.attrs["cutoff"], frame.attrs["least_citations"]
    past = CORPUS.until(cutoff)
    cohort = np.flatnonzero((past.years == cutoff - 5) & (past.citations >= least))
    came = np.log1p(new_citations(CORPUS, cutoff, 2007 - cutoff)[cohort].toarray())
    zero = frame.query("forecaster == 'zero' and measure == 'error'")
    assert zero["value"].tolist() == pytest.approx(came.mean(axis=0))
    assert (zero["high"] - zero["low"]).tolist() == pytest.approx(2 * 1.96 * sem(came), rel=0.2)
    with pytest.raises(CitedynError, match="9 complete years"):
        prediction_errors(CORPUS.until(1995))


def test_a_short_history_falls_back_and_says_so():
    assert "falls back to ltcm" in default_caveat(Task.of(CORPUS, 1993, 2))
    assert table(CORPUS, "default", 1993, 2).equals(table(CORPUS, "ltcm", 1993, 2))
    assert "extrapolated" in default_caveat(Task.of(CORPUS, 1999, 9))
    assert default_caveat(Task.of(CORPUS, 2003, 3)) is None


@pytest.mark.parametrize(("until", "learned"), [(1992, False), (1997, True)])
def test_early_strays_are_not_a_history(until, learned):
    years = np.concatenate([[1700, 1950, 1951, 1952], CORPUS.years])
    citing, cited = [1, 2, 3, *CORPUS.citing + 4], [0, 1, 1, *CORPUS.cited + 4]
    corpus = Network.from_edges(years, citing, cited)
    assert ("falls back" not in (default_caveat(Task.of(corpus, until, 3)) or "")) == learned
    frame = table(corpus, "default", until, 3)
    assert_usable(frame)
    assert frame["mean"].sum() == pytest.approx(new_citations(corpus, until, 3).sum(), rel=0.5)


@pytest.mark.parametrize(
    ("until", "years", "remedy"),
    [
        (2007, 1, "only partly covered.*--until from 199. to 2006"),
        (2030, 1, "ends earlier.*to 2006"),
        (1900, 1, "no citations by then"),
        (1999, 30, "--years from 1 to 10"),
        (2003, 0, "--years from 1 to"),
        (2003, 4, "last complete year is 2006.*--until 2002 or earlier, or --years 3"),
    ],
)
def test_a_refusal_says_what_would_work(until, years, remedy):
    partial = Network(CORPUS.years, CORPUS.citing, CORPUS.cited, partial_year=2007)
    with pytest.raises(CitedynError, match=remedy):
        Backtest.of(partial, Task.of(partial, until, years), PROTOCOLS["standard"])


@pytest.mark.parametrize("name", FORECASTERS)
def test_a_cutoff_in_an_empty_year(name):
    gapped = Network(CORPUS.years + 3 * (CORPUS.years > 2001), CORPUS.citing, CORPUS.cited)
    frame = table(gapped, name, 2003, 2)
    assert_usable(frame)
    assert set(frame["year"]) == {2004, 2005}


@pytest.mark.parametrize("name", ["recent", "pam", "hawkes", "default"])
@settings(max_examples=10)
@given(corpus=small_corpora())
def test_any_small_corpus_gets_a_finite_forecast(name, corpus):
    assert_usable(table(corpus, name, None, Task.of(corpus, None, 1).history))
