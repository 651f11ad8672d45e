"""Users' own columns, DataFrames, and exported tables."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citedyn import CitedynError
from citedyn.files import write_tables
from citedyn.loaders import batches
from citedyn.loaders.cleaning.own_columns import MOST_OWN_COLUMNS
from tests.loaders.releases import write
from tests.loaders.staged import staged

DERIVED = ("citations", "references", "pagerank", "ccm_embedding")
LINKS = pd.DataFrame({"citing": ["b"], "cited": ["a"]})
DAY, NOON = dt.date(2020, 1, 2), dt.datetime(2020, 1, 2, 12)
UTC_NOON = NOON.replace(tzinfo=dt.UTC)


def load(publications, citations=LINKS, **options):
    return staged("table", publications, citations, derived=DERIVED, **options)


def own(result):
    types = result.report["own_columns"]
    return {name: (words, result.table[name].to_pylist()) for name, words in types.items()}


CELLS = {
    "1|-2|": ("integer", [1, -2, None]),
    "1|NA|3": ("integer", [1, None, 3]),
    "1|2.5|1e-3": ("number", [1.0, 2.5, 0.001]),
    "0.30000000000000004|NaN|-inf": ("number", [0.1 + 0.2, None, -np.inf]),
    "TRUE|false|": ("boolean", [True, False, None]),
    "2020-01-02||": ("date", [DAY, None, None]),
    "2020-01-02|2020-01-02T12:00|": ("timestamp", [NOON.replace(hour=0), NOON, None]),
    "2020-01-02 12:00:00Z|2020-01-02T14:00+02:00|": ("UTC timestamp", [UTC_NOON, UTC_NOON, None]),
    "[1]|[]|[2.5]": ("list of number", [[1.0], [], [2.5]]),
    "2.1.2020|13.01.2020|": ("date", [DAY, DAY.replace(day=13), None]),
    "1/2/2020|01/13/2020|": ("date", [DAY, DAY.replace(day=13), None]),
    "2020/1/2||": ("date", [DAY, None, None]),
    "||": ("text", [None] * 3),
    **{
        text: ("text", text.split("|"))
        for text in (
            *("1|2|007", "1|2|12345678901234567", "1|2|+49", "1|2|12e3", "1|2|x", "NA|NA|NA"),
            *("13/01/2020|01/13/2020|01/01/2020", "1,5|2,5|3"),
            *("DE|NA|FR", "1|2|0.1234567890123456789", "1501.00010|1501.00001|1412.6980"),
            *("01/02/2020|03/04/2020|05/06/2020", "2020-01-02|2020-01-03|2020-02-30"),
            *("2020-01-02 12:00|2020-01-02 12:00Z|2020-01-02", "[1]|[null]|[2]", "[1]|[2]|[3"),
        )
    },
}


def test_text_is_typed_by_the_whole_column(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 1)
    cells = {f"c{n}": text.split("|") for n, text in enumerate(CELLS)}
    pd.DataFrame({"id": list("abc"), "year": 2000, **cells}).to_csv(tmp_path / "p", index=False)
    assert dict(zip(CELLS, own(load(tmp_path / "p")).values(), strict=True)) == CELLS


def test_lists_as_pandas_writes_them(tmp_path):
    names = [["A; B", "O'C"], ["D"]]
    frame = pd.DataFrame({"id": ["a", "b"], "year": 2000, "authors": names, "tags": names})
    frame.assign(arrays=list(map(np.array, names))).to_csv(tmp_path / "p", index=False)
    result = load(tmp_path / "p")
    assert list(result.column("authors").values()) == names
    assert result.report["own_columns"] == {"tags": "list of text", "arrays": "text"}
    assert list(result.column("tags").values()) == names


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([DAY, NOON], ['"2020-01-02"', '"2020-01-02 12:00:00"']),
        ([NOON, UTC_NOON], ['"2020-01-02 12:00:00"', '"2020-01-02 12:00:00+00:00"']),
        ([[{"a": 1}], [{"b": 2}]], ['[{"a": 1}]', '[{"b": 2}]']),
        ([["x"], "yz"], ['["x"]', '"yz"']),
    ],
)
def test_mixed_objects_are_not_forced_into_one_type(values, texts):
    frame = pd.DataFrame({"id": ["a", "b"], "year": 2000, "x": values})
    assert own(load(frame)) == {"x": ("JSON text", texts)}


def test_numbers_between_semicolons(tmp_path):
    text = "id;year;n;a;b;c;d\na;2000;1;0,5;0.5;12;12\nb;2001;2;1.234,25;1.400;1.400;1,400\n"
    assert own(load(write(tmp_path / "p", text))) == {
        "n": ("integer", [1, 2]),
        "a": ("number", [0.5, 1234.25]),
        "b": ("number", [0.5, 1.4]),
        "c": ("text", ["12", "1.400"]),
        "d": ("text", ["12", "1,400"]),
    }


def test_a_workbook_keeps_its_types(tmp_path):
    columns = {"n": [1, 2], "x": [1, 0.5], "open": [True, False], "code": ["007", "8"]}
    columns |= {"factor": [1.234, 2.345], "typed": ["12", "1.400"]}
    columns |= {"day": [DAY, DAY], "at": [NOON, NOON.replace(hour=0)]}
    frame = pd.DataFrame({"id": ["a", "b"], "year": 2000, **columns})
    frame.to_excel(tmp_path / "p.xlsx", index=False)
    words = ["integer", "number", "boolean", "text", "number", "text", "date", "timestamp"]
    assert list(own(load(tmp_path / "p.xlsx")).values()) == list(
        zip(words, columns.values(), strict=True)
    )


TYPED = {
    "small": (pa.array([1, None], pa.int8()), "integer", [1, None]),
    "unsigned": (pa.array([1, 2], pa.uint64()), "integer", [1, 2]),
    "huge": (pa.array([1, 2**63], pa.uint64()), "JSON text", ["1", str(2**63)]),
    "whole": (pa.array([2.0, np.nan], pa.float32()), "number", [2.0, None]),
    "digits": (pa.array(["1", " 2"], pa.large_string()), "text", ["1", " 2"]),
    "class": (pa.array(["x", None]).dictionary_encode(), "text", ["x", None]),
    "day": (pa.array([DAY, None], pa.date64()), "date", [DAY, None]),
    "at": (pa.array([NOON, None], pa.timestamp("ns")), "timestamp", [NOON, None]),
    "zoned": (
        pa.array([UTC_NOON, None], pa.timestamp("ms", "Asia/Tokyo")),
        "UTC timestamp",
        [UTC_NOON, None],
    ),
    "tags": (pa.array([["x"], []]), "list of text", [["x"], []]),
    "days": (pa.array([[DAY], None]), "list of date", [[DAY], None]),
    "vector": (pa.array([[1], [2]], pa.list_(pa.float32(), 1)), "list of number", [[1.0], [2.0]]),
    "gaps": (pa.array([[1.5], [np.nan]]), "JSON text", ["[1.5]", "[null]"]),
    "nested": (pa.array([{"k": [1]}, None]), "JSON text", ['{"k": [1]}', None]),
    "price": (pa.array([Decimal("1.10"), None]), "JSON text", ["1.10", None]),
    "nothing": (pa.nulls(2), "text", [None, None]),
}


@pytest.mark.parametrize("stored", [True, False])
def test_typed_tables_keep_their_types(tmp_path, stored):
    table = pa.table({"id": ["a", "b"], "year": [1999, 2000]} | {k: v[0] for k, v in TYPED.items()})
    write_tables([table], table.schema, tmp_path / "p.parquet")
    result = load(tmp_path / "p.parquet" if stored else table)
    assert own(result) == {name: expected[1:] for name, expected in TYPED.items()}


def test_repeated_records_take_the_first_value_of_each_column(tmp_path):
    result = load(write(tmp_path / "p", "id,year,n,tag\na,2000,,x\nb,2001,1,\na,2000,2,y\n"))
    assert own(result) == {"n": ("integer", [2, 1]), "tag": ("text", ["x", None])}


def test_names_that_clash_repeat_or_are_missing(tmp_path):
    header = 'id,year,citations,user_citations,Corpus,note,note,note_2,,a `b`: "c",place,key,'
    rows = [f"{id_},2000,{','.join(map(str, range(10)))}," for id_ in "ab"]
    links = write(tmp_path / "c", "citing,cited,weight\nb,a,1\n")
    result = load(write(tmp_path / "p", "\n".join([header, *rows])), links)
    assert result.report["renamed_columns"] == {
        "citations": "user_citations_2",
        "Corpus": "user_Corpus",
        "note (column 7)": "note_3",
        "column 9": "column_9",
    }
    assert list(own(result)) == [
        *("user_citations_2", "user_citations", "user_Corpus", "note", "note_3", "note_2"),
        *("column_9", 'a `b`: "c"', "place", "key"),
    ]
    assert [values[0] for _, values in own(result).values()] == list(range(10))
    assert result.report["ignored_columns"] == ["weight"]


def test_columns_past_the_limit_are_reported():
    wide = {f"x{n}": n for n in range(MOST_OWN_COLUMNS + 2)}
    report = load(pd.DataFrame({"id": ["a", "b", "a"], "year": 2000, **wide})).report
    assert [*report["own_columns"], *report["ignored_columns"]] == list(wide)
    assert len(report["ignored_columns"]) == 2


def test_frames_of_any_dtypes():
    publications = pd.DataFrame(
        {
            "year": [1990, "1991", 1992.0, None],
            "venue": pd.Categorical(["J", None, "J", "K"]),
            "authors": [["A", None, "B"], "C; D", np.nan, None],
            "mixed": [1, "x", {"k": np.int64(2)}, np.nan],
            "rank": pd.Categorical([3, 1, None, 3]),
            "count": pd.array([1, None, 3, 4], "Int64"),
            7: [True, None, False, True],
        },
        index=pd.Index([1.0, 2.0, 1e15, np.nan], name="paper_id"),
    )
    before = publications.copy()
    result = load(publications, pd.DataFrame([[2, "1"], [10**15, 2.0], [0, 1]]))
    assert result.citations == {("2", "1"), (str(10**15), "2")}
    assert list(result.column("year").values()) == [1990, 1991, 1992]
    assert list(result.column("venue").values()) == ["J", None, "J"]
    assert list(result.column("authors").values()) == [["A", "B"], ["C", "D"], None]
    assert own(result) == {
        "mixed": ("JSON text", ["1", '"x"', '{"k": 2}']),
        "rank": ("integer", [3, 1, None]),
        "count": ("integer", [1, None, 3]),
        "7": ("boolean", [True, None, False]),
    }
    [example] = result.report["examples"]["malformed_rows"]
    assert (example["file"], example["row"]) == ("the publications DataFrame", 4)
    assert result.unresolved == [("0", "1")]
    pd.testing.assert_frame_equal(publications, before)


@pytest.mark.parametrize(
    ("format", "given", "message"),
    [
        ("table", pd.DataFrame({"id": ["a"]}), "year column in the publications DataFrame"),
        ("table", pd.DataFrame({"id": [], "year": []}), "no publications"),
        ("table", pa.table({"id": [{"k": 1}], "year": [2000]}), "'id' of the pub.*Make it text"),
        ("table", [{"id": "a"}], "Cannot load a list"),
        ("cap", LINKS, "Load DataFrames as a table"),
    ],
)
def test_frames_that_cannot_be_loaded(format, given, message):
    with pytest.raises(CitedynError, match=message):
        staged(format, given, LINKS)


def exported(folder, suffix, publications, pairs):
    links = pa.table(list(zip(*pairs, strict=True)), names=["citing", "cited"])
    paths = folder / f"p{suffix}", folder / f"c{suffix}"
    for table, path in zip((publications, links), paths, strict=True):
        write_tables([table], table.schema, path)
    return paths


def standard(ids, titles):
    return {
        "id": ids,
        "year": pa.array(range(2000, 2000 + len(ids)), pa.int32()),
        "date": pa.nulls(len(ids), pa.string()),
        "title": titles,
        "venue": titles,
        "field": pa.nulls(len(ids), pa.string()),
        "authors": [["Gödel; K.", '"B", b'], *[None] * (len(ids) - 1)],
    }


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_an_export_loads_again_without_what_we_derived(tmp_path, suffix):
    ids = ["-a", '@b,"c"', 'd"e']
    kept = standard(ids, ["=1+1", "'Tis\nso", "C"]) | {
        "zip": ["12", None, "34"],
        "topic": ["+x", " NA", "NA"],
        "user_citations": [2**62, -1, None],
        "share": [0.1, -1e-300, 1e21],
        "open": [True, None, False],
        "day": [None, None, DAY],
        "at": [NOON, None, None],
        "zoned": [UTC_NOON, None, None],
        "tags": [["-x", "y"], [], None],
        "counts": [[1], None, [2, 3]],
    }
    derived = {"citations": [2, 1, 0], "references": [0, 1, 2], "ccm_embedding": [[0.5]] * 3}
    pairs = {(ids[1], ids[0]), (ids[2], ids[0]), (ids[2], ids[1])}
    result = load(*exported(tmp_path, suffix, pa.table(kept | derived), pairs))
    assert result.table.drop_columns("ordinal").to_pydict() == pa.table(kept).to_pydict()
    assert result.table.schema.types[1:] == pa.table(kept).schema.types
    assert (result.citations, result.counts) == (pairs, {})
    assert result.report["ignored_columns"] == list(derived)
    assert result.report["renamed_columns"] == {}


def test_a_count_of_citations_alone_is_the_users(tmp_path):
    table = pa.table(standard(["a", "b"], ["A", "B"]) | {"citations": [5, 6]})
    result = load(*exported(tmp_path, ".csv", table, [("b", "a")]))
    assert own(result) == {"user_citations": ("integer", [5, 6])}


def test_an_apostrophe_stays_in_a_table_that_is_no_export(tmp_path):
    paths = write(tmp_path / "p", "id,year\n'-a,2000\nb,2001"), write(tmp_path / "c", "b,'-a")
    assert load(*paths).citations == {("b", "'-a")}


@settings(max_examples=10)
@given(st.lists(st.text('a1 ,;"\\=-@', min_size=1).map("{}x".format), min_size=2, max_size=4))
def test_any_exported_text_comes_back(tmp_path_factory, texts):
    ids = [f"{text.strip()}{n}{text[:-1].strip()}" for n, text in enumerate(texts)]
    table = pa.table(standard(ids, ["T"] * len(ids)) | {"note": texts})
    pairs = {(id_, ids[0]) for id_ in ids[1:]}
    result = load(*exported(tmp_path_factory.mktemp("export"), ".csv", table, pairs))
    assert result.column("note") == dict(zip(ids, texts, strict=True))
    assert result.citations == pairs
