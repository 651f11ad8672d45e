"""Telling a format from its files."""

import pandas as pd
import pytest

from benchmarks.corpora import DATA, FILES
from citedyn import CitedynError, loaders
from citedyn.loaders import FORMATS
from citedyn.loaders.recognition import recognise
from tests.data import needs_data
from tests.loaders import releases
from tests.loaders.exported import LENS, OLD, as_csv, scopus, without
from tests.loaders.releases import LAYOUTS, work, write
from tests.loaders.staged import staged


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_is_recognised(layout, tmp_path):
    format, writer, _ = LAYOUTS[layout]
    assert recognise(writer(tmp_path)) == format
    assert recognise(sorted(tmp_path.iterdir())) == format


@needs_data
def test_real_files_are_recognised():
    assert {recognise(paths) for paths in FILES.values()} == {"table"}
    assert recognise([DATA / "pst"]) == "pst"
    for format in ("ccm", "openalex", "patentsview"):
        assert recognise([DATA / "samples" / format]) == format


def test_names_that_anyone_may_use_decide_nothing(tmp_path):
    own = [write(tmp_path / name, "id,year\n") for name in ("metadata.csv", "citations.csv")]
    assert recognise(own) == recognise([pd.DataFrame(), own[1]]) == "table"
    assert (
        recognise([write(tmp_path / f"{name}.jsonl", work(1, 2000)) for name in "ab"]) == "openalex"
    )


def test_none_or_several_formats(tmp_path):
    write(tmp_path / "notes.json", "{}")
    with pytest.raises(CitedynError, match=f"Cannot tell.*{', '.join(FORMATS)}"):
        recognise([tmp_path])
    with pytest.raises(CitedynError, match=r"files of cap and of ccm.*one of them"):
        recognise([*releases.cap(tmp_path), *releases.ccm(tmp_path)])
    with pytest.raises(CitedynError, match="no file or folder"):
        recognise([tmp_path / "absent"])


def test_the_documented_format_needs_its_module_and_one_line(tmp_path, monkeypatch):
    example = loaders.__doc__.split("```")[1].removeprefix("python")
    write(tmp_path / "acme_format.py", example)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(FORMATS, "acme", "acme_format")
    paths = [
        write(tmp_path / "acme_papers.csv", "key,yr,pages\nx,1990,1\ny,1991,2\n"),
        write(tmp_path / "acme_links.csv", "a,b\ny,x\n"),
    ]
    result = staged(recognise(paths), *paths)
    assert (result.report["format"], result.citations) == ("acme", {("y", "x")})
    assert result.report["ignored_columns"] == ["pages"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Scopus\nEXPORT DATE: 1 May 2024\n\n@ARTICLE{a,\nyear={2001}\n}",
            "BibTeX from Scopus.*CSV",
        ),
        ("% Mine, all mine\n@article{a,\nyear={2001}\n}", "BibTeX without references"),
        ("Scopus\nEXPORT DATE: 1 May 2024\n\nAlder A.\nMoss", "plain text from Scopus.*CSV"),
        ("TY  - JOUR\nTI  - Moss\nER  -\n", "RIS without references"),
        ("TY  - JOUR\nAN  - WOS:1\nER  -\n", "RIS from Web of Science.*Cited References"),
        ("PMID- 1\nOWN - NLM\n", "MEDLINE.*iCite"),
        ("PMID,Title,Publication Year,PMCID,NIHMS ID,DOI\n", "PubMed's CSV.*iCite"),
        ('<?xml version="1.0"?><xml><records><record><database>', "EndNote XML"),
        ("%0 Journal Article\n%T Moss\n", "EndNote's tagged format"),
        ("%PDF-1.7\n", "a PDF document"),
        ("<!DOCTYPE html><p>Sign in", "a web page"),
        ("Title,Year,EID\n", "Scopus without references.*Include references"),
        ("Notice\nPublication ID,PubYear\n", "Dimensions without references.*mapping"),
    ],
)
def test_what_cannot_be_loaded_is_named_whatever_its_file_is_called(text, message, tmp_path):
    file = write(tmp_path / "folder" / "download", text)
    for path in (file, file.parent, write(tmp_path / "download.zip", text)):
        with pytest.raises(CitedynError, match=message):
            recognise([path])


def test_a_mix_of_exports_is_named(tmp_path):
    write(tmp_path / "1.csv", as_csv(LENS))
    write(tmp_path / "2.csv.zip", as_csv(scopus()))
    for paths in ([tmp_path], sorted(tmp_path.iterdir())):
        with pytest.raises(CitedynError, match=r"files of scopus \(2.csv\) and of lens \(1.csv\)"):
            recognise(paths)


def test_an_export_is_found_among_many_other_files(tmp_path):
    for number in range(600):
        write(tmp_path / f"paper {number}.pdf", "%PDF-1.7")
    (tmp_path / "broken.xlsx").write_bytes(b"?")
    write(tmp_path / "z" / "results.dat", as_csv(scopus()).encode("utf-16"))
    assert recognise([tmp_path]) == "scopus"


def test_two_zips_of_one_site_are_not_two_tables(tmp_path):
    assert recognise([write(tmp_path / f"{n}.csv.zip", as_csv(LENS)) for n in "ab"]) == "lens"


def test_citations_that_are_named_beside_an_export_are_used(tmp_path):
    links = write(tmp_path / "links.csv", "citing,cited\n2-s2.0-2,2-s2.0-1\n")
    export = write(tmp_path / "a.csv", as_csv(scopus() | {"References": ["", "", OLD[1]]}))
    assert recognise([export, links]) == recognise([tmp_path]) == "scopus"
    assert (
        len(staged("scopus", export, links).citations),
        len(staged("scopus", tmp_path).citations),
    ) == (2, 1)
    write(export, as_csv(without(scopus(), "References")))
    assert recognise([export, links]) == recognise([tmp_path]) == "table"


@pytest.mark.parametrize("links", ["from,to\nb2,a1\n", "# Pairs\nb2 a1\n"])
def test_a_folder_of_two_tables(links, tmp_path):
    write(tmp_path / "z.csv.gz", 'id,year,bibtex\na1,2000,"x\n@article{a,}"\nb2,2001,\n')
    write(tmp_path / "a.txt", links)
    write(tmp_path / "notes.md", "Made in 2020\nfrom two searches\n")
    assert staged(recognise([tmp_path]), tmp_path).citations == {("b2", "a1")}


def test_one_table_with_lists_of_references(tmp_path):
    file = write(tmp_path / "mine.csv", "id,eid,title,year,references\na,,,2000,\nb,,,2001,a\n")
    for path in (file, tmp_path):
        assert recognise([path]) == "table"
        assert staged("table", path).citations == {("b", "a")}
