"""Every real export and every small case, read as a user would: by its path alone."""

import pytest

import citedyn
from benchmarks.corpora import DATA
from citedyn import CitedynError
from tests.data import needs_data

pytestmark = [needs_data, pytest.mark.filterwarnings("ignore::citedyn.errors.CitedynWarning")]

# Publications, and the fewest citations: a known count, or a little under what was first found.
EXPORTS = {
    "icite/metadata.csv.xz": (356, 10),
    "lens/lens-export.csv.xz": (1000, 1054),
    "openalex/works.zip": (366, 364),
    "scopus/2021.csv.xz": (472, 50),
    "scopus/2023.csv.xz": (581, 284),
    "scopus/2023.ris.xz": (836, 2500),
    "scopus/2025.csv.xz": (1447, 1117),
    "wos/archaeology.tar.xz": (27_500, 71_700),
    "wos/bit-pattern.txt.xz": (500, 860),
    "wos/tab-delimited.txt.xz": (81, 80),
    "wos/wos.bib.xz": (236, 1200),
}
# Publications and citations, from a folder or from the files after its name.
SIZES = {
    "arxiv-versions": (3, 2),
    "dblp-jsonl": (2, 1),
    "dimensions-csv": (2, 1),
    "dimensions-csv dimensions.csv links.csv": (2, 1),
    "doi-as-id-merges-chapters": (4, 0),
    "doi-spellings": (8, 7),
    "icite-doi-chosen-over-pmid": (3, 2),
    "icite-doi-chosen-over-pmid icite.csv occ.csv": (3, 2),
    "openalex-api-json": (3, 3),
    "openalex-api-json list.json": (3, 3),
    "openalex-api-json page.json": (3, 3),
    "openalex-folder-with-a-csv": (3, 3),
    "openalex-url-and-short-ids nodes.csv edges.csv": (2, 1),
    "openalex-web-csv": (3, 3),
    "opencitations-meta-ids": (4, 4),
    "quote-in-id": (3, 2),
    "reference-list-in-a-cell icite.csv": (5, 10),
    "reference-list-in-a-cell lens.csv": (5, 10),
    "reference-list-in-a-cell works.csv": (5, 10),
    "scopus-csv": (3, 3),
    "wos-plain-text": (3, 3),
    "zip-of-two": (3, 3),
    "zip-of-two p.csv mix.zip": (3, 3),
}
REFUSALS = {
    "excel-ids": "a spreadsheet rounded the ids",
    "far-cell": "stray cells",
    "scopus-bibtex": "BibTeX from Scopus.*CSV with references",
    "scopus-no-references": "Scopus without references.*CSV with references",
}
COUNTS = {
    "design-patent-prefix-lost": ("citations_with_contradicting_dates", 1),
    "doi-as-id-merges-chapters scopus.csv links.csv": ("ambiguous_references", 1),
    "duplicate-records": ("likely_duplicate_publications", 1),
    "future-dates": ("stray_publications", 2),
}
_WOS = {
    "id": ["WOS:1", "WOS:2", "WOS:3"],
    "title": ['"Green" walls', "Moss on roofs", '"Moss" and "lichen"'],
    "venue": ["J MOSS"] * 3,
    "authors": [1, 2, 1],
}
# The first values of some columns. Of authors, their number.
COLUMNS = {
    "authors-not-split": {"authors": [3, 2, 1]},
    "doi-as-id-merges-chapters": {"id": ["2-s2.0-3", "2-s2.0-1", "2-s2.0-2", "2-s2.0-4"]},
    "icite-doi-chosen-over-pmid": {"id": ["1", "2", "3"]},
    "openalex-display-name": {"title": ["Work 1", "Work 2"]},
    "openalex-display-name nodes.csv edges.csv": {"title": ["Work 1", "Work 2"]},
    "source-count-not-kept": {"source_citations": [500]},
    "wos-tab-delimited": _WOS,
    "wos-tab-delimited savedrecs.txt links.csv": _WOS,
    "wos-utf16": _WOS,
    "wos-utf16 savedrecs.txt links.csv": _WOS,
}


def read(case):
    folder, *files = case.split()
    return citedyn.read(*(DATA / "cases" / folder / name for name in files or [""]))


def test_nothing_is_left_out():
    files = {path.relative_to(DATA / "exports").as_posix() for path in DATA.glob("exports/*/*")}
    assert files == {*EXPORTS, "cap/alaska"}
    tested = {case.split()[0] for case in (*SIZES, *REFUSALS, *COUNTS, *COLUMNS)}
    assert {path.name for path in DATA.glob("cases/*")} == {*tested, "reporter-cite-lookup"}


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.slow] * ("archaeology" in n)) for n in EXPORTS]
)
def test_real_exports(name):
    report, (publications, fewest) = citedyn.read(DATA / "exports" / name).report, EXPORTS[name]
    assert (report["format"], report["publications"]) == (name.split("/")[0], publications)
    assert report["counts"]["malformed_rows"] == 0
    assert report["citations"] >= fewest
    assert report["citations"] == fewest or report["format"] in ("scopus", "wos")


def test_a_volume_whose_cases_do_not_cite_each_other():
    with pytest.raises(CitedynError, match=r"106 .* do not cite each other"):
        citedyn.read(DATA / "exports/cap/alaska")


@pytest.mark.parametrize("case", SIZES)
def test_sizes(case):
    corpus = read(case)
    assert (len(corpus.publications), len(corpus.citations)) == SIZES[case]


@pytest.mark.parametrize("case", REFUSALS)
def test_refusals(case):
    with pytest.raises(CitedynError, match=REFUSALS[case]):
        read(case)


@pytest.mark.parametrize("case", COUNTS)
def test_what_is_reported(case):
    name, count = COUNTS[case]
    report = read(case).report
    assert (report["counts"][name], len(report["examples"][name])) == (count, count)


@pytest.mark.parametrize("case", COLUMNS)
def test_what_is_kept(case):
    publications = read(case).publications.reset_index()
    for column, expected in COLUMNS[case].items():
        values = publications[column].head(len(expected))
        assert list(values.map(len) if column == "authors" else values) == expected


def test_a_reporter_citation_finds_both_its_cases():
    found = citedyn.search(read("reporter-cite-lookup"), "488 U.S. 984")
    assert set(found.reset_index()["id"]) == {"2", "3"}


def test_future_dates_wake_no_beauty():
    measures = citedyn.measures(read("future-dates"))
    assert measures["awakening_year"].max() < 2035
