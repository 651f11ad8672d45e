"""Whoever edits a corpus, nothing is shown that was made from what it held before."""

from contextlib import suppress

import pytest
from neo4j.exceptions import Neo4jError

import citedyn
from citedyn import CitedynError
from citedyn.platform.analysis.schema import DEGREES, DERIVED
from citedyn.platform.graph import catalog, freshness, gds
from citedyn.platform.graph.catalog import find_corpus
from citedyn.platform.views.explorer.app import create_app
from tests.graph.faults import after_query
from tests.graph.looking import by_driver

WORK = "p00020"
ONE = "MATCH (p:Publication {corpus: $corpus, id: 'p00100'}) "
TWO = ONE + "MATCH (q:Publication {corpus: $corpus, id: 'p00101'}) "
EDITS = {
    "moved edge": TWO + "MATCH (p)-[c:CITES]->() WITH p, q, c LIMIT 1 DELETE c "
    "CREATE (p)-[:CITES]->(q)",
    "changed year": ONE + "SET p.year = 2010",
    "renamed id": ONE + "SET p.id = 'p00100a'",
    "swapped ids": TWO + "SET p.id = 'p00101', q.id = 'p00100'",
    "failed midway": "UNWIND [1, 0] AS n CALL (n) { " + ONE + "SET p.year = 2010 / n } "
    "IN TRANSACTIONS OF 1 ROW",
}
SNAPSHOT = """MATCH (p:Publication {corpus: $corpus}) WHERE p.id IN ['p00100', 'p00101']
RETURN elementId(p) AS node, p {.id, .year, .venue, .title} AS was,
       [(p)-[:CITES]->(q) | elementId(q)] AS cites"""
UNDO = """UNWIND $nodes AS row MATCH (p) WHERE elementId(p) = row.node SET p += row.was
FOREACH (link IN [(p)-[c:CITES]->() | c] | DELETE link)
WITH p, row UNWIND row.cites AS cited MATCH (q) WHERE elementId(q) = cited
CREATE (p)-[:CITES]->(q)"""
EVERYTHING = {"measures", "fit", "similar", "forecast", "breakthroughs", "map", "beauties"}


def by_citedyn(text, corpus):
    citedyn.query(text, {"corpus": corpus}, write=True)


@pytest.fixture(scope="module")
def analysed(tables):
    corpus = citedyn.read(*tables(200))
    citedyn.stats(corpus)
    citedyn.fit(corpus, "ccm")
    citedyn.forecast(corpus, years=2)
    citedyn.breakthroughs(corpus)
    return corpus


@pytest.fixture(scope="module")
def shared(analysed):
    citedyn.save(analysed, "edited", replace=True)
    assert shown("edited") == EVERYTHING
    yield "edited", by_driver(SNAPSHOT, "edited")
    citedyn.drop("edited")


@pytest.fixture
def corpus(shared):
    """Undoing an edit brings the results back, which is quicker than storing them again."""
    name, nodes = shared
    assert citedyn.saved_forecast(name, WORK) is not None and "beauty" in citedyn.show(name, WORK)
    yield name
    by_driver(UNDO, name, nodes=nodes)


@pytest.fixture
def spare(analysed, dropped):
    """For an edit that cannot be undone."""
    citedyn.save(analysed, dropped, replace=True)
    return dropped


def answers(function, *arguments, **options):
    try:
        return function(*arguments, **options) is not None
    except CitedynError as error:
        assert "citedyn " in str(error)  # the command that is missing
        return False


def shown(corpus):
    """What can be seen. Every way to see one thing must agree."""
    client, listed = create_app().test_client(), citedyn.corpora().set_index("name").loc[corpus]

    def has_page(view):
        response = client.get(f"/corpus/{corpus}/{view}")
        assert response.status_code == 200, response.text
        return "One step is missing" not in response.text

    page = client.get(f"/corpus/{corpus}/publication?id={WORK}").text
    tables = (
        citedyn.show(corpus, WORK),
        citedyn.export(corpus),
        citedyn.export(citedyn.pull(corpus)),
    )
    ways = {
        "measures": [
            listed["stats"],
            answers(citedyn.top, corpus, "disruption"),
            answers(citedyn.top, corpus, where="pagerank>0"),
            *(bool({*table} & {*DERIVED} - {*DEGREES}) for table in tables),
        ],
        "fit": ["ccm" in listed["fits"], "complete" in {*citedyn.fits(corpus)["state"]}],
        "similar": [answers(citedyn.similar, corpus, WORK), "--model ccm" not in page],
        "forecast": [answers(citedyn.saved_forecast, corpus, WORK), "citedyn forecast" not in page],
        "breakthroughs": [
            answers(citedyn.breakthroughs, corpus, saved=True),
            has_page("breakthroughs"),
        ],
        "map": [has_page("map")],
        "beauties": [has_page("beauties")],
    }
    assert all(len(set(seen)) == 1 for seen in ways.values()), ways
    return {name for name, seen in ways.items() if seen[0]}


