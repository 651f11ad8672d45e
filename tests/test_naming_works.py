"""A work is found by any spelling of its id, by its DOI, and by a reporter citation."""

import pandas as pd
import pytest

import citedyn
from benchmarks.corpora import FILES
from citedyn import CitedynError
from tests.data import needs_data

PUBLICATIONS = pd.DataFrame(
    [
        ("10.5555/Mixed-Case", 2000, None, None),
        ("1501.00100v2", 2001, None, "384US436"),
        ("W123", 2002, "10.5555/own", "488 U.S. 984"),
        ("chapter1", 2003, "10.5555/book", "488 U.S. 984"),
        ("chapter2", 2003, "10.5555/book", "488 U.S. 9840"),
    ],
    columns=["id", "year", "doi", "usid"],
)
CITATIONS = pd.DataFrame({"citing": ["chapter1", "chapter2"], "cited": ["W123", "chapter1"]})


@pytest.fixture(
    scope="module", params=["in memory", pytest.param("stored", marks=pytest.mark.server)]
)
def corpus(request):
    if request.param == "in memory":
        return citedyn.read(PUBLICATIONS, CITATIONS, id_column="id")
    citedyn.load("table", PUBLICATIONS, CITATIONS, id_column="id", corpus="named", replace=True)
    return "named"


@pytest.mark.parametrize(
    ("text", "id_"),
    [
        ("https://doi.org/10.5555/MIXED%2Dcase.", "10.5555/Mixed-Case"),
        ("arXiv:1501.00100", "1501.00100v2"),
        ("https://openalex.org/W123", "W123"),
        ("doi:10.5555/OWN", "W123"),
        ("384 U.S. 436, 444 (1966)", "1501.00100v2"),
    ],
)
def test_show_and_search_take_any_spelling(corpus, text, id_):
    assert citedyn.show(corpus, text).at[0, "id"] == id_
    assert list(citedyn.search(corpus, text)["id"]) == [id_]
    assert citedyn.history(corpus, text).equals(citedyn.history(corpus, id_))


@pytest.mark.parametrize(
    ("text", "ids"),
    [("488 US 984", ["W123", "chapter1"]), ("10.5555/book", ["chapter1", "chapter2"])],
)
def test_what_several_share_lists_them_all_and_shows_none(corpus, text, ids):
    assert list(citedyn.search(corpus, text)["id"]) == ids
    assert list(citedyn.search(corpus, text, where=f"id!={ids[0]}")["id"]) == ids[1:]
    with pytest.raises(CitedynError, match=f"names 2 publications. Choose by id: {', '.join(ids)}"):
        citedyn.show(corpus, text)


@pytest.mark.parametrize("text", ["10.5555/boo", "48 U.S. 984", "W12"])
def test_a_part_of_an_identifier_names_nothing(corpus, text):
    with pytest.raises(CitedynError, match="no publication with the id"):
        citedyn.show(corpus, text)


@needs_data
def test_miranda_is_found_by_its_citation():
    found = citedyn.search(citedyn.read(*FILES["scotus"]), "384 U.S. 436")
    assert list(found["title"]) == ["Miranda v. Arizona"]
