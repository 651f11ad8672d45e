"""Tables in folders and zips, in parts, and of awkward sizes."""

import zipfile

import openpyxl
import pytest

from citedyn import CitedynError
from citedyn.loaders.tables import sheets
from citedyn.loaders.tables.columns import in_batches
from tests.loaders.releases import write
from tests.loaders.staged import staged

PUBLICATIONS = "id,year,n\na,2000,1\nb,2001,2\nc,2002,3\n"
PAIRS = {("b", "a"), ("c", "a"), ("c", "b")}
PARTS = {"links/1.csv": "citing,cited\nb,a\n", "links/2.txt": "cited citing\na c\nb c\n"}


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def folder(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        write(path / name, text)
    return path


@pytest.fixture(params=[zipped, folder])
def packed(request, tmp_path):
    return lambda files: request.param(tmp_path / "data.zip", files)


def test_both_tables_in_one_place(packed):
    others = {"README.txt": "See b a", "authors.csv": "who,what\na,c\n", ".DS_Store": ""}
    halves = {"p1.csv": PUBLICATIONS[:-9], "p2.csv": "id,year,n\nc,2002,3.5\n"}
    result = staged("table", packed(halves | PARTS | others))
    assert (result.citations, result.counts) == (PAIRS, {"files_not_read": 2})
    assert result.column("n") == {"a": 1, "b": 2, "c": 3.5}


def test_a_bare_edge_list_is_taken_only_if_it_is_alone(packed):
    files = {"papers.csv": PUBLICATIONS, "edges.txt": "b a\nc a\nc b\n"}
    assert staged("table", packed(files)).citations == PAIRS
    with pytest.raises(CitedynError, match=r"edges\.txt or .*wrote\.txt holds the citations"):
        staged("table", packed(files | {"wrote.txt": "1 a\n2 b\n"}))


def test_every_part_of_the_citations_is_read(packed, tmp_path):
    assert staged("table", write(tmp_path / "p", PUBLICATIONS), packed(PARTS)).citations == PAIRS


def test_a_zip_of_parts_in_a_folder(tmp_path):
    zipped(tmp_path / "links.zip", PARTS)
    assert staged("table", folder(tmp_path, {"p.csv": PUBLICATIONS})).citations == PAIRS


def test_parts_of_the_publications_must_agree(packed):
    with pytest.raises(CitedynError, match="in different columns"):
        staged("table", packed(PARTS | {"p.csv": PUBLICATIONS, "q.csv": "year,id\n2003,d\n"}))


def test_a_workbook_alone_and_with_a_stray_cell(tmp_path):
    book = openpyxl.Workbook()
    papers = [["id", "year", "references"], ["a", 2000, 5], ["b", 2001, 7]]
    for rows in (papers, [["from", "to"], ["b", "a"]]):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert staged("table", path).citations == {("b", "a")}
    sheet["CQ100000"] = "x"
    book.save(path)
    with pytest.raises(CitedynError, match="reaches to CQ100000"):
        staged("table", path)


@pytest.mark.parametrize("cells", ["x" * 4, "a,b,"])
def test_very_long_lines_are_refused_before_they_fill_the_memory(tmp_path, cells, monkeypatch):
    monkeypatch.setattr(sheets, "_SPARE_CHARACTERS", 1_000_000)
    lines = (f"{n},2000,{cells * 100_000}\n" for n in range(20))
    path = write(tmp_path / "p.csv", "".join(["id,year,title\n", *lines]))
    with pytest.raises(CitedynError, match="characters on average"):
        staged("table", path, write(tmp_path / "c.csv", "1 0"))


def test_samples_and_batches_of_long_rows_are_short():
    rows = [(number, ["x" * 1_000_000]) for number in range(40)]
    assert len(sheets.first_rows(rows)) == 3
    assert [len(batch) for batch in in_batches(rows, {"title": 0}, 0)] == [17, 17, 6]
