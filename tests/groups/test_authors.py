"""Telling authors apart: cases worked out on paper, planted people, and Scopus's own ids."""

import numpy as np
import pyarrow as pa
import pytest

import citedyn
from benchmarks.authors import EXPORTS, generated, pairwise
from benchmarks.corpora import DATA
from citedyn.platform.groups import linking
from citedyn.platform.groups.authors import find_authors
from citedyn.platform.groups.spellings import listed
from tests.data import needs_data

LISTS = pa.list_(pa.string())


def find(*papers, **others):
    """Each paper is its names between semicolons, and likewise each item of the other columns."""
    columns = {"authors": papers} | others
    return find_authors(
        {
            name: pa.array([cell and cell.split(";") for cell in cells], LISTS)
            if any(cells)
            else pa.nulls(len(cells), LISTS)
            for name, cells in columns.items()
        }
    )


def first_authors(*papers, **others):
    mentions = find(*papers, **others)
    return mentions.id.take(np.unique(mentions.publication, return_index=True)[1]).to_pylist()


@pytest.mark.parametrize(
    "spellings",
    [
        ["Ann Lee", "Ann Lee", "Lee, Ann", "LEE, ANN", "ANN LEE", "Ann LEE", "Dr. Ann Lee"],
        ["Lee, A.", "Lee, A.", "A. Lee", "Lee A", "LEE A"],
        ["SMITH, JA", "Smith J.A.", "Smith JA", "J. A. Smith", "John A Smith", "Smith, John Adam"],
        ["van der Merwe, N. J.", "VANDERMERWE, NJ", "Nick van der Merwe", "Merwe, N. van der"],
        ["Schölkopf, B.", "Scholkopf, B", "Schoelkopf, Bernhard"],
        ["Sørensen, Åse", "Sorensen, Ase"],
        ["O'Brien, M.", "OBRIEN, M", "Mike O\u2019Brien", "O'Brien, Michael"],
        ["Bar-Yosef, Ofer", "BARYOSEF, O", "Ofer Bar Yosef"],
        ["García Márquez, G.", "Gabriel García Márquez", "Marquez, Gabriel Garcia"],
        ["ALDER, TD", "Alder, T. Douglas", "Douglas Alder, T.", "Alder, Tom D."],
        ["Ash, Ana B. M.", "Ash, Ana Belen Marin", "Marin-Ash, A. B.", "Marin Ash, Ana"],
        ["Marin-Elm, Ana B.", "Elm, Ana Belen Marin"],
        ["Wang, Xiao-Ping", "Wang, Xiaoping", "Xiao Ping Wang", "Wang, X.-P."],
        ["King, Martin L., Jr.", "King Jr., M. L.", "Martin Luther King Jr", "King M.L., Jr."],
        ["Smith JR", "Smith, J. R.", "SMITH, JR"],
        ["王伟", "王 伟", "王, 伟"],
        ["Иванов, Иван", "И. Иванов"],
        ["Suharto", "SUHARTO"],
        ["The ATLAS Collaboration", "ATLAS collaboration"],
    ],
)
def test_spellings_of_one_name_are_one_author(spellings):
    assert first_authors(*spellings) == [spellings[0]] * len(spellings)


@pytest.mark.parametrize(
    "spellings",
    [
        ["Smith, John", "Smith, Jane", "Smith, J."],
        ["Smith, J.A.", "Smith, J.B.", "Smith, J."],
        ["Kim, Young Ho", "Kim, Young Hee"],
        ["Rossi, Daniel", "Rossi, Daniela"],
        ["King, Martin, Jr.", "King, Martin, Sr."],
        ["Xu, Li", "Xue, Li", "Li, Xu"],
        ["王伟", "王芳", "王"],
        ["ATLAS Collaboration", "ALICE Collaboration", "A. Collaboration"],
        ["Author 1", "Author 2", "A1", "A2", "Person12, A.", "Person13, A.", "?", "??", ","],
        ["Lee", "Lee, A."],
    ],
)
def test_other_names_stay_apart(spellings):
    assert first_authors(*spellings) == spellings


@pytest.mark.parametrize(
    "others",
    [["Gil, J."], ["Gil, J. A."], ["Gil, Jorge S."], ["Gil, J. S.", "Soler Gil, Jorge"]],
)
def test_a_double_surname_stays_whole_unless_its_first_word_is_plainly_a_middle_name(others):
    found = first_authors("Soler Gil, Juan", "Gil, Juan Soler", *others)
    assert found == ["Soler Gil, Juan", "Soler Gil, Juan", *others]


def test_a_coauthor_or_an_institution_decides_between_rivals():
    papers = ["Smith, John;Ash, B.", "Smith, Jane", "Smith, J.;Ash, Bo", "Smith, J.", "Smith, J."]
    found = first_authors(*papers, institutions=["Oslo", "Leeds", None, "LEEDS", "Rome"])
    assert found == ["Smith, John", "Smith, Jane", "Smith, John", "Smith, Jane", "Smith, J."]


def test_a_chain_of_clues_does_not_join_rivals():
    john, jane, either = first_authors("Smith, John;Ash", "Smith, Jane;Elm", "Smith, J.;Ash;Elm")
    assert john != jane
    assert either in (john, jane)


