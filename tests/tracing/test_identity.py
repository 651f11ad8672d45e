import pytest

from citedyn.platform.tracing.pst.release import Record
from citedyn.platform.tracing.tei.document import Entry
from citedyn.platform.tracing.tei.identity import find_work, title_parts
from tests.tracing.papers import entry, parsed

TITLE = "A simple framework for efficient classification"


def found(*titles, cited=TITLE, authors=("Ting Chén",), year=2020, analytic=True):
    """The position of the work that an entry describes. Each is by Chen and from 2020."""
    works = [Record(str(at), title, 2020, authors=["CHEN, T."]) for at, title in enumerate(titles)]
    work = find_work(Entry("b0", cited, analytic, list(authors), year, ""), works)
    return work and int(work.id)


@pytest.mark.parametrize(
    "title",
    [
        f"SimCLR - {TITLE.title()}",
        f"SimCLR: {TITLE}.",
        f"{TITLE}: lessons from vision",
        f"Ann Vance, and Mo Marcus. {TITLE}. In Proceedings of ICML 2020",
        "Simple frame-work for e cient classi cation",
        "A simple framework for e\ufb03cient classification",
    ],
)
def test_spellings_of_one_title(title):
    assert found("Another work", title) == found("Another work", TITLE, cited=title) == 1
    assert title_parts(title) & title_parts(TITLE)


@pytest.mark.parametrize(
    "title",
    [
        f"{TITLE} of images",
        f"{TITLE}: Part II",
        f"{TITLE}. 2. Experiments",
        f"Erratum: {TITLE}",
        "A simple framework for inefficient classification",
        "",
        "?",
    ],
)
def test_other_works_of_the_same_authors(title):
    assert found(title) is found(TITLE, cited=title) is None


def test_what_else_must_agree():
    assert found(TITLE, authors=[], year=None) == found(TITLE, year=1990) == 0
    assert found(TITLE.replace("simple", "simpl"), year=2022) == 0
    assert found(f"SimCLR: {TITLE}", year=2017) is None
    assert found(f"SimCLR: {TITLE}", authors=["Ann Vance"]) is None
    assert found(f"SimCLR: {TITLE}", authors=[], year=None) is None
    assert found(f"{TITLE}: lessons from vision", year=2019) is None
    assert found("Dropout", cited="Dropout") == 0
    assert found("Dropout", cited="Dropout", authors=[]) is None


def test_a_namesake_by_other_authors():
    other = {"authors": ["Ann Vance"]}
    assert found(TITLE, **other) == 0
    assert found(TITLE, **other, year=2010) is None
    assert found(TITLE, **other, analytic=False) is None  # a book, and its review
    assert found("Introduction", cited="Introduction", **other) is None


def test_rivals():
    assert found(f"SimCLR: {TITLE}", TITLE, TITLE.upper()) == 1
    assert found(f"{TITLE}: images", f"{TITLE}: texts") is None
    works = [Record("tei:1", TITLE), Record("own", f"SimCLR: {TITLE}", 2020)]
    assert find_work(Entry("b0", TITLE, True, [], 2020, ""), works).id == "own"


def test_an_entry_keeps_its_identifiers():
    ids = '<idno type="arXiv">arXiv:2002.05709[cs.LG]</idno><idno type="ISSN">1</idno></monogr>'
    (read,) = parsed("", [entry(0, TITLE).replace("</monogr>", ids)]).entries
    assert read.identifiers == ("arXiv:2002.05709",)
