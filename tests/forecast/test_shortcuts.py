"""What makes the default forecaster fast and small must leave its numbers as they are."""

import gc
import weakref

import lightgbm
import numpy as np
import pandas as pd
import pytest

import citedyn
from benchmarks.generated import generate
from citedyn.platform import held_tables
from citedyn.platform.analysis.forecasting import Outlook
from citedyn.platform.building import simulated_corpus
from citedyn.platform.forecast import focus, trials
from citedyn.platform.forecast.covariates import Covariates, incidence
from citedyn.platform.forecast.features import CITATION_FEATURES
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.timeline import Timeline
from citedyn.platform.forecast.trees import MOST_LEAVES, Trees
from citedyn.platform.selection import Selection

NETWORK = generate(600, 4_000)


@pytest.mark.parametrize("least_in_leaf", [5, 300, 5_000])  # whole trees, stunted ones, and none
def test_tables_predict_as_lightgbm_does(least_in_leaf):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(2_500, 4)).astype(np.float32)
    features[:, 1] = 1 + rng.integers(4, size=2_500) * np.finfo(np.float32).eps  # no room between
    target = np.sin(features[:, 0]) * features[:, 2] + (features[:, 1] - 1) * 1e7
    settings = {"num_leaves": MOST_LEAVES, "min_data_in_leaf": least_in_leaf, "verbose": -1}
    booster = lightgbm.train(settings | {"num_threads": 1}, lightgbm.Dataset(features, target), 15)
    trees = Trees.of(booster.dump_model())
    assert trees.predict(features.T) == pytest.approx(booster.predict(features), abs=1e-5)
    assert len(trees.predict(features[:0].T)) == 0


def test_some_rows_have_the_features_that_they_have_among_all(monkeypatch):
    network, rng = generate(20_000, 100_000), np.random.default_rng(0)
    authors = incidence(network.size, np.arange(network.size), rng.integers(500, size=network.size))
    timeline = Timeline.of(
        Task.of(network, None, 3, reader=lambda: Covariates({"author": authors}))
    )
    then = timeline.at(2020)
    rows = np.sort(rng.choice(then.network.size, 300, replace=False))
    monkeypatch.setattr(focus, "_WITNESSES", 200)
    some, whole = timeline.describe(then, rows), timeline.describe(then)[rows]
    sampled = np.arange(CITATION_FEATURES - 4, CITATION_FEATURES)  # centred on the witnesses
    assert np.delete(some - whole, sampled, axis=1) == pytest.approx(0, abs=1e-5)
    errors = np.abs(some - whole)[:, sampled].mean(axis=0) / whole[:, sampled].std(axis=0)
    assert (errors > 0).all() and (errors < 200**-0.5).all()


def test_neither_the_second_thread_nor_compression_changes_a_forecast(monkeypatch):
    usual = citedyn.forecast(simulated_corpus(NETWORK, None), years=2)
    monkeypatch.setattr(trials, "_MOST_BESIDE", 0)
    monkeypatch.setattr(held_tables, "_MOST_PLAIN_BYTES", 0)
    corpus = simulated_corpus(NETWORK, None)
    large = citedyn.forecast(corpus, years=2)
    pd.testing.assert_frame_equal(large, usual)
    assert large.attrs == usual.attrs and usual.attrs["record"]["cutoffs"]
    named = citedyn.forecast(corpus, ["590", "007"], years=2)
    assert named["mean"].tolist() == usual["mean"][[1180, 1181, 14, 15]].tolist()


def test_a_forecasts_arrays_are_freed_without_the_collector():
    gc.disable()
    try:
        task = weakref.ref(Outlook(Selection.of(simulated_corpus(NETWORK, None)), None, 2).task)
        assert task() is None
    finally:
        gc.enable()
