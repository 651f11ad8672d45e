"""The read cache, and the vector index that is built in the background."""

import numpy as np
import pytest

import citedyn
from citedyn.platform.graph.catalog import find_corpus
from citedyn.platform.graph.formats import READ_CACHE
from citedyn.platform.graph.store import connect
from citedyn.platform.graph.stored import StoredCorpus

READS = {"store/pull_keys", "store/pull_citations", "store/own_columns"}


@pytest.fixture
def asked(monkeypatch):
    """The names of the queries that have read a corpus."""
    names, rows = set(), StoredCorpus.rows

    def noting(self, query, /, **parameters):
        names.add(query)
        return rows(self, query, **parameters)

    monkeypatch.setattr(StoredCorpus, "rows", noting)
    return names


def test_a_corpus_is_read_once_until_anything_is_committed(load_graph, name, asked):
    works = [{"id": id_, "year": 2000 + n, "venue": "Old"} for n, id_ in enumerate("abc")]
    load_graph(name, works, [("b", "a"), ("c", "a")])

    def seen():
        asked.clear()
        venues = citedyn.groups(name, "venue")
        return len(citedyn.pull(name).citing), sorted(venues["name"]), bool(asked & READS)

    assert [seen(), seen()] == [(2, ["Old"], True), (2, ["Old"], False)]
    edit = "MATCH (p {corpus: $name, id: 'c'})-[c:CITES]->() DELETE c SET p.venue = 'New'"
    connect().write(edit, name=name)
    assert seen() == (1, ["New", "Old"], True)
    files = list((find_corpus(name).folder / READ_CACHE).iterdir())
    assert len({file.name.partition("-")[0] for file in files}) == 1
    for file in files:
        content = bytearray(file.read_bytes())
        content[len(content) // 8] ^= 1
        file.write_bytes(content)
    assert seen() == (1, ["New", "Old"], True)


def test_similar_works_are_exact_until_their_index_is_whole(tables, name):
    citedyn.load("table", *tables(200), corpus=name, replace=True)
    citedyn.fit(name)
    stored = find_corpus(name)
    stored.await_index(stored.record["vector_index"])
    assert stored.has_vector_index()
    indexed = citedyn.similar(name, "p00050")
    stored.run("store/drop_index", index=stored.record["vector_index"])
    exact = citedyn.similar(name, "p00050")
    assert list(exact["id"]) == list(indexed["id"])
    assert np.allclose(exact["similarity"], indexed["similarity"], atol=1e-5)
