"""Tables as people save them."""

import csv
import datetime
import io
from types import SimpleNamespace

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.corpora import FILES
from citedyn import CitedynError
from citedyn.loaders.cleaning.dates import parse_date
from citedyn.loaders.report import Report
from citedyn.loaders.tables import columns, sheets
from tests.data import needs_data
from tests.loaders.releases import write
from tests.loaders.staged import staged

PUBLICATIONS = 'id,year,title\n007,1990,"A, first"\n7,1995,B\nx,2008,C\n'
CITATIONS = "citing,cited\n7,007\nx,007\nx,7\n"
PAIRS = {("7", "007"), ("x", "007"), ("x", "7")}


@pytest.fixture
def load(tmp_path):
    def load(publications=PUBLICATIONS, citations=CITATIONS, suffix=".csv", **options):
        paths = (
            write(tmp_path / f"p{suffix}", publications),
            write(tmp_path / f"c{suffix}", citations),
        )
        return staged("table", *paths, **options)

    return load


def assert_usual(result):
    assert result.column("year") == {"007": 1990, "7": 1995, "x": 2008}
    assert result.column("title") == {"007": "A, first", "7": "B", "x": "C"}
    assert result.citations == PAIRS


SAVED_PUBLICATIONS = {
    "semicolons": "id;year;title\n007;1990;A, first\n7;1995;B\nx;2008;C",
    "tabs": "title\tid\tyear\nA, first\t007\t1990\nB\t7\t1995\nC\tx\t2008\n",
    "pipes and spaces": "id | year | title\n007 | 1990 | A, first\n7 | 1995 | B\nx | 2008 | C\n",
    "mark, CRLF, header case": "\ufeff"
    + PUBLICATIONS.replace("id,y", " Paper ID , Y").replace("\n", "\r\n"),
    "carriage returns": PUBLICATIONS.replace("\n", "\r"),
    "title and comments": "sep=,\nBy id and year,,\n\n# id,year\n"
    + PUBLICATIONS
    + "# end\n,,\n \n",
    "total": PUBLICATIONS + "Total,5993,\n",
    "joined files": PUBLICATIONS.replace("x,", "id,year,title\nx,"),
    "dates": 'id,date,title\n007,1990-01-02,"A, first"\n7,03/04/1995,B\nx,"June 13, 2008",C\n',
    "floats": 'id,year,title\n007,1990.0,"A, first"\n7.0,1995.0,B\nx,2008.0,C\n',
    "trailing separators": 'id,year,title\n007,1990,"A, first",\n7,1995,B,\nx,2008,C,\n',
    "omitted empty cells": PUBLICATIONS.replace("title", "title,venue,notes"),
    "quoted": '"id","year","title"\n"007",1990,"A, first"\n"7",1995,"B"\n"x",2008,"C"\n',
}
SAVED_CITATIONS = {
    "no header": "7,007\nx,007\nx,7",
    "spaces": "7 007\nx 007\nx 7\n",
    "aligned": "  7   007\n  x   007 \n  x     7\n",
    "commented header": "# A graph\n# FromNodeId\tToNodeId\n7\t007\r\nx\t007\r\nx\t7\r\n",
    "commented, cited first": "# cited citing\n007 7\n007 x\n# a remark\n7 x\n",
    "weights": "% weighted\n7 007 1\nx 007 2\nx 7 1\n",
    "cited first": "\ufeffCited ID;Citing ID\n007;7\n007;x\n;\n\n7;x\n",
    "index column": ",source,target\n0,7,007\n1,x,007\n2,x,7\n",
    "unknown header": "a,b\n7,007\nx,007\nx,7\n",
    "quotes after spaces": '"citing", "cited"\n"7", "007"\n"x", "007"\n"x", "7"\n',
    "title": "Who cites whom\n\n" + CITATIONS,
}


@pytest.mark.parametrize("saved", SAVED_PUBLICATIONS)
def test_ways_to_save_publications(load, saved):
    assert_usual(load(publications=SAVED_PUBLICATIONS[saved]))


@pytest.mark.parametrize("saved", SAVED_CITATIONS)
def test_ways_to_save_citations(load, saved):
    result = load(citations=SAVED_CITATIONS[saved])
    assert_usual(result)
    assert set(result.counts) <= {"comment_or_empty_rows"}


@pytest.mark.parametrize("suffix", [".csv.gz", ".csv.bz2", ".csv.xz", ".csv.zip", ".TXT"])
def test_compression(load, suffix):
    assert_usual(load(suffix=suffix))


def test_encodings(load):
    tables = (PUBLICATIONS.replace("B", "Gödel"), CITATIONS)
    windows = [text.encode("cp1252") for text in tables]
    with pytest.raises(CitedynError, match=r"p\.csv.*--encoding"):
        load(*windows)
    assert load(*windows, encoding="cp1252").column("title")["7"] == "Gödel"
    marked = [text.encode("utf-16") for text in tables]  # as Excel's "Unicode text" is
    for options in ({}, {"encoding": "utf-16"}):
        assert load(*marked, **options).column("title")["7"] == "Gödel"


