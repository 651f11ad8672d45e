"""Simulations and counterfactuals of a corpus in memory, and which fit they use."""

from dataclasses import replace

import numpy as np
import pytest

import citedyn
from citedyn import CitedynError, CitedynWarning
from citedyn.platform.analysis.counterfactual import growth_rate, with_growth
from citedyn.platform.models import MODELS
from citedyn.platform.models.ccm import CCM
from citedyn.platform.selection import Selection

SMALL = {"dimensions": 8, "device": "cpu"}
FIGURES = ["most_cited", "uncited_share", "mean_age_cited"]


def forbid_training(monkeypatch):
    monkeypatch.setattr(CCM, "_fit", lambda *_: pytest.fail("It was fitted again."))


def test_a_term_is_removed_from_the_users_fit_without_fitting_again(corpus, monkeypatch):
    citedyn.fit(corpus, aging=True, **SMALL)
    forbid_training(monkeypatch)
    usual, ageless, equal = (
        citedyn.simulate(corpus, **removed).iloc[0]
        for removed in ({}, {"aging": False}, {"fitness": False})
    )
    assert usual["mean_age_cited"] == pytest.approx(usual["real_mean_age_cited"], rel=0.15)
    assert ageless["mean_age_cited"] > 1.5 * usual["mean_age_cited"]
    assert equal["most_cited"] < usual["most_cited"]
    assert (ageless["changes"], equal["changes"]) == ("no aging", "no fitness")
    assert usual["fit"] == ageless["fit"] == equal["fit"] and "your ccm fit" in usual["fit"]
    assert citedyn.simulate(corpus)[FIGURES].iloc[0].tolist() == usual[FIGURES].tolist()


def test_removing_a_term_that_the_fit_lacks_is_said(corpus):
    with pytest.warns(CitedynWarning, match="no aging, so there is none to remove"):
        rows = citedyn.simulate(corpus, "pam", aging=False)
    assert rows[FIGURES].equals(citedyn.simulate(corpus, "pam")[FIGURES])


def test_the_last_fit_is_used_with_what_it_excludes(corpus, monkeypatch):
    citedyn.fit(corpus, exclude=["003", "004"], seed=7, **SMALL)
    forbid_training(monkeypatch)
    rows = citedyn.simulate(corpus)
    assert rows["publications"].item() == rows["real_publications"].item() == len(corpus) - 2
    assert "seed=7" in rows["fit"].item() and "without 003, 004" in rows.attrs["notes"][0]


@pytest.mark.parametrize("setting", [{"dimensions": 4}, {"aging": True}, {"exclude": "009"}])
def test_a_setting_that_needs_another_fit_is_said(corpus, setting):
    citedyn.fit(corpus, steps=3, **SMALL)
    before = citedyn.fits(corpus)
    with pytest.warns(CitedynWarning, match=f"{next(iter(setting))}.* needs another fit"):
        used = citedyn.simulate(corpus, **setting)["fit"].item()
    assert "made for the purpose" in used and "steps=3" in used
    assert citedyn.fits(corpus).equals(before)


@pytest.mark.parametrize("kind", ["ltcm", "hawkes"])
def test_the_other_models_lose_their_terms_too(corpus, kind):
    fit = citedyn.Model(kind).fit(corpus)
    usual, ageless, equal = (
        fit.simulate(**removed).summary().iloc[1]
        for removed in ({}, {"aging": False}, {"fitness": False})
    )
    assert ageless["mean_age_cited"] > 1.5 * usual["mean_age_cited"]
    assert equal["uncited_share"] < usual["uncited_share"]


def test_less_kappa_cites_further_away_in_the_same_positions(corpus):
    fit = citedyn.CCM(**SMALL).fit(corpus)
    vectors = np.stack(fit.table()["ccm_embedding"])
    worlds = [fit.simulate(kappa=kappa) for kappa in ("1x", "0.5x", 0)]
    cosines = [
        np.mean((vectors[world.corpus.citing] * vectors[world.corpus.cited]).sum(1))
        for world in worlds
    ]
    assert cosines[0] > cosines[1] + 0.1 > cosines[2] + 0.2
    assert f"to {fit.parameters['kappa'] / 2:.4g}" in worlds[1].note
    assert list(worlds[1].summary().index) == ["real", "seed 0"]
    assert worlds[1].summary().loc["real", "most_cited"] == corpus.citation_counts.max()


