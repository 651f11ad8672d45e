"""Large arrays that are held in a file."""

import mmap

import numpy as np

import citedyn
from benchmarks.generated import generate
from citedyn import memory
from citedyn.platform.building import simulated_corpus


def test_a_paged_array_keeps_its_values_and_later_writes(monkeypatch):
    values = np.arange(6000, dtype=np.float32).reshape(-1, 3)
    assert memory.paged(values) is values
    monkeypatch.setattr(memory, "LEAST_PAGED_BYTES", values.nbytes)
    held = memory.paged(values)
    assert isinstance(held.base.base.obj, mmap.mmap)
    held[7] = values[7] = -1
    memory.release_freed()
    assert np.array_equal(held, values)


def test_a_fit_whose_positions_are_paged_gives_the_same_answers(monkeypatch):
    def nearest():
        corpus = simulated_corpus(generate(300, 2000), None)
        citedyn.fit(corpus, dimensions=8, steps=1)
        return citedyn.similar(corpus, "100")

    plain = nearest()
    monkeypatch.setattr(memory, "LEAST_PAGED_BYTES", 1)
    assert nearest().equals(plain)
