"""Authors' ids and affiliations, from releases, exports and a user's table."""

import pandas as pd
import pytest

from citedyn.loaders import joining
from citedyn.loaders.formats.affiliations import organisations_and_countries
from tests.loaders.releases import write
from tests.loaders.staged import staged


@pytest.mark.parametrize(
    ("affiliation", "organisation", "country"),
    [
        ("Dept of X, University of Y, University Road, UK", "University of Y", "United Kingdom"),
        ("The Univ. of Y (UY), Institute for X, Hanoi, Viet Nam", "University of Y", "Vietnam"),
        ("Institute of X, Y Academy, Russian Federation", "Y Academy", "Russia"),
        ("Research Center, Moss, Inc., 5 Elm Street, CO, USA", "Moss Inc.", "United States"),
        ("X, University of California, Davis, Peru", "University of California Davis", "Peru"),
        ("Department of X, INESC, Lisbon, Portugal", "INESC", "Portugal"),
        ("Department of X, Moss Institute of Technology", "Moss Institute of Technology", None),
        ("System Research, STMicro, Geneva, Switzerland", "STMicro", "Switzerland"),
        ("College of Engineering, Tucson, AZ, United States", None, "United States"),
        (" , ", None, None),
    ],
)  # fmt: skip
def test_the_organisation_is_picked_out_of_an_affiliation(affiliation, organisation, country):
    expected = tuple([name] if name else [] for name in (organisation, country))
    assert organisations_and_countries([affiliation] * 2) == expected


def people(result):
    return {id_: (row["authors"], row["author_ids"]) for id_, row in result.publications.items()}


def table(path, *rows):
    return write(path, "".join(row.replace("|", "\t") + "\n" for row in rows))


@pytest.mark.parametrize("batch_rows", [1, 2, 100])
def test_inventors_come_in_their_order_with_their_ids(batch_rows, tmp_path, monkeypatch):
    monkeypatch.setattr(joining, "BATCH_ROWS", batch_rows)
    table(tmp_path / "g_patent.tsv", "patent_id|patent_date", *(f"{n}|200{n}-01-01" for n in "123"))
    citations = "patent_id|citation_patent_id|citation_date", "2|1|2001-01-01"
    table(tmp_path / "g_us_patent_citation.tsv", *citations)
    table(
        tmp_path / "g_inventor_disambiguated.tsv",
        "patent_id|inventor_sequence|inventor_id|disambig_inventor_name_first|"
        "disambig_inventor_name_last",
        *("1|10|c||Elm", "3|0|a|Ann|Lee", "1|2||Bo|Ash", "1|0|a|Ann|Lee", "9|0|z|No|One"),
    )
    assert people(staged("patentsview", tmp_path)) == {
        "1": (["Lee, Ann", "Ash, Bo", "Elm"], ["a", "", "c"]),
        "2": (None, None),
        "3": (["Lee, Ann"], ["a"]),
    }


@pytest.mark.parametrize("version", [1, 2])
def test_sciscinet_lists_an_author_once_and_names_those_it_can(version, tmp_path):
    table(tmp_path / "SciSciNet_Papers.tsv", "PaperID|Year", "1|2001.0", "2|2002.0")
    table(tmp_path / "SciSciNet_PaperReferences.tsv", "Citing_PaperID|Cited_PaperID", "2|1")
    if version == 1:
        header = "PaperID|AuthorID|AffiliationID|AuthorSequenceNumber"
        rows = "1|8|5.0|2", "1|7|5.0|1", "1|7|6.0|1"
        table(tmp_path / "SciSciNet_PaperAuthorAffiliations.tsv", header, *rows)
        table(tmp_path / "SciSciNet_Authors.tsv", "AuthorID|Author_Name", "7|Ann Lee")
    else:
        columns = {"authorid": ["8", "7", "7"], "author_position": ["last", "first", "first"]}
        authorships = pd.DataFrame(columns | {"paperid": "1"})
        authorships.to_parquet(tmp_path / "sciscinet_paper_author_affiliation.parquet")
    first = "Ann Lee" if version == 1 else "7"
    assert people(staged("sciscinet", tmp_path))["1"] == ([first, "8"], ["7", "8"])


@pytest.mark.parametrize(
    "ids", [["; https://orcid.org/0-1", None], [["", "0-1"], None], [[None, "0-1"], None]]
)
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_table_keeps_each_id_beside_its_name(ids, suffix, tmp_path):
    columns = {"id": ["a", "b"], "year": [1, 2], "references": [None, "a"], "author_ids": ids}
    frame = pd.DataFrame(columns | {"authors": "Ash; Lee", "institutions": "Oslo, Univ. of; Leeds"})
    frame["year"] += 2000
    getattr(frame, f"to_{suffix}")(path := tmp_path / f"papers.{suffix}", index=False)
    result = staged("table", path)
    assert result.column("author_ids") == {"a": ["", "0-1"], "b": None}
    assert result.column("institutions")["a"] == ["Oslo, Univ. of", "Leeds"]