def test_a_frequent_spelling_that_rivals_leave_unclaimed_is_one_author():
    found = first_authors("Renfrew, Colin", "Renfrew, Claire", *["Renfrew, C"] * 6)
    assert found == ["Renfrew, Colin", "Renfrew, Claire", *["Renfrew, C"] * 6]


def test_a_common_name_needs_a_clue():
    initials = [f"{first}{second}" for first in "HJLXZ" for second in "ABCDEFGH"]
    others = [f"Wang, {given}" for given in initials] + [f"Li{n}, Y" for n in range(40)]
    found = first_authors("Wang, Y;Ash, B", "Wang, Y", "Wang, Y", "Wang, Y;Ash, B", *others)
    assert found[:4] == ["Wang, Y", "Wang, Y (2)", "Wang, Y (3)", "Wang, Y"]


def test_a_sole_author_needs_no_coauthor_where_all_others_have_one():
    teams = [f"Saito, {initial};Ash{initial}, H" for initial in "ABCDEF"] * 30
    assert first_authors(*["Saito, H."] * 3, *teams)[:3] == ["Saito, H."] * 3


def test_one_misspelling_under_an_id_is_no_rival():
    papers = ["Gil, Marta", "Gil, Marta", "Gil, Malta", "Gil, Marta"]
    assert first_authors(*papers, author_ids=["7", "7", "7", None]) == ["7"] * 4


def test_an_id_spreads_to_its_name_but_never_joins_another():
    assert first_authors("Lee, A.", "Ann Lee", "Ann Ash", author_ids=[None, "7", "7"]) == ["7"] * 3
    papers = ["Lee, Ann;Ash", "Lee, Ann;Elm", "Lee, Ann;Ash;Elm", "Lee, Ann"]
    one, other, between, unknown = first_authors(*papers, author_ids=["1;", "2;", None, None])
    assert (one, other, unknown) == ("1", "2", "Lee, Ann")
    assert between in ("1", "2")


def test_two_authors_of_one_paper_are_two_people():
    ids = find("Wang, Y;Wang, Y;Ash", "Wang, Y;Ash;Wang, Y").id.to_pylist()
    assert ids == ["Wang, Y", "Wang, Y (2)", "Ash", "Wang, Y", "Ash", "Wang, Y (2)"]
    ids = find("Ann Lee", "Ann Lee;Ann Ash", author_ids=["7", ";7"]).id.to_pylist()
    assert ids == ["7", "Ann Lee", "7"]


def test_a_name_twice_on_a_paper_has_a_namesake_unless_that_is_rare():
    assert len(set(first_authors("Ann Lee;Ann Lee", *["Ann Lee"] * 2))) == 3
    assert set(first_authors("Ann Lee;Ann Lee", *["Ann Lee"] * 9)) == {"Ann Lee"}


def test_a_new_id_is_nobody_elses():
    ids = find("Lee;Lee;Lee (2);Ash;Elm", author_ids=[";;;;Ash"]).id.to_pylist()
    assert len(set(ids)) == 5


def test_later_years_leave_ids_alone():
    early = ["Lee, A.;Wang, Y;Wang, Y", "Ash, Bo"]
    ids = find(*early).id.to_pylist()
    assert find(*early, "Ann Lee;Ash, B.", "Wang, Y;Elm").id.to_pylist()[: len(ids)] == ids


@pytest.mark.parametrize("ids", [None, "7"])
def test_the_name_is_the_fullest_usual_spelling(ids):
    papers = [*["LEE, A"] * 4, *["A. Lee"] * 3, "Lee, Ann Margaret", *["Lee, Ann"] * 2]
    assert set(find(*papers, author_ids=[ids] * 10).name.to_pylist()) == {"Lee, Ann"}


def test_placeholders_are_nobody():
    assert find("[Anonymous]", None, "Ash; ;et al.").id.to_pylist() == ["Ash"]
    for papers in ([], [None], ["Anonymous"]):
        assert len(find(*papers).id) == 0
    assert len(find_authors({"authors": pa.nulls(2, pa.string())}).id) == 0


@pytest.mark.parametrize(("publications", "team", "least"), [(2000, 4, 0.9), (4, 5000, 0.6)])
def test_planted_people_are_found_and_no_rule_is_broken(publications, team, least, monkeypatch):
    """In a large team the namesakes have the same clues, so that fewer can be told apart."""
    columns = generated(publications, team)
    true = columns.pop("author_ids")
    found = find_authors(columns)
    precision, recall = pairwise(found.id, true.flatten())
    assert min(precision, recall) > least
    assert len(set(zip(found.publication, found.id.to_pylist(), strict=True))) == len(found.id)

    monkeypatch.setattr(linking, "_PART", 1000)
    assert find_authors(columns).id == found.id
    is_hidden = np.random.default_rng(0).random(len(found.id)) < 0.7
    some = pa.array(true.flatten().to_pylist(), mask=is_hidden)
    helped = find_authors(columns | {"author_ids": pa.ListArray.from_arrays(true.offsets, some)})
    assert helped.id.filter(~is_hidden) == some.drop_null()
    assert pairwise(helped.id, true.flatten())[1] > recall


@needs_data
def test_scopus_with_its_ids_hidden():
    corpus = citedyn.read(DATA / "exports" / EXPORTS["scopus-2023"])
    columns = {name: corpus.column(name) for name in ("authors", "institutions")}
    true = listed(columns["authors"], corpus.column("author_ids")).id
    assert min(pairwise(find_authors(columns).id, true)) > 0.95
