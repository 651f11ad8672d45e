"""The ids, dates and optional columns of a user's table."""

import pandas as pd
import pyarrow as pa
import pytest

from benchmarks.corpora import FILES
from citedyn import CitedynError
from citedyn.files import write_tables
from tests.data import needs_data
from tests.loaders.releases import write
from tests.loaders.staged import staged
from tests.loaders.test_additions import Shelf
from tests.test_identifiers import SPELLINGS


@pytest.fixture
def load(tmp_path):
    def load(publications, citations="citing,cited\nb,a\n", **options):
        paths = write(tmp_path / "p.csv", publications), write(tmp_path / "c.csv", citations)
        return staged("table", *paths, **options)

    return load


def test_every_spelling_of_an_id_is_cited(load):
    cited = [(key, text) for key, texts in SPELLINGS.items() for text in texts]
    ids = [*SPELLINGS, *(f"n{n}" for n in range(len(cited)))]
    result = load(
        "id,year\n" + "".join(f"{id_},2000\n" for id_ in ids),
        "citing,cited\n" + "".join(f"n{n},{text}\n" for n, (_, text) in enumerate(cited)),
    )
    assert result.citations == {(f"n{n}", key) for n, (key, _) in enumerate(cited)}
    assert result.counts == {}


def test_a_cell_with_several_ids_of_one_work(load):
    result = load(
        "id,year\ndoi:10.1/a omid:br/1,2000\nomid:br/2 pmid:2,2001\npmid:3,2002\n",
        "citing,cited\nomid:br/2 pmid:2,10.1/A\n"
        "pmid:3,pmid:2 pmid:9\npmid:3,omid:br/1 doi:10.1/a\n",
    )
    pairs = {("omid:br/2", "omid:br/1"), ("pmid:3", "omid:br/2"), ("pmid:3", "omid:br/1")}
    assert (result.citations, result.counts) == (pairs, {"citations_with_unknown_ids": 1})


@pytest.mark.parametrize(
    ("publications", "citations", "column"),
    [
        ("pmid,doi,year\n1,10.1/a,2000\n2,10.1/b,2001\n", "citing,referenced\n2,1\n", "pmid"),
        ("pmid,doi,year\n1,10.1/a,2000\n,10.1/b,2001\n", "10.1/B,doi:10.1/a\n", "doi"),
        ("id,pmid,year\n1,2,2000\n2,30,2001\n", "30,2\n", "pmid"),
        ("id,pmid,year\n1,2,2000\n2,30,2001\n", "2,1\n", "id"),
    ],
)
def test_the_ids_are_those_that_the_citations_use(load, publications, citations, column):
    result = load(publications, citations)
    assert result.report["columns"]["id"] == column
    assert (len(result.publications), len(result.citations), result.counts) == (2, 1, {})


def test_chapters_that_share_a_doi_stay_apart(load):
    result = load(
        "Year,DOI,EID\n2010,10.1/book,e1\n2010,10.1/book,e2\n1980,,e3\n2012,10.1/x,e4\n2015,10.1/y,e5",
        "citing,cited\n10.1/y,10.1/book\n10.1/y,10.1/x\n",
    )
    assert list(result.publications) == ["e3", "e1", "e2", "e4", "e5"]
    assert result.citations == {("e5", "e4")}


def test_an_addition_keeps_to_the_stored_ids_and_types(tmp_path):
    shelf = Shelf(tmp_path)
    header = "doi,pmid,year,keywords,references\n"
    shelf.add(write(tmp_path / "p.csv", f"{header}10.1/a,1,2000,x; y,\n10.1/b,2,2001,,1;9\n"))
    shelf.add(write(tmp_path / "q.csv", f"{header}10.1/c,3,2002,z,1;2\n"))
    assert shelf.added == {("3", "1"), ("3", "2")}
    assert (shelf.rows[0]["doi"], shelf.rows[0]["keywords"]) == ("10.1/c", ["z"])


@pytest.mark.parametrize("rounded", ["1.23E+11", "1,23457E+11", "1E+12", "1.23456789012346e+17"])
def test_rounded_ids_are_refused(load, rounded):
    with pytest.raises(CitedynError, match=r"p\.csv, row 4.*a spreadsheet rounded the ids"):
        load(f"id;year\na;2000\nb;2001\n{rounded};2002\n")
    with pytest.raises(CitedynError, match=r"c\.csv, row 3.*a spreadsheet rounded the ids"):
        load("id,year\na,2000\nb,2001\n", f"citing;cited\nb;a\nb;{rounded}\n")


def test_round_numbers_as_r_writes_them(load):
    result = load("id,year\n1e+05,2000\n12e3,2001\n", "citing,cited\n12e3,100000\n")
    assert result.citations == {("12e3", "100000")}


@pytest.mark.parametrize("other", ["39612.5", "1500"])
def test_serial_dates_are_named(load, other):
    with pytest.raises(CitedynError, match="row 2 has '36526', which is a spreadsheet's serial"):
        load(f"id,date\na,36526\nb,36900\nc,{other}\n")


def test_optional_columns_and_their_export(load, tmp_path):
    result = load(
        "id,year,note,DOI,cited_by_count,Keywords,usid\n"
        "a,2000,n,10.1/a,500.0,moss; ice|fire,384US436\nb,2001,,NA,many,,1 Alaska 5; 2 P. 3\n"
    )
    assert result.table.select(list(result.report["own_columns"])).to_pydict() == {
        "doi": ["10.1/a", None],
        "cites_as": [["384 U.S. 436"], ["1 Alaska 5", "2 P. 3"]],
        "source_citations": [500, None],
        "keywords": [["moss", "ice", "fire"], None],
        "note": ["n", None],
        "cited_by_count": ["500.0", "many"],
        "usid": ["384US436", "1 Alaska 5; 2 P. 3"],
    }
    assert result.counts == {"unreadable_source_citations": 1}
    table = result.table.drop_columns("ordinal")
    for path in (tmp_path / "again.csv", tmp_path / "again.parquet"):
        write_tables([table], table.schema, path)
        again = staged("table", path, pd.DataFrame({"citing": ["b"], "cited": ["a"]}))
        assert again.table.equals(result.table)
        assert again.table.schema.field("source_citations").type == pa.int64()


def test_the_headers_of_an_openalex_table(load):
    result = load("id,display_name,publication_year,so\na,One,2000,J\nb,Two,2001,K\n")
    assert (result.column("title")["b"], result.column("venue")["b"]) == ("Two", "K")


@needs_data
def test_miranda_has_its_reporter_citation():
    miranda = staged("table", *FILES["scotus"]).publications["23601"]
    assert (miranda["cites_as"], miranda["usid"]) == (["384 U.S. 436"], "384US436")
