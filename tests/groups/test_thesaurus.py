"""A user's corrections of names have the last word."""

import pandas as pd
import pytest

import citedyn
from citedyn.errors import CitedynError, CitedynWarning
from citedyn.loaders.thesaurus import read_thesaurus
from tests.groups.teams import BY_HAND, random_corpus
from tests.tables import in_memory

CORRECTIONS = {"lee, a": "Lee, Ann", "anon": ""}


@pytest.fixture(scope="module")
def small():
    return in_memory(*BY_HAND)


def sizes(corpus, corrections, by="author"):
    table = citedyn.groups(corpus, by, thesaurus=corrections)
    return dict(zip(table["name"], table["publications"], strict=True))


@pytest.mark.parametrize(
    ("corrections", "expected"),
    [
        ({"bo zhu": "Ann Lee"}, {"Ann Lee": 5, "Cy Ode": 2}),  # they share one work
        ({"Bo Zhu": "B. Zhu"}, {"Ann Lee": 3, "B. Zhu": 3, "Cy Ode": 2}),
        ({"Bo Zhu": "New", "cy ode": "new"}, {"Ann Lee": 3, "New": 4}),
        ({"Cy Ode": "Bo Zhu", "Bo Zhu": "Ann Lee"}, {"Ann Lee": 6}),
        ({"Bo Zhu": "BO ZHU"}, {"Ann Lee": 3, "BO ZHU": 3, "Cy Ode": 2}),
        ({"Cy Ode": None}, {"Ann Lee": 3, "Bo Zhu": 3}),
    ],
)
def test_labels_are_merged_renamed_or_left_out(small, corrections, expected):
    assert sizes(small, corrections) == expected


def test_it_merges_what_has_different_ids_and_serves_every_kind(small):
    corpus = citedyn.read(*random_corpus(60))
    first, second = citedyn.groups(corpus)[:2].itertuples()
    both = len(citedyn.export(corpus, where={"author": [first.id, second.id]}))
    merged = citedyn.group(corpus.with_thesaurus({second.id: first.id}), first.id)
    assert (merged["name"], merged["publications"]) == (first.name, both)
    assert sizes(small, {"Nature": "phys rev"}, "venue") == {"phys rev": 5}
    assert "Mine" in sizes(small, {"t1": "Mine"}, "topic")


def test_a_spelling_is_taken_from_the_wrong_author():
    names = ["Ode, J.", "Ode, John", "Ode, John"]
    works = [{"id": n, "year": 2000 + n, "authors": [name]} for n, name in enumerate(names)]
    corpus = in_memory(works, [("1", "0")])
    assert sizes(corpus, {}) == {"Ode, John": 3}
    assert sizes(corpus, {"Ode, J.": "Ode, Jane"}) == {"Ode, John": 2, "Ode, Jane": 1}
    assert sizes(corpus, {"Ode, John": "Ode, Jon"}) == {"Ode, Jon": 3}


def test_what_rests_on_names_is_computed_anew(small):
    citedyn.stats(small)
    merged = small.with_thesaurus({"Cy Ode": "Ann Lee"})
    assert "self_citations" not in merged.results.finished and "beauty" in merged.results.finished
    assert citedyn.top(merged, "self_citations")["self_citations"].sum() == 6
    assert citedyn.top(small, "self_citations")["self_citations"].sum() == 3


def test_a_label_that_matches_nothing_is_reported(small):
    with pytest.warns(CitedynWarning, match="1 of the thesaurus's labels .* 'Anne Li'"):
        corrected = small.with_thesaurus({"Anne Li": "Ann Lee", "bo zhu": "Zhu"})
    assert citedyn.thesaurus(corrected)["used"].tolist() == [False, True]


@pytest.mark.parametrize(
    "text",
    [
        "label\treplace by\nlee, a\tLee, Ann\nanon\n",
        '\ufeffLabel,Replace By\r\n"lee, a","Lee, Ann"\r\n\r\nanon,\r\n',
        "My corrections\n\nreplace by;label\nLee, Ann; lee, a \n;anon\n;\n",
        "id\tlabel\treplace by\n1\tlee, a\tLee, Ann\n2\tanon\t\n",
    ],
)
def test_files_as_they_are_saved(tmp_path, text):
    (tmp_path / "names.txt").write_text(text, encoding="utf-8", newline="")
    assert read_thesaurus(tmp_path / "names.txt") == CORRECTIONS


def test_a_workbook(tmp_path):
    table = pd.DataFrame(CORRECTIONS.items(), columns=["label", "replace by"])
    table.to_excel(tmp_path / "names.xlsx", index=False)
    assert read_thesaurus(tmp_path / "names.xlsx") == CORRECTIONS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tb\n", "no header with the columns 'label' and 'replace by'"),
        ("label,replace by\nlee, a,Lee\n", "row 2 has more cells"),
        ("label,replace by\na,b\nA,c\n", "row 3 replaces 'A' in a second way"),
        ("label,replace by\na,b\nb,a\n", "row 2 leads from 'a' in a circle"),
        ("label,replace by\n,b\n", "row 2 has no label"),
    ],
)
def test_bad_files(tmp_path, text, message):
    (tmp_path / "names.csv").write_text(text)
    with pytest.raises(CitedynError, match=f"names.csv.*{message}"):
        read_thesaurus(tmp_path / "names.csv")
