"""The traps of each publisher's format."""

import gzip
import json

import pandas as pd
import pytest

from benchmarks.corpora import DATA
from citedyn import CitedynError
from citedyn.loaders.report import RefusedLoadError, Report
from citedyn.loaders.slices import Slice
from citedyn.loaders.staging import loader
from tests.data import needs_data
from tests.loaders import releases
from tests.loaders.releases import AWKWARD, BIG, EDGES, IDS, LAYOUTS, PAIRS, YEARS, work, write
from tests.loaders.staged import staged


def parsed(format, paths, kind):
    batches = loader(format).read(paths, Report())
    return [row for batch in batches if batch.kind == kind for row in batch.rows.to_pylist()]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_graph(layout, tmp_path):
    format, writer, id_at = LAYOUTS[layout]
    result = staged(format, *writer(tmp_path))
    assert result.column("year") == {id_at(at): year for at, year in enumerate(YEARS)}
    assert result.citations == {(id_at(citing), id_at(cited)) for citing, cited in EDGES}
    assert result.counts == {}
    assert result.column("title")[id_at(0)] == (None if format in ("sciscinet", "ccm") else AWKWARD)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_file_that_is_cut_short_is_named(layout, tmp_path):
    format, writer, _ = LAYOUTS[layout]
    paths = writer(tmp_path)
    packed = (".gz", ".zip", ".bz2", ".npz", ".parquet")
    unread = ("authors",)
    for file in [file for file in tmp_path.rglob("*") if file.suffix in packed]:
        if not any(part.startswith(unread) for part in file.relative_to(tmp_path).parts):
            whole = file.read_bytes()
            file.write_bytes(whole[:-12])
            with pytest.raises(CitedynError, match=file.name):
                staged(format, *paths)
            file.write_bytes(whole)
    assert len(staged(format, *paths).citations) == len(EDGES)


@pytest.mark.parametrize("format", sorted({format for format, _, _ in LAYOUTS.values()}))
def test_a_folder_without_the_release_is_refused(format, tmp_path):
    with pytest.raises(CitedynError, match=r"Give|takes two files"):
        staged(format, tmp_path)


def test_sciscinet_fields_and_journals(tmp_path):
    releases.sciscinet_1(tmp_path)
    with pytest.raises(CitedynError, match="PaperFields"):
        staged("sciscinet", tmp_path, part=Slice(fields=["Physics"]))
    rows = [f"{IDS[0]}\t2.0", f"{IDS[0]}\t1.0", f"{IDS[1]}\t2.0", f"{IDS[2]}\t1.0"]
    write(tmp_path / "SciSciNet_PaperFields.tsv", "\n".join(["PaperID\tFieldID", *rows]))
    assert staged("sciscinet", tmp_path, part=Slice(fields=["1"])).citations == {PAIRS[1]}

    fields = "FieldID\tField_Name\tField_Type\n1\tPhysics\tTop\n2\tOptics\tSub\n"
    write(tmp_path / "SciSciNet_Fields.tsv", fields)
    write(tmp_path / "SciSciNet_Journals.tsv", "JournalID\tJournal_Name\n7\tNature\n")
    whole = staged("sciscinet", tmp_path)
    assert list(whole.column("field").values())[:4] == ["Physics", "Optics", "Physics", None]
    assert list(whole.column("venue").values())[:4] == ["Nature", "Nature", "8", None]
    optics = staged("sciscinet", tmp_path, part=Slice(fields=["optics"]))
    assert optics.column("field") == {IDS[0]: "Optics", IDS[1]: "Optics"}


