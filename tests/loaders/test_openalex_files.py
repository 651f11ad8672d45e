"""OpenAlex works as users have them: saved from the API or the website, or in a snapshot."""

import gzip
import io
import json
from datetime import date, datetime

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

import citedyn
from benchmarks.corpora import DATA
from citedyn import CitedynError
from citedyn.loaders.staging import loader, recognise
from citedyn.loaders.tables import json_documents
from citedyn.loaders.tables.json_documents import json_items
from tests.data import needs_data
from tests.loaders.releases import work, write, write_zip
from tests.loaders.staged import staged

URL = "https://openalex.org/"
LINES = [work(1, 2000), work(2, 2001, [1]), work(3, 2002, [1, 2])]
WORKS = [json.loads(line) for line in LINES]
CITATIONS = {("W2", "W1"), ("W3", "W1"), ("W3", "W2")}
CSV = f"""id,display_name,publication_year,referenced_works
{URL}W1,One,2000,
{URL}W2,Two,2001,{URL}W1
{URL}W3,Three,2002,{URL}W1|{URL}W2
"""


def page(works):
    return json.dumps({"meta": {"count": 3}, "results": works})


SAVED = {
    "array.json": json.dumps(WORKS),
    "indented.json.gz": json.dumps(WORKS, indent=2),
    "page.json": page(WORKS),
    "pages.jsonl": f"{page(WORKS[:2])}\n{page(WORKS[2:])}\n{page([])}",
    "array of pages.json": f"[{page(WORKS[:1])}, {page(WORKS[1:])}]",
    "lines.json": "\n".join(LINES),
    "marked.txt": "\ufeff" + json.dumps(WORKS),
    "works.csv": CSV,
    "semicolons.csv": CSV.replace(",", ";"),
}


@pytest.mark.parametrize("name", SAVED)
def test_saved_works_are_known_by_their_content(name, tmp_path):
    path = write(tmp_path / name, SAVED[name])
    assert recognise([path]) == "openalex"
    result = staged("openalex", path)
    assert (result.citations, result.counts) == (CITATIONS, {})
    assert result.column("year") == {"W1": 2000, "W2": 2001, "W3": 2002}


def test_a_zip_is_read_whole_and_what_is_left_is_counted(tmp_path):
    files = {"a/1.json": page(WORKS[:1]), "b/1.json": LINES[1], "3.csv": CSV, "notes.json": "{}"}
    path = write_zip(tmp_path / "works.zip", files)
    assert recognise([path]) == "openalex"
    result = staged("openalex", path)
    assert result.citations == CITATIONS
    assert result.report["examples"]["files_passed_over"][0]["file"] == "notes.json"
    write_zip(path, files | {"cut.json": json.dumps(WORKS)[:-9]})
    with pytest.raises(CitedynError, match=f"{tmp_path}/works.zip/cut.json, line 1"):
        staged("openalex", path)


def test_a_csv_beside_the_json_adds_to_it(tmp_path):
    write(tmp_path / "works.jsonl", "\n".join(LINES))
    write(tmp_path / "works.csv", CSV)
    result = staged("openalex", tmp_path)
    assert result.citations == CITATIONS
    assert list(result.column("title").values()) == ["One", "Two", "Three"]


def test_what_a_spreadsheet_did_to_a_csv_is_counted(tmp_path):
    header = "id;publication_year;cited_by_count;referenced_works\n"
    path = write(tmp_path / "works.csv", header + "W1;2000;1.201;\nW2;2001;#REF!;W1\nTotal;;9;\n")
    result = staged("openalex", path)
    assert result.column("source_citations") == {"W1": 1201, "W2": None}
    assert result.counts == {"malformed_rows": 1, "unreadable_source_citations": 1}


def test_an_id_alone_makes_no_openalex_work(tmp_path):
    path = write(tmp_path / "own.jsonl", '{"id": "W1", "year": 2000, "references": []}')
    assert not loader("openalex").recognises([path])


def test_an_export_without_references_is_named(tmp_path):
    path = write(tmp_path / "works.csv", f"id,authorships.author.id\n{URL}W1,{URL}A1\n")
    with pytest.raises(CitedynError, match="OpenAlex export without references"):
        citedyn.read(path)


def entity(id_, name, **others):
    return {"id": id_ and URL + id_, "display_name": name, **others}


DESCRIBED = {
    "display_name": "Moss",
    "doi": "https://doi.org/10.1000/moss",
    "cited_by_count": 412,
    "host_venue": entity("S7", "J Moss"),
    "keywords": [entity("keywords/peat", "Peat", score=0.5)],
    "authorships": [
        {"author": entity(None, "Ada"), "institutions": [entity("I1", "Oslo", country_code="NO")]},
        {"author": entity("A2", "Bo"), "institutions": [entity("I1", "Oslo")], "countries": ["SE"]},
    ],
}
KEPT = {
    "title": "Moss",
    "doi": "10.1000/moss",
    "source_citations": 412,
    "venue": "J Moss",
    "venue_id": "S7",
    "keywords": ["Peat"],
    "authors": ["Ada", "Bo"],
    "author_ids": ["", "A2"],
    "institutions": ["Oslo"],
    "institution_ids": ["I1"],
    "countries": ["SE", "NO"],
}


def as_json(folder):
    return write(folder / "works.jsonl", f"{work(1, 2000, **DESCRIBED)}\n{LINES[1]}")


def as_parquet(folder):
    first = WORKS[0] | DESCRIBED | {"publication_date": date(2000, 5, 6)}
    parquet.write_table(pa.Table.from_pylist([first, WORKS[1]]), folder / "works.parquet")
    return folder / "works.parquet"


