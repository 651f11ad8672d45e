"""Users' columns and results, between memory and two servers."""

from datetime import UTC, date, datetime

import pandas as pd
import pyarrow as pa
import pytest

import citedyn
from citedyn import CitedynError
from citedyn.platform.graph import bulk_import, transfer
from citedyn.platform.graph.managed import installation
from citedyn.platform.graph.store import connect
from tests.graph.faults import signalled
from tests.graph.looking import assert_same, by_driver

MOMENT = datetime(2001, 2, 3, 4, 5, 6, 789)
TYPED = {
    "id": ["a", "b", "c"],
    "year": [2000, 2001, 2002],
    "count": [2**62 + 1, None, -1],
    "share": [0.1, float("-inf"), None],
    "is open": [True, None, False],
    "nöte, 日本": ['say "x",\n\\', None, "007"],
    "a.b`c'": [date(1, 2, 3), None, date(2020, 1, 1)],
    "seen": [MOMENT, None, MOMENT],
    "sent": [MOMENT.replace(tzinfo=UTC), None, None],
    "tags": [["x;y", 'z"'], None, ["w"]],
    "counts": [[1, 2], None, [3]],
    "shares": [[0.5, float("inf")], None, [1e-300]],
    "flags": [[True], None, [False, True]],
    "days": [[date(2000, 1, 1)], None, None],
    "moments": [[MOMENT], None, None],
}
# The bulk import cannot take these.
AWKWARD = {"a:b": [1, 2, 3], "$k {n}": [1.5, 2.5, None], "few": [[1], [], None]}
LINKS = pd.DataFrame({"citing": ["b", "c", "c"], "cited": ["a", "b", "late"]})


def assert_same_results(first, second):
    for edges in (False, True):
        assert_same(*(citedyn.export(corpus, citations=edges) for corpus in (first, second)))
    assert_same(*(citedyn.saved_forecast(corpus, "p00020") for corpus in (first, second)))
    assert_same(citedyn.fits(first), citedyn.fits(second))
    near = [list(citedyn.similar(corpus, "p00020")["id"]) for corpus in (first, second)]
    assert near[0] == near[1]


@pytest.fixture(scope="module")
def analysed(tables):
    works, links = (pd.read_csv(file) for file in tables(200))
    works.loc[len(works)] = ["undated", None, "Undated"]
    corpus = citedyn.read(works.assign(pages=works.index), links, complete_through=2008)
    citedyn.stats(corpus, exclude="p00003")
    citedyn.fit(corpus, "ccm")
    citedyn.fit(corpus, "ltcm", until=2005)
    citedyn.forecast(corpus, years=2)
    return corpus


def test_columns_of_every_type_come_back(dropped):
    tables = pa.table(TYPED | AWKWARD), LINKS
    citedyn.load("table", *tables, corpus=dropped, replace=True)
    assert_same(citedyn.export(dropped), citedyn.export(citedyn.read(*tables)))
    assert list(citedyn.top(dropped, "a:b", where={"is open": True})["id"]) == ["a"]
    assert citedyn.show(dropped, "a").at[0, "count"] == 2**62 + 1
    assert citedyn.load("table", *tables, corpus=dropped, add=True)["publications_corrected"] == 0


@pytest.mark.parametrize("column", AWKWARD)
def test_what_the_bulk_import_would_spoil_is_loaded_in_batches(column, dropped, monkeypatch):
    monkeypatch.setattr(bulk_import, "BULK_CITATIONS", 1)
    monkeypatch.delattr(bulk_import, "_can_be_rebuilt")  # it is ruled out before that is asked
    works = pa.table(TYPED | {column: AWKWARD[column]})
    assert citedyn.load("table", works, LINKS, corpus=dropped)["method"] == "batched Cypher"


