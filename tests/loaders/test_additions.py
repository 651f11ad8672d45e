"""References without a target, and files that are added to a stored corpus."""

import shutil

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from citedyn import CitedynError
from citedyn.loaders.batches import Batch
from citedyn.loaders.report import Report
from citedyn.loaders.slices import WHOLE, Slice
from citedyn.loaders.staging import stage, stage_batches
from citedyn.platform.staged import Base
from tests.loaders import releases
from tests.loaders.releases import LAYOUTS, write
from tests.loaders.staged import staged, unresolved_pairs


class Shelf:
    """Keeps what is staged, as a store does."""

    def __init__(self, folder):
        self.file, self.years, self.citations = folder / "kept.parquet", {}, set()
        self.unresolved, self.own = [], {}

    @property
    def base(self):
        if not self.years:
            return None
        ids, years = pa.array(list(self.years)), np.array(list(self.years.values()))
        return Base(ids, years, self.file if self.unresolved else None, self.own)

    def add(self, *paths, format="table", part=WHOLE, **options):
        return self.keep(stage(format, paths, part, base=self.base, **options))

    def keep(self, staging):
        with staging as result:
            self.rows = parquet.read_table(result.publications).to_pylist()
            for row in self.rows:
                self.years[row["id"]] = row["year"] or self.years.get(row["id"], 0)
            ids = list(self.years)
            assert all(ids[row["ordinal"]] == row["id"] for row in self.rows)
            pairs = parquet.read_table(result.citations).to_pylist()
            self.added = {(ids[pair["citing"]], ids[pair["cited"]]) for pair in pairs}
            assert len(self.added) == len(pairs) == result.report["citations"]
            self.citations |= self.added
            self.unresolved = unresolved_pairs(result)
            schema = parquet.read_schema(result.publications)
            self.own |= {name: schema.field(name).type for name in result.report["own_columns"]}
            if result.unresolved:
                shutil.copy(result.unresolved, self.file)
            return result.report


def papers(**years):
    return pd.DataFrame({"id": list(years), "year": list(years.values())})


def links(text):
    return pd.DataFrame([pair.split(">") for pair in text.split()], columns=["citing", "cited"])


def counts(report):
    return {name: count for name, count in report["counts"].items() if count}


@pytest.fixture
def shelf(tmp_path):
    shelf = Shelf(tmp_path)
    first = papers(**{"10.1/Ab": 1990, "b": 1995}).assign(field="F", topic="T")
    shelf.add(first, links("b>10.1/ab b>c b>c 10.1/AB>z y>b y>z"))
    return shelf


def test_references_without_a_target_are_kept_once(shelf):
    assert shelf.unresolved == [("10.1/Ab", "z"), ("b", "c"), ("y", "b"), ("y", "z")]
    assert parquet.read_metadata(shelf.file).row_group(0).column(0).compression == "ZSTD"


def test_a_slice_keeps_only_the_references_that_it_makes():
    tables = papers(a=1990, b=1995, c=2000), links("b>a b>c b>z c>a y>a")
    result = staged("table", *tables, part=Slice(last_year=1995))
    assert result.unresolved == [("b", "c"), ("b", "z")]


def test_an_addition_links_to_both_sides(shelf):
    added = papers(**{"https://doi.org/10.1/aB": 1991, "d": 2001, "c": 1993})
    report = shelf.add(added, links("d>b d>c d>x b>10.1/AB b>c"))
    assert {row["ordinal"]: row["id"] for row in shelf.rows} == {0: "10.1/Ab", 2: "c", 3: "d"}
    assert shelf.added == {("d", "b"), ("d", "c"), ("b", "10.1/Ab"), ("b", "c")}
    assert shelf.unresolved == [("10.1/Ab", "z"), ("d", "x"), ("y", "b"), ("y", "z")]
    assert counts(report) == {"citations_with_unknown_ids": 1}
    assert report["linked_earlier_references"] == 1


@pytest.mark.parametrize("second", [None, "", "citing,cited\n", pd.DataFrame()])
def test_publications_alone_link_what_waited_for_them(shelf, tmp_path, second):
    paths = [write(tmp_path / "p.csv", "id,year\nc,2005\nz,2006\ny,2002\n")]
    if second is not None:
        paths.append(write(tmp_path / "c.csv", second) if isinstance(second, str) else second)
    report = shelf.add(*paths)
    assert shelf.added == {("10.1/Ab", "z"), ("b", "c"), ("y", "b"), ("y", "z")}
    assert (report["linked_earlier_references"], report["unresolved"]) == (4, 0)
    assert counts(report) == {"citations_to_later_year": 3}


