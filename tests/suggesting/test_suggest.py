import re
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest

import citedyn
from benchmarks.generated import generate
from benchmarks.suggesting import pagerank_suggester, questions
from citedyn import CitedynError, CitedynWarning
from citedyn.platform.building import simulated_corpus
from citedyn.platform.narrowing import corpus_until
from citedyn.platform.suggesting import reasons, tuning
from tests.graph.looking import by_driver
from tests.tables import in_memory, real_corpus

# a, b and c are cited together, and twice with the outside work x. p lacks c. y and z lie apart.
YEARS = {"a": 1990, "b": 1991, "c": 1992, "y": 1992, "z": 1993, "alone": 1993}
YEARS |= {"k": 1995, "l": 1996, "m": 1997, "p": 1998, "late": 2000}
LISTS = {"k": "abc", "l": "abcx", "m": "abcx", "p": "ab", "late": "abp", "z": "y", "c": "a"}
CITATIONS = [(citing, cited) for citing, works in LISTS.items() for cited in works]


@pytest.fixture(scope="module")
def small():
    return in_memory(YEARS, CITATIONS)


@pytest.fixture
def brief_tuning(monkeypatch):
    monkeypatch.setattr(tuning, "_EXAMPLES", 30)


def test_what_is_cited_with_the_references_outranks_what_only_cites_them(small):
    found = citedyn.suggest(small, ["a", "b"]).set_index("id")
    assert list(found.reset_index()) == ["id", "title", "year", "score", "because", "outside"]
    assert "c" in found.index[:2] and {*found.index} == {*"cxklmp", "late"}
    assert found.loc["c", "because"] == "cited with 2 of your references; cites 1"
    assert found.loc["k", "because"] == "cites 2 of your references"
    assert list(found.index[found["outside"]]) == ["x"] and pd.isna(found.loc["x", "year"])
    assert found["score"].is_monotonic_decreasing and found["score"].sum() == pytest.approx(1)


def test_one_id_is_a_publication_in_its_own_year_and_a_list_of_one_is_a_reference(small):
    assert {*citedyn.suggest(small, "p")["id"]} == {*"cxklm"}
    assert "late" not in {*citedyn.suggest(small, "p", until=2000)["id"]}  # it cites p
    assert {"a", "b", "late"} <= {*citedyn.suggest(small, ["p"])["id"]}


def test_until_exclude_and_where(small):
    with pytest.warns(CitedynWarning, match="1 of the references were not known by 1996.*: p"):
        then = citedyn.suggest(small, ["a", "p"], until=1996)
    assert {*then["id"]} == {*"bckl"}  # x had one citer, and so was no outside work yet
    without = citedyn.suggest(small, ["b"], exclude=["k", "l", "m"]).set_index("id")["because"]
    assert not {*"klmx"} & {*without.index} and "cited with" not in without["c"]
    assert {*citedyn.suggest(small, ["a"], where="year>=1997")["id"]} == {"m", "p", "late"}


def test_nothing_to_go_by(small):
    for given, message in (("alone", "has no references"), (["alone"], "No other work")):
        with pytest.warns(CitedynWarning, match=message):
            assert citedyn.suggest(small, given).empty
    for given, message in (([], "nothing to go by"), (["a", "nope"], "'nope'")):
        with pytest.raises(CitedynError, match=message):
            citedyn.suggest(small, given)
    with pytest.raises(CitedynError, match="1990 or later"):
        citedyn.suggest(small, ["a"], until=1900)
    undated = in_memory({"a": None, "b": None, "c": None, "d": 2000}, [("c", "a"), ("c", "b")])
    assert {*citedyn.suggest(undated, ["a"])["id"]} == {"b", "c"}


@pytest.mark.parametrize("most_citers", [reasons.MOST_CITERS, 4])
def test_every_reason_is_true(monkeypatch, most_citers):
    monkeypatch.setattr(reasons, "MOST_CITERS", most_citers)
    monkeypatch.setattr(tuning, "_EXAMPLES", 0)
    corpus = simulated_corpus(generate(400, 1200), None)
    cites, citers, kinds = defaultdict(set), defaultdict(set), set()
    for citing, cited in corpus.citations.to_numpy():
        cites[citing].add(cited)
        citers[cited].add(citing)
    for given in [cites[id_] for id_ in list(cites)[-5:]]:
        for id_, because in citedyn.suggest(corpus, given, 300)[["id", "because"]].to_numpy():
            truth = {
                "cited with": sum(bool(citers[id_] & citers[other]) for other in given),
                "cited by": len(citers[id_] & given),
                "cites": len(cites[id_] & given),
                "shares references with": sum(bool(cites[id_] & cites[other]) for other in given),
            }
            for link, bound, count in re.findall(r"([a-z][a-z ]+?)( at least)? (\d+)", because):
                kinds.add(link + bound)
                if link != "within":
                    assert int(count) <= truth[link] if bound else int(count) == truth[link]
    assert {"cited by", "cites", "shares references with"} <= kinds
    assert ("cited with at least" in kinds) == (most_citers == 4)


