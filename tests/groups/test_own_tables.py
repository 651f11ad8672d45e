"""Groups of a user's own tables, with columns and names as they come."""

import pandas as pd
import pytest

import citedyn
from citedyn.errors import CitedynError, CitedynWarning


def read(**columns):
    works = pd.DataFrame({"id": list("abcd"), "year": range(2000, 2004), **columns})
    pairs = [("b", "a"), ("c", "a"), ("c", "b"), ("d", "c")]
    return citedyn.read(works, pd.DataFrame(pairs, columns=["citing", "cited"]))


def sizes(corpus, by):
    table = citedyn.groups(corpus, by)
    return dict(zip(table["name"], table["publications"], strict=True))


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Lee, Ann and van der Wu, Bo J.", ["Lee, Ann", "van der Wu, Bo J."]),
        ("Lee, A. & Wu, B.", ["Lee, A.", "Wu, B."]),
        ("Lee, A. B., Ode, C., & Wu, B.", ["Lee, A. B.", "Ode, C.", "Wu, B."]),
        ("Lee A., Wu B.-C.", ["Lee A.", "Wu B.-C."]),
        ("Lee A, van der Wu BJ", ["Lee A", "van der Wu BJ"]),
        ("García Márquez, Gabriel", ["García Márquez, Gabriel"]),
        ("Ministry of Health, Labour and Welfare, Japan", None),
        ("Lee, AB", None),
    ],
)
def test_authors_in_the_usual_styles(cell, names):
    corpus = read(authors=[cell, "Ode, Cy", None, None])
    assert list(corpus.publications["authors"][0]) == (names or [cell])


def test_names_that_may_be_several_people_are_pointed_out():
    with pytest.warns(CitedynWarning, match="one author, such as 'Ann Lee, Bo Wu'"):
        citedyn.groups(read(authors=["Ann Lee, Bo Wu", "Cy Ode", "Bo Wu and Cy Ode", None]))


def test_a_column_named_for_a_kind_may_list_several():
    corpus = read(country=["Chad; Peru", "Peru", "Chad|Peru", None])
    assert sizes(corpus, "country") == {"Chad": 2, "Peru": 3}
    assert citedyn.export(corpus, where="country=chad")["id"].tolist() == ["a", "c"]
    assert citedyn.export(corpus, network="country")["weight"].tolist() == [2]


def test_a_column_author_hides_no_authors():
    corpus = read(authors="Lee, Ann; Wu, Bo", author="The Court")
    assert citedyn.group(corpus, "Wu, Bo")["by"] == "author"
    assert list(corpus.to_networkx("coauthorship").edges(data="weight")) == [
        ("Lee, Ann", "Wu, Bo", 4)
    ]


def test_a_column_topic_is_said_to_be_the_field():
    with pytest.warns(CitedynWarning, match="'Topic' is kept as 'field'"):
        assert sizes(read(Topic=list("xxyy")), "field") == {"x": 2, "y": 2}


def test_a_thesaurus_holds_for_a_column_everywhere():
    corpus = read(lab=["North", "N. lab", "South", "North"]).with_thesaurus({"n lab": "North"})
    assert sizes(corpus, "lab") == {"North": 3, "South": 1}
    for called in ("North", "N. lab"):
        assert citedyn.export(corpus, where={"lab": called})["id"].tolist() == ["a", "b", "d"]
    assert citedyn.thesaurus(corpus)["used"].all()


def test_a_sign_tells_values_apart():
    corpus = read(grade=["A", "A-", "A", "B"], shift=[1.5, 2, 2, 2], lab="x")
    assert len(citedyn.export(corpus.with_thesaurus({"x": "y"}), where="grade=a")) == 2
    with pytest.raises(CitedynError, match="No shift"):
        citedyn.group(corpus, "-1.5", by="shift")


def test_a_topic_s_new_name_is_for_today_s_topic_alone():
    corpus = read(arm=["T1", "T1", "T2", "T2"], keywords="T1").with_thesaurus({"T1": "Mine"})
    assert "Mine" in sizes(corpus, "topic")
    assert (sizes(corpus, "arm"), sizes(corpus, "keyword")) == ({"T1": 2, "T2": 2}, {"T1": 4})
    then = citedyn.forecast(corpus, by="topic", years=1, until=2002, model="recent")
    assert then["id"].tolist() == ["T1"] and then["name"][0] != "Mine"


def test_a_thesaurus_may_be_a_table_with_gaps():
    table = pd.DataFrame({"Label": ["x", "z"], "replace by": ["y", float("nan")]})
    corpus = read(venue=list("xyzz"))
    corrected = corpus.with_thesaurus(table)
    assert sizes(corrected, "venue") == {"y": 2}
    assert corpus.with_thesaurus(citedyn.thesaurus(corrected)).thesaurus == {"x": "y", "z": ""}
    with pytest.raises(CitedynError, match="lacks the columns"):
        corpus.with_thesaurus(table[["Label"]])


def test_what_cannot_be_listed_is_refused():
    corpus = read(venue="x")
    with pytest.raises(CitedynError, match="has any authors"):
        citedyn.trends(corpus, "author")
    for listing in (citedyn.groups, citedyn.topics, citedyn.trends):
        with pytest.raises(CitedynError, match="1 or more"):
            listing(corpus, limit=-1)
    with pytest.raises(CitedynError, match="1 or more"):
        citedyn.prospects(corpus, years=1, by="venue", limit=0)


def test_impact_and_timeliness_have_the_venues_of_groups():
    works = pd.DataFrame({"id": range(60), "year": [2000 + n // 6 for n in range(60)]})
    works["venue"] = ["Moss", "MOSS", "Moss", "Fern", "Fern", "Fern"] * 10
    pairs = pd.DataFrame({"citing": range(6, 60), "cited": range(54)})
    venue_ids = dict(enumerate([None, None, None, "1", "1", "2"] * 10))
    corpus = citedyn.read(works, pairs).assign(venue_id=venue_ids)
    expected = {"Moss", "Fern [1]", "Fern [2]"}
    assert set(citedyn.impact_factor(corpus)["venue"]) == expected
    assert set(citedyn.timeliness(corpus, ["moss", "Fern"], by="venue")["venue"]) == expected
