"""What people type into a search, in memory and stored. The two must list the same rows."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import citedyn
from benchmarks.corpora import read_real
from citedyn import CitedynError
from citedyn.platform.analysis.queries import search as searching
from tests.data import needs_data

WORKS = pd.DataFrame(
    [
        ("brown52", 1952, "Brown v. Board of Education", None),
        ("brown54", 1954, "Brown v. Board of Educ.", None),
        ("miranda", 1966, "Miranda v. Arizona", None),
        ("hicks", 1975, "Hicks v. Miranda", None),
        ("kelso", 1900, "Kelso v. Southern P. R. Co.", None),
        ("us-nixon", 1974, "United States v. Nixon", None),
        ("nixon-us", 1993, "Nixon v. United States", None),
        ("nlrb", 1937, "Nat'l Labor Relations Bd. v. O\u2019Brien & Son", None),
        ("treemap", 2001, "Ordered treemap layouts", ["Shneiderman, Ben"]),
        ("treemaps", 2005, "Voronoi treemaps", ["Balzer M."]),
        ("tree-maps", 1991, "Tree-maps: a space-filling approach", ["Johnson, BS"]),
        ("kernels", 2002, "Learning with kernels", ["Schölkopf, Bernhard", "Smola A.J."]),
        ("nfd", 2003, "Go\u0308del's theorem and Straße", ["Łukasz Sørensen"]),
        ("dark", 2010, "Search for dark matter in 3.5 keV lines", ["d'Alembert, Jean"]),
        ("gravity", 2014, "General relativity", ["Will, Clifford M."]),
        ("clifford", 2014, "Clifford algebras since 1966", ["Wills, An"]),
        ("co2", 2020, "CO₂ studies during COVID-19", ["Müller, K."]),
        ("greek", 2015, "Ιστορία της τέχνης", ["Ёлкин, Пётр"]),
        ("han", 2016, "引用分析の研究とデータベース", ["王小明"]),
        ("hangul", 2017, "인용 분석의 방법", None),
        ("hindi", 2018, "हिन्दी साहित्य", ["أَحمد"]),
        ("WOS:0042", 1999, None, None),
        ("9711200", 1997, None, None),
    ],
    columns=["id", "year", "title", "authors"],
)
WORKS["doi"] = WORKS["id"].map({"dark": "10.5555/dark(10)7", "kernels": "10.5555/kernels.2002"})
WORKS["usid"] = WORKS["id"].map({"miranda": "384US436"})
CITATIONS = pd.DataFrame(
    [(citing, "miranda") for citing in ("hicks", "dark", "han")]
    + [("hicks", "brown54"), ("dark", "brown54"), ("han", "nixon-us"), ("dark", "nixon-us")],
    columns=["citing", "cited"],
)
# So that no word that is searched for is also an id.
WORKS["id"] = WORKS["id"].mask(WORKS["title"].notna(), "~" + WORKS["id"])
CITATIONS = "~" + CITATIONS
# The exact matches in order, then a bar, then the loose ones.
ANSWERS = {
    "treemap": "treemap | treemaps tree-maps",
    "treemaps": "treemaps | treemap tree-maps",
    "tree maps": "tree-maps | treemaps",
    "spacefilling": "| tree-maps",
    "study": "| co2",
    "Brown v. Board of Education": "brown52 | brown54",
    "brown VERSUS board": "brown54 brown52 |",
    "Brown vs. Bd. of Educ.": "| brown54 brown52",
    "Southern Pacific Railroad": "| kelso",
    "National Labor Relations Board": "| nlrb",
    "United States v. Nixon": "us-nixon nixon-us |",
    "U.S. v. Nixon": "| nixon-us us-nixon",
    "Kelo": "| kelso",
    "mirnada": "| miranda hicks",
    "Miranda": "miranda hicks |",
    "Miranda 1966": "miranda |",
    "Miranda (1974)": "| hicks miranda",
    "1966": "miranda clifford |",
    "Smola et al., 2002": "kernels |",
    "Schölk": "| kernels",
    "SCHOLKOPF and Smola": "kernels |",
    "Schoelkopf": "| kernels",
    "B. Schölkopf": "| kernels",
    "Alexander Smola": "| kernels",
    "Brian Johnson": "| tree-maps",
    "Smola, AJ": "kernels |",
    "godel strasse lukasz sorensen": "nfd |",
    "Gödel\u2019s": "nfd |",
    "obrien and son": "nlrb |",
    "O'Brian": "| nlrb",
    "Alembert": "dark |",
    "search for dark matt": "| dark",
    "the search of dark matter": "| dark",
    "with KERNELS": "kernels |",
    "3.5 keV": "dark |",
    "35 keV": "|",
    "Will": "gravity |",
    "Clifford Will": "gravity | clifford",
    "An": "clifford |",
    "CO2": "co2 |",
    "COVID 19": "co2 |",
    "covid19": "| co2",
    "ΙΣΤΟΡΙΑ": "greek |",
    "τεχν": "| greek",
    "елкин": "greek |",
    "引用分析": "han |",
    "分引": "|",
    "ベース 王小明": "han |",
    "분석": "| hangul",
    "हिन्दी": "hindi |",
    "احمد": "hindi |",
    "Johnson, B. (1991). Tree-maps: A space-filling approach. In Proc. IEEE Conference on "
    "Visualization, San Diego (pp. 284-291).": "| tree-maps",
    "learning kernels zebra": "| kernels",
    "10.5555/KERNELS.2002": "kernels |",
    "https://doi.org/10.5555/DARK%2810%297": "dark |",
    "https://journals.example/doi/10.5555/kernels.2002/full?from=x": "kernels |",
    "Smola (2002). Kernels. doi:10.5555/kernels.2002.": "kernels |",
    "5555/dark(10": "| dark",
    "Miranda v. Arizona, 384 U.S. 436, 444 (1966)": "miranda |",
    "Paper WOS:0042": "WOS:0042 |",
    "wos:0042 (1999)": "WOS:0042 |",
    "hep-th/9711200": "9711200 |",
    "zebra": "|",
    "?": "|",
    "": "|",
}


@pytest.fixture(scope="module")
def memory():
    return citedyn.read(WORKS, CITATIONS, id_column="id")


@pytest.fixture(scope="module")
def stored(server):
    citedyn.load("table", WORKS, CITATIONS, id_column="id", corpus="searched", replace=True)
    return "searched"


def answer(corpus, text, **options):
    found = citedyn.search(corpus, text, **options)
    assert found["match"].is_monotonic_increasing
    exact, loose = (found["id"][found["match"] == kind] for kind in ("exact", "loose"))
    return " ".join([*exact, "|", *loose]).replace("~", "")


def test_in_memory(memory):
    assert {text: answer(memory, text) for text in ANSWERS} == ANSWERS


def test_stored(stored):
    assert {text: answer(stored, text) for text in ANSWERS} == ANSWERS


LUCENE = st.text('AND OR+-&|!(){}[]^"~*?:\\/', max_size=6)
PIECES = sorted({piece[:n] for text in ANSWERS for piece in text.split() for n in (1, 4, 99)})


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3) | LUCENE, max_size=3).map(" ".join))
def test_any_text_has_one_answer(memory, stored, text):
    assert answer(memory, text) == answer(stored, text)


@pytest.mark.parametrize(
    "text",
    [
        "ab" * 3000,
        "a" * 23 + ". " + "ab" * 12,
        " ".join(f"{n:x>22}" for n in range(99)),
    ],
    ids=["a long word", "repeated letters", "many long words"],
)
def test_a_long_text_is_within_what_the_index_takes(stored, text):
    assert answer(stored, text) == "|"


def test_limit_and_where_apply_to_both_kinds(memory, monkeypatch):
    monkeypatch.setattr(searching, "_FIRST_POOL", 0)
    assert answer(memory, "treemap", limit=2) == "treemap | treemaps"
    assert answer(memory, "treemap", where="year<2000") == "| tree-maps"
    assert answer(memory, "Pacific Southern", limit=1) == "|"


def test_the_command_says_when_nothing_is_exact(stored, capsys):
    from citedyn.cli.main import app

    for text, is_said in (("Kelo", True), ("treemap", False), ("zebra", False)):
        app(["search", stored, text], standalone_mode=False)
        assert ("Nothing matched exactly" in capsys.readouterr().err) == is_said


def test_a_title_never_stands_for_an_id(memory):
    with pytest.raises(CitedynError, match=r"(?s)no publication.*brown54 .*1954.*brown52 .*1952"):
        citedyn.show(memory, "Brown v. Board of Education")


@needs_data
def test_real_searches():
    treemaps = citedyn.search(read_real("vis"), "treemap")
    assert list(treemaps["match"]) == ["exact"] * 2 + ["loose"] * 12
    scotus = read_real("scotus")
    assert answer(scotus, "Brown v. Board of Education").startswith("20919 20933 | 21109 21201")
    assert answer(scotus, "Miranda 1966") == "23601 |"
    assert answer(scotus, "Kelo").startswith("| ")
    assert answer(scotus, "Case 5") == "5 |"
