"""What every load does with imperfect data, and with its scratch space."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citedyn import CitedynError
from citedyn.arguments import parse_years
from citedyn.loaders.batches import Batch
from citedyn.loaders.cleaning import citations as citations_module
from citedyn.loaders.report import Report
from citedyn.loaders.slices import Slice
from citedyn.loaders.staging import stage, stage_batches
from tests.loaders import releases
from tests.loaders.releases import IDS, write
from tests.loaders.staged import read_back, staged


def from_records(**kinds):
    batches = [Batch.of(kind, Path(kind), records) for kind, records in kinds.items()]
    with stage_batches(batches, Report()) as result:
        return read_back(result)


def test_the_report_gives_each_imperfection_with_its_row(tmp_path):
    publications = [
        "id,year,title,venue",
        'b,1990,"Two\nlines",',
        "a,1990,A,",
        "c,2000,C,",
        "b,1991,Again,Nature",  # line 6
        "u,,Undated,",
        "d,2001,An unquoted, comma,Science",
        ",2001,No id,",
        "alone,2005,,",
    ]
    citations = "c a|c b|c a|c c|c zz|a c|u a|c|zz a|b a".replace("|", "\n")
    result = staged(
        "table", write(tmp_path / "p", "\n".join(publications)), write(tmp_path / "c", citations)
    )
    assert list(result.publications) == ["a", "b", "c", "alone", "u"]
    merged = result.publications["b"]
    assert (merged["year"], merged["title"], merged["venue"]) == (1990, "Two\nlines", "Nature")
    assert result.citations == {("c", "a"), ("c", "b"), ("a", "c"), ("u", "a"), ("b", "a")}
    assert {name: result.rows_of(name) for name in result.counts} == {
        "duplicate_publications": [6],
        "undated_publications": [7],
        "malformed_rows": [8, 9, 8],
        "duplicate_citations": [3],
        "self_citations": [4],
        "citations_with_unknown_ids": [5, 9],
        "citations_to_later_year": [6],
    }
    assert result.counts == {name: len(result.rows_of(name)) for name in result.counts}
    assert result.report["examples"]["self_citations"] == [
        {"file": "c", "row": 4, "value": "c -> c"}
    ]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from("abcdz"), st.sampled_from("abcdz")), max_size=30))
def test_every_citation_is_kept_or_counted(pairs):
    pairs = [("b", "a"), *pairs]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(citations_module, "_BATCH_ROWS", 4)
        result = from_records(
            publications=[{"id": id_, "year": "2000"} for id_ in "abcd"],
            citations=[{"citing": a, "cited": b} for a, b in pairs],
        )
    assert result.citations == {(a, b) for a, b in pairs if a != b and "z" not in (a, b)}
    assert len(result.citations) + sum(result.counts.values()) == len(pairs)


def test_only_dois_match_in_any_case():
    result = from_records(
        publications=[{"id": id_, "year": "2000"} for id_ in ("10.1/Ab", "a", "A")],
        citations=[{"citing": "a", "cited": "10.1/aB"}, {"citing": "A", "cited": "a"}],
    )
    assert result.citations == {("a", "10.1/Ab"), ("A", "a")}


def test_fallbacks_and_sources():
    result = from_records(
        publications=[{"id": "a", "year": "1990", "title": "Real"}, {"id": "b", "year": "2000"}],
        fallbacks=[
            {"id": "a", "title": "As cited"},
            {"id": "r"},
            {"id": "r", "title": "Reference"},
        ],
        citations=[{"citing": "b", "cited": cited} for cited in "ar"],
        sources=[
            {"paper": "b", "source": source, "origin": origin, "score": 1.0, "row": row}
            for row, (source, origin) in enumerate(
                [("r", "annotated"), ("r", "rule"), ("z", "rule"), ("b", "rule")], 1
            )
        ],
    )
    assert result.column("title") == {"a": "Real", "b": None, "r": "Reference"}
    assert result.sources == [("b", "r", "annotated", 1.0)]
    faults = ("duplicate_sources", "sources_with_unknown_ids", "self_sources")
    assert [result.rows_of(fault) for fault in faults] == [[2], [3], [4]]


def test_a_slice_by_years(tmp_path):
    paths = releases.table(tmp_path)
    result = staged("table", *paths, part=Slice(1981, 1985))
    assert result.citations == {(IDS[2], IDS[1]), (IDS[3], IDS[2])}
    assert result.counts == {"publications_outside_slice": 4, "citations_outside_slice": 7}
    with pytest.raises(CitedynError, match="run from 1980 to 1995"):
        staged("table", *paths, part=Slice(2000))
    with pytest.raises(CitedynError, match="an end outside the slice"):
        staged("table", *paths, part=Slice(1991))


def test_spellings_of_years():
    spellings = ["1990-2010", "1990:", "-2010", "1990", 1990, (None, 2010)]
    ends = [(1990, 2010), (1990, None), (None, 2010), (1990, 1990), (1990, 1990), (None, 2010)]
    assert [parse_years(years) for years in spellings] == ends
    for wrong in ("90-10", "2010-1990", "-", "19902010"):
        with pytest.raises(CitedynError, match="Write"):
            parse_years(wrong)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.setenv("CITEDYN_HOME", str(tmp_path / "it's [a] home"))
    return tmp_path / "it's [a] home" / "staging"


def test_scratch_of_killed_loads_goes_and_that_of_live_ones_stays(tmp_path, scratch):
    paths = releases.table(tmp_path)
    with stage("table", paths) as live:
        write(scratch / "killed/raw_citations.parquet", "left behind")
        write(scratch / "killed.lock", "")
        staged("table", *paths)
        assert not (scratch / "killed").exists()
        assert live.citations.exists()
    assert list(scratch.iterdir()) == []


def test_no_room_for_scratch_files_is_one_message(tmp_path, scratch):
    resource = pytest.importorskip("resource")
    paths = releases.table(tmp_path)
    done = subprocess.run(
        [sys.executable, "-B", "-m", "citedyn", "load", "table", *paths, "--dry-run"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300)),
        capture_output=True,
        text=True,
    )
    assert done.stderr.startswith("Error: There is no room for the load's temporary files")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert list(scratch.iterdir()) == []
