"""Names of topics, on topics that are given."""

import numpy as np
import pyarrow as pa
import pytest

from citedyn.platform.groups.base import Groups
from citedyn.platform.groups.key_works import leading_first
from citedyn.platform.groups.spellings import by_value
from citedyn.platform.groups.topic_names import name_topics
from citedyn.platform.metadata import TableMetadata
from tests.tables import in_memory


def with_topics(*topics, more_citations=(), **options):
    """Each topic is a list of titles or rows, and its works all cite its first."""
    rows, links = [], list(more_citations)
    for topic, works in zip("abcdef", topics, strict=False):
        for n, work in enumerate(works):
            row = work if isinstance(work, dict) else {"title": work}
            rows.append({"id": f"{topic}{n:04}", "year": 2000, "area": topic.upper(), **row})
            links += [(rows[-1]["id"], f"{topic}0000")] * (n > 0)
    corpus = in_memory(rows, links, **options)
    return corpus, Groups.of(by_value(corpus.column("area")))


def names(*topics, **options):
    return name_topics(*with_topics(*topics, **options)).to_pylist()


def test_phrases_are_frequent_in_the_topic_and_particular_to_it():
    isotopes = ["On stable isotopes and diet in archaeology", "Diets in the stable isotope"] * 15
    wrecks = ["SHIPWRECKS OF THE BALTIC IN ARCHAEOLOGY", "A shipwreck and a wreck by LiDAR"] * 15
    wrecks += ["A shipwreck of the Baltic"]
    assert names([*isotopes, "Stable isotopes"], wrecks) == [
        "Stable isotopes, diet",
        "Shipwreck, Baltic, LiDAR",
    ]


def test_keywords_name_works_without_titles():
    works = [{"keywords": ["rock art", f"site {n}x"]} for n in range(5)]
    assert names(works) == ["Rock art"]


def test_markup_is_not_a_word():
    assert names(["On <i>Homo erectus</i> &amp; tools"] * 3) == ["Homo erectus, tools"]


@pytest.mark.parametrize("system", ["science", "law"])
def test_party_names_give_the_leading_cases(system):
    cases = ["Miranda v. Arizona, No. 759", None, "Gideon et al. v. Wainwright", "Doe v. Arizona"]
    assert names(cases, system=system) == ["Miranda v. Arizona; Gideon v. Wainwright"]


def test_a_few_comparisons_are_not_party_names():
    assert names(["Bronze vs. iron", "On bronze", "Of bronze"]) == ["Bronze"]


def test_without_recurring_phrases_the_leading_work_names_the_topic():
    found = names([None] * 3, ["Gorgos cup", "Berlin painter"], ["考古" * 50, "其他"])
    assert found == ["Around a0000 and a0001", "Gorgos cup", "考古" * 29 + "考…"]


def test_no_two_names_are_alike():
    assert names(["Editorial", "One"], ["EDITORIAL", "Two"]) == ["Editorial (A)", "EDITORIAL (B)"]


def test_no_topics():
    corpus, _ = with_topics(["One", "Two"])
    assert len(name_topics(corpus, Groups.of(by_value(pa.nulls(2, pa.string()))))) == 0


def test_only_a_sample_of_a_large_topic_is_read(monkeypatch):
    corpus, topics = with_topics(["Roman glass"] * 1500)
    asked, pages = [], TableMetadata.pages
    monkeypatch.setattr(
        TableMetadata, "pages", lambda *given: asked.append(len(given[2])) or pages(*given)
    )
    assert name_topics(corpus, topics).to_pylist() == ["Roman glass"]
    assert asked == [400]


def test_citations_from_other_topics_make_no_key_work():
    outer = [(f"b{n:04}", "a0002") for n in range(5)]
    corpus, topics = with_topics(["x"] * 3, ["y"] * 5, more_citations=outer)
    np.testing.assert_array_equal(leading_first(corpus, topics)[0], [0, 2, 1])