def test_aps_unzipped_with_keys_missing(tmp_path):
    articles = [
        {"id": "10.1103/A", "date": "1950-01-02", "journal": {"id": "PR"}, "title": {}},
        {"id": "10.1103/B", "date": "1960", "authors": [{"type": "Group"}, {"name": "Bohr"}]},
        {"id": "10.1103/C", "title": None, "authors": None},
        {"date": "1970-01-01"},
        [],
    ]
    for number, article in enumerate(articles):
        write(tmp_path / f"PR/{number}/{number}.json", json.dumps(article))
    write(tmp_path / "PR/9/9.json", '{"id": ')
    write(tmp_path / "citations.csv", "citing_doi,cited_doi\n10.1103/b,10.1103/a\n")
    result = staged("aps", tmp_path)
    assert result.citations == {("10.1103/B", "10.1103/A")}
    assert result.column("authors")["10.1103/B"] == ["Bohr"]
    assert result.column("venue")["10.1103/A"] == "PR"
    assert result.counts == {"malformed_rows": 3, "undated_publications": 1}


def test_openalex_newest_record_wins_with_its_references(tmp_path):
    old = [work(1, 1990), work(2, 1990), work(3, 2000, [1], title="Old"), work(4, 2001, [1])]
    new = [work(3, 2002, [2, 999], counts_by_year=[{"year": 2020, "cited_by_count": 9}])]
    paths = (
        write(tmp_path / "updated_date=2023-05-01/part_000.gz", "\n".join(new)),
        write(tmp_path / "updated_date=2022-01-01/part_000.gz", "\n".join(old)),
    )
    for order in (paths, paths[::-1]):
        result = staged("openalex", *order)
        assert (result.column("year")["W3"], result.column("title")["W3"]) == (2002, None)
        assert result.citations == {("W3", "W2"), ("W4", "W1")}
        assert result.counts == {
            "duplicate_publications": 1,
            "citations_of_superseded_records": 1,
            "citations_with_unknown_ids": 1,
        }
    assert "W3" not in staged("openalex", tmp_path, part=Slice(last_year=2001)).publications


def test_openalex_merged_ids_are_followed(tmp_path):
    works = [
        work(1, 1990),
        work(7, 1989, title="Merged away"),
        work(2, 2000, [8, 7]),
        work(3, 2001, [8]),
    ]
    write(tmp_path / "works/updated_date=2023-05-01/part_000.gz", "\n".join(works))
    merges = "merge_date,id,merge_into_id\n2023-01-01,W8,W7\n2023-02-01,7,1\n"
    circle = "2023-02-01,W2,W3\n2023-02-01,W3,W2\n"
    write(tmp_path / "merged_ids/works/2023-02-01.csv.gz", merges + circle)
    result = staged("openalex", tmp_path)
    assert result.column("year") == {"W1": 1990, "W2": 2000, "W3": 2001}
    assert result.citations == {("W2", "W1"), ("W3", "W1")}


def test_openalex_descriptions_and_broken_lines(tmp_path):
    described = work(
        1,
        1990,
        primary_location={"source": {"display_name": "Nature"}},
        primary_topic={"field": {"display_name": "Physics"}},
        authorships=[{"author": {"display_name": "Ada"}}, {"author": None}, None],
    )
    concepts = [{"display_name": "Optics", "level": 1}, {"display_name": "Art", "level": 0}]
    lines = [described, "", '{"id": "W5", "tit', "null", work(2, 2000, [1], concepts=concepts)]
    lines += [work(3, 2000, referenced_works=None, primary_location=None, authorships=None), "{}"]
    result = staged("openalex", write(tmp_path / "works.jsonl", "\r\n".join(lines)))
    assert result.column("field") == {"W1": "Physics", "W2": "Art", "W3": None}
    assert result.column("venue") == {"W1": "Nature", "W2": None, "W3": None}
    assert result.column("authors") == {"W1": ["Ada"], "W2": None, "W3": None}
    assert result.rows_of("malformed_rows") == [3, 4, 7]


