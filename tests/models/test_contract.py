"""What every model must do, on the CPU and on a GPU where there is one."""

import json
from copy import deepcopy
from functools import cache

import numpy as np
import pytest
import torch
from hypothesis import given, settings

from citedyn.archives import read_archive, write_archive
from citedyn.errors import CitedynError
from citedyn.platform.models import MODELS, model_class
from citedyn.platform.models.histories import Histories
from citedyn.platform.models.prediction import Future
from citedyn.platform.models.storage import as_archive, from_archive
from citedyn.platform.network import Network, Volumes
from tests.models.graphs import corpus_of, small_corpora, volumes

NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
every_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NO_GPU)])
pytestmark = pytest.mark.parametrize("kind", MODELS)

CORPUS = model_class("hawkes")().grow(volumes(years=12, each=50))
FUTURE = Volumes(np.repeat([2002, 2004], 30), np.tile([0, 3, 9], 20))


@cache
def fitted(kind, device="cpu"):
    return model_class(kind)(device=device).fit(CORPUS)


def same_edges(one, other):
    return np.array_equal(one.citing, other.citing) and np.array_equal(one.cited, other.cited)


def assert_well_formed(graph):
    """No repeats, self-citations or citations to a later year, and in order."""
    assert same_edges(graph, Network.from_edges(graph.years, graph.citing, graph.cited))


def assert_finite(model, size):
    json.dumps(model.parameters, allow_nan=False)
    properties = model.node_properties()
    assert set(properties) == {declared.name for declared in MODELS[model.name].properties}
    for name, values in properties.items():
        assert len(values) == size and np.isfinite(values).all()
        assert not name.endswith("fitness") or (values > 0).all()


@every_device
def test_every_publication_gets_finite_values(kind, device):
    assert_finite(fitted(kind, device), CORPUS.size)
    assert fitted(kind, device).seconds["train"] > 0


def test_a_seed_repeats_a_fit(kind):
    again = model_class(kind)(device="cpu").fit(CORPUS)
    assert again.parameters == fitted(kind).parameters
    np.testing.assert_equal(again.arrays, fitted(kind).arrays)


@every_device
def test_a_saved_model_is_the_same_model(kind, device, tmp_path):
    model = fitted(kind, device)
    write_archive(tmp_path / "model.npz", *as_archive(model))
    loaded = from_archive(read_archive(tmp_path / "model.npz"), "model.npz", device)
    assert (loaded.settings, loaded.parameters) == (model.settings, model.parameters)
    np.testing.assert_equal(loaded.arrays, model.arrays)
    if device == "cpu":
        assert same_edges(loaded.regrow(CORPUS, 3), model.regrow(CORPUS, 3))


@every_device
def test_regrowing_keeps_the_volumes_and_redraws_the_citations(kind, device):
    graph = fitted(kind, device).regrow(CORPUS, seed=1)
    assert_well_formed(graph)
    assert np.array_equal(graph.years, CORPUS.years)
    assert np.array_equal(graph.references, CORPUS.references)
    assert not same_edges(graph, fitted(kind, device).regrow(CORPUS, seed=2))


@every_device
def test_forecasts_share_out_no_more_than_a_corpus_could_get(kind, device):
    future = Future(CORPUS, CORPUS.last_year, 3, 0, lambda rng: FUTURE)
    yearly, total = fitted(kind, device).predictor(future)(np.arange(CORPUS.size))
    assert yearly.mean.shape == (CORPUS.size, 3)
    assert 0 < yearly.mean.sum() < CORPUS.citation_count
    np.testing.assert_allclose(total.mean, yearly.mean.cumsum(axis=1))


def test_fitted_curves_add_up_to_the_real_citations(kind):
    rows = np.arange(0, CORPUS.size, 4)
    histories = Histories.of(CORPUS)
    counts = [histories.dense(np.array([row]))[0][0] for row in rows]
    curves = [fitted(kind).expected(CORPUS, *each) for each in zip(rows, counts, strict=True)]
    assert np.concatenate(curves).sum() == pytest.approx(np.concatenate(counts).sum(), rel=0.15)


def test_a_change_to_the_fitted_values_changes_nothing_and_any_other_something(kind):
    model, before = fitted(kind), deepcopy(fitted(kind))
    values, usual = model.adjustable(), model.regrow(CORPUS)
    same = model.changed(values).regrow(CORPUS)
    assert same.citations == pytest.approx(usual.citations, abs=1)
    for name in set(values) - set(model.placing):
        other = values[name] / 3 or 1
        assert not same_edges(model.changed({name: other}).regrow(CORPUS), usual), name
    for term in model.terms:
        assert not same_edges(model.changed({}, (term,)).regrow(CORPUS), usual), term
    assert (model.settings, model.parameters) == (before.settings, before.parameters)
    np.testing.assert_equal(model.arrays, before.arrays)


@every_device
def test_growing_needs_no_fit(kind, device):
    model, wanted = model_class(kind)(device=device), volumes(years=8, each=30)
    graph = model.grow(wanted)
    assert_well_formed(graph)
    assert_finite(model, graph.size)
    assert np.array_equal(graph.references, wanted.references)


def test_a_list_is_no_longer_than_there_are_others_to_cite(kind):
    graph = model_class(kind)().grow(Volumes(np.array([2000, 2001, 2001]), np.array([5, 5, 1])))
    assert graph.references.tolist() == [0, 2, 1]


def test_refusals_name_the_remedy(kind):
    with pytest.raises(CitedynError, match="no citations"):
        model_class(kind)().fit(corpus_of([2000, 2001], []))
    with pytest.raises(CitedynError, match="Choose from"):
        model_class(kind)().grow(FUTURE, nonsense=1)
    with pytest.raises(CitedynError, match="--device"):
        model_class(kind)(device="abacus").fit(CORPUS)


@settings(max_examples=12)
@given(network=small_corpora())
def test_any_small_corpus_fits_and_regrows(kind, network):
    model = model_class(kind)(device="cpu").fit(network)
    assert_finite(model, network.size)
    assert np.array_equal(model.regrow(network).references, network.references)
