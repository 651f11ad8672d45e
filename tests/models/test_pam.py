from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chisquare

from citedyn.platform.models import wiring
from citedyn.platform.models.pam import PAM
from tests.models.graphs import corpus_of, volumes


def test_likelihood_worked_out_on_paper():
    # With c0 = 2: publication 2 picks 0 at 2 of 4, and then 3 picks it at 3 of 7.
    network = corpus_of([2000, 2000, 2001, 2002], [(2, 0), (3, 0)])
    found = PAM(c0=2).fit(network).parameters["log_likelihood"]
    assert found == pytest.approx(np.log(2 / 4 * 3 / 7) / 2)


@pytest.mark.parametrize("c0", [1, 20])
def test_recovers_c0_within_a_tenth(c0):
    network = PAM().grow(volumes(years=30, each=500), c0=c0)
    assert PAM().fit(network).parameters["c0"] == pytest.approx(c0, rel=0.1)


@pytest.mark.parametrize("redraws", [40, 1])
def test_references_are_drawn_without_replacement(monkeypatch, redraws):
    """With one redraw, the race that finishes stubborn lists does much of the work."""
    monkeypatch.setattr(wiring, "_REDRAWS", redraws)
    chances, lists = np.array([0.6, 0.25, 0.1, 0.05]), 3000
    weights = np.concatenate([chances, np.zeros(lists)])
    pairs = wiring.draw_references(weights, np.full(lists, 2), np.random.default_rng(0))
    first, second = wiring.unpair(pairs)[1].reshape(-1, 2).T
    exact = np.zeros(16)
    for a, b in permutations(range(4), 2):
        exact[4 * min(a, b) + max(a, b)] += chances[a] * chances[b] / (1 - chances[a])
    seen = np.bincount(4 * first + second, minlength=16)
    assert chisquare(seen[exact > 0], lists * exact[exact > 0]).pvalue > 0.01
