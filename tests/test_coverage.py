"""Which years a corpus covers, which are unfinished, and that nothing rests on strays."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import citedyn
from benchmarks.corpora import DATA
from benchmarks.generated import generate
from citedyn.platform.coverage import decide_coverage
from tests.data import needs_data
from tests.tables import in_memory, real_corpus

PATTERNS = ("growth", "degrees", "attachment", "aging", "beauty", "spectrum")


def years_of(counts, first=2000):
    return np.repeat(first + np.arange(len(counts)), counts)


def unlinked(years, **columns):
    """Two frames, with the one citation that a corpus needs."""
    works = pd.DataFrame({"id": range(len(years)), "year": years, **columns})
    return works, pd.DataFrame({"citing": [len(years) - 1], "cited": [0]})


@pytest.mark.parametrize(
    ("counts", "through"),
    [
        ([100, 110, 120, 40], 2002),
        ([100, 90, 80, 70], 2003),
        ([3, 3, 3, 1], 2003),
        ([100, 100, 100, 100, 0, 0, 1], 2003),
        ([100, 110, 120, 40, 3], 2002),
        ([100, 100, 100, 40, 100], 2004),
        ([1000, 1050, 1100, 1160, 1220, 850], 2004),  # two thirds of its trend
        ([1000, 1400, 2000, 2800, 3900, 3900], 2004),  # as many as last year, in a growing corpus
        ([400, 150, 420, 160, 440, 170, 460, 175], 2007),  # the year without the conferences
        ([400, 150, 420, 160, 440, 170, 460, 60], 2006),
        ([150, 420, 160, 440, 170, 460, 175, 240], 2006),  # half a year with them
    ],
)
def test_an_unfinished_year_falls_short_of_its_trend(counts, through):
    assert decide_coverage(years_of(counts)).complete_through == through


def test_the_user_overrules_either_decision():
    short, whole = (unlinked(years_of([100, 110, 120, last])) for last in (40, 130))
    assert citedyn.read(*short).coverage.partial_year == 2003
    assert citedyn.read(*short, complete_through=2003).coverage.partial_year is None
    assert citedyn.read(*whole).coverage.partial_year is None
    stated = citedyn.read(*whole, complete_through=2001)
    assert stated.coverage.partial_year == 2002 and "as stated" in str(stated.coverage)
    assert citedyn.pattern(stated, "growth")["complete"].tolist() == [True, True, False, False]
    with pytest.raises(citedyn.CitedynError, match="--complete-through 2000 or later"):
        citedyn.read(*whole, complete_through=1990)


def test_what_was_stated_is_stored(server, name):
    short = unlinked(years_of([100, 110, 120, 40]))
    citedyn.load("table", *short, corpus=name, complete_through=2003, replace=True)
    assert citedyn.pull(name).coverage.complete_through == 2003
    assert citedyn.coverage(name, automatic=True)["partial_year"] == 2003


@pytest.mark.parametrize(("months", "partial"), [(12, None), (9, 2003)])
def test_dates_that_stop_early_show_an_unfinished_year_of_full_size(months, partial):
    years = years_of([120] * 4)
    dates = [f"{y}-{1 + at % (months if y == 2003 else 12):02}-15" for at, y in enumerate(years)]
    assert citedyn.read(*unlinked(years, date=dates)).coverage.partial_year == partial


def test_the_present_year_has_not_ended_however_full_it_is():
    now = date.today().year
    coverage = citedyn.read(*unlinked(years_of([100] * 5, now - 4))).coverage
    assert coverage.partial_year == now and "had not ended" in str(coverage)
    assert decide_coverage(years_of([100] * 5), read_in=2005).partial_year is None


@pytest.mark.slow
def test_two_thirds_of_a_year_of_hepth_do_not_lower_its_forecast():
    hepth = real_corpus("hepth")
    works = hepth.publications.query("year <= 2000")
    of_2000 = works.query("year == 2000").sort_values("id")  # an arXiv id starts with its month
    cut = citedyn.read(works.drop(of_2000.index[2 * len(of_2000) // 3 :]), hepth.citations)
    assert cut.coverage.partial_year == 2000 and "2000 is taken as unfinished" in repr(cut)
    assert citedyn.read(works, hepth.citations).coverage.partial_year is None

    found = citedyn.forecast(cut, years=3, published="-1999")
    assert found["year"].min() == 2000
    citing, cited = hepth.years[hepth.citing], hepth.years[hepth.cited]
    came = ((cited <= 1999) & (citing >= 2001) & (citing <= 2002)).sum()
    assert found.query("year >= 2001")["mean"].sum() == pytest.approx(came, rel=0.15)


def test_a_work_of_1960_does_not_move_the_growth_of_vis():
    vis = real_corpus("vis")
    works = pd.concat([vis.publications, pd.DataFrame({"id": ["old"], "year": [1960]})])
    strayed = citedyn.read(works, vis.citations)
    growth = citedyn.pattern(strayed, "growth").attrs["fit"]
    assert growth == citedyn.pattern(vis, "growth").attrs["fit"]
    assert np.expm1(growth["publications"]["rate"]) == pytest.approx(0.037, abs=0.001)
    assert_frame_equal(
        citedyn.measures(strayed)[1:]
        .drop(columns=["component", "community"])
        .reset_index(drop=True),
        citedyn.measures(vis).drop(columns=["component", "community"]),
    )
    assert citedyn.coverage(strayed)["stray_publications"]["id"].tolist() == ["old"]
    assert citedyn.read(works, vis.citations, covered_from=1960).coverage.strays == 0


@needs_data
def test_works_of_the_future_are_reported_and_wake_no_beauty():
    folder = DATA / "cases/future-dates"
    corpus = citedyn.read(folder / "papers.csv", folder / "links.csv")
    assert citedyn.coverage(corpus)["stray_publications"]["year"].tolist() == [2035, 2041]
    assert corpus.report["counts"]["stray_publications"] == 2
    clean = citedyn.read(corpus.publications.query("year < 2035"), corpus.citations)
    assert len(clean.citing) < len(corpus.citing)
    names = ["id", "beauty", "awakening_year"]
    assert_frame_equal(citedyn.measures(corpus)[names][:-2], citedyn.measures(clean)[names])


NETWORK = generate(500, 3_000)
YEARS, EDGES = dict(enumerate(NETWORK.years)), [*zip(NETWORK.citing, NETWORK.cited, strict=True)]
_DISTANCES = st.integers(8, 60)
STRAYS = st.lists(
    st.tuples(
        _DISTANCES.map(lambda n: NETWORK.first_year - n)
        | _DISTANCES.map(lambda n: NETWORK.last_year + n),
        st.sets(st.integers(0, NETWORK.size - 1), max_size=6),
    ),
    min_size=1,
    max_size=4,
)


def in_time(corpus):
    """All that involves time. Degrees, and what is made of them, count undated works too."""
    of_degrees = ["citations", "references", "pagerank", "component", "community"]
    of_degrees += ["cohort_percentile", "topic", "normalised_citations"]
    measures = citedyn.measures(corpus).drop(columns=of_degrees)
    return [
        measures[~measures["id"].str.startswith("stray")].reset_index(drop=True),
        *(citedyn.pattern(corpus, name) for name in PATTERNS),
        citedyn.main_path(corpus),
        citedyn.history(corpus, "0"),
        citedyn.forecast(corpus, years=2, model="hawkes"),
        citedyn.forecast(corpus, years=2),
    ]


@pytest.fixture(scope="module")
def without_strays():
    return in_time(in_memory(YEARS, EDGES))


@pytest.mark.slow
@given(STRAYS)
@settings(max_examples=6, phases=[Phase.generate])  # shrinking would take minutes
def test_strays_change_no_statistic_in_time_and_no_forecast(without_strays, strays):
    years, edges = dict(YEARS), list(EDGES)
    for number, (year, linked) in enumerate(strays):
        years[id_ := f"stray{number}"] = year
        edges += [(id_, work) if year > NETWORK.last_year else (work, id_) for work in linked]
    for found, expected in zip(in_time(in_memory(years, edges)), without_strays, strict=True):
        assert_frame_equal(found, expected)


@given(st.lists(st.integers(60, 90), min_size=5, max_size=20), STRAYS)
def test_strays_change_no_decision_on_the_years(counts, strays):
    years = years_of(counts, NETWORK.last_year - len(counts) + 1)
    added = [year for year, _ in strays if not years[0] - 8 < year <= years[-1]]
    clean, found = decide_coverage(years), decide_coverage(np.append(years, added).astype(int))
    assert found.facts() | {"strays": 0, "coverage": str(clean)} == clean.facts()
    assert found.strays == len(added)
