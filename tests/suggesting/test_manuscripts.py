import numpy as np
import pytest

import citedyn
from citedyn import CitedynError, CitedynWarning
from citedyn.platform.suggesting.manuscript import read_manuscript
from tests.tables import in_memory
from tests.tracing.papers import entry, tei

MOSS, LICHEN = "Moss on the walls of Danish churches", "Lichen and the dating of standing stones"
CITED = [
    "Alder A, 2001, J MOSS, V3, P10",
    "Birch B, 1990, NATURE, V340, P55, DOI 10.5555/birch",
    "Cedar C, 1985, STONES NORTHERN EURO",
    "Dogwood D, 1970, SCIENCE, V1, P9, DOI 10.5555/dogwood",
]
FOUND = ["WOS:1", "WOS:2", "10.5555/birch", "cedar-c-1985-sto-nor-e", None]

BIBTEX = r"""% From the thesis
@string{JM = "Journal of Moss"}
@article{alder, author = {Alder, Anna and others}, journal = jm, year = 2001, volume = 3,
  pages = {10--19}, title = {A title that the author misremembered}}
@Article{alder, Author = "Bj{\o}rn {\"O}berg", Date = {2002-05},
  Title = {Lichen and the {D}ating of
           \emph{Standing} Stones}}
@article{birch, author = {B. Birch}, title = {Bark}, journal = {Nature}, year = {1990},
  volume = {340}, pages = {55}}
@book{cedar, author = {Cedar, Carl}, title = {The Stones of Northern Europe}, year = {1985}}
@article{cut, author = {Elm, E.}, title = {Cut short
"""
RIS = f"""TY  - JOUR
DO  - https://doi.org/10.5555/MOSS
ER  -

TY  - JOUR
A1  - Øberg, Bjørn
T1  - {LICHEN[:20]}
      {LICHEN[20:]}
Y1  - 2002///
ER  -
TY  - JOUR
AU  - Birch, B.
JO  - Nature
VL  - 340
SP  - 55-58
PY  - 1990
ER  -
TY  - BOOK
AU  - Cedar, C.
TI  - Stones of northern Europe
PY  - 1985
ER  -
TY  - JOUR
TI  - Cut short
"""
LINES = """
Alder, A. (2001). Moss. J. Moss 3 (doi:10.5555/moss).
# by id
WOS:2

https://doi.org/10.5555/BIRCH
cedar-c-1985-sto-nor-e
10.1/none
"""
BIRCH = """<biblStruct><analytic><title>Bark</title><idno type="DOI">10.5555/birch</idno></analytic>
</biblStruct>"""
TEI = tei(
    "",
    [
        entry(0, MOSS, "Anna Alder", 2001),
        entry(1, LICHEN, "Bjørn Øberg", 2002),
        BIRCH,
        entry(3, "The stones of northern Europe", "Carl Cedar", 1985, analytic=False),
        entry(4, "Something else altogether"),
    ],
    title="A third look at ferns in old wells",
).decode()


RECORDS = [
    ("Alder, A", MOSS, 2001, "VL 3\nBP 10\nDI 10.5555/moss", CITED[1:]),
    ("Oberg, B", LICHEN, 2002, "VL 4\nBP 1", CITED),
    ("Fir, F", "A third look at ferns in old wells", 2003, "VL 5\nBP 7", CITED),
]


def exported(records, folder):
    texts = (
        f"PT J\nAU {author}\nTI {title}\nSO JOURNAL OF MOSS\nPY {year}\n{more}\n"
        + "CR {}\nUT WOS:{}\nER\n".format("\n   ".join(cited), number)
        for number, (author, title, year, more, cited) in enumerate(records, 1)
    )
    path = folder / "savedrecs.txt"
    path.write_text("FN Web of Science\nVR 1.0\n" + "\n".join(texts) + "EF\n")
    return citedyn.read(path)


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    return exported(RECORDS, tmp_path_factory.mktemp("export"))


def test_an_outside_work_is_found_whether_or_not_its_citers_give_a_doi(tmp_path):
    cited = [
        "Elm E, 1999, J MOSS, V2, P5",
        "Yew Y, 1998, J MOSS, V1, P7",
        "Oak O, 1997, J MOSS, V9, P3, DOI 10.5555/oak",
    ]
    corpus = exported([(*record[:4], [*record[4], *cited]) for record in RECORDS], tmp_path)
    (path := tmp_path / "paper.bib").write_text("""
        @article{a, author={Elm, E.}, journal={J. Moss}, year=1999, volume=2, pages={5--9}}
        @article{b, author={Yew, Y.}, journal={J. Moss}, year=1998, volume=1, pages=7,
          doi={10.5555/yew}}
        @article{c, author={Oak, O.}, journal={J. Moss}, year=1997, volume=9, pages=3}
    """)
    found = [row["id"] for row in citedyn.suggest(corpus, manuscript=path).attrs["entries"]]
    assert found == ["elm-1999-j-v2-p5", "yew-1998-j-v1-p7", "10.5555/oak"]


