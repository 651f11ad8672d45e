"""Joint draws, against cases worked out on paper, planted shocks and simulated corpora."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

import citedyn
from benchmarks.shocked import shocked_corpus
from citedyn.platform.forecast import futures
from citedyn.platform.forecast.futures import Futures
from citedyn.platform.forecast.grouping import Grouping, memberships, sampled, sizes_of
from citedyn.platform.forecast.h_indices import HIndices, h_indices
from citedyn.platform.forecast.hindcasts import Hindcast
from citedyn.platform.forecast.scoring import coverage
from citedyn.platform.forecast.shocks import (
    NO_SHARE,
    USUAL_GROUP,
    GroupErrors,
    Share,
    Shocks,
    learn_share,
)
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.volume_errors import VolumeError, volume_variance
from citedyn.platform.models.distributions import Draws, Forecast, NegativeBinomial, PartlySeen


def predictor(means, size):
    def predict(rows):
        counts = NegativeBinomial(means[rows, None], np.full((len(rows), 1), size))
        return Forecast(counts, counts)

    return predict


def grouping_of(group, topic=None):
    def matrix(numbers):
        return memberships(numbers, np.arange(len(numbers)), (numbers.max() + 1, len(numbers)))

    return Grouping(matrix(group), csr_array((0, len(group))) if topic is None else matrix(topic))


def drawn(predict, shocks, grouping, citations=None):
    everyone = np.arange(len(grouping.sizes))
    return Futures(predict, shocks, grouping, 0).at_horizon(grouping.members, everyone, citations)


@pytest.mark.parametrize("mean", [0.02, 3, 200])
def test_a_work_keeps_its_own_distribution(mean):
    predict = predictor(np.full(100, float(mean)), 2.0)
    counts = drawn(predict, Shocks(np.array([0.1])), grouping_of(np.arange(100))).total.counts
    own = predict(np.arange(1)).total.summary(0.8).ravel()
    assert Draws(counts.ravel()).summary(0.8) == pytest.approx(own, rel=0.06)
    assert counts.mean() == pytest.approx(mean, rel=0.02, abs=0.003)


@pytest.mark.parametrize(
    ("volume", "topic", "group", "covariance"),
    [
        (0, 0, 0, 0),
        (0.1, 0, 0, 0.1),
        (0, 0, 0.2, 0.2 * 0.5),
        (0, 0.4, 0, 0.4 * 0.5 * 24 / 49),  # 24 of a work's 49 companions share its topic
        (0.1, 0, 0.25, 0.1 + 0.25 * 0.4),
    ],
)
def test_the_variance_of_a_sum_worked_out_on_paper(volume, topic, group, covariance):
    """Groups of 50 works, each with mean 4 and variance 4 + 16 * 0.5, in two topics."""
    works, shocks = np.arange(1000), Shocks(np.array([volume]), Share(topic, 0), Share(group, 0))
    found = drawn(predictor(np.full(1000, 4.0), 2.0), shocks, grouping_of(works // 50, works // 25))
    assert found.mean == pytest.approx(200) and found.total.mean.mean() == pytest.approx(200, 0.01)
    variance = found.total.counts.var(axis=1).mean()
    assert variance == pytest.approx(50 * 12 + 50 * 49 * 16 * covariance, rel=0.1)


def test_citations_already_seen_are_certain():
    def predict(rows):
        counts = PartlySeen(*(np.full((len(rows), 1), value) for value in (7.001, 1.0, 7)))
        return Forecast(counts, counts)

    found = drawn(predict, Shocks(np.array([0.3])), grouping_of(np.zeros(9, int)), np.ones(9))
    assert found.total.summary(0.8).ravel().tolist() == [63] * 3
    assert found.h_index.summary(0.8).ravel().tolist() == [8] * 3


def test_a_group_is_the_same_in_parts_as_at_once(monkeypatch):
    grouping, means = grouping_of(np.repeat([0, 1, 2], [3, 40, 5])), np.linspace(0.1, 30, 48)
    arguments = predictor(means, 2.0), Shocks(np.array([0.1])), grouping, np.arange(48) % 7
    whole = drawn(*arguments)
    monkeypatch.setattr(futures, "_CELLS_AT_ONCE", 7)
    parts = drawn(*arguments)
    assert np.array_equal(whole.total.counts, parts.total.counts)
    assert np.array_equal(whole.h_index.counts, parts.h_index.counts)


@settings(max_examples=30)
@given(st.lists(st.lists(st.integers(0, 12), min_size=1, max_size=9), min_size=1, max_size=5))
def test_h_indices_match_their_definition(groups):
    expected = [sum(n > rank for rank, n in enumerate(sorted(g, reverse=True))) for g in groups]
    sizes, citations = np.array([*map(len, groups)]), np.concatenate(groups)
    assert h_indices(sizes, citations).tolist() == expected
    tally = HIndices(sizes, outcomes=1)
    tally.add(np.repeat(np.arange(len(sizes)), sizes), citations[:, None])
    assert tally.result()[:, 0].tolist() == expected


@pytest.mark.parametrize("planted", [0, 0.15, 0.5])
def test_a_planted_share_is_recovered_and_its_intervals_hold(planted):
    """The outcomes come from products of gammas, and not from the copula."""
    rng, group = np.random.default_rng(0), np.arange(8000) // 20
    means, shared = rng.lognormal(0.5, 0.8, 8000), max(0.5 * planted, 1e-6)
    own = 1.5 / (1 + shared) - 1
    luck = rng.gamma(1 / shared, shared, 400)[group] * rng.gamma(1 / own, own, 8000)
    came, predict, grouping = rng.poisson(means * luck), predictor(means, 2.0), grouping_of(group)
    hindcast = Hindcast(Task(None, 2000, 1), predict, csr_array(came[:, None]))
    share = learn_share([GroupErrors.of(hindcast, grouping, np.zeros(1))], USUAL_GROUP, 2001)
    assert share.level == pytest.approx(planted, abs=0.05)  # two standard errors
    total = drawn(predict, Shocks(np.zeros(1), NO_SHARE, share), grouping).total
    assert coverage(total, np.bincount(group, came), 0.8).mean() == pytest.approx(0.8, abs=0.05)


@pytest.mark.parametrize("miss", [0.02, 0.15, 0.6])
def test_the_volumes_variance_follows_its_errors_and_knows_no_later_ones(miss):
    expected, task = np.array([1e6]), Task(None, 2020, 1)
    errors = [VolumeError(2019 - n, expected, expected * np.exp(miss)) for n in range(15)]
    found = volume_variance(task, errors)
    assert np.sqrt(found) == pytest.approx(miss, rel=0.4)  # drawn a little to the usual 0.15
    assert volume_variance(task, [VolumeError(2020, expected, 9 * expected), *errors]) == found


def test_a_sample_of_groups_is_bounded():
    sizes = np.array([50_000, *[30] * 3000, *[1] * 100])
    grouping = grouping_of(np.repeat(np.arange(len(sizes)), sizes))
    groups, members = sampled(grouping.members, np.random.default_rng(0))
    assert 20_000 < members.nnz < 26_000 and 900 < sizes_of(members)[0] < 1100
    assert set(sizes_of(members)[groups[groups > 0]]) == {30}


@pytest.mark.slow
def test_group_intervals_are_calibrated_on_simulated_corpora():
    corpora = (shocked_corpus(0.05, 0.1, 0.2, years=16, each=150, seed=seed) for seed in range(2))
    tests = (citedyn.backtest(each, until=2002, years=3, by="author") for each in corpora)
    scores = pd.concat(tests).groupby("forecaster").mean()
    held = scores.loc["default", ["coverage", "h_index_coverage"]]
    assert held.between(0.73, 0.87).all() and scores.loc["recent", "coverage"] < 0.65
    assert scores["total_error"].idxmin() == "default"