@needs_data
def test_openalex_sample():
    folder = DATA / "samples/openalex"
    part = folder / "part_000.gz"
    works = [json.loads(line) for line in gzip.decompress(part.read_bytes()).splitlines()]
    short = lambda url: url.rsplit("/")[-1]  # noqa: E731
    rows = parsed("openalex", [folder], "publications")
    assert [(row["id"], row["year"], row["date"], row["title"]) for row in rows] == [
        (short(w["id"]), w["publication_year"], w["publication_date"], w["title"]) for w in works
    ]
    assert [(row["citing"], row["cited"]) for row in parsed("openalex", [folder], "citations")] == [
        (short(w["id"]), short(cited)) for w in works for cited in w["referenced_works"]
    ]
    with pytest.raises(RefusedLoadError, match="No citation joins two of the 29"):
        staged("openalex", folder)


def test_cap_dates_and_ragged_rows(tmp_path):
    cases = "cites,decision_date_original,id\n1 U.S. 1,1801,1\n1 U.S. 1,1802-03,2\n3,1803-02-30,3\n"
    write(tmp_path / "metadata.csv.gz", cases + "x,y\n")
    write(tmp_path / "citations.csv.gz", "3,1,2,\r\n\n1\r2,1,9")
    write(tmp_path / "by_jurisdiction/U.S./metadata.csv.gz", "a subset, which is passed over")
    result = staged("cap", tmp_path)
    assert result.column("date") == {"1": "1801", "2": "1802-03", "3": "1803-02"}
    assert result.citations == {("3", "1"), ("3", "2"), ("2", "1")}
    assert result.rows_of("citations_with_unknown_ids") == [4]
    assert result.rows_of("malformed_rows") == [5]
    assert result.rows_of("dates_cut_to_month_or_year") == [4]


def test_cap_slices(tmp_path):
    releases.cap(tmp_path)
    assert list(staged("cap", tmp_path, part=Slice(fields=["u.s."])).publications) == IDS[:6]
    result = staged("cap", tmp_path, part=Slice(venues=["9th Cir."]))
    assert result.citations == {(IDS[5], IDS[4])}
    assert result.counts == {"publications_outside_slice": 5, "citations_outside_slice": 8}
    with pytest.raises(CitedynError, match=r"jurisdiction 'federal'.*'U.S.', 'Mass.'"):
        staged("cap", tmp_path, part=Slice(fields=["U.S.", "federal"]))


@pytest.mark.parametrize("dated", releases.QUOTING)
@pytest.mark.parametrize("era", releases.QUOTING)
def test_courtlistener_quoting_is_read_from_the_content(era, dated, tmp_path):
    result = staged("courtlistener", *releases.courtlistener(tmp_path, era, dated))
    assert result.column("title")[IDS[0]] == AWKWARD
    assert result.citations == set(PAIRS)


def test_courtlistener_merges_opinions_into_cases(tmp_path):
    siblings, second_opinion, unknown = (BIG + 101, BIG + 1), (BIG + 2, BIG + 101), (BIG + 2, BIG)
    releases.courtlistener(tmp_path, extra_citations=[siblings, second_opinion, unknown])
    result = staged("courtlistener", tmp_path)
    assert result.citations == set(PAIRS)
    assert result.counts == dict.fromkeys(
        ("self_citations", "duplicate_citations", "citations_with_unknown_ids"), 1
    )
    supreme = staged("courtlistener", tmp_path, part=Slice(venues=["scotus"]))
    assert supreme.column("venue") == dict.fromkeys(IDS[:4], "scotus")


def test_courtlistener_citations_file_is_not_the_graph(tmp_path):
    releases.courtlistener(tmp_path)
    next(tmp_path.glob("citation-map*")).unlink()
    with pytest.raises(CitedynError, match="The graph is in citation-map"):
        staged("courtlistener", tmp_path)