def test_a_doi_that_only_a_later_citer_gives_is_unknown_at_the_cutoff(export, tmp_path):
    later = ("Gorse, G", "Later", 2004, "VL 6", [f"{CITED[2]}, DOI 10.5555/cedar"])
    grown = exported([*RECORDS, later], tmp_path)
    assert "10.5555/cedar" in {*citedyn.suggest(grown, ["WOS:1"])["id"]}
    assert citedyn.suggest(grown, ["WOS:1"], until=2003).equals(citedyn.suggest(export, ["WOS:1"]))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(BIBTEX, "utf-8-sig"), (RIS, "cp1252"), (LINES, "utf-16"), (TEI, "utf-8")],
)
def test_each_format_finds_records_and_outside_works(export, tmp_path, text, encoding):
    (path := tmp_path / "references").write_text(text, encoding, newline="\r\n")
    with pytest.warns(CitedynWarning, match="1 of the 5 references are not found"):
        found = citedyn.suggest(export, manuscript=path)
    assert [row["id"] for row in found.attrs["entries"]] == FOUND
    # Only the TEI says that the manuscript is the third record.
    assert {*found["id"]} == {"10.5555/dogwood", *([] if text is TEI else ["WOS:3"])}


@pytest.mark.parametrize(
    "text", ["7\n8\n", "7, 8", "ID\n7\n8", 'year;id;title\n2001;7;"A; b"\n;;\n2002;"8";C\n']
)
def test_ids_in_lines_in_one_line_or_in_a_column(tmp_path, text):
    (path := tmp_path / "ids.csv").write_text(text)
    assert [entry.ids for entry in read_manuscript(path).entries] == [["7"], ["8"]]


def test_without_authors_a_title_or_a_reporter_citation_must_be_unique(tmp_path):
    cases = [
        {"id": "1", "year": 1966, "title": "Miranda v. Arizona", "cites_as": "384 U.S. 436"},
        {"id": "2", "year": 1963, "title": "Gideon v. Wainwright", "cites_as": "372 U.S. 335"},
        *({"id": id_, "year": 1970, "title": "Smith v. United States"} for id_ in "34"),
    ]
    (path := tmp_path / "brief.bib").write_text(
        "@misc{a, volume=384, reporter={US}, pages=436}\n"
        "@misc{b, title={Gideon v Wainwright}, year=1963}\n"
        "@misc{c, title={Smith v. United States}, year=1970}\n"
        "@misc{d, title={Miranda v. Arizona}, year=1999}\n"
    )
    found = citedyn.suggest(in_memory(cases, [("3", "1"), ("3", "2")]), manuscript=path)
    assert [row["id"] for row in found.attrs["entries"]] == ["1", "2", None, None]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n# nothing\n", "holds no references"),
        (b"%PDF-1.7", "GROBID"),
        (b"PK\x03\x04\x14\x00", "not plain text"),
        (b"<?xml version='1.0'?><records/>", "not TEI"),
        (b"\n".join(b"%d" % n for n in range(5001)), "more than 5,000 references"),
        (b"10.5555/unknown", "None of the 1 references"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_no_use_is_refused(export, tmp_path, content, message):
    (path := tmp_path / "paper").write_bytes(content)
    with pytest.raises(CitedynError, match=message):
        citedyn.suggest(export, manuscript=path)
    with pytest.raises(CitedynError, match="There is no file"):
        read_manuscript(tmp_path / "missing.bib")


def test_a_forecast_recovers_the_planted_rates_of_two_topics_and_stores_nothing(tmp_path):
    """Each topic has 30 papers a year, which cite only those of the year before."""
    rng, rates = np.random.default_rng(0), {"hot": 12, "cold": 2}
    years = {f"{t}-{y}-{n}": y for t in rates for y in range(2000, 2012) for n in range(30)}
    citations = [
        (f"{topic}-{year}-{n}", f"{topic}-{year - 1}-{other}")
        for topic, rate in rates.items()
        for year in range(2001, 2012)
        for n in range(30)
        for other in rng.choice(30, rate, replace=False)
    ]
    corpus, topics = in_memory(years, citations), set()
    for topic, rate in rates.items():
        (path := tmp_path / "draft.txt").write_text(
            "\n".join(f"{topic}-2011-{n}" for n in range(rate))
        )
        found = citedyn.forecast(corpus, manuscript=path, years=3)
        assert list(found["year"]) == [2012, 2013, 2014] and found["median"][0] == 0
        last = found.iloc[-1]
        assert last["total_low"] < rate < last["total_high"]
        assert last["total_median"] == pytest.approx(rate, rel=0.25)
        topics.add(found.attrs["topic"]["id"])
    assert len(topics) == 2
    record = found.attrs["record"]
    assert (record["cutoffs"], record["scored"]) == ([2008], 60)
    assert record["error"] < record["naive_error"] / 2
    assert not (corpus.results.published or corpus.results.table_names)


def test_paths_may_start_with_the_home_folder(export, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "ids.txt").write_text(export.ids[0].as_py())
    assert len(citedyn.suggest(export, manuscript="~/ids.txt").attrs["entries"]) == 1
    citedyn.export(export, "~/works.csv")
    assert (tmp_path / "works.csv").exists()
