"""Web of Science's four forms, and its references."""

import random
import tarfile

import pyarrow as pa
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import citedyn
from benchmarks.corpora import DATA
from citedyn import CitedynError
from citedyn.loaders.formats import wos
from citedyn.loaders.formats.wos_references import parse_references
from citedyn.loaders.report import Report
from tests.loaders.releases import write, write_zip
from tests.loaders.staged import staged
from tests.loaders.wos_exports import TEXT_FORMS, plain, record, tabbed, workbook

ALDER = "Alder A, 2001, J MOSS, V3, P10"
RECORDS = [
    record(
        1,
        "Alder, A",
        2001,
        AU=["Alder, A", "Öz, B"],
        AF=["Alder, Ann", "Öz, Bo"],
        TI='"Green" walls & roofs',
        VL="3",
        BP="10",
        EP="19",
        PD="MAR 16",
        TC="12",
        DE="moss; dry walls",
        SN="1234-5678",
        WC="Botany; Ecology",
        OI="Oz, B./0000-0001-0002-000X",
        C1=[
            "[Alder, Ann] Univ Leeds, Leeds, England.",
            "[Öz, Bo] Moss Inst, Tempe, AZ 85287 USA.",
        ],
    ),
    record(2, "Birch, B", 2005, ALDER, "[Anonymous], 1999, NY TIMES", DI="10.5555/moss_2"),
    record(3, "Cedar, C", "", "Birch B, 2005, J MOSS, DOI [10.5555/MOSS_2]", EA="NOV 2019"),
]
CITATIONS = {("WOS:2", "WOS:1"), ("WOS:3", "WOS:2")}


def rows(path, kind, report=None):
    batches = wos.read([path], report or Report())
    return [row for batch in batches if batch.kind == kind for row in batch.rows.to_pylist()]


@pytest.mark.parametrize("form", [*TEXT_FORMS, "savedrecs.xlsx"])
def test_every_form_gives_the_same_corpus(tmp_path, form):
    path = tmp_path / form
    write(path, TEXT_FORMS[form](RECORDS)) if form in TEXT_FORMS else workbook(RECORDS, path)
    result = staged("wos", path)
    assert (result.citations, result.counts) == (CITATIONS, {"unmatched_references": 1})
    assert result.publications["WOS:1"] == {
        "ordinal": 0,
        "id": "WOS:1",
        "year": 2001,
        "date": "2001-03-16",
        "title": '"Green" walls & roofs',
        "venue": "JOURNAL OF MOSS",
        "field": "Botany",
        "authors": ["Alder, Ann", "Öz, Bo"],
        "doi": None,
        "source_citations": 12,
        "keywords": ["moss", "dry walls"],
        "author_ids": ["", "0000-0001-0002-000X"],
        "venue_id": "1234-5678",
        "institutions": ["Univ Leeds", "Moss Inst"],
        "countries": ["United Kingdom", "United States"],
    }
    assert result.column("date")["WOS:3"] == "2019-11"


def test_a_title_loses_its_formatting_and_keeps_its_other_brackets(tmp_path):
    title = "<SUP>14</SUP>C in <i>Zea</i> at <5 m and <x>"
    write(path := tmp_path / "savedrecs.txt", plain([record(1, "Alder, A", 2001, ALDER, TI=title)]))
    assert rows(path, "publications")[0]["title"] == "14C in Zea at <5 m and <x>"