def as_csv(folder):
    cells = {
        "id": f"{URL}W1",
        "referenced_works": "",
        "publication_year": "2000.0",
        "display_name": "Moss",
        "doi": DESCRIBED["doi"],
        "cited_by_count": "412",
        "primary_location.source.display_name": "J Moss",
        "primary_location.source.id": f"{URL}S7",
        "keywords.display_name": "Peat",
        "authorships.author.display_name": "Ada|Bo",
        "authorships.author.id": f"None|{URL}A2",
        "authorships.institutions.display_name": "Oslo|Oslo",
        "authorships.institutions.id": f"{URL}I1|{URL}I1",
        "authorships.countries": "SE|NO|SE",
    }
    rows = [",".join(cells), ",".join(cells.values()), "W2,W1,2001" + "," * (len(cells) - 3)]
    return write(folder / "works.csv", "\n".join(rows))


@pytest.mark.parametrize("writer", [as_json, as_parquet, as_csv])
def test_every_layout_keeps_the_same_columns(writer, tmp_path):
    first, second = staged("openalex", writer(tmp_path)).publications.values()
    assert {name: first[name] for name in KEPT} == KEPT
    assert {second[name] for name in KEPT} == {None}


@pytest.mark.parametrize("copies", [["jsonl"], ["parquet"], ["jsonl", "parquet"]])
def test_the_snapshot_of_2026(copies, tmp_path):
    lines = [*LINES, work(4, 2003, [1], is_xpac=True), work(5, 2003, [1])]
    updated = {"is_xpac": False, "updated_date": datetime(2026, 6, 1)}
    for copy in copies:
        data = tmp_path / "data" / copy
        part = data / "works/updated_date=2026-06-01/part_0000.gz"
        write(part, "\n".join(lines))
        if copy == "parquet":
            part.unlink()
            rows = pa.Table.from_pylist([updated | json.loads(line) for line in lines])
            parquet.write_table(rows, part.with_suffix(".parquet"))
        write(data / "works/deleted_ids.csv", f"work_id,deleted_date\n{URL}W5,2026-06-02\n")
        write(data / "works/manifest.json", "{}")
        for other in ("awards", "keywords", "yet-to-come"):
            write(data / other / "updated_date=2026-06-01/part_0000.gz", f'{{"id": "{URL}G1"}}')
    write(tmp_path / "legacy-data/works/updated_date=2025-01-01/part_000.gz", work(9, 1999, [1]))
    assert recognise([tmp_path]) == "openalex"
    result = staged("openalex", tmp_path)
    assert (list(result.publications), result.citations) == (["W1", "W2", "W3"], CITATIONS)
    assert result.counts == {"xpac_works": 1, "deleted_works": 1}


def test_a_zipped_snapshot(tmp_path):
    parts = {
        f"{name}/updated_date=2026-06-01/part_0.jsonl": LINES[0] for name in ("awards", "works")
    }
    parts["works/updated_date=2026-06-02/part_0.gz"] = gzip.compress("\n".join(LINES[1:]).encode())
    path = write_zip(tmp_path / "snapshot.zip", parts)
    assert recognise([path]) == "openalex"
    result = staged("openalex", path)
    assert (result.citations, result.counts) == (CITATIONS, {})
    write_zip(
        path, {"works/updated_date=2026-06-01/part_0.parquet": as_parquet(tmp_path).read_bytes()}
    )
    with pytest.raises(CitedynError, match="Unzip it first"):
        citedyn.read(path)


def test_records_of_other_entities_are_counted(tmp_path):
    path = write(tmp_path / "all.json", json.dumps([*WORKS, {"id": f"{URL}A1"}, 7]))
    assert staged("openalex", path).counts == {"records_that_are_no_works": 1, "malformed_rows": 1}


JSON = st.recursive(
    st.none() | st.booleans() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
)


@given(st.lists(JSON, max_size=6), st.integers(1, 40), st.sampled_from([None, 1]))
def test_an_array_streams_wherever_its_blocks_end(items, block, indent):
    text = json.dumps(items, indent=indent, ensure_ascii=False).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_documents, "BLOCK_BYTES", block)
        assert list(json_items(io.BytesIO(text), "a.json")) == items
        with pytest.raises(CitedynError, match="cut short"):
            list(json_items(io.BytesIO(text[:-1]), "a.json"))


def test_only_an_item_is_limited_in_size(tmp_path, monkeypatch):
    monkeypatch.setattr(json_documents, "BLOCK_BYTES", 100)
    monkeypatch.setattr(json_documents, "LONGEST_ROW_BYTES", 200)
    assert staged("openalex", write(tmp_path / "a.json", json.dumps(WORKS))).citations == CITATIONS
    with pytest.raises(CitedynError, match="does not end within"):
        staged("openalex", write(tmp_path / "b.json", page(WORKS * 2)))


def test_deep_nesting(tmp_path):
    deep = f'{{"id": "W4", "title": {"[" * 200_000}{"]" * 200_000}}}'
    with pytest.raises(CitedynError, match="line 2: the JSON is nested too deeply"):
        staged("openalex", write(tmp_path / "a.json", f"[{LINES[0]},\n{deep}]"))
    lines = write(tmp_path / "a.jsonl", "\n".join([*LINES, deep]))
    assert staged("openalex", lines).rows_of("malformed_rows") == [4]


@needs_data
def test_a_real_download():
    report = citedyn.read(DATA / "exports/openalex/works.zip").report
    assert (report["publications"], report["citations"]) == (366, 364)


@needs_data
@pytest.mark.parametrize(
    "case", ["web-csv", "api-json/list.json", "api-json/page.json", "folder-with-a-csv"]
)
def test_known_cases(case):
    report = citedyn.read(DATA / f"cases/openalex-{case}").report
    assert (report["format"], report["publications"], report["citations"]) == ("openalex", 3, 3)
