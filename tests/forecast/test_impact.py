"""Impact factors, equal fitness and timeliness, on corpora whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

from benchmarks.breakthroughs import EACH, SPREADS, grown_with
from benchmarks.corpora import read_corpus
from benchmarks.venues import SCHEDULES, backtest_factors, factor_scores, generate_venues
from citedyn.errors import CitedynError
from citedyn.platform.forecast.impact import impact_factors
from citedyn.platform.forecast.same_fitness import equal_fitness
from citedyn.platform.forecast.schedules import chance_of_issue, usual_sizes
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.timeliness import timeliness_of
from citedyn.platform.models.hawkes import Hawkes
from citedyn.platform.network import Network
from tests.data import needs_data
from tests.models.graphs import corpus_of, small_corpora, volumes

# Pairs of equal fitness, one of the first year and one of the sixth.
TWINS = np.arange(200)[:, None] + [0, 5 * EACH]


@pytest.fixture(scope="module")
def with_twins():
    fitness = SPREADS["gamma 2"](np.random.default_rng(0))
    fitness[:2] = 15, 0.5
    fitness[TWINS[:, 1]] = fitness[TWINS[:, 0]]
    corpus = grown_with(fitness)
    return Hawkes().fit(corpus), corpus


def test_equal_fitness_tells_leagues_apart(with_twins):
    _, apart = equal_fitness(*with_twins, TWINS[:2, 1])
    _, alike = equal_fitness(*with_twins, TWINS[0])
    assert max(apart.values()) < 1e-6 and 0.5 < alike["chance"] < 0.95 and alike["luck"] > 0.05


def test_equals_of_different_years_are_rejected_at_the_stated_rate(with_twins):
    luck = np.array([equal_fitness(*with_twins, two)[1]["luck"] for two in TWINS])
    assert 0.04 <= np.mean(luck < 0.1) <= 0.14 and 0.4 <= np.mean(luck < 0.5) <= 0.6


@needs_data
def test_hepth_has_the_leagues_that_the_paper_describes():
    corpus = read_corpus("hepth")[0].until(2002)
    model, cohort = Hawkes().fit(corpus), np.flatnonzero(corpus.years == 1995)
    rows = cohort[np.abs(corpus.citations[cohort] - [[765], [1103], [100]]).argmin(axis=1)]
    alike, apart = (equal_fitness(model, corpus, two)[1] for two in (rows[:2], rows[1:]))
    assert min(alike.values()) > 0.2 and max(apart.values()) < 0.05


def factors(corpus, venues, model="hawkes"):
    """The Hawkes model gives the works' spread at a tenth of the default's cost."""
    found, _ = impact_factors(Task.of(corpus, None, 1), pd.Series(venues), 0.8, model)
    return found.set_index("venue")


def chain(cited_in):
    """Ten works a year from 2000, each citing one of the year before if its year is given."""
    years = np.repeat(np.arange(2000, 2012), 10)
    return corpus_of(years, [(i, i - 10) for i in np.flatnonzero(np.isin(years, cited_in))])


def test_a_steady_factor_worked_out_on_paper():
    found = factors(chain(range(2001, 2012)), ["A"] * 120).loc["A"]
    assert found[["publications", "last_impact_factor", "year"]].tolist() == [50, 10 / 50, 2012]
    assert found[["mean", "median"]].tolist() == pytest.approx([0.2, 0.2], rel=0.11)


def test_years_of_zero_count():
    found = factors(chain(range(2001, 2009)), ["A"] * 120).loc["A"]
    assert found["last_impact_factor"] == found["median"] == 0 and found["mean"] < 0.03


def test_too_few_years_of_citations_are_refused():
    with pytest.raises(CitedynError, match="two years of citations"):
        factors(chain([2011]), ["A"] * 120)


def test_a_workshop_whose_papers_cite_each_other_is_not_forecast_to_go_on():
    corpus = chain(range(2001, 2012))
    workshop = np.arange(120, 135)
    citing, cited = np.append(corpus.citing, workshop.repeat(15)), np.tile(workshop, 15)
    corpus = Network.from_edges([*corpus.years, *[2011] * 15], citing, [*corpus.cited, *cited])
    assert factors(corpus, ["A"] * 120 + ["W"] * 15).loc["W", "mean"] < 1


def test_a_tiny_venue_that_cites_itself_and_then_grows_is_not_forecast_to_soar():
    sizes = {"A": [100] * 12, "B": [1] * 11 + [80]}
    rows = sorted(
        (2000 + t, v) for v, ns in sizes.items() for t, n in enumerate(ns) for _ in range(n)
    )
    years, venues = zip(*rows, strict=True)
    # Each work cites one of its own venue from the year before: another such year gives B 0.95.
    edges = [(i, min(i - 101, 1110)) for i in range(101, len(rows))]
    assert factors(corpus_of(years, edges), venues).loc["B", "mean"] < 2


def test_schedules_worked_out_on_paper():
    records = {
        "111111111111": True,
        "101010101010": True,
        "010101010101": False,
        "100100100100": True,
        "001001001001": False,
        "111111111110": False,
        "111111110000": False,
        "000000000001": True,
    }
    published = np.array([[int(year) for year in record] for record in records])
    assert (chance_of_issue(published) > 0.5).tolist() == list(records.values())
    sizes = usual_sizes(np.array([[0, 10, 0, 26]]))
    assert sizes[0] == pytest.approx([0, 0, 10, 10, (0.6 * 10 + 26) / 1.6])


@pytest.mark.parametrize(
    ("schedule", "most"), [("biennial", 0.3), ("triennial", 0.4), ("erratic", 1), ("stopping", 1)]
)
def test_irregular_venues_beat_repeating_last_year(schedule, most):
    corpora = (generate_venues(["annual", *[schedule] * 3], seed=seed) for seed in range(20, 22))
    tested = (backtest_factors(*each, range(2001, 2013), "hawkes") for each in corpora)
    scores = factor_scores(pd.concat(tested))
    assert scores["median"] < most * scores["last_impact_factor"]


def test_margins_hold_for_venues_of_every_schedule():
    tested = backtest_factors(*generate_venues(SCHEDULES * 3, seed=20), range(2001, 2013, 3))
    assert 0.72 < factor_scores(tested)["held"] < 0.9


def test_factors_are_measured_exactly_and_their_margins_hold_on_a_hawkes_simulation():
    corpus = Hawkes().grow(volumes(years=24, each=600, references=12))
    venues = pd.Series(np.arange(corpus.size) % 150)
    tested = backtest_factors(corpus, venues, [2012]).set_index("venue").sort_index()
    assert factors(corpus, venues)["last_impact_factor"].sort_index().equals(tested["came"])
    assert 0.72 < factor_scores(tested)["held"] < 0.92


@needs_data
@pytest.mark.slow
def test_vis_does_not_lose_to_repeating_last_year():
    corpus, table = read_corpus("vis")
    scores = factor_scores(backtest_factors(corpus, table["venue"], range(1999, 2015)))
    assert max(scores["mean"], scores["median"]) < scores["last_impact_factor"]


@settings(max_examples=40, deadline=None)
@given(small_corpora())
def test_any_small_corpus_gets_ordered_finite_factors(small):
    # Two more years, each citing the work before, are the least that a forecast needs.
    size, edges = small.size, list(zip(small.citing, small.cited, strict=True))
    years = [*small.years, small.last_year + 1, small.last_year + 4]
    corpus = corpus_of(years, [*edges, (size, size - 1), (size + 1, size)])
    found = factors(corpus, [("A", "B", None)[i % 3] for i in range(corpus.size)])
    assert found.eval("0 <= low <= median <= high and 0 <= mean < 5").all()


def test_timeliness_worked_out_on_paper():
    sizes = {"steady": [1, 2, 4], "hot": [1, 4, 16]}
    rows = sorted(
        (2000 + t, g) for g, ns in sizes.items() for t, n in enumerate(ns) for _ in range(n)
    )
    years, groups = zip(*rows, strict=True)
    # One reference each at ages 0, 1 and 2.
    corpus = corpus_of(years, [(1, 0), (2, 0), (len(years) - 1, 0)])
    found = timeliness_of(corpus, pd.Series(groups), np.log(2), np.log(3))
    assert found.set_index("group")["timeliness"].to_dict() == pytest.approx(
        {"steady": 1, "hot": (1 + 4 * 3 + 16 * 9) / (1 + 6 + 36)}
    )