@pytest.mark.parametrize("client", [by_citedyn, by_driver])
@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_outdates_everything(corpus, edit, client):
    with suppress(*((CitedynError, Neo4jError) if edit == "failed midway" else ())):
        client(EDITS[edit], corpus)
    if client is by_citedyn:
        assert find_corpus(corpus).record["finished"] == []
    assert shown(corpus) == set()
    last = 2010 if "2010" in EDITS[edit] else 2009
    assert citedyn.corpora().set_index("name").at[corpus, "last_year"] == last
    assert citedyn.history(corpus, WORK)["year"].max() == last


def test_only_what_rests_on_an_edit_is_outdated(corpus):
    by_driver(ONE + "SET p.note = 1 CREATE (p)-[:LIKES]->(p)", corpus)
    by_citedyn(ONE + "SET p.note = 2", corpus)
    assert shown(corpus) == EVERYTHING
    with pytest.warns(match="so its forecast must be run again"):
        citedyn.thesaurus(corpus, {"Lee": "Li"})
    citedyn.thesaurus(corpus, {})
    with pytest.warns(match="so its forecast must be run again"):
        by_citedyn(ONE + "SET p.title = 'New'", corpus)
    assert shown(corpus) == EVERYTHING - {"forecast"}
    by_driver(ONE + "SET p.venue = 'Nature'", corpus)
    assert shown(corpus) == EVERYTHING - {"forecast", "breakthroughs"}


def test_tracing_outdates_nothing(spare, tmp_path):
    (paper := tmp_path / "paper.xml").write_text(
        """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>A new
        method</title></titleStmt></fileDesc></teiHeader><text><body><div><p>We build on
        <ref type="bibr" target="#b0">[1]</ref>.</p></div></body><back><listBibl>
        <biblStruct xml:id="b0"><analytic><title level="a">An older method</title></analytic>
        </biblStruct></listBibl></back></text></TEI>"""
    )
    citedyn.trace(paper, corpus=spare)
    assert len(citedyn.export(spare)) == 202 and shown(spare) == EVERYTHING


def test_stating_other_years_outdates_everything_until_it_is_undone(corpus):
    with pytest.warns(match="its stats, fits and forecast must be run again"):
        citedyn.coverage(corpus, complete_through=2008)
    assert shown(corpus) == set()
    citedyn.coverage(corpus, automatic=True)
    assert shown(corpus) == EVERYTHING


@pytest.mark.parametrize("edit", [EDITS["moved edge"], ONE + "DETACH DELETE p"])
def test_an_edit_while_statistics_are_computed_stops_them(spare, edit, monkeypatch):
    find = gds.gds_structure

    def find_after_edit(*arguments):
        by_driver(edit, spare)
        return find(*arguments)

    monkeypatch.setattr(gds, "gds_structure", find_after_edit)
    with pytest.raises(CitedynError, match="changed in the store"):
        citedyn.stats(spare)
    assert shown(spare) == set()


def test_an_edit_while_statistics_are_written_outdates_them(corpus):
    with after_query("store/write_properties", lambda: by_driver(EDITS["moved edge"], corpus)):
        citedyn.stats(corpus)
    assert shown(corpus) == set()


@pytest.mark.parametrize("returned", ["p.beauty", "p['beauty']", "p", "collect(p)"])
def test_free_cypher_is_told_of_outdated_values(corpus, returned):
    by_driver(EDITS["changed year"], corpus)
    with pytest.warns(match="out of date: .*beauty"):
        citedyn.query(f"{ONE} RETURN {returned}", {"corpus": corpus})


def test_readers_take_no_lock_and_commit_nothing(corpus, monkeypatch):
    by_driver(EDITS["changed year"], corpus)
    mark = find_corpus(corpus).mark
    monkeypatch.delattr(catalog, "lock")
    shown(corpus)
    citedyn.forecast(corpus, years=1, model="ltcm")
    citedyn.measures(corpus)
    citedyn.main_path(corpus)
    assert find_corpus(corpus).mark == mark


def test_a_saved_forecast_is_shown_without_reading_the_corpus(corpus, monkeypatch):
    by_driver(ONE + "SET p.note = 3", corpus)
    citedyn.forecast(corpus, years=2)
    monkeypatch.delattr(freshness, "pull")
    assert len(citedyn.saved_forecast(corpus, WORK)) == 2


def test_a_corpus_whose_publications_were_all_deleted_spoils_no_listing(spare):
    by_citedyn("MATCH (p:Publication {corpus: $corpus}) DETACH DELETE p", spare)
    assert citedyn.corpora().set_index("name").at[spare, "publications"] == 0