def test_workbook_with_both_tables(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    tables = {
        "papers": [
            ["Papers"],
            [],
            [None, "ID", "Date", "Title"],
            [None, "007", datetime.date(1990, 1, 2), "A, first"],
            [None, 7, 1995, "B"],
            [None, "x", datetime.datetime(2008, 6, 13, 12), "C"],
        ],
        "links": [["citing", "cited"], [7, "007"], ["x", "007"], ["x", 7]],
    }
    for name, rows in tables.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "both.xlsx")
    result = staged("table", path, path)
    assert_usual(result)
    assert result.column("date")["x"] == "2008-06-13"


def test_parquet_of_any_column_types(tmp_path):
    paths = tmp_path / "p.parquet", tmp_path / "c.parquet"
    dates = pd.to_datetime(["1990-01-02", "1995-03-04"])
    ids = [2**40, 10**15]
    pd.DataFrame({"id": ids, "date": dates, "authors": [["A", "B"], None]}).to_parquet(paths[0])
    pd.DataFrame({"citing": [1e15, None], "cited": [2**40, 1]}).to_parquet(paths[1])
    result = staged("table", *paths)
    assert result.citations == {(str(10**15), str(2**40))}
    assert list(result.column("date").values()) == ["1990-01-02", "1995-03-04"]
    assert list(result.column("authors").values()) == [["A", "B"], None]
    assert result.rows_of("malformed_rows") == [2]


def test_named_columns(load):
    result = load(
        "id,key,date,when,about,authors\n1,a,2020-01-01,1990,T,Ada; Bo;\n2,b,2020-01-01,1995,U,\n",
        "n,x,y\n1,a,b\n",
        id_column="key",
        year_column="When",
        title_column="5",
        citing_column="y",
        cited_column="x",
    )
    assert result.citations == {("b", "a")}
    assert [list(row.values())[1:] for row in result.publications.values()] == [
        ["a", 1990, None, "T", None, None, ["Ada", "Bo"], 1],
        ["b", 1995, None, "U", None, None, None, 2],
    ]


