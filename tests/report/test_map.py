"""The knowledge space: its map, its radius, and the works that have no place in it."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import citedyn
from benchmarks.generated import generate
from citedyn.api.access import queries_of
from citedyn.errors import CitedynError, MissingStepError
from citedyn.platform.graph.catalog import find_corpus
from citedyn.platform.views.knowledge_map import flatten, knowledge_map
from tests.tables import in_memory

NETWORK = generate(400, 2_500)
UNPLACED = ["alone", "cites undated", "cited by undated", "cites a later work"]
YEARS = {**dict(enumerate(NETWORK.years)), **dict.fromkeys(UNPLACED, NETWORK.years[200])}
YEARS["undated"] = None
EDGES = [
    *zip(NETWORK.citing, NETWORK.cited, strict=True),
    ("cites undated", "undated"),
    ("undated", "cited by undated"),
    ("cites a later work", 399),
]


@pytest.fixture(scope="module", params=["memory", pytest.param("stored", marks=pytest.mark.server)])
def fitted(request):
    corpus = in_memory(YEARS, EDGES)
    citedyn.fit(corpus, "ccm")
    if request.param == "memory":
        return corpus
    citedyn.save(corpus, "map_fitted", replace=True)
    return "map_fitted"


def test_a_work_without_a_link_that_the_fit_used_has_no_place(fitted):
    table = citedyn.export(fitted).set_index("id")
    assert (
        table["ccm_embedding"][UNPLACED].notna().all() and not table["ccm_placed"][UNPLACED].any()
    )
    placed = {str(work) for work in (*NETWORK.citing, *NETWORK.cited)}
    assert set(table.index[table["ccm_placed"].fillna(False)]) == placed
    assert set(citedyn.similar(fitted, "399", limit=1000)["id"]) == placed - {"399"}
    assert set(knowledge_map(queries_of(fitted))["id"]) == placed
    for id_ in UNPLACED:
        with pytest.raises(CitedynError, match="no place in the knowledge space"):
            citedyn.similar(fitted, id_)
    with pytest.raises(CitedynError, match="no embedding"):
        citedyn.similar(fitted, "undated")


def test_the_radius_follows_its_definition_over_the_placed_works(fitted):
    vectors = citedyn.export(fitted).set_index("id")["ccm_embedding"]
    links = pd.DataFrame({"citing": NETWORK.citing, "cited": NETWORK.cited})
    links["distance"] = [1 - vectors[str(a)] @ vectors[str(b)] for a, b in links.to_numpy()]
    own = links.groupby("citing")["distance"].mean()
    expected = own.groupby(NETWORK.years[own.index]).agg(["size", "mean"])
    found = citedyn.pattern(fitted, "radius")
    assert_allclose(found[["publications", "radius"]], expected, atol=1e-5)


def test_the_map_is_bounded_and_kept_until_the_next_fit(fitted):
    first = knowledge_map(queries_of(fitted), 100)
    assert len(first) == 100 and first[["x", "y"]].abs().max().max() == 1
    assert first["citations"].mean() > NETWORK.citations.mean()
    if isinstance(fitted, str):
        (saved,) = find_corpus(fitted).folder.glob("map*.parquet")
        saved.write_bytes(b"damaged")
    assert_frame_equal(knowledge_map(queries_of(fitted), 100), first)

    citedyn.fit(fitted, "ccm", seed=1)
    assert not np.allclose(knowledge_map(queries_of(fitted), 100)["x"], first["x"])


def test_the_map_of_a_stored_corpus_never_trains(load_graph, name):
    load_graph(name, {"a": 2000, "b": 2001}, [("b", "a")])
    with pytest.raises(MissingStepError, match="--model ccm"):
        knowledge_map(queries_of(name))


def test_flattening_separates_more_groups_than_a_plane_can():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(30), 20)
    vectors = rng.normal(size=(30, 64))[groups] + 0.5 * rng.normal(size=(600, 64))
    places = flatten(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    nearest = np.linalg.norm(places[:, None] - places, axis=2).argsort(axis=1)[:, 1]
    assert (groups[nearest] == groups).mean() > 0.98