def test_a_hub_is_read_only_in_part_and_a_narrow_list_is_still_filled(monkeypatch):
    monkeypatch.setattr(tuning, "_EXAMPLES", 0)
    years = {"hub": 1990, "twin": 1990} | {f"p{n}": 1991 + n % 10 for n in range(25_000)}
    corpus = in_memory(years, [(id_, hub) for id_ in list(years)[2:] for hub in ("hub", "twin")])
    found = citedyn.suggest(corpus, ["hub"], 1500)
    assert found["id"][0] == "twin" and found["id"].nunique() == 1500
    assert found["because"][0] == "cited with 1 of your references"
    assert list(citedyn.suggest(corpus, ["hub"], 5)["id"]) == list(found["id"][:5])
    assert len(citedyn.suggest(corpus, ["hub"], where="year=1995")) == 20


def test_nothing_after_the_cutoff_changes_a_suggestion_or_a_forecast(tmp_path, brief_tuning):
    corpus, rng, cutoff = (
        simulated_corpus(generate(900, 6000), None),
        np.random.default_rng(0),
        2018,
    )
    publications, citations = corpus.publications[["id", "year"]], corpus.citations
    publications["title"] = [f"word{a} word{b}" for a, b in rng.integers(50, size=(900, 2))]
    publications["source_citations"] = corpus.citation_counts
    publications = publications[publications.index % 9 > 0]  # which leaves outside works
    citations = citations[citations["citing"].isin(publications["id"])]
    is_later = publications["year"] > cutoff
    from_later = citations["citing"].isin(publications["id"][is_later])
    scrambled, rewired = publications.copy(), citations.copy()
    for column in ("year", "title"):
        scrambled.loc[is_later, column] = rng.permutation(scrambled.loc[is_later, column].tolist())
    scrambled["source_citations"] = rng.integers(99, size=len(scrambled))
    rewired.loc[from_later, "cited"] = rng.choice(corpus.ids.to_pylist(), from_later.sum())

    asked = citations[~from_later]["citing"].iloc[-1]
    given = list(citations["cited"][~from_later].value_counts().index[5:12])
    (manuscript := tmp_path / "ids.txt").write_text("\n".join(given))
    answers = []
    for tables in ((publications, citations), (scrambled, rewired)):
        for name, table in zip(("p.csv", "c.csv"), tables, strict=True):
            table.to_csv(tmp_path / name, index=False)
        read = citedyn.read(tmp_path / "p.csv", tmp_path / "c.csv")
        answers.append([citedyn.suggest(read, ids, 100, until=cutoff) for ids in (given, asked)])
        answers[-1].append(citedyn.forecast(read, manuscript=manuscript, years=3, until=cutoff))
    assert answers[0][0]["outside"].any()
    for ours, theirs in zip(*answers, strict=True):
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)
        assert ours.attrs == theirs.attrs
    cut = citedyn.read(publications[~is_later], citations[~from_later])
    pd.testing.assert_frame_equal(citedyn.suggest(cut, given, 100), answers[0][0])


def test_it_finds_more_of_the_hidden_references_than_pagerank(brief_tuning):
    corpus = real_corpus("hepth")
    past, asked = corpus_until(corpus, 1999), questions(corpus, 1999, 1, 60)
    ours, pagerank = (
        np.mean([len({*method(shown)} & {*hidden}) / len(hidden) for shown, hidden in asked])
        for method in (lambda ids: citedyn.suggest(past, ids)["id"], pagerank_suggester(past))
    )
    assert ours > pagerank + 0.03


def test_a_stored_corpus_is_prepared_once_and_again_after_an_edit(
    small, load_graph, name, cli, tmp_path, monkeypatch
):
    from citedyn.platform.analysis import prepared
    from citedyn.platform.graph import freshness

    load_graph(name, YEARS, CITATIONS)
    expected = citedyn.suggest(small, ["a", "b"])
    (manuscript := tmp_path / "ids.txt").write_text("a\nb\n")
    pd.testing.assert_frame_equal(citedyn.suggest(name, ["a", "b"]), expected)
    with monkeypatch.context() as patch:  # as in a new process, which must not pull
        patch.setattr(prepared, "_last_stored", {})
        patch.delattr(freshness, "pull")
        for arguments in (["a", "b"], ["--manuscript", manuscript]):
            rows = cli("suggest", name, *arguments, "--json")
            assert [row["id"] for row in rows] == list(expected["id"])
    assert "late" not in cli("suggest", name, "p")
    assert "late" in cli("suggest", name, "p", "--as-references")
    told = cli("forecast", name, "--manuscript", manuscript, "--years", 2, "--json")
    assert [row["year"] for row in told["forecast"]] == [2001, 2002]
    assert told["nearest"][0]["id"] == "p"

    edit = "MATCH (p:Publication {corpus: $name, id: 'c'}) SET p.title = 'New'"
    by_driver(edit, name=name)
    assert citedyn.suggest(name, ["a", "b"])["title"][0] == "New"
