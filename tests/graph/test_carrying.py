"""A large corpus is imported beside what a small store holds, and all of that stays as it was."""

import pandas as pd
import pytest
from neo4j.spatial import CartesianPoint
from neo4j.time import Date, DateTime, Duration
from pytz import UTC, FixedOffset, timezone

import citedyn
from citedyn import CitedynError
from citedyn.platform.graph import bulk_import, carrying
from citedyn.platform.graph.catalog import find_corpus
from citedyn.platform.graph.formats import READ_CACHE
from tests.graph.looking import by_driver, graph_of

THEIRS = """
MATCH (p:Publication {corpus: 'small', id: 'p00020'})
CREATE (gone:Gone), (bare), (n:`My note`:Diary {
  empty: [], blank: '', text: 'a\\u001f"b"\\n', whole: 4611686018427387905, nan: 0.0 / 0.0,
  flags: [true, false], on: date('1754-02-03'), at: localdatetime('2001-02-03T04:05:06.000000789'),
  times: [datetime('2001-02-03T04:05:06Z')], `a:b`: 1.5
}), (n)-[:`IS ABOUT` {why: ['x']}]->(p), (n)-[:SEE]->(n), (n)-[:SEE]->(n), (bare)-[:SEE]->(n)
DELETE gone
"""
ALL_BUT = """
MATCH (n) WHERE NOT coalesce(n.corpus, n.name, '') IN $names
RETURN id(n) AS node, COLLECT { UNWIND labels(n) AS label RETURN label ORDER BY label } AS labels,
  COLLECT { UNWIND keys(n) AS k RETURN [k, n[k], valueType(n[k])] ORDER BY k } AS properties,
  COLLECT {
    MATCH (n)-[r]->(m) RETURN [id(m), type(r), properties(r)] ORDER BY id(m), type(r)
  } AS links
ORDER BY node
"""
INDEXES = (
    "SHOW INDEXES YIELD name, createStatement WHERE name CONTAINS $label RETURN * ORDER BY name"
)


def test_a_small_store_is_carried_whole_or_left_alone(fresh_server, tables, monkeypatch):
    """One test, since every import costs two starts of the server."""
    works = pd.read_csv((files := tables(200))[0])
    works["authors"] = [f"Lee, Ann; Zhu, Bo{number % 7}" for number in works.index]
    outside = pd.DataFrame({"citing": ["p00020", "p00021"], "cited": "out"})
    links = pd.concat([pd.read_csv(files[1]), outside])
    citedyn.stats(corpus := citedyn.read(works, links))
    citedyn.fit(corpus)
    citedyn.save(corpus, "small")
    citedyn.load("table", *tables(40), corpus="large")
    by_driver(THEIRS)
    label, similar = find_corpus("small").label, citedyn.similar("small", "p00050")

    def others():
        return repr(by_driver(ALL_BUT, names=["large"])), by_driver(INDEXES, label=label)

    before = others()
    monkeypatch.setattr(bulk_import, "BULK_CITATIONS", 1)
    monkeypatch.setattr(carrying, "NODE_BATCH", 100)
    for cost in ("NODE_COST", "RELATIONSHIP_COST", "SERVER_COST"):
        monkeypatch.setattr(carrying, cost, 0)

    by_driver("CREATE (:Place {at: point({x: 1, y: 2})})")
    assert (
        citedyn.load("table", *tables(60), corpus="large", replace=True)["method"] != "bulk import"
    )
    by_driver("MATCH (p:Place) DELETE p")

    with monkeypatch.context() as patch, pytest.raises(CitedynError, match="store is unchanged"):
        patch.setattr(bulk_import, "write_contents", lambda *_: False)
        citedyn.save(corpus, "large", replace=True)
    assert others() == before and len(citedyn.export("large")) == 60

    assert citedyn.save(corpus, "large", replace=True)["method"] == "bulk import"
    assert not (find_corpus("small").folder / READ_CACHE).exists()
    assert others() == before and len(before[1]) == 3
    assert graph_of("large")[0] == graph_of("small")[0]
    assert list(citedyn.corpora()["name"]) == ["large", "small"]
    for name in ("small", "large"):
        assert citedyn.similar(name, "p00050")["id"].equals(similar["id"])
        assert citedyn.groups(name).equals(citedyn.groups(corpus))
        assert list(citedyn.outside(name)["id"]) == ["out"]
        assert list(find_corpus(name).folder.glob("ccm-*.npz"))


NOON = DateTime(2001, 2, 3, 12)


@pytest.mark.parametrize(
    ("value", "is_carried"),
    [
        ([], True),
        ([Date(2001, 2, 3)], True),
        (NOON, True),
        (UTC.localize(NOON), True),
        ([UTC.localize(NOON), FixedOffset(60).localize(NOON)], False),
        (timezone("Europe/London").localize(NOON), False),
        (Duration(days=1), False),
        (CartesianPoint((1, 2)), False),
    ],
)
def test_only_values_that_come_back_exactly_are_carried(value, is_carried):
    assert carrying._are_exact([1, value]) == is_carried
