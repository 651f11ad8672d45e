"""Simulation in new places gives a corpus its own citation radius."""

import numpy as np
import pytest

import citedyn
from citedyn import CitedynWarning
from citedyn.platform.analysis import radius_matching as matching
from citedyn.platform.analysis.simulation import exponential_volumes
from citedyn.platform.building import simulated_corpus
from citedyn.platform.models.ccm import CCM
from tests.models.graphs import volumes


def grown(wanted, **settings):
    return simulated_corpus(CCM(**settings).grow(wanted), None, system="science", origin="test")


def radius(corpus):
    return citedyn.pattern(corpus, "radius").attrs["fit"]["mean"]


@pytest.mark.slow
def test_kappa_12_in_128_dimensions_is_regrown_with_its_own_radius():
    corpus = grown(exponential_volumes({}, 0))
    fit = citedyn.CCM().fit(corpus)
    world = fit.simulate(placement="recent")
    assert fit.parameters["kappa"] < 9
    assert radius(world.corpus) == pytest.approx(radius(corpus), rel=0.1)
    (kappa,) = citedyn.simulate(corpus, placement="recent")["kappa"]
    assert kappa == pytest.approx(12, rel=0.25) and f"kappa {kappa:.4g} to match" in world.note


def test_the_search_finds_where_a_known_curve_crosses():
    kappas = np.log([8, 10, 16])
    assert matching._crossing(kappas, -1.0 * (kappas - np.log(12))) == pytest.approx(12)
    assert matching._crossing(np.log([70.0]), np.array([3.0])) == pytest.approx(80)


def test_the_kappa_is_named_kept_and_changed_by_a_factor(monkeypatch):
    corpus = grown(volumes(years=10, each=40), dimensions=8)
    fitted = citedyn.fit(corpus, dimensions=8, steps=0)["kappa"]
    asked = []

    def match(model, network, new_places):
        asked.append((new_places, model.placement))
        return matching.Match(20 if new_places else 15, 0.3, 0.3)

    def kappa(**choices):
        return citedyn.simulate(corpus, **choices)["kappa"].item()

    monkeypatch.setattr(matching, "match_radius", match)
    assert (kappa(), kappa(parameters={"c0": 5}), asked) == (fitted, 12, [])
    assert kappa(placement="recent") == kappa(changes={"lambda": 50}) == 20
    assert kappa(placement="uniform", changes={"kappa": "0.5x"}) == 10
    assert kappa(changes={"kappa": "matched"}) == 15
    assert asked == [(True, "recent"), (True, "uniform"), (False, "recent")]


def test_a_radius_out_of_reach_is_said_and_a_large_corpus_gives_its_first_years(monkeypatch):
    corpus, sizes = grown(volumes(years=10, each=40), dimensions=8), []

    def fitted_radius(network, like):
        sizes.append(network.size)
        return 0.2 if len(sizes) == 1 else 0.5

    monkeypatch.setattr(matching, "MOST_PUBLICATIONS", 250)
    monkeypatch.setattr(matching, "fitted_radius", fitted_radius)
    with pytest.warns(CitedynWarning, match="0.50 at best, and the real ones at 0.20"):
        rows = citedyn.simulate(corpus, placement="recent", dimensions=8, steps=0)
    assert set(sizes) == {240} and rows["publications"].item() == 400
