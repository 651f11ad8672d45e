"""Tables with lists in their cells, and JSON Lines."""

import json
import random

import numpy as np
import pandas as pd
import pytest

import citedyn
from benchmarks.corpora import DATA
from citedyn import CitedynError
from tests.data import needs_data
from tests.loaders.releases import write
from tests.loaders.staged import staged

CITED = {"11": [], "12": ["11"], "13": ["11", "12"], "14": ["11", "12", "13"]}
PAIRS = {(citing, cited) for citing, ids in CITED.items() for cited in ids}
SPELLINGS = {
    **{repr(mark): mark.join for mark in ("; ", ";", "|", " | ", " ", ",", ", ", "\n")},
    "closed": lambda ids: "".join(f"{id_};" for id_ in ids) or "NA",
    "JSON": json.dumps,
    "JSON numbers": lambda ids: json.dumps(list(map(int, ids))),
    "Python": str,
    "NumPy": lambda ids: str(np.array(ids)),
    "PostgreSQL": lambda ids: "{" + ",".join(ids) + "}",
}


def works(spell=list):
    references = list(map(spell, CITED.values()))
    return pd.DataFrame({"id": list(CITED), "year": range(2001, 2005), "references": references})


def saved(frame, path):
    frame.to_csv(path, index=False)
    return path


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_one_file_with_lists_of_references(tmp_path, spelling):
    result = staged("table", saved(works(SPELLINGS[spelling]), tmp_path / "p.csv"))
    assert (result.citations, result.counts, result.report["own_columns"]) == (PAIRS, {}, {})


def test_lists_in_typed_tables(tmp_path):
    works(lambda ids: list(map(int, ids))).to_parquet(tmp_path / "p.parquet")
    works("; ".join).to_excel(tmp_path / "p.xlsx", index=False)
    for source in (works(), works(" ".join), tmp_path / "p.parquet", tmp_path / "p.xlsx"):
        assert staged("table", source).citations == PAIRS


def test_a_citations_table_with_lists_at_either_end(tmp_path):
    publications = works()[["id", "year"]]
    for text in (
        "id,year,references\n11,2001,\n12,2002,11\n13,2003,11|12\n14,2004,11|12|13\n",
        'citing,cited\n12,11\n13,"11,12"\n14,"11,12,13"\n',
        "cited\tcited by\n11\t12 13 14\n12\t13 14\n13\t14\n14\t\n",
    ):
        result = staged("table", publications, write(tmp_path / "c.csv", text))
        assert (result.citations, result.counts) == (PAIRS, {})
    both = write(tmp_path / "c.csv", "citing,cited\n12,11\n13;14,11;12\n")
    assert staged("table", publications, both).rows_of("malformed_rows") == [3]


def test_named_columns_of_one_file(tmp_path):
    path = saved(works("; ".join).set_axis(["code", "year", "uses"], axis=1), tmp_path / "p.csv")
    named = {"id_column": "code", "cited_column": "uses"}
    assert staged("table", path, **named).citations == PAIRS
    assert staged("table", path, path, citing_column="code", **named).citations == PAIRS
    with pytest.raises(CitedynError, match=r"no column of references.*--cited-column"):
        staged("table", path, id_column="code")
    with pytest.raises(CitedynError, match="no column 'refs'"):
        staged("table", path, id_column="code", cited_column="refs")


def test_a_count_of_references_is_not_taken_for_ids():
    counted = pd.DataFrame({"id": [1, 2, 3], "year": [2001, 2002, 2003], "references": [0, 1, 2]})
    with pytest.raises(CitedynError, match="seems to count references"):
        staged("table", counted)
    assert len(staged("table", counted, cited_column="references").citations) == 2


@pytest.mark.parametrize("cell", ["384 U.S. 436", "Smith, 384", "1,384", "[1] UKSC 384"])
def test_prose_and_large_numbers_cite_nothing(cell):
    publications = pd.DataFrame({"id": [1, 384, 436, 5000], "year": 2000})
    result = staged("table", publications, pd.DataFrame({"citing": "5000", "cited": ["436", cell]}))
    assert (result.citations, result.unresolved) == ({("5000", "436")}, [("5000", cell)])


