"""The measures of groups, against cases worked out on paper and against pandas."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import citedyn
from citedyn.errors import CitedynError
from citedyn.platform.groups import self_citations
from citedyn.platform.groups.base import Groups
from citedyn.platform.groups.spellings import by_id_or_name, by_value
from citedyn.platform.groups.topics import topic_ids
from citedyn.platform.stats.indicators import Indicators, h_index
from citedyn.platform.stats.measures.normalised import Standing
from tests.groups.teams import BY_HAND, random_corpus, with_pandas
from tests.tables import in_memory


@pytest.fixture(scope="module")
def small():
    return in_memory(*BY_HAND, complete_through=2002)


@pytest.fixture(scope="module")
def larger():
    return citedyn.read(*random_corpus(), complete_through=2009)


def rows(table, *names):
    return {row[0]: row[1:] for row in table[["name", *names]].round(4).itertuples(index=False)}


def test_groups_worked_out_on_paper(small):
    # 2000 has 3, 2 and 1 citations, and 2001 has 1 and 0. Nothing of 2002 is cited.
    names = ("publications", "citations", "h_index", "normalised_citations", "top10_share")
    assert rows(citedyn.groups(small), *names) == {
        "Ann Lee": (3, 6, 2, 1.5, round((0.3 + 0 + 0.2) / 3, 4)),
        "Bo Zhu": (3, 4, 1, round((1.5 + 0.5) / 2, 4), 0.15),
        "Cy Ode": (2, 1, 1, 0.25, 0),
    }
    assert rows(citedyn.groups(small, fractional=True), *names[:4]) == {
        "Ann Lee": (2.5, 4.5, 2, 1.5),
        "Bo Zhu": (2.0, 2.0, 1, 1.0),
        "Cy Ode": (1.5, 0.5, 1, round(0.25 / 1.5, 4)),
    }


def test_self_citations_worked_out_on_paper(small):
    table = citedyn.measures(small).set_index("id")
    assert table["team_size"].tolist() == [2, 1, 2, 1, 1, 1]
    assert table["self_citations"].tolist() == [2, 1, 0, 0, 0, 0]
    without = citedyn.measures(small, self_citations=False).set_index("id")
    assert without["citations"].equals(table["citations"] - table["self_citations"])
    assert without["topic"].equals(table["topic"])
    assert rows(citedyn.groups(small, self_citations=False), "citations")["Ann Lee"] == (3,)
    assert citedyn.top(small, self_citations=False)["citations"].max() == 1


def test_one_group_has_its_works_and_career(small):
    found = citedyn.group(small, "ann lee")
    assert (found["by"], found["h_index"]) == ("author", 2)
    assert found["works"]["id"].tolist() == ["a", "b", "d"]
    assert found["career"].to_numpy().tolist() == [
        [2000, 2, 0, 0],
        [2001, 1, 4, 2],
        [2002, 0, 2, 2],
    ]
    assert citedyn.group(small, "Phys. Rev")["publications"] == 3


def test_an_author_is_found_with_the_surname_last():
    authors = [["van Dam, Ann Marie"], ["Lee, Bo"]]
    works = pd.DataFrame({"id": ["a", "b"], "year": [2000, 2001], "authors": authors})
    corpus = citedyn.read(works, pd.DataFrame({"citing": ["b"], "cited": ["a"]}))
    assert citedyn.group(corpus, "Ann Marie van Dam")["works"]["id"].tolist() == ["a"]
    with pytest.raises(CitedynError, match="No author"):
        citedyn.group(corpus, "Bo, Lee", by="author")


@pytest.mark.parametrize("by", ["authors", "venue", "institutions", "open"])
@pytest.mark.parametrize("fractional", [False, True])
def test_groups_equal_those_of_pandas(larger, by, fractional):
    expected = with_pandas(larger, by, fractional)
    found = citedyn.groups(larger, by, fractional=fractional).set_index("name")
    assert len(found) == len(expected) > 1
    np.testing.assert_allclose(found.loc[expected.index, list(expected)], expected)


def test_normalised_citations_average_one_and_a_tenth_are_at_the_top(larger):
    table = citedyn.measures(larger).assign(field=larger.publications["field"])
    means = table.groupby(["field", "year"])["normalised_citations"].mean()
    assert len(means) == 20
    np.testing.assert_allclose(means, 1)
    np.testing.assert_allclose(citedyn.groups(larger, "year")["top10_share"], 0.1)
    # Fields are compared by year alone, or each would be average.
    assert np.ptp(citedyn.groups(larger, "field")["normalised_citations"]) > 0.2


def test_topics_stand_in_for_fields():
    works, links = random_corpus()
    few = works.query("year == 2003 and title == 'On pots'").index[5:]
    table = citedyn.measures(citedyn.read(works.drop(index=few, columns="field"), links))
    cells = table.groupby(["topic", "year"])["normalised_citations"].agg(["size", "mean"])
    np.testing.assert_allclose(cells.query("size >= 10")["mean"], 1)
    # The five that are left of one topic's year are too few, and are set against all of that year.
    year = table.query("year == 2003")
    left = year[year["title"] == "On pots"]
    np.testing.assert_allclose(
        left["normalised_citations"], left["citations"] / year["citations"].mean()
    )


@pytest.mark.parametrize(("size", "least"), [(30, 0.88), (600, 0.92)])
def test_intervals_hold_the_true_mean(size, least):
    rng, count = np.random.default_rng(0), 300
    values = rng.exponential(size=size * count)
    groups = Groups.of(by_value(pa.array(np.arange(len(values)) % count)))
    standing = Standing(values, (values > np.log(10)).astype(float))
    indicators = Indicators(groups, np.zeros(len(values), int), standing)
    bounds = indicators.intervals(np.arange(count))
    for (low, high), truth in zip(np.split(bounds.to_numpy().T, 2), (1, 0.1), strict=True):
        assert least <= np.mean((low <= truth) & (truth <= high)) <= 0.98
    assert np.allclose(indicators.intervals(np.array([7])), bounds.loc[[7]])


def test_a_mean_is_ranked_among_groups_with_enough_works(larger):
    ranked = citedyn.groups(larger, sort="normalised_citations")
    assert ranked["publications"].min() == 5 and "5 publications" in ranked.attrs["notes"][0]
    few = citedyn.groups(larger).query("publications < 5")
    assert len(few) and few["top10_share_low"].isna().all()


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 9))))
def test_the_h_index_follows_its_definition(works):
    group, citations = np.array(works, dtype=np.int64).reshape(-1, 2).T
    expected = [
        max(h for h in range(11) if (citations[group == one] >= h).sum() >= h) for one in range(4)
    ]
    assert h_index(group, citations, 4).tolist() == expected


@given(st.lists(st.sets(st.sampled_from("abcdef")), min_size=1, max_size=8), st.integers(1, 9))
def test_self_citations_follow_their_definition(teams, at_once):
    # With these, `a` and `b` have the same bit in the filter.
    teams = [{"a"}, {f"a{number}" for number in range(63)}, {"b"}, *teams]
    groups = Groups.of(by_value(pa.array(map(sorted, teams), pa.list_(pa.string()))))
    citing, cited = np.indices((len(teams),) * 2).reshape(2, -1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(self_citations, "_AT_ONCE", at_once)
        found = self_citations.shares_a_group(groups, len(teams), citing, cited)
    assert found.tolist() == [bool(teams[a] & teams[b]) for a, b in zip(citing, cited, strict=True)]


def test_a_name_takes_its_only_id_and_two_ids_stay_apart():
    names = pa.array(["Nature", "NATURE", "Cell", "Cell", "cell.", "Ästhetik", "asthetik", " "])
    ids = pa.array(["1", None, "2", "3", None, None, None, "4"])
    expected = ["1", "1", "2", "3", "Cell", "Ästhetik", "Ästhetik"]
    assert by_id_or_name(names, ids).id.to_pylist() == expected


def test_the_issns_of_one_journal_are_one_venue_under_the_earliest():
    names = pa.array(["Moss", "MOSS", "Moss Letters", "Moss.", "Moss", "Fern", "Moss"])
    ids = pa.array(["2222-222X", "1111-1111", "1111-1111", "1111-1111", None, "3333-3333", None])
    expected = [*["2222-222X"] * 5, "3333-3333", "2222-222X"]
    assert by_id_or_name(names, ids).id.to_pylist() == expected


def test_book_series_that_share_the_title_of_a_volume_stay_apart():
    names = pa.array(["Proceedings", "Moss", "Proceedings", "Fern"])
    ids = pa.array(["1111-1111", "1111-1111", "2222-2222", "2222-2222"])
    assert by_id_or_name(names, ids).id == ids


def test_a_topic_that_splits_leaves_its_id_with_the_larger_part():
    earlier = pa.array(["T4"] * 5 + ["T1"] * 9 + [None])
    community = np.array([1, 1, 1, 2, 2, *[0] * 8, 3, 3])
    assert topic_ids(community, earlier).unique().to_pylist() == ["T4", "T5", "T1", "T6"]


def test_where_takes_a_group_by_id_name_or_spelling(larger):
    works = citedyn.export(larger)
    by_author = works[works["authors"].map(lambda names: "Given3 Family3" in names)]
    for author in ("id3", "given3 family3"):
        assert citedyn.export(larger, where={"author": author})["id"].tolist() == [*by_author["id"]]
    topic = citedyn.groups(larger, "topic").iloc[1]
    for value in (topic["id"], topic["id"][1:], topic["name"]):
        assert len(citedyn.export(larger, where={"topic": value})) == topic["publications"]
    assert (
        len(citedyn.export(larger, where=f"topic!={topic['id']}"))
        == len(works) - topic["publications"]
    )
    narrowed = citedyn.groups(larger, "venue", where="author=id3")
    assert narrowed["publications"].sum() == by_author["venue"].count()


def test_a_users_own_column_comes_before_a_kind(small):
    table = citedyn.groups(small.assign(country=["NO", "NO", "SE", None, None, None]), "country")
    assert rows(table, "publications") == {"NO": (2,), "SE": (1,)}


def test_the_publishers_counts_can_stand_in(small):
    counted = small.assign(source_citations=pd.array([10, 30, 20, None, 5, 0], "Int64"))
    table = citedyn.groups(counted, source_citations=True)
    assert rows(table, "citations", "normalised_citations")["Ann Lee"] == (40, 1.0)


def test_refusals(small):
    bare = in_memory({"a": 2000, "b": 2001}, [("b", "a")])
    others_only = small.assign(source_citations=9).without_self_citations()
    for ask, message in [
        (lambda: citedyn.groups(small, "nope"), "no column 'nope'"),
        (lambda: citedyn.groups(small, sort="nope"), "Choose from: publications"),
        (lambda: citedyn.groups(small, source_citations=True), "no counts of its own"),
        (lambda: citedyn.groups(others_only, source_citations=True), "includes self-citations"),
        (lambda: citedyn.groups(bare), "has any authors"),
        (lambda: citedyn.measures(bare, self_citations=False), "No authors are named"),
        (lambda: citedyn.group(small, "nobody"), "No author, venue, institution or topic"),
    ]:
        with pytest.raises(CitedynError, match=message):
            ask()


@pytest.mark.parametrize(
    "name", ["outside", "cocited", "coupled", "breakthroughs", "impact_factor", "timeliness"]
)
def test_a_limit_below_one_is_refused(small, name):
    with pytest.raises(CitedynError, match="Cannot list -1 rows"):
        getattr(citedyn, name)(small, limit=-1)
