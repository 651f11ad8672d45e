"""Distributions and measures, against cases worked out on paper and against SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import nbinom

from citedyn.platform.forecast.scoring import Bootstrap, coverage, crps, top_share
from citedyn.platform.forecast.volumes import AgePeriodModel, extrapolate, future_volumes
from citedyn.platform.models.distributions import Draws, NegativeBinomial, Rule
from citedyn.platform.models.hawkes import Hawkes
from tests.models.graphs import volumes


@given(st.lists(st.tuples(st.floats(1e-3, 200), st.floats(0.1, 1e4)), min_size=1, max_size=20))
def test_quantiles_and_tails_match_scipy(cases):
    mean, size = np.array(cases).T
    ours, theirs = NegativeBinomial(mean, size), nbinom(size, size / (size + mean))
    levels = [0.1003, 0.5003, 0.9003]
    assert np.array_equal(ours.quantiles(levels), theirs.ppf(np.array(levels)[:, None]))
    assert ours.at_least(np.full(len(mean), 7)) == pytest.approx(theirs.sf(6))


def test_quantiles_of_draws():
    assert Draws(np.arange(10, 0, -1)[None]).summary(0.8)[:, 0].tolist() == [1, 5, 9]


def test_a_rule_keeps_its_own_number():
    assert Rule.of(np.array([0, 0.5])).summary(0.8).tolist() == [[0, 0], [0, 0.5], [0, 1]]


def test_ties_share_the_top_places():
    assert top_share(np.array([5, 3, 3, 3, 1, 0, 0, 0]), 0.25) == pytest.approx(
        [1, 1 / 3, 1 / 3, 1 / 3, 0, 0, 0, 0]
    )


def test_coverage_is_not_inflated_by_ties():
    forecast = NegativeBinomial(np.full(20_000, 0.4), np.full(20_000, 2.0))
    actual = np.random.default_rng(0).negative_binomial(2, 2 / 2.4, 20_000)
    low, _, high = forecast.summary(0.8)
    assert np.mean((low <= actual) & (actual <= high)) > 0.9
    assert coverage(forecast, actual, 0.8).mean() == pytest.approx(0.8, abs=0.01)


def test_an_outcome_between_two_draws_is_covered():
    draws = Draws(np.tile(np.arange(0, 100, 10), (3, 1)))
    assert coverage(draws, np.array([45, 95, -1]), 0.8) == pytest.approx([1, 0, 0])


def test_crps_matches_its_definition():
    assert crps(Rule.of(np.zeros(1)), np.array([7])) == pytest.approx(7)
    counts = np.arange(500)
    exact = ((nbinom.cdf(counts, 3, 3 / 23) - (counts >= 26)) ** 2).sum()
    forecast = NegativeBinomial(np.array([20.0]), np.array([3.0]))
    assert crps(forecast, np.array([26])) == pytest.approx(exact, rel=0.02)


def test_bootstrap_interval_is_that_of_a_mean():
    values = np.random.default_rng(0).normal(size=2500)
    value, low, high = Bootstrap(2500, 0).mean(values)
    assert value == pytest.approx(values.mean())
    assert (high - low) / 2 == pytest.approx(1.96 / 50, rel=0.15)


@pytest.mark.parametrize("rate", [0.1, 0, -0.1])
def test_a_steady_trend_is_carried_on_and_damped(rate):
    found = extrapolate(np.exp(rate * np.arange(-19, 1)), 2)
    assert np.log(found) == pytest.approx(rate * np.array([0.9, 0.9 + 0.81]), abs=1e-6)


def test_noise_is_not_taken_for_a_trend():
    assert extrapolate(np.tile([80.0, 120.0], 10), 10) == pytest.approx(100, rel=0.1)


def test_future_volumes_and_the_baseline_continue_a_growing_corpus():
    corpus = Hawkes().grow(volumes(years=33, each=60, growth=0.06))
    past = corpus.until(2019)
    future = future_volumes(past, 2019, 3, np.random.default_rng(0))
    assert len(future.years) == pytest.approx(corpus.size - past.size, rel=0.05)
    assert future.references.mean() == pytest.approx(8, rel=0.05)
    came = corpus.citations[: past.size].sum() - past.citation_count
    assert AgePeriodModel.of(past, 2019, 3).expected_after(
        past.years, 2019, 3
    ).sum() == pytest.approx(came, 0.05)
