"""The test of a yearly share, on counts that are given."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import false_discovery_control

from citedyn.platform.network import Network
from citedyn.platform.stats.trends.counting import among_peers, usual_window
from citedyn.platform.stats.trends.shares import Shares
from citedyn.platform.stats.trends.significance import find_trends

YEARS = np.arange(10)
FLAT = [50] * 10


def trends_of(*rows):
    counts = np.array(rows)
    return find_trends(Shares(counts, np.broadcast_to(counts.sum(axis=0), counts.shape)))


def test_odds_that_double_each_year():
    # The shares 1/3, 1/2 and 2/3 have weights 2n/9, n/4 and 2n/9, so the information is 4n/9.
    line = Shares(np.array([[3000, 4500, 6000]]), np.full((1, 3), 9000)).fit()
    assert line.slope == pytest.approx(np.log(2), rel=1e-3)
    assert line.variance == pytest.approx(1 / 4000, rel=1e-3)
    assert line.pearson == pytest.approx(0, abs=1e-6)


def test_growth_of_the_whole_is_no_trend():
    found = trends_of(10 * 2**YEARS, 30 * 2**YEARS)
    assert found.slope == pytest.approx([0, 0], abs=1e-6) and found.luck.min() > 0.99


@pytest.mark.parametrize("year", [0, 5, 9])
def test_a_special_issue_is_no_trend(year):
    assert trends_of(5 + 60 * (year == YEARS), FLAT, FLAT, FLAT).luck[0] > 0.2


def test_a_special_issue_hides_no_trend():
    assert trends_of([20, 24, 200, 35, 41, 50, 60, 72, 86, 103], FLAT, FLAT, FLAT).luck[0] < 1e-4


def test_a_new_subject_rises_and_the_others_do_not_fade_for_it():
    found = trends_of([0, 0, 0, 0, 0, 0, 3, 10, 30, 90], FLAT, FLAT, FLAT)
    assert found.luck[0] < 1e-6 and found.low[0] > 0
    assert found.luck[1:].min() > 0.99


def test_errors_and_intervals_hold_with_overdispersion():
    rng = np.random.default_rng(0)
    slopes = np.repeat([0.2, -0.2, 0], [100, 100, 1800])
    log_odds = -5 + np.outer(slopes, YEARS - 5) + rng.normal(0, 0.2, (2000, 10))
    totals = np.full((2000, 10), 10_000)
    found = find_trends(Shares(rng.binomial(totals, expit(log_odds)), totals))
    marked = false_discovery_control(found.luck) <= 0.05
    assert marked[:200].mean() > 0.9 and (slopes[marked] == 0).mean() < 0.05
    assert 0.93 < ((found.low < slopes) & (slopes < found.high)).mean() < 0.995


@given(st.lists(st.tuples(*[st.sampled_from([0, 0, 1, 12, 50_000])] * 2), min_size=3, max_size=40))
def test_any_counts_give_finite_answers_that_mirror_in_time(years):
    own, others = np.array(years).T
    shares = Shares(np.array([own, own[::-1]]), np.array([own + others, (own + others)[::-1]]))
    found = find_trends(shares[shares.testable])
    assert np.isfinite(found).all() and (found.luck <= 1).all()
    assert found.slope == pytest.approx(-found.slope[::-1], abs=1e-4)


def test_peers_are_of_the_same_year_and_the_first_year_is_left_out():
    # Works 0 and 1 are of 2000, and 2 of 2001. Four works a year cite all three, and 1 cites 0.
    years = [2000, 2000, 2001, *np.repeat([2001, 2002, 2003], 4)]
    citing, cited = [*np.repeat(np.arange(3, 15), 3), 1], [*[0, 1, 2] * 12, 0]
    works, shares = among_peers(Network.from_edges(years, citing, cited), range(2000, 2004))
    assert works.tolist() == [0, 1]
    assert (shares.counts[0].tolist(), shares.totals[0].tolist()) == ([0, 4, 4, 4], [0, 8, 8, 8])


def test_the_window_is_longer_where_citations_reach_far_back():
    assert usual_window(Network.from_edges([1980, 2000], [1], [0])) == 40
    assert usual_window(Network.from_edges([1999, 2000], [1], [0])) == 10