@pytest.mark.parametrize("last", ['A 5" disk', 'A disk of 5"'])
def test_a_stray_quote_swallows_no_rows(load, last):
    titles = ['"Big" data', '"Unclosed', last]
    rows = [f"{id_}\t2000\t{title}\n" for id_, title in zip(["007", "7", "x"], titles, strict=True)]
    result = load("".join(["id\tyear\ttitle\n", *rows]), 'citing,cited\n"7,007\nx,007\nx,7\n')
    assert list(result.column("title").values()) == titles
    assert result.citations == PAIRS


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"publications": ""}, "p.csv has no rows"),
        ({"publications": "id,year\n"}, "no publications"),
        ({"publications": "7,1990\nx,1995\n"}, "add a header row"),
        ({"publications": "id,when\n7,1990\n"}, "year column in .*'id, when'.*--year-column"),
        ({"publications": "id,year,year\n7,1990,1991\n"}, "more than one column called 'year'"),
        ({"publications": "id,year\n7,90\n007,89\n"}, "No publication has a year.*row 2 has '90'"),
        ({"publications": CITATIONS, "citations": PUBLICATIONS}, "give the publications first"),
        ({"publications": "id,year\n" + "x" * sheets.LONGEST_LINE}, "a line of more than"),
        ({"citations": "citing,cited\n"}, "no citations"),
        ({"citations": "citing,cited\n07,0007\n"}, "leading zeros"),
        ({"citations": "007 7\n007 x\n7 x\n"}, "look swapped.*--citing-column"),
        ({"citations": "n,a,b\n0,7,007\n"}, "--citing-column and --cited-column"),
        ({"citations": bytes(range(256)) * 9}, "c.csv"),
        ({"id_column": "nope"}, "no column 'nope'.*--id-column"),
        ({"title_column": "9"}, "no column '9'"),
        ({"encoding": "klingon"}, "no encoding"),
        ({"category": "examiner"}, "takes no --category"),
        ({"suffix": ".xlsx"}, "p.xlsx"),
        ({"suffix": ".parquet"}, "p.parquet"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_refusals(load, change, message):
    with pytest.raises(CitedynError, match=message):
        load(**change)


def test_swapped_columns_can_be_named_by_number(load):
    assert_usual(load(citations="007 7\n007 x\n7 x\n", citing_column="2", cited_column="1"))


@pytest.mark.parametrize(
    ("text", "year", "date"),
    [
        ("2008.0", 2008, "2008"),
        ("2,008", 2008, "2008"),
        ("20080613", 2008, "2008-06-13"),
        ("2008/6/3", 2008, "2008-06-03"),
        ("2008-12-31T23:30:00-05:00", 2008, "2008-12-31"),
        ("1935-05-00", 1935, "1935-05"),
        ("1935-00-00", 1935, "1935"),
        ("1900-02-29", 1900, "1900-02"),
        ("13.06.2008", 2008, "2008-06-13"),
        ("6/13/2008", 2008, "2008-06-13"),
        ("01/02/2008", 2008, "2008"),
        ("Sept 2008", 2008, "2008-09"),
        ("1999-2000", 1999, "1999"),
        *((text, None, None) for text in ("", "NA", "08", "0", "9999", "39612", "-2008")),
    ],
)
def test_dates(text, year, date):
    assert parse_date(text) == (year, date)


@settings(max_examples=15)
@given(
    st.lists(st.text('ab ,;|\t"\\\n\r#中', min_size=1).map("<{}>".format), min_size=2, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_title_comes_back_unchanged(tmp_path_factory, titles, delimiter, quoting):
    folder, text = tmp_path_factory.mktemp("titles"), io.StringIO()
    rows = [(number, 2000, title) for number, title in enumerate(titles)]
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(
        [("id", "year", "title"), *rows]
    )
    result = staged("table", write(folder / "p", text.getvalue()), write(folder / "c", "1 0"))
    assert list(result.column("title").values()) == titles


@given(st.lists(st.booleans(), min_size=1, max_size=60))
def test_rows_keep_their_numbers_across_blocks(tmp_path_factory, broken):
    lines = [f"{row}" if bad else f"{row},x" for row, bad in enumerate(broken, 2)]
    path = write(tmp_path_factory.mktemp("rows") / "t.csv", "\n".join(["a,b", *lines, ""]))
    report = Report()
    parts = columns.read_columns(path, report, {"a": ["a"]}, columns.Dialect(block_bytes=32))
    rows = [row for part in parts for row in part.to_pylist()]
    assert [row["row"] for row in rows] == [int(row["a"]) for row in rows]
    assert (len(rows), report.counts["malformed_rows"]) == (broken.count(False), sum(broken))


def test_an_uneven_row_found_while_a_batch_is_in_use_keeps_its_number(tmp_path, monkeypatch):
    """Arrow reads ahead on a thread of its own, so it may report such a row at any time."""

    def open_csv(stream, reading, parsing, converting):
        report_row = parsing.invalid_row_handler
        report_row(SimpleNamespace(number=3, text="3"))
        late.append(lambda: report_row(SimpleNamespace(number=4, text="4")))
        return [pa.record_batch({"0": [cell]}) for cell in "25"]

    late = []
    monkeypatch.setattr(columns.arrow_csv, "open_csv", open_csv)
    path, rows = write(tmp_path / "t.csv", "a,b\n"), []
    for part in columns.read_delimited(path, columns.Dialect(), {"a": 0}, 2, 1, lambda _, t: [t]):
        rows += part.to_pylist()
        if late:
            late.pop()()
    assert sorted((row["row"], row["a"]) for row in rows) == [(n, str(n)) for n in range(2, 6)]


@needs_data
@pytest.mark.parametrize(
    ("name", "publications", "citations", "own", "later"),
    [("scotus", 30_288, 216_738, 0, 0), ("hepth", 27_770, 352_807 - 39, 39, 445)],
)
def test_real_corpora_load_as_they_are(name, publications, citations, own, later):
    result = staged("table", *FILES[name])
    assert (len(result.publications), len(result.citations)) == (publications, citations)
    counts = result.report["counts"]
    assert (counts["self_citations"], counts["citations_to_later_year"]) == (own, later)
    assert counts["malformed_rows"] == counts["citations_with_unknown_ids"] == 0


def test_publications_without_a_header_keep_their_first_row(load):
    bare = PUBLICATIONS.split("\n", 1)[1]
    assert_usual(load(bare, id_column="1", year_column="2", title_column="3"))


def test_row_numbers_are_not_read_as_ids(load):
    assert_usual(load(citations='"citing" "cited"\n"1" "7" "007"\n"2" "x" "007"\n"3" "x" "7"\n'))
    with pytest.raises(CitedynError, match="--citing-column 2"):
        load(citations="0,7,007\n1,x,007\n2,x,7\n")


def test_a_doi_matches_its_address(load):
    result = load("id,year\n10.1/a,1990\nb,1991\n", "citing,cited\nb,https://doi.org/10.1/A\n")
    assert result.citations == {("b", "10.1/a")}


def test_numbered_citation_columns_skip_the_sheet_of_publications(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"id": [1, 2], "year": 1990}).to_excel(book, sheet_name="a", index=False)
        pd.DataFrame({"a": [2], "b": [1]}).to_excel(book, sheet_name="b", index=False)
    result = staged("table", *[tmp_path / "book.xlsx"] * 2, citing_column="1", cited_column="2")
    assert result.citations == {("2", "1")}


def test_nested_parquet_columns_give_their_names(tmp_path):
    works = {
        "id": ["a", "b"],
        "year": [1990, 1991],
        "authors": [None, [{"key": 1, "name": "X"}, {"key": 2, "name": "Y"}]],
        "journal": [{"name": "J"}, None],
        "subject": [["s", "t"], None],
    }
    pd.DataFrame(works).to_parquet(tmp_path / "p.parquet")
    result = staged("table", tmp_path / "p.parquet", write(tmp_path / "c.csv", "from,to\nb,a\n"))
    assert result.column("authors")["b"] == ["X", "Y"]
    assert (result.column("venue")["a"], result.column("field")["a"]) == ("J", "s; t")
