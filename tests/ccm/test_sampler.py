"""The sampler against eq. 5, computed plainly in float64."""

from itertools import permutations

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from citedyn.platform.models.ccm import sampler as sampling
from citedyn.platform.models.ccm.sampler import Sampler
from citedyn.platform.models.wiring import unpair

PRODUCTS = [torch.float32, torch.bfloat16]
LEVEL = 1e-3


def world(candidates, copies, kappa, dimensions=16, seed=0):
    """Candidates, then weightless copies of one citing publication; and its eq. 5."""
    rng = np.random.default_rng(seed)
    vectors = rng.normal(size=(candidates + 1, dimensions))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    weights = (rng.pareto(2, candidates) + 1) * rng.lognormal(0, 0.5, candidates)
    chances = weights * np.exp(-kappa * (1 - vectors[:-1] @ vectors[-1]))
    table = torch.tensor(np.vstack([vectors[:-1], np.tile(vectors[-1], (copies, 1))])).float()
    return table, np.r_[weights, np.zeros(copies)], chances / chances.sum()


def draw(sampler, weights, length, repeats):
    """(lists, length) what the copies cite."""
    citing = np.flatnonzero(weights == 0)
    pairs = [sampler.cite(weights, citing, np.full(len(citing), length)) for _ in range(repeats)]
    return unpair(np.concatenate(pairs))[1].reshape(-1, length)


def p_value(cited, chances):
    """Chi-square over bins that expect 20 draws or more, from the least likely candidate up."""
    order = np.argsort(chances)
    bins = np.unique((np.cumsum(chances[order]) * len(cited) // 20), return_inverse=True)[1]
    counts = np.bincount(cited, minlength=len(chances))
    expected = np.bincount(bins, chances[order]) * len(cited)
    return chisquare(np.bincount(bins, counts[order]), expected).pvalue


@pytest.mark.parametrize("products", PRODUCTS)
def test_draws_follow_eq_5_tail_included(products, device):
    table, weights, chances = world(5000, 500, kappa=8)
    cited = draw(Sampler(table.to(device), 8, None, products, 1), weights, 1, 80)[:, 0]
    assert p_value(cited, chances) > LEVEL
    tail = np.argsort(chances)[:-500]
    assert np.isin(cited, tail).mean() == pytest.approx(chances[tail].sum(), abs=0.008)


def test_that_test_fails_when_the_sampler_is_cut_to_the_best_candidates():
    table, weights, chances = world(5000, 500, kappa=8)
    weights[np.argsort(chances)[:-2000]] = 1e-12  # a far milder cut than to the best 500
    cited = draw(Sampler(table, 8, None, torch.float32, 1), weights, 1, 20)[:, 0]
    assert p_value(cited, chances) < 1e-9


def test_rounded_sums_never_exceed_their_allowance(device):
    """Acceptance is exact only while each tile's bound is above its true sum."""
    table, weights, _ = world(600, 0, kappa=1, dimensions=3)
    citing, pool = torch.arange(64, device=device), torch.arange(600, device=device)
    for kappa in (0.1, 9, 40, 80):
        sampler = Sampler(table.to(device), kappa, None, torch.bfloat16, 0)
        tiles = sampling._Tiles(sampler, citing, pool, sampler.tensor(weights).float())
        rows, columns = torch.ones_like(tiles.bounds).nonzero().T
        exact = tiles._exact_weights(rows, columns).sum(1)
        assert (exact <= tiles.bounds.flatten() + 1e-30).all()


@pytest.mark.parametrize(
    ("rounds", "spare"),
    [(8, 100), (8, -2), (0, 0)],
    ids=["in one round", "in several", "by the closing race"],
)
def test_lists_follow_sampling_without_replacement(rounds, spare, monkeypatch, device):
    monkeypatch.setattr(sampling, "_ROUNDS", rounds)
    monkeypatch.setattr(sampling, "_SPARE_TILES", spare)
    table, weights, chances = world(6, 500, kappa=2)
    sets = np.zeros(2**6)
    for a, b, c in permutations(range(6), 3):
        first, second, third = chances[[a, b, c]]
        sets[2**a + 2**b + 2**c] += first * second / (1 - first) * third / (1 - first - second)
    lists = draw(Sampler(table.to(device), 2, None, torch.bfloat16, 2), weights, 3, 8)
    assert p_value((2**lists).sum(1), sets + 1e-15) > LEVEL


def test_long_lists_are_those_of_a_plain_race_at_a_high_kappa(device):
    table, weights, chances = world(3000, 400, kappa=30)
    lists = draw(Sampler(table.to(device), 30, None, torch.bfloat16, 4), weights, 25, 10)
    waits = np.random.default_rng(0).exponential(size=(len(lists), 3000)) / chances
    ours, plain = (np.bincount(x.ravel(), minlength=3000) for x in (lists, waits.argsort()[:, :25]))
    assert (np.abs(ours - plain) <= 4 * np.sqrt(ours + plain)).all()


def test_pools_follow_eq_5_on_average(device):
    table, weights, chances = world(8000, 100, kappa=6)
    cited = draw(Sampler(table.to(device), 6, 2000, torch.float32, 3), weights, 1, 200)[:, 0]
    assert p_value(cited, chances) > LEVEL


def test_a_corpus_within_the_pool_is_sampled_exactly():
    table, weights, _ = world(300, 50, kappa=6)
    exact, pooled = (
        draw(Sampler(table, 6, pool, torch.float32, 3), weights, 4, 1) for pool in (None, 350)
    )
    assert np.array_equal(exact, pooled)


@given(
    size=st.integers(2, 60),
    kappa=st.sampled_from([0.01, 9, 80]),
    pool=st.sampled_from([None, 1, 8]),
    seed=st.integers(0, 99),
)
def test_every_list_has_its_length_without_repeats_or_itself(size, kappa, pool, seed):
    rng = np.random.default_rng(seed)
    table = world(size, 0, kappa, dimensions=3, seed=seed)[0]
    wanted = rng.integers(0, size, size) * (rng.random(size) < 0.3)
    sampler = Sampler(table, kappa, pool, torch.bfloat16, seed)
    pairs = sampler.cite(rng.lognormal(0, 20, size), np.arange(size), wanted)
    citing, cited = unpair(pairs)
    assert np.array_equal(np.bincount(citing, minlength=size), wanted)
    assert (np.diff(pairs) > 0).all() and (citing != cited).all() and (cited < size).all()