def test_twice_the_growth_redates_the_same_publications(corpus):
    def rate(of):
        return citedyn.stats(of)["growth"]["publications"]["rate"]

    # Ids that fall with time have to be sorted again when years merge.
    ids = corpus.publications.assign(id=lambda p: "w" + p["id"].str[::-1], mine=lambda p: p["id"])
    links = corpus.citations.map(lambda id_: "w" + id_[::-1])
    real = citedyn.read(ids[["id", "year", "mine"]], links)
    faster = citedyn.PAM().fit(real).simulate(growth="2x").corpus
    assert rate(faster) == pytest.approx(2 * rate(real), rel=0.02)
    works = faster.publications.assign(references=faster.reference_counts)
    assert works.equals(works.sort_values(["year", "id"]))
    before = real.publications.assign(references=real.reference_counts).set_index("id")
    kept = ["mine", "references"]
    assert works.set_index("id").loc[before.index, kept].equals(before[kept])


@pytest.mark.parametrize("partial_year", [None, 2005])
@pytest.mark.parametrize("rate", [-0.1, 0, 0.2])
def test_any_rate_of_growth_is_met(aged, rate, partial_year):
    network = replace(Selection.of(aged).network, partial_year=partial_year)
    assert growth_rate(with_growth(network, rate)) == pytest.approx(rate, abs=0.003)
    assert np.array_equal(with_growth(network, growth_rate(network)).years, network.years)


@pytest.mark.parametrize("kind", MODELS)
def test_a_regrown_corpus_keeps_ids_and_reference_counts(corpus, kind):
    fit = citedyn.Model(kind, **(SMALL if kind == "ccm" else {})).fit(corpus)
    first, second = fit.simulate(runs=2).corpora
    assert first.publications.equals(corpus.publications)
    assert np.array_equal(first.reference_counts, corpus.reference_counts)
    assert len(first.citations.merge(second.citations)) < 0.7 * len(corpus.citing)


def test_every_mode_keeps_the_size_and_says_how_it_drew(corpus):
    citedyn.fit(corpus, **SMALL)
    for choice, said in [
        ({"placement": "uniform"}, "new uniform placement"),
        ({"changes": {"recency": 100}}, "to 100, new recent placement"),
        ({"parameters": {"kappa": 3}}, "no fit"),
    ]:
        rows = citedyn.simulate(corpus, **choice)
        assert rows["citations"].item() == len(corpus.citing) and said in rows.attrs["notes"][0]
    assert citedyn.simulate(corpus, pool=200, changes={"kappa": 0})["sampling"].item() == "pooled"
    assert citedyn.simulate(corpus, pool=200, exact=True)["sampling"].item() == "exact"


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"publications": 5}, "Leave out --publications"),
        ({"placement": "recent"}, "no setting 'placement'"),
        ({"parameters": {"kapa": 1}}, "no parameter 'kapa'"),
        ({"changes": {"kappa": 1}}, "no parameter 'kappa'. Choose from c0, growth"),
        ({"changes": {"seed": 1}}, "needs another fit"),
        ({"changes": {"aging": True}}, "needs another fit"),
        ({"changes": {"c0": "half"}}, "a factor such as"),
        ({"changes": {"c0": -1}}, "positive"),
        ({"changes": {"growth": 2}}, "write 2x"),
        ({"changes": {"c0": 1}, "parameters": {"c0": 1}}, "give only parameters"),
        ({"corpus": None, "years": 0}, "--years must be"),
        ({"corpus": None, "publications": 10**9, "references": 999}, "GB is free"),
    ],
)
def test_refusals(corpus, choice, message):
    with pytest.raises(CitedynError, match=message):
        citedyn.simulate(**{"corpus": corpus, "model": "pam", **choice})