def test_what_is_inside_an_id_separates_nothing(tmp_path):
    rng = random.Random(0)
    for inside in (",", " ", '"', ";", "|", ":1<2::AID>3.0.CO;2-"):
        ids = [f"10.1/a{inside}{n}" for n in range(6)]
        cited = {id_: rng.sample(ids[:n], rng.randint(min(n, 2), n)) for n, id_ in enumerate(ids)}
        pairs = {(a, b) for a in ids for b in cited[a]}
        joined = [
            ("; " if inside != ":1<2::AID>3.0.CO;2-" else ";").join(c) for c in cited.values()
        ]
        path = saved(pd.DataFrame({"id": ids, "year": 2000, "refs": joined}), tmp_path / "p.csv")
        assert staged("table", path).citations == pairs
        assert staged("table", path, saved(pd.DataFrame(pairs), tmp_path / "c")).citations == pairs


def test_authors_between_bars_and_commas():
    cells = {
        "Alder A., van Ash B.C., Émile J.-P.": ["Alder A.", "van Ash B.C.", "Émile J.-P."],
        "Alder, A., Ash, B.": ["Alder, A.", "Ash, B."],
        "Bo Birch|Cy Cedar": ["Bo Birch", "Cy Cedar"],
        **{name: [name] for name in ("Di Doe, Ed Elm", "Doe, D.", "King M.L., Jr.")},
    }
    table = pd.DataFrame({"id": list("abcdef"), "year": 2000, "authors": list(cells), "refs": "a"})
    assert list(staged("table", table).column("authors").values()) == list(cells.values())


RECORDS = [
    {
        "id": 1,
        "year": 2000,
        "authors": [{"name": "A", "id": 7}],
        "venue": {"raw": "V"},
        "zip": "12",
    },
    {"id": "2", "year": "2001", "title": "Two\u2028", "references": [1], "n": 3, "tags": ["x"]},
    {"id": 3, "year": 2002.0, "authors": ["B; C"], "references": [{"id": 1}, "2"], "n": None},
]


@pytest.mark.parametrize(
    ("start", "between", "end"),
    [("", "\n\n", "\n"), ("[\n", "\n,", "\n]"), ("[", ",", "]"), ("", ",\n", "")],
)
def test_json_lines(tmp_path, start, between, end):
    text = start + between.join(json.dumps(r, ensure_ascii=False) for r in RECORDS) + end
    result = staged("table", write(tmp_path / "p.json.gz", text))
    assert (result.citations, result.counts) == ({("2", "1"), ("3", "1"), ("3", "2")}, {})
    assert result.table.drop_columns(["ordinal", "date", "field"]).to_pydict() == {
        "id": ["1", "2", "3"],
        "year": [2000, 2001, 2002],
        "title": [None, "Two\u2028", None],
        "venue": ["V", None, None],
        "authors": [["A"], None, ["B; C"]],
        "zip": ["12", None, None],
        "n": [None, 3, None],
        "tags": [None, ["x"], None],
    }


@pytest.mark.parametrize("frame", ["{}\n{}", "[{}, {}]"])
@pytest.mark.parametrize(("written", "stated"), [("utf-16", "utf-8"), ("cp1252", "cp1252")])
def test_json_in_another_encoding(tmp_path, frame, written, stated):
    text = frame.format(
        '{"id": "a", "year": 2000, "title": "Æther"}', '{"id": "b", "year": 2001, "refs": ["a"]}'
    )
    result = staged("table", write(tmp_path / "p.json", text.encode(written)), encoding=stated)
    assert (result.citations, result.column("title")["a"]) == ({("b", "a")}, "Æther")


def test_broken_json_is_counted_once_or_refused(tmp_path):
    lines = [*map(json.dumps, RECORDS), '{"id": 4, "ye', "5", r'{"title": "\ud800"}']
    path = write(tmp_path / "p.jsonl", "\n".join(lines))
    result = staged("table", path)
    assert (result.counts, result.rows_of("malformed_rows")) == ({"malformed_rows": 3}, [4, 5, 6])
    links = write(tmp_path / "c.jsonl", '{"source": 3, "target": 1}')
    assert staged("table", path, links).citations == {("3", "1")}
    with pytest.raises(CitedynError, match="one record on each line"):
        staged("table", write(path, json.dumps(RECORDS[1], indent=1)))


@needs_data
@pytest.mark.parametrize("named", [{}, {"id_column": "Lens ID", "cited_column": "References"}])
def test_a_real_lens_export_as_a_table(named):
    corpus = citedyn.read(DATA / "exports/lens/lens-export.csv.xz", format="table", **named)
    assert (corpus.report["publications"], corpus.report["citations"]) == (1000, 1054)
