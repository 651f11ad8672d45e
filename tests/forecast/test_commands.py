"""The forecasting commands, in memory and on the command line."""

import subprocess
import sys

import pandas as pd
import pyarrow as pa
import pytest

import citedyn
from citedyn.errors import CitedynError, MissingStepError
from citedyn.platform import saved
from citedyn.platform.graph.catalog import find_corpus
from citedyn.platform.models.hawkes import Hawkes
from tests.models.graphs import volumes
from tests.tables import in_memory

GRAPH = Hawkes().grow(volumes(years=16, each=40))
COLUMNS = "id year mean median low high total_median total_low total_high".split()  # noqa: SIM905
PUBLICATIONS = [
    {"id": f"p{i}", "year": int(year), "title": f"Title {i}", "venue": "AB"[i % 2]}
    for i, year in enumerate(GRAPH.years)
]
CITATIONS = [(f"p{a}", f"p{b}") for a, b in zip(GRAPH.citing, GRAPH.cited, strict=True)]


# Complete up to 2005, with a little of 2006 and an undated publication.
TABLES = (
    [*PUBLICATIONS, {"id": "late", "year": 2006}, {"id": "undated", "year": None}],
    [*CITATIONS, ("late", "p500"), ("undated", "p500"), ("p600", "undated")],
)


@pytest.fixture(scope="module")
def corpus():
    with pytest.warns(citedyn.CitedynWarning, match="2006 is taken as unfinished"):
        return in_memory(*TABLES)


@pytest.fixture(scope="module")
def stored(load_graph):
    return load_graph("forecasts", *TABLES)


def test_a_whole_forecast_is_written_saved_reused_and_shown(stored, cli, tmp_path):
    corpus = stored
    cli("forecast", corpus, "--years", 3, "--out", tmp_path / "all.csv")
    frame = pd.read_csv(tmp_path / "all.csv")
    assert list(frame) == COLUMNS and len(frame) == 3 * (GRAPH.size + 1)
    assert set(frame["year"]) == {2006, 2007, 2008}

    path = find_corpus(corpus).folder / "forecast.parquet"
    written = path.stat().st_mtime_ns
    two = citedyn.forecast(corpus, ["p500", "p41"], years=3)
    assert two["id"].tolist() == ["p500"] * 3 + ["p41"] * 3
    assert two["mean"][:3].tolist() == pytest.approx(frame.query("id == 'p500'")["mean"].tolist())
    citedyn.forecast(corpus, years=2, until=2003)
    assert "p500" not in set(citedyn.forecast(corpus, years=3, exclude=["p500"])["id"])
    assert path.stat().st_mtime_ns == written

    assert citedyn.saved_forecast(corpus, "p500").equals(two[:3])
    assert citedyn.saved_forecast(corpus, "undated") is None
    assert len(cli("show", corpus, "p500", "--json")["forecast"]) == 3


