"""What every model must do, on the CPU and on a GPU where there is one."""

import json
from functools import cache

import numpy as np
import pytest
import torch
from citedyn.platform.graph.schema import DERIVED
from hypothesis import given, settings

from citedyn.errors import CitedynError
from citedyn.platform.models import MODEL_NAMES, model_class
from citedyn.platform.models.storage import load_model, save_model
from citedyn.platform.network import Network, Volumes
from tests.models.graphs import corpus_of, small_corpora, volumes

NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
every_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NO_GPU)])
pytestmark = pytest.mark.parametrize("kind", MODEL_NAMES)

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
    assert set(properties) == {name for name in DERIVED if name.startswith(f"{model.name}_")}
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
    save_model(model, tmp_path / "model.npz")
    loaded = load_model(tmp_path / "model.npz", device)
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
def test_extending_leaves_the_past_alone(kind, device):
    graph = fitted(kind, device).extend(CORPUS, FUTURE)
    assert_well_formed(graph)
    assert same_edges(graph.until(CORPUS.last_year), CORPUS)
    assert np.array_equal(graph.references[CORPUS.size :], FUTURE.references)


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