def test_overlapping_exports_merge_from_folders_and_archives(tmp_path):
    write(tmp_path / "all" / "savedrecs.txt", plain(RECORDS[:2]))
    write_zip(tmp_path / "all" / "more.zip", {"a/savedrecs.txt": tabbed(RECORDS[1:2])})
    with tarfile.open(tmp_path / "all" / "last.tar.gz", "w:gz") as archive:
        archive.add(write(tmp_path / "c.txt", plain(RECORDS[2:])), "savedrecs.txt")
    result = staged("wos", tmp_path / "all")
    assert (result.citations, result.counts["duplicate_publications"]) == (CITATIONS, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", TEXT_FORMS)
def test_joined_files_from_windows(tmp_path, form, encoding):
    texts = (TEXT_FORMS[form](part).replace("\r", "") for part in (RECORDS[:1], RECORDS[1:]))
    (tmp_path / form).write_bytes(b"".join(t.replace("\n", "\r\n").encode(encoding) for t in texts))
    assert [row["title"][-2:] for row in rows(tmp_path / form, "publications")] == [
        "fs",
        " 2",
        " 3",
    ]


@pytest.mark.parametrize(
    ("text", "kept", "line"),
    [
        (plain(RECORDS).rpartition("ER")[0], ["WOS:1", "WOS:2"], "Cedar"),
        (plain(RECORDS).replace("WOS:1\nER", "WOS:1"), ["WOS:3"], "Alder, A"),
        (tabbed(RECORDS).replace("Paper 2", "Paper\t2"), ["WOS:1", "WOS:3"], "Birch, B"),
    ],
)
def test_damaged_records_are_counted_where_they_start(tmp_path, text, kept, line):
    report = Report()
    found = rows(write(tmp_path / "a.txt", text), "publications", report)
    assert [row["id"] for row in found] == kept
    [first] = report.examples["malformed_rows"]
    assert line in "".join(text.splitlines()[first["row"] - 1 :][:2])


def test_an_export_without_references_says_how_to_export(tmp_path):
    with pytest.raises(CitedynError, match="Full Record and Cited References"):
        staged("wos", write(tmp_path / "a.txt", plain(RECORDS[:1])))


def test_records_that_do_not_cite_each_other(tmp_path):
    with pytest.raises(CitedynError, match="do not cite each other"):
        staged("wos", write(tmp_path / "a.txt", plain([RECORDS[0], RECORDS[2]])))


_WORDS = st.sampled_from(["Vidal J.M.", "PICON CA", "de la Peña P", "[Anonymous]", "11 SW MUS PAP"])
_DOIS = st.text("aD0;<>().-", max_size=9).map("10.5555/{}x".format)
_PARTS = st.fixed_dictionaries(
    {
        "author": st.just("") | _WORDS | _WORDS.map("{}, A".format),
        "year": st.integers(1500, 2030).map(str),
        "venue": _WORDS | st.sampled_from(["P1 REPORT", "V2", "Bones, Stones", "P NATL ACAD"]),
        "volume": st.none() | st.sampled_from(["3", "12A", "IX", "2021"]),
        "page": st.none() | st.sampled_from(["10", "R199", "e0123", "xii"]),
        "ids": st.lists(_DOIS, max_size=3),
    }
).filter(lambda parts: parts["venue"] != "V2" or parts["volume"])


def written(parts):
    dois = ", DOI ".join(parts["ids"])
    volume, page = parts["volume"], parts["page"]
    pieces = (
        *(parts[name] for name in ("author", "year", "venue")),
        volume and f"V{volume}",
        page and f"{'P' if page.isdigit() else 'p'}{page}",
        dois and (f"DOI [{dois}]" if parts["ids"][1:] else f"DOI {dois}"),
    )
    return ", ".join(filter(None, pieces))


@settings(derandomize=True, max_examples=30)
@given(st.lists(_PARTS, max_size=5))
def test_references_come_apart_as_they_were_put_together(references):
    texts = pa.array(map(written, references), pa.string())
    assert pa.table(parse_references(texts)).drop_columns("text").to_pylist() == references


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.lists(st.sampled_from(["", "P1", "V2", "2001", "DOI [", "DOI 10.1/a", "é"]))))
@example([["P1"]])
def test_any_pieces_give_a_row_for_each_reference(references):
    texts = pa.array(map(", ".join, references), pa.string())
    parsed = pa.table(parse_references(texts))
    assert all(id_ == "10.1/a" for ids in parsed["ids"].to_pylist() for id_ in ids)
    assert len(parsed) == len(references)


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_random_damage_gives_records_or_a_clear_error(tmp_path, form):
    chance, whole, outcomes = random.Random(0), TEXT_FORMS[form](RECORDS).encode(), set()
    for _ in range(40):
        start = chance.randrange(len(whole))
        junk = chance.choice([b"", b"\n", b"\t", b'"', b"}", b"\xff", b", DOI [", b"\nER\n"])
        (tmp_path / form).write_bytes(whole[:start] + junk + whole[start + chance.randrange(30) :])
        try:
            outcomes.add(len(rows(tmp_path / form, "publications")))
        except CitedynError as error:
            assert form in str(error)
    assert 3 in outcomes and max(outcomes) <= 4


@pytest.mark.parametrize(
    ("path", "publications", "citations"),
    [
        ("cases/wos-plain-text", 3, 3),
        ("cases/wos-tab-delimited", 3, 1),
        ("cases/wos-utf16/savedrecs.txt", 3, 1),
    ],
)
def test_cases_need_no_option(path, publications, citations):
    report = citedyn.read(DATA / path).report
    assert (report["publications"], report["citations"]) == (publications, citations)


def test_a_count_that_cannot_be_read_is_reported(tmp_path):
    counted = [
        each | {"TC": text} for each, text in zip(RECORDS, ["1,200", "many", "NA"], strict=True)
    ]
    result = staged("wos", write(tmp_path / "savedrecs.txt", plain(counted)))
    assert result.column("source_citations") == {"WOS:1": 1200, "WOS:2": None, "WOS:3": None}
    assert result.counts["unreadable_source_citations"] == 1


def test_bibtex_has_an_orcid_on_each_line(tmp_path):
    text = (
        "@article{ WOS:1,\nAuthor = {Alder, Ann and Birch, Bo and Cedar, Cy},\nYear = {2001},\n"
        "ORCID-Numbers = {Cedar, Cy/0000-0000-0000-0003\n   Alder, Ann/0000-0000-0000-000X},\n"
        "Cited-References = {Elm E, 1999, J MOSS, V1, P1.},\n}\n"
    )
    [row] = rows(write(tmp_path / "savedrecs.bib", text), "publications")
    assert row["author_ids"] == ["0000-0000-0000-000X", "", "0000-0000-0000-0003"]
