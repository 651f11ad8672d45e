"""Breakthroughs, on simulations whose fitness is spread as widely as real fitness is."""

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.stats import nbinom

from benchmarks.breakthroughs import EACH, RATE, SPREADS, YEARS, grown_with, surges, trial
from benchmarks.corpora import read_corpus
from citedyn.platform.forecast.spread import ordinary_luck
from tests.data import needs_data
from tests.models.graphs import small_corpora


def test_luck_matches_the_negative_binomial_that_a_gamma_spread_makes():
    ordinary = nbinom(2, 2 / (2 + np.exp(2)))
    counts = ordinary.ppf((np.arange(50_000) + 0.5) / 50_000).astype(int)
    luck, _ = ordinary_luck(counts, np.full(len(counts), np.exp(2)), 1.0)
    assert luck == pytest.approx(ordinary.sf(counts - 1), rel=0.2)


@pytest.mark.parametrize("spread", SPREADS)
def test_ordinary_spread_makes_no_breakthrough(spread):
    found = surges(grown_with(SPREADS[spread](np.random.default_rng(0))))
    assert len(found) == 3 * EACH and found["luck_corrected"].min() > RATE
    assert 0.01 < (found["luck"] < 0.05).mean() < 0.06


@pytest.mark.parametrize("spread", ["gamma 2", "log-normal 0.6"])
def test_planted_ones_are_found_at_the_stated_rate_of_false_discoveries(spread):
    false, found = np.mean([trial(spread, 20, 20, seed) for seed in range(3)], axis=0)
    assert false < 2 * RATE and found > 0.9


def test_many_breakthroughs_do_not_hide_each_other():
    assert trial("gamma 2", 50, 20, seed=0)[1] > 0.9


def test_a_surge_is_none_where_it_is_usual_in_its_venue():
    fitness = SPREADS["gamma 2"](np.random.default_rng(0))
    elite = np.arange(YEARS * EACH) % 50 == 0
    fitness[elite] *= 8
    star = (YEARS - 3) * EACH + 1
    fitness[[star - 1, star]] = 16
    found = surges(grown_with(fitness), elite)
    assert found.index[found["luck_corrected"] <= RATE].tolist() == [star]


@settings(max_examples=10, deadline=None)
@given(small_corpora())
def test_any_small_corpus_gets_probabilities(corpus):
    found = surges(corpus)
    assert sorted(found.index) == np.flatnonzero(corpus.years > corpus.last_year - 3).tolist()
    assert found["citations"].tolist() == corpus.citations[found.index].tolist()
    assert found.eval("0 < luck <= luck_corrected + 1e-12 <= 1.001 and expected > 0").all()


@needs_data
@pytest.mark.slow
def test_hepth_has_few_and_its_famous_papers_lead():
    corpus, table = read_corpus("hepth")
    found = surges(corpus.until(1999))
    assert set(table["id"][found.index[:3]]) == {"9711200", "9802109", "9802150"}
    assert (found["luck_corrected"] <= RATE).sum() < 20
    assert 0.005 < (found["luck"] < 0.01).mean() < 0.015