@pytest.fixture
def patents(tmp_path):
    listed = {
        "patent_id": ["D668832", "RE44868", "668832", "9000000", "9000001"],
        "patent_date": ["2012-10-09", "2014-04-29", "1990-01-02", "2015-04-07", "2015-04-07"],
        "withdrawn": [0, 0, 0, 0, 1],
    }
    citations = [
        ("9000000", "D668832", "2012-10-01", "cited by examiner"),
        ("9000000", "668832", "1990-01-00", "cited by applicant"),
        ("9000000", "2000000", "1953-00-00", "cited by applicant"),
        ("RE44868", "2000000", "1935-05-00", "cited by examiner"),
        ("D668832", "2000000", "1935-05-00", "cited by other"),
        ("9000000", "5555555", "1996-09-01", "cited by examiner"),
        ("9000000", "1111111", "0000-00-00", ""),
        ("9000001", "1000000", "1911-08-01", "cited by examiner"),
    ]
    names = ["patent_id", "citation_patent_id", "citation_date", "citation_category"]
    releases.write_frame(tmp_path / "g_patent.tsv.zip", listed, "\t")
    citations = pd.DataFrame(citations, columns=names)
    releases.write_frame(tmp_path / "g_us_patent_citation.tsv.zip", citations, "\t")
    return tmp_path


def test_patents_before_1976_are_dated_by_their_citations(patents):
    result = staged("patentsview", patents)
    assert result.column("date") == {
        "2000000": "1935-05",  # two citations against one
        "668832": "1990-01-02",
        "D668832": "2012-10-09",
        "RE44868": "2014-04-29",
        "9000000": "2015-04-07",
    }
    assert len(result.citations) == 5
    assert result.counts == {
        "withdrawn_patents": 1,
        "publications_known_from_citations": 1,
        "citations_with_unknown_ids": 3,
        "citations_with_contradicting_dates": 1,
    }
    assert "2000000" not in staged("patentsview", patents, part=Slice(1976)).publications


def test_patent_citation_categories(patents):
    examiner = staged("patentsview", patents, category="examiner")
    assert examiner.citations == {("9000000", "D668832"), ("RE44868", "2000000")}
    assert examiner.counts["citations_of_other_categories"] == 4
    assert len(staged("patentsview", patents, category=["Cited by applicant"]).citations) == 3
    with pytest.raises(CitedynError, match="Choose examiner, applicant"):
        staged("patentsview", patents, category="inventor")


@needs_data
def test_patentsview_samples():
    folder = DATA / "samples/patentsview"
    [patent] = parsed(
        "patentsview", [folder / "g_patent.tsv", folder / "uspatentcitation.tsv"], "publications"
    )
    assert (patent["id"], patent["date"]) == ("10000000", "2018-06-19")
    assert patent["title"] == "Coherent LADAR using intra-pixel quadrature detection"
    expected = pd.read_csv(folder / "patent.tsv", sep="\t", dtype=str)[["id", "date", "title"]]
    older = pd.DataFrame(parsed("patentsview", [folder], "publications"))
    assert older[["id", "date", "title"]].equals(expected)
    citations = parsed("patentsview", [folder], "citations")
    assert (len(citations), citations[1]["citing"], citations[1]["cited"]) == (
        9,
        "D674253",
        "D519335",
    )
    old = parsed("patentsview", [folder], "fallbacks")
    assert [(row["id"], row["date"]) for row in old] == [
        ("1963218", "1934-06-01"),
        ("2317608", "1943-04-01"),
        ("D190749", "1961-06-01"),
    ]


def test_ccm_blank_years_and_categories(tmp_path):
    releases.ccm(tmp_path, years=[None, *YEARS[1:]])
    classes = "paper_id,main_class_id,sequence\n1,0.0,1\n1,1.0,0\n2,,0\n"
    write(tmp_path / "paper_category_table.csv", classes)
    write(tmp_path / "category_table.csv", "title,class_id\nTax,0\nTort,1\n")
    result = staged("ccm", tmp_path)
    assert [result.column("year")[id_] for id_ in "01"] == [None, 1981]
    assert [result.column("field")[id_] for id_ in "12"] == ["Tort", None]
    assert (len(result.citations), result.counts) == (len(EDGES), {"undated_publications": 1})


@needs_data
def test_ccm_sample():
    result = staged("ccm", DATA / "samples/ccm")
    assert (len(result.publications), len(result.citations), result.counts) == (10_000, 269_011, {})