def test_the_default_needs_no_torch_and_a_saved_forecast_no_learner(stored):
    script = f"""
import sys, citedyn
citedyn.saved_forecast({stored!r}, "p1")
assert not {{"lightgbm", "scipy", "torch"}} & set(sys.modules)
citedyn.forecast({stored!r}, years=2, until=2004)
assert "torch" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.slow
def test_later_publications_and_fits_do_not_reach_a_forecast(corpus):
    size = GRAPH.size_by(2002)
    cut = in_memory(PUBLICATIONS[:size], CITATIONS[: GRAPH.citation_count_by(2002)])
    assert citedyn.saved_forecast(cut, "p1") is None
    citedyn.fit(corpus, "hawkes")
    before = citedyn.show(corpus, "p300")
    for model in ("default", "hawkes", "ltcm"):
        expected = citedyn.forecast(cut, years=3, model=model)
        assert citedyn.forecast(corpus, years=3, until=2002, model=model).equals(expected)
    assert citedyn.show(corpus, "p300").equals(before) and before["hawkes_fitness"][0] > 0
    with pytest.raises(MissingStepError, match="has not been searched for breakthroughs"):
        citedyn.breakthroughs(cut, saved=True)


@pytest.mark.slow
def test_backtest_shows_every_forecaster(corpus):
    rows = citedyn.backtest(corpus, until=2002, years=3)
    assert set(rows["forecaster"]) == {"default", "zero", "recent", "pam", "ltcm", "hawkes", "ccm"}
    assert rows.notna().all(axis=None)


def test_the_horizon_is_five_years_or_as_many_as_the_history_has(corpus, stored, cli):
    assert list(citedyn.forecast(corpus, "p5", model="recent")["year"]) == [*range(2006, 2011)]
    short = citedyn.forecast(corpus, "p5", model="recent", until=GRAPH.citation_years[0] + 2)
    assert len(short) == 3
    assert "expected in 5 years" in cli("forecast", stored, "--model", "recent")


def test_rankings(corpus):
    top = citedyn.prospects(corpus, years=3, limit=5)
    totals = citedyn.forecast(corpus, years=3).groupby("id")["mean"].sum()
    assert top["id"].tolist() == totals.nlargest(5).index.tolist()
    waking = citedyn.prospects(corpus, "awakenings", years=3)
    assert waking["chance"].is_monotonic_decreasing and len(waking) == 20
    assert waking.eval("year <= 2000 and citations <= 2006 - year").all()


def test_the_uses_of_hawkes(corpus):
    found = citedyn.breakthroughs(corpus, limit=3)
    assert list(found["id"]) == list(citedyn.breakthroughs(corpus, saved=True)["id"][:3])
    assert found.eval("2003 <= year <= 2005 and citations > expected").all()
    verdict = citedyn.same_fitness(corpus, "p300", "p301")
    assert [row["citations"] for row in verdict["publications"]] == [*GRAPH.citations[300:302]]
    (venue,) = citedyn.impact_factor(corpus, "A").to_dict("records")
    assert (venue["year"], venue["publications"]) == (2006, 100)
    assert venue["low"] < venue["mean"] < venue["high"]
    years = citedyn.timeliness(corpus, "B", by="venue")
    assert years["timeliness"].tolist() == pytest.approx([1] * 14)


def test_the_commands_print_what_the_library_gives(corpus, stored, cli):
    for command, expected in {
        "prospects --years 3 --limit 5": citedyn.prospects(corpus, years=3, limit=5),
        "breakthroughs --limit 3": citedyn.breakthroughs(corpus, limit=3),
        "impact-factor A": citedyn.impact_factor(corpus, "A"),
        "timeliness B --by venue": citedyn.timeliness(corpus, "B", by="venue"),
    }.items():
        name, *rest = command.split()
        printed = pd.DataFrame(cli(name, stored, *rest, "--json"))
        pd.testing.assert_frame_equal(printed, expected, check_dtype=False)
    assert citedyn.prospects(corpus, years=3)["title"][0] in cli("forecast", stored, "--years", 3)
    assert "share a fitness" in cli("same-fitness", stored, "p300", "p301")
    text = cli("backtest", stored, "--until", 2002, "--years", 3, "--model", "hawkes")
    assert "recent" in text and "ltcm" not in text
    several = ("--until", "2002,2003", "--years", 2, "--by", "venue", "--model", "zero")
    assert "The mean of the cutoffs" in cli("backtest", stored, *several)
    cheap = ("--by", "venue", "--years", 2, "--model", "recent", "--json")
    assert [row["name"] for row in cli("forecast", stored, "B", *cheap)] == ["B", "B"]
    with pytest.raises(CitedynError, match="end the name with"):
        cli("forecast", stored, "--years", 2, "--out", "x.txt")
    with pytest.raises(MissingStepError, match="citedyn stats"):
        cli("timeliness", stored, "--by", "community")


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        ("forecast", {"ids": "undated", "years": 2}, "undated has no year"),
        ("forecast", {"ids": "late", "years": 2, "model": "pam"}, "2006, after the cutoff 2005"),
        ("forecast", {"ids": "late", "years": 2, "until": 2005}, "without --until"),
        ("forecast", {"ids": "nobody", "years": 2}, "no publication with the id"),
        ("forecast", {"years": 2, "until": 2006}, "only partly covered"),
        ("forecast", {"years": 40}, "--years from 1 to 16"),
        ("forecast", {"years": 2, "model": "oracle"}, "Choose from default"),
        ("forecast", {"years": 2, "level": 80}, "--level from"),
        ("prospects", {"years": 2, "kind": "flops"}, "top, awakenings"),
        ("backtest", {"years": 5, "until": 2002}, "--until 2000 or earlier"),
        ("backtest", {"years": 2, "until": 2002, "min_citations": 999}, "Lower --min-citations"),
        ("same_fitness", {"first": "p1", "second": "p1"}, "two different"),
        ("impact_factor", {"venues": "C"}, "Some that have"),
        ("timeliness", {}, "Load a table with a field"),
    ],
)
def test_refusals(corpus, function, options, message):
    with pytest.raises(CitedynError, match=message):
        getattr(citedyn, function)(corpus, **options)


def test_saved_results_are_versioned_and_found_across_row_groups(tmp_path, monkeypatch):
    path, tables = tmp_path / "saved.parquet", [pa.table({"id": list(ids)}) for ids in ("ab", "éü")]
    saved.save_result(tables, tables[0].schema, path, years=3)
    assert saved.result_origin(path) == {"years": 3}
    assert saved.read_result(path, ["ü", "c", "a"])["id"].to_pylist() == ["ü", "a"]
    assert len(saved.read_result(path, ["c"])) == 0
    monkeypatch.setattr(saved, "SAVED_FORMAT", 0)
    with pytest.raises(CitedynError, match="Upgrade"):
        saved.result_origin(path)
    path.write_bytes(path.read_bytes()[:50])
    assert saved.result_origin(path) is None
