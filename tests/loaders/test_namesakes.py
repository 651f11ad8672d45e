"""Files that share a base name are different files."""

from pathlib import Path

import pytest

import citedyn
from citedyn.loaders.naming import distinct_names
from tests.loaders.releases import work, write
from tests.loaders.staged import staged
from tests.tracing.papers import BODY, ENTRIES, tei


def places(result, count):
    return [(example["file"], example["row"]) for example in result.report["examples"][count]]


@pytest.mark.parametrize("name", ["works.jsonl", "updated_date=2024-01-01/part_000.gz"])
def test_a_superseded_record_takes_only_its_own_citations(name, tmp_path):
    january = [work(3, 2000, [1], updated_date="2024-01-05"), work(1, 1990), work(2, 1991)]
    february = [work(4, 2001, [1, 2]), work(3, 2000, [2], updated_date="2024-02-05")]
    write(tmp_path / "jan" / name, "\n".join(january))
    write(tmp_path / "feb" / name, "\n".join(february))
    result = staged("openalex", tmp_path / "jan" / name, tmp_path / "feb" / name)
    assert result.citations == {("W4", "W1"), ("W4", "W2"), ("W3", "W2")}
    assert result.counts == {"duplicate_publications": 1, "citations_of_superseded_records": 1}
    assert places(result, "citations_of_superseded_records") == [(f"jan/{name}", 1)]


def test_examples_say_which_of_two_tables_is_meant(tmp_path):
    papers = write(tmp_path / "papers/data.csv", "id,year\na,2000\nb,2001\nNA,2002\n")
    links = write(tmp_path / "links/data.csv", "citing,cited\nb,a\nb,b\nNA,a\n")
    result = staged("table", papers, links)
    assert places(result, "malformed_rows") == [("papers/data.csv", 4), ("links/data.csv", 4)]
    assert places(result, "self_citations") == [("links/data.csv", 3)]


def test_a_malformed_article_is_named_with_its_folder(tmp_path):
    write(tmp_path / "PRA/1.json", '{"id": "a", "date": "2000-01-01"}')
    write(tmp_path / "PRA/2.json", '{"id": "b", "date": "2001-01-01"}')
    write(tmp_path / "PRB/1.json", "{")
    write(tmp_path / "citations.csv", "citing_doi,cited_doi\nb,a\n")
    [example] = staged("aps", tmp_path).report["examples"]["malformed_rows"]
    assert example["value"] == "PRB/1.json"


def test_traced_papers_with_one_stem_stay_apart(tmp_path):
    files = [
        tmp_path / name for name in ("a/paper.xml", "b/paper.xml", "b/x.xml", "b/x.tei", "y.xml")
    ]
    for file in files:
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(tei(BODY, ENTRIES))
    papers = citedyn.trace(*files)["paper"].unique().tolist()
    assert papers == ["a/paper", "b/paper", "x.xml", "x.tei", "y"]


def test_a_name_is_no_longer_than_it_must_be():
    names = {"/a/x/f": "a/x/f", "/b/x/f": "b/x/f", "/x/f": "/x/f", "/b/y/f": "y/f", "/b/g": "g"}
    assert distinct_names(map(Path, names)) == {Path(path): name for path, name in names.items()}