@pytest.mark.parametrize("header", ["citing,cited\n", "", "paper_id,cited_paper_id\n"])
def test_citations_alone(shelf, tmp_path, header):
    report = shelf.add(write(tmp_path / "c.csv", f"{header}10.1/ab,b\n"))
    assert (shelf.rows, shelf.added) == ([], {("10.1/Ab", "b")})
    assert counts(report) == {"citations_to_later_year": 1}


@pytest.mark.parametrize(("column", "value"), [("grade", 4), ("source", 4), ("topic", "4")])
def test_a_correction_needs_no_year(shelf, tmp_path, column, value):
    report = shelf.add(write(tmp_path / "p.csv", f"id,{column}\nb,4\n"))
    [row] = shelf.rows
    assert (row["ordinal"], row["year"], row["field"], row[column]) == (1, None, None, value)
    assert (counts(report), report["unresolved"]) == ({}, 4)


def test_one_workbook_adds_both_of_its_tables(shelf, tmp_path):
    with pd.ExcelWriter(tmp_path / "new.xlsx") as book:
        links("d>b").to_excel(book, sheet_name="links", index=False)
        papers(d=2001).to_excel(book, sheet_name="papers", index=False)
    shelf.add(tmp_path / "new.xlsx")
    assert shelf.added == {("d", "b")}


def test_additions_that_cannot_be_right(shelf, tmp_path):
    with pytest.raises(CitedynError, match="no publications and no citations"):
        shelf.add(write(tmp_path / "empty.csv", ""))
    with pytest.raises(CitedynError, match="look swapped"):
        shelf.add(papers(d=2001, e=2002), links("b>d b>e d>e"))


def test_a_fallback_never_overrides_a_stored_publication(shelf, tmp_path):
    kinds = {
        "fallbacks": [{"id": "b", "year": "1900"}, {"id": "c", "year": "1901", "cited_by": "b"}],
        "citations": [{"citing": "old b", "cited": "10.1/ab"}],
        "aliases": [{"alias": "old b", "id": "b"}],
        "sources": [{"paper": "b", "source": "c", "origin": "rule"}],
    }
    batches = [Batch.of(kind, tmp_path / kind, rows) for kind, rows in kinds.items()]
    report = shelf.keep(stage_batches(batches, Report(), base=shelf.base))
    assert shelf.years == {"10.1/Ab": 1990, "b": 1995, "c": 1901}
    assert (shelf.added, report["sources"]) == ({("b", "10.1/Ab"), ("b", "c")}, 1)


def test_a_reference_between_opinions_is_kept_under_their_cases(tmp_path):
    result = staged("courtlistener", *releases.courtlistener(tmp_path), part=Slice(1981, 1981))
    assert result.unresolved == releases.PAIRS[:2]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_format_adds_up_to_the_whole(layout, tmp_path):
    format, writer, _ = LAYOUTS[layout]
    paths, shelf = writer(tmp_path), Shelf(tmp_path.parent)
    for part in (Slice(1981, 1985), Slice(last_year=1980), Slice(1986)):
        shelf.add(*paths, format=format, part=part)
    whole = staged(format, *paths)
    assert (shelf.years, shelf.citations) == (whole.column("year"), whole.citations)
    assert shelf.unresolved == []


@settings(max_examples=10)
@given(st.lists(st.tuples(*[st.sampled_from("abcdez")] * 2, st.integers(0, 2)), max_size=15))
def test_the_order_of_arrival_does_not_matter(tmp_path_factory, cited):
    cited, shelf = [("b", "a", 0), *cited], Shelf(tmp_path_factory.mktemp("shelf"))
    for step, ids in enumerate(("ab", "cb", "de")):
        text = " ".join(f"{a}>{b}" for a, b, when in cited if when == step)
        shelf.add(papers(**dict.fromkeys(ids, 2000)), links(text))
    assert shelf.citations == {(a, b) for a, b, _ in cited if a != b and "z" not in (a, b)}
    assert shelf.unresolved == sorted({(a, b) for a, b, _ in cited if "z" in (a, b)})