def test_properties_that_were_set_in_cypher(dropped, cli, tmp_path):
    citedyn.load("table", pa.table(TYPED).select(["id", "year"]), LINKS, corpus=dropped)
    by_driver(
        """MATCH (a:Publication {corpus: $corpus, id: 'a'}), (c {corpus: $corpus, id: 'c'})
           SET a.mixed = 1, c.mixed = 'one', a.number = 9007199254740993, c.number = 0.5,
               a.nan = 0.0 / 0.0, c.nan = 2.0, a.nans = [0.0 / 0.0, 1.0], a.none = [],
               a.place = point({x: 1, y: 2}), a.span = duration('P1D'), a.at = time('10:00Z'),
               a.some = [1], c.some = 2, a.zoned = datetime('2001-01-01T00:00[Europe/Paris]'),
               a.title = 1984, a.authors = 'Ann', c.date = date('2002-12-30')""",
        dropped,
    )
    table = citedyn.export(dropped).set_index("id")
    assert list(table.loc[["a", "c"], "mixed"]) == ["1", "one"]
    assert list(table.loc[["a", "c"], "number"]) == [2.0**53, 0.5]
    assert list(table.loc["a", ["title", "span"]]) == ["1984", "P1D"]
    assert "Point(1.0, 2.0)" in table.at["a", "place"]
    assert (list(table.at["a", "authors"]), table.at["c", "date"]) == (["Ann"], "2002-12-30")
    assert list(citedyn.top(dropped, "nan")["id"]) == ["c"]
    assert cli("show", dropped, "a", "--json")["mixed"] == 1 and "P1D" in cli("show", dropped, "a")
    for suffix in ("csv", "parquet"):
        assert citedyn.export(dropped, tmp_path / f"all.{suffix}").at[0, "rows"] == 3
    citedyn.save(citedyn.pull(dropped), f"{dropped}_")
    assert_same(citedyn.export(f"{dropped}_"), citedyn.export(dropped))


@pytest.mark.parametrize("most", [1000, 10])
def test_save_and_pull_keep_results(analysed, dropped, most, monkeypatch):
    monkeypatch.setattr(transfer, "MOST_READ_AT_ONCE", most)
    citedyn.save(analysed, dropped, replace=True)
    assert_same_results(dropped, analysed)
    assert citedyn.coverage(dropped)["complete_through"] == 2008
    pulled = citedyn.pull(dropped)
    assert_same_results(pulled, analysed)
    citedyn.fit(pulled, "ltcm")
    assert "ltcm_mu" not in citedyn.export(dropped)
    expected = citedyn.export(pulled)
    citedyn.save(pulled, dropped, replace=True)
    assert_same(citedyn.export(dropped), expected)


def test_a_second_server(analysed, dropped, tables, request, monkeypatch, tmp_path):
    """A bulk import, a copy, a restore and reading only. One test, since each start is slow."""
    citedyn.save(analysed, dropped, replace=True)
    by_driver("MATCH (p {corpus: $corpus, id: 'p00001'}) CREATE (p)-[:LIKES]->(p)", dropped)
    first = connect()
    home = str(first.server.folder.parent)
    with pytest.raises(CitedynError, match="another --name"):
        citedyn.copy(dropped, first.uri, password=first.server.password, replace=True)

    second = request.getfixturevalue("fresh_server")
    monkeypatch.setattr(bulk_import, "BULK_CITATIONS", 1)
    typed = citedyn.read(pa.table(TYPED), LINKS)
    assert citedyn.save(typed, "typed")["method"] == "bulk import"
    assert_same(citedyn.export("typed"), citedyn.export(typed))

    with monkeypatch.context() as patch:
        patch.setenv("CITEDYN_HOME", home)
        uri = second.running().uri
        with pytest.raises(CitedynError, match="--user and CITEDYN_TO_PASSWORD"):
            citedyn.copy(dropped, uri, password="wrong")
        with pytest.raises(CitedynError, match="--to not an address"):
            citedyn.copy(dropped, "not an address")
        patch.setenv("CITEDYN_TO_PASSWORD", second.password)
        with pytest.raises(CitedynError, match="absent"):
            citedyn.copy(dropped, uri, database="absent")
        with pytest.raises(CitedynError, match="--replace"):
            citedyn.copy(dropped, uri, name="typed")
        with pytest.warns(match="1 relationships of your own"):
            citedyn.copy(dropped, uri, name="copied")
        patch.setenv("CITEDYN_NEO4J_URI", uri)
        patch.setenv("CITEDYN_NEO4J_PASSWORD", second.password)
        assert_same_results("copied", analysed)

    citedyn.db_dump(tmp_path / "all.dump")
    citedyn.db_restore(tmp_path / "all.dump", overwrite=True)
    late = pd.DataFrame({"id": ["late"], "year": [1999]})
    assert citedyn.load("table", late, LINKS[:1], corpus="typed", add=True)["citations"] == 3

    killed = ("load", "table", *tables(40), "--corpus", "copied", "--replace")
    signalled("store/create_citations", "SIGKILL", *killed)
    second.stop()
    monkeypatch.setitem(installation.SETTINGS, "server.databases.default_to_read_only", "true")
    assert_same(citedyn.export("copied"), citedyn.export(analysed))
    assert len(citedyn.similar("copied", "p00020")) == 10
    assert len(citedyn.forecast("copied", "p00020", years=3, model="ltcm")) == 3
    assert list(citedyn.corpora()["name"]) == ["copied", "typed"]
    with pytest.raises(CitedynError, match="is read-only"):
        citedyn.stats("copied")
