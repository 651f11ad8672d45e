"""`topics` and `trends`, on corpora with planted changes and on one worked out on paper."""

from dataclasses import replace

import numpy as np
import pytest

import citedyn
from benchmarks.planted import Planting
from benchmarks.trends import verdicts
from citedyn.api import topics as api
from citedyn.platform.analysis.grouping import unnamed_topics
from citedyn.platform.analysis.topics import topic_facts
from citedyn.platform.analysis.trends import Window, group_trends, with_verdicts
from tests.tables import in_memory

SUBJECTS = Planting(changes=(0.15, -0.15, 0, 0, 0, 0), publications=5000, years=20)
WORKS = Planting((0,), 3000, 20, references=30, memory=12, changing_works=0.04, work_change=0.4)


@pytest.fixture(scope="module")
def planted():
    return SUBJECTS.grow(0)


@pytest.fixture(scope="module")
def small():
    """Two topics and a work in none. 2003 is unfinished."""
    glass = {"g1": 2000, "g2": 2001, "g3": 2001, "g4": 2003}
    titles = dict.fromkeys(glass, "Roman glass") | dict.fromkeys(["s1", "s2", "s3"], "Ships")
    years = glass | {"s1": 2000, "s2": 2001, "s3": 2002, "alone": 2001}
    rows = [{"id": id_, "year": year, "title": titles.get(id_)} for id_, year in years.items()]
    links = ["g2 g1", "g3 g1", "g3 g2", "g4 g1", "s2 s1", "s3 s1", "s3 s2"]
    return in_memory(rows, [link.split() for link in links], complete_through=2002)


def test_topics_have_names_sizes_and_key_works(small):
    found = citedyn.topics(small)
    assert found[["name", "publications", "citations"]].to_numpy().tolist() == [
        ["Roman glass", 4, 4],
        ["Ships", 3, 3],
    ]
    assert found["key_works"][1][0] == {"id": "s1", "title": "Ships", "year": 2000}
    assert found["trend"].isna().all()
    assert citedyn.topics(small, "ships")["id"].tolist() == [found["id"][1]]
    assert citedyn.topics(small, where="year=2001")["publications"].tolist() == [2, 1]
    with pytest.raises(citedyn.CitedynError, match="no topic 'T9'"):
        citedyn.topics(small, "T9")


def test_yearly_shares(small):
    glass = citedyn.topics(small, "Roman glass", yearly=True)
    assert glass["year"].tolist() == [2000, 2001, 2002, 2003]
    assert glass["complete"].tolist() == [True, True, True, False]
    np.testing.assert_allclose(glass["share_of_publications"], [1 / 2, 2 / 3, 0, 1])
    np.testing.assert_allclose(glass["share_of_citations"], [np.nan, 3 / 4, 0, 1])


@pytest.mark.parametrize("by", ["field", "topic"])
def test_planted_subjects_are_found_and_steady_ones_are_not(planted, by):
    signs = verdicts(SUBJECTS, *planted, by)
    assert signs["found"].tolist() == signs["truth"].tolist()
    assert {1, -1, 0} == set(signs["found"])


def test_the_lists_agree(planted):
    corpus, topics = planted[0], unnamed_topics(planted[0])
    expected = citedyn.trends(corpus).set_index("id")["trend"].to_dict()
    assert citedyn.topics(corpus).set_index("id")["trend"].dropna().to_dict() == expected
    each = topic_facts(corpus, topics).set_axis(topics.ids.to_pylist())
    assert each["trend"].dropna().to_dict() == expected
    assert citedyn.trends(corpus, "field", rising=True)["id"].tolist() == ["0"]
    assert citedyn.trends(corpus, "field", fading=True, of="citations")["id"].tolist() == ["1"]


def test_a_condition_narrows_the_shares_unless_it_is_on_the_groups(planted):
    corpus = planted[0].assign(pair=planted[0].publications["field"].isin(["0", "2"]).to_numpy())
    whole = citedyn.trends(corpus, "field").set_index("id")
    picked = citedyn.trends(corpus, "field", where="field=0").set_index("id")
    assert picked.equals(whole.loc[["0"]])
    assert citedyn.trends(corpus, "field", where="pair=true")["share_later"].sum() == pytest.approx(
        1
    )


def test_a_steady_literature_that_communities_cut_in_time_has_no_trend():
    corpus, _ = Planting(changes=(0,), publications=4000, memory=3).grow(0)
    naive = with_verdicts(group_trends(Window.of(corpus), unnamed_topics(corpus)))
    assert {"rising", "fading"} <= set(naive["trend"])
    assert set(citedyn.trends(corpus)["trend"]) == {"steady"}


def test_an_unfinished_year_is_left_out(planted):
    corpus = replace(planted[0], coverage=replace(planted[0].coverage, partial_year=2009))
    found = citedyn.trends(corpus, "field", years=5)
    assert "2004 to 2008" in found.attrs["notes"][0]
    assert found["publications"].sum() == np.isin(corpus.years, range(2004, 2009)).sum()


def test_planted_works_are_found():
    corpus, changes = WORKS.grow(0)
    signs = verdicts(WORKS, corpus, changes, "work")
    marked, large = signs.query("found != 0"), signs.query("truth != 0 and size >= 50")
    assert (marked["found"] == marked["truth"]).mean() > 0.9
    assert (large["found"] == large["truth"]).mean() > 0.7 and {1, -1} <= set(large["found"])

    first = citedyn.trends(corpus, "work", fading=True, where="year<2000", limit=1).iloc[0]
    assert first["year"] < 2000 and first["cited_later"] < first["expected_later"]
    assert first["id"] not in set(citedyn.trends(corpus, "work", exclude=first["id"])["id"])


def test_aging_is_not_fading_nor_youth_rising():
    found = citedyn.trends(replace(WORKS, changing_works=0, memory=4).grow(0)[0], "work")
    assert (found["cited_later"] < found["cited_earlier"] / 3).sum() > 100
    assert set(found["trend"]) == {"steady"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"years": 2}, "3 years or more"),
        ({"by": "colour"}, "no column 'colour'"),
        ({"by": "work", "of": "publications"}, "--of as citations"),
        ({"false_discoveries": 5}, "between 0 and 1"),
        ({"exclude": "nothing"}, "no publication with the id"),
    ],
)
def test_refusals(small, options, message):
    with pytest.raises(citedyn.CitedynError, match=message):
        citedyn.trends(small, **options)


def test_too_little_to_go_by(small):
    for by in ("topic", "work", "year"):
        found = citedyn.trends(small, by)
        assert found.empty and f"No {by} has enough" in found.attrs["notes"][0]
    with pytest.raises(citedyn.CitedynError, match="3 complete years"):
        citedyn.trends(in_memory({"a": 2000, "b": 2001}, [("b", "a")]))


def test_the_commands(cli, small, planted, monkeypatch):
    corpora, queries_of = {"small": small, "planted": planted[0]}, api.queries_of
    monkeypatch.setattr(api, "queries_of", lambda name: queries_of(corpora[name]))
    assert "Roman glass" in cli("topics", "small")
    assert "Key works" in cli("topics", "small", "Ships")
    assert len(cli("topics", "small", "--yearly", "--json")) == 8
    assert "rising" in cli("trends", "planted", "--rising")
    assert len(cli("trends", "planted", "--by", "work", "--json")) > 20
