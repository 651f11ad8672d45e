"""Works that a corpus cites and lacks: what they count in, and what they stay out of."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import citedyn
from benchmarks.corpora import FILES
from benchmarks.generated import generate
from citedyn import CitedynError
from citedyn.cypher import FOLDER
from tests.data import needs_data
from tests.graph.looking import by_driver

DISRUPTION = ["disruption", "disruption_i", "disruption_j", "disruption_k"]


def tables(network):
    ids = np.array([f"w{number:04}" for number in range(network.size)])
    publications = pd.DataFrame({"id": ids, "year": network.years, "title": "On " + ids})
    return publications, pd.DataFrame({"citing": ids[network.citing], "cited": ids[network.cited]})


GRAPH = generate(900, 9_000)
TABLES = tables(GRAPH)
MIDDLE = int(np.quantile(GRAPH.years, 0.3))
SLICE = {"years": f"{MIDDLE}-", "complete_through": GRAPH.last_year}


def test_an_outside_reference_turns_the_sign_of_disruption():
    # All three that cite F cite the classic that F builds on, and one also cites its predecessor.
    years = {"R": 1999, "F": 2000, "a": 2001, "b": 2002, "c": 2003, "end": 2005}
    links = [("F", "R"), ("a", "R"), *((x, "F") for x in "abc"), *((x, "classic") for x in "Fabc")]
    given = (
        pd.DataFrame(years.items(), columns=["id", "year"]),
        pd.DataFrame([*links, ("end", "once")], columns=["citing", "cited"]),
    )
    with_it, without = (citedyn.read(*given, outside=keep) for keep in (True, False))
    assert with_it.outside_works[["id", "citations"]].to_numpy().tolist() == [["classic", 4]]
    assert without.outside_works.empty
    found = [citedyn.measures(c).set_index("id").loc["F"] for c in (with_it, without)]
    assert [list(row[DISRUPTION]) for row in found] == [[-1, 0, 3, 0], [1 / 3, 2, 1, 0]]
    assert [row["references"] for row in found] == [1, 1]


@settings(max_examples=4)
@given(st.floats(0.1, 0.6), st.integers(0, 99))
def test_a_slice_has_the_counts_of_disruption_that_the_whole_has(start, seed):
    network = generate(400, 3_000, seed=seed)
    first, stated = int(np.quantile(network.years, start)), {"complete_through": network.last_year}
    whole, part = (
        citedyn.measures(citedyn.read(*tables(network), years=years, covered_from=1, **stated))
        for years in (None, f"{first}-")
    )
    counts = ["id", *DISRUPTION[1:]]
    assert_frame_equal(part[counts], whole[whole["year"] >= first][counts].reset_index(drop=True))


@pytest.fixture(scope="module")
def part():
    return citedyn.read(*TABLES, **SLICE)


def test_they_count_in_pairs_and_in_the_spectrum(part):
    whole, own = citedyn.read(*TABLES), set(part.publications["id"])
    assert len(part.outside_works) > 50 and (part.outside_works["year"] < MIDDLE).all()
    late = part.publications["id"].iloc[-1]
    expected = citedyn.coupled(whole, late, limit=10**4)
    found = citedyn.coupled(part, late, limit=10**4)
    assert dict(found[["id", "shared"]].values) == {
        id_: shared for id_, shared in expected[["id", "shared"]].values if id_ in own
    }

    classic, references = citedyn.outside(part).iloc[0], TABLES[1].query("citing in @own")
    citers = set(references.query("cited == @classic.id")["citing"])
    assert (classic["citations"], classic["title"]) == (len(citers), f"On {classic['id']}")
    beside = references.query("citing in @citers and cited != @classic.id")["cited"].value_counts()
    assert list(citedyn.cocited(part, classic["id"], limit=5)["shared"]) == list(beside[:5])
    assert citedyn.cocited(part, limit=1).at[0, "shared"] >= beside.iloc[0]

    spectrum = citedyn.pattern(part, "spectrum").set_index("year")["citations"]
    assert spectrum[: MIDDLE - spectrum.index[0]].sum() == part.outside_works["citations"].sum()


def test_they_stay_out_of_growth_cohorts_and_models(part):
    bare = citedyn.read(*TABLES, **SLICE, outside=False)
    same = [name for name in citedyn.measures(bare) if not name.startswith("disruption")]
    assert_frame_equal(citedyn.measures(part)[same], citedyn.measures(bare)[same])
    assert_frame_equal(citedyn.pattern(part, "growth"), citedyn.pattern(bare, "growth"))
    assert_frame_equal(*(citedyn.forecast(c, years=2, model="hawkes") for c in (part, bare)))


def test_one_has_a_beauty_only_within_the_covered_years():
    late = [f"late{number}" for number in range(10)]
    rows = [("first", 2000, "A"), ("old", 1990, "B"), ("new", 2000, "B")]
    publications = pd.DataFrame([*rows, *((id_, 2004, "A") for id_ in late)])
    publications.columns = ["id", "year", "venue"]
    links = [(id_, cited) for id_ in late for cited in ("first", "old", "new")]
    corpus = citedyn.read(publications, pd.DataFrame(links, columns=["citing", "cited"]), venue="A")
    found = citedyn.outside(corpus).set_index("id")
    assert list(found.loc["new", ["beauty", "awakening_year"]]) == [15, 2003]
    assert found.loc["old", "citations"] == 10 and pd.isna(found.loc["old", "beauty"])
    assert list(citedyn.outside(corpus, "beauty")["id"]) == ["new"]
    assert list(citedyn.outside(corpus, until=1995)["id"]) == ["old"]
    assert citedyn.show(corpus, "old").at[0, "outside"]
    with pytest.raises(CitedynError, match="is an outside work"):
        citedyn.history(corpus, "old")


def assert_same(stored, corpus):
    assert_frame_equal(citedyn.pull(stored).outside_works, corpus.outside_works)
    assert citedyn.pull(stored).fingerprint == corpus.fingerprint


@pytest.mark.server
def test_a_stored_corpus_has_the_same(part, name, cli):
    loaded = citedyn.load("table", *TABLES, corpus=name, replace=True, **SLICE)
    assert loaded["outside_works"] == len(part.outside_works)
    assert_same(name, part)
    nodes = (
        "MATCH (w:OutsideWork {corpus: $name}) RETURN count(w), sum(COUNT { (w)<-[:REFERS_TO]-() })"
    )
    sizes = [len(part.outside_works), part.outside_works["citations"].sum()]
    assert list(citedyn.query(nodes, {"name": name}).iloc[0]) == sizes

    classic, work = citedyn.outside(part).at[0, "id"], part.publications["id"][100]
    for function, id_ in (("cocited", classic), ("cocited", work), ("coupled", work)):
        expected = getattr(citedyn, function)(part, id_)
        assert_frame_equal(getattr(citedyn, function)(name, id_), expected, check_dtype=False)
        raw = (FOLDER / f"{function}.cypher").read_text()
        found = citedyn.query(raw, {"corpus": name, "id": id_, "exclude": [], "limit": 20})
        assert_frame_equal(found, expected, check_dtype=False)
    one = {"corpus": name, "id": work, "window": 5}
    found = citedyn.query((FOLDER / "disruption.cypher").read_text(), one).iloc[0]
    assert [found["disruption"], *found[:3]] == list(citedyn.measures(part).loc[100, DISRUPTION])
    assert cli("show", name, classic, "--json")["title"] == f"On {classic}"
    assert cli("outside", name, "--json")[0]["id"] == classic

    citedyn.stats(name)
    cut = "MATCH (:OutsideWork {corpus: $name, id: $id})<-[r]-() WITH r LIMIT 1 DELETE r"
    by_driver(cut, name=name, id=classic)
    assert "disruption" not in citedyn.show(name, work)
    citedyn.save(part, name, replace=True)
    assert_same(name, part)
    citedyn.drop(name)
    assert list(citedyn.query(nodes, {"name": name}).iloc[0]) == [0, 0]


@pytest.mark.server
def test_an_addition_makes_publications_of_them_and_brings_more(name):
    later = int(np.quantile(GRAPH.years, 0.6))
    first, last = int(np.quantile(GRAPH.years, 0.1)), GRAPH.last_year
    stated = {"covered_from": first, "complete_through": last}
    citedyn.load("table", *TABLES, corpus=name, replace=True, years=f"{MIDDLE}-{later}")
    for years in (f"{later + 1}-", f"{first}-{MIDDLE - 1}"):
        citedyn.load("table", *TABLES, corpus=name, add=True, years=years, **stated)
    assert_same(name, citedyn.read(*TABLES, years=f"{first}-", **stated))

    citedyn.load(
        "table", *TABLES, corpus=name, replace=True, years=f"{MIDDLE}-{later}", outside=False
    )
    assert citedyn.load("table", *TABLES, corpus=name, add=True, **SLICE)["outside_works"] == 0


@needs_data
def test_a_decade_of_the_supreme_court_knows_its_precedents():
    nineties = citedyn.read(*FILES["scotus"], years="1990-1999")
    titles = " ".join(citedyn.outside(nineties, limit=10)["title"].dropna())
    assert "Detroit Timber" in titles and "Chevron" in titles
