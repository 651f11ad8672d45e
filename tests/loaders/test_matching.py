"""The rules by which a described reference finds its record, and outside works."""

import lzma
import random
import shutil
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from benchmarks.corpora import DATA
from benchmarks.matching import without_dois
from citedyn.loaders.batches import Batch
from citedyn.loaders.formats.wos_references import parse_references
from citedyn.loaders.report import Report
from citedyn.loaders.slices import WHOLE, Slice
from citedyn.loaders.staging import stage, stage_batches
from citedyn.platform.staged import OUTSIDE_REFERENCES, OUTSIDE_WORKS, Base
from tests.loaders.releases import write
from tests.loaders.staged import staged

FILE = Path("export")
WALLS = "Mosses on the dry stone walls of Yorkshire, part I"


def work(id_, author, year, volume=None, page=None, venue="Journal of Moss Science", **others):
    given = {"volume": volume, "page": page, "venue": venue}
    return {"id": id_, "authors": [author], "year": str(year), **given, **others}


WORKS = [
    work("alder", "Alder, Ann", 2001, "3", "10", last_page="19", doi="10.1/A", title=WALLS),
    work("merwe", "Nikolaas van der Merwe", 2002, "4", "e0123"),
    work("subias", "Montón Subías, Sandra", 2002, "4", "50"),
    work("twin 1", "Birch B.", 2003, "5", "1", doi="10.1/book"),
    work("twin 2", "Birch B.", 2003, "5", "30", doi="10.1/book", title="Introduction"),
    work("no volume", "Cedar, C", 2004, None, "38"),
]
# A reference, the record that it must find or None, and perhaps its title.
REFERENCES = [
    ("[Anonymous], DOI https://doi.org/10.1/a.", "alder"),
    ("ALDER A, 2001, J MOSS SCI, V03, P10", "alder"),
    ("Alder Ann., 2001, JMS, V3, P10, DOI 10.9/a-second-doi", "alder"),
    ("Adler A, 2001, J MOSS SCI, V3, P10", "alder"),
    ("Alder A, 2000, J MOSS SCI, V3, P10", "alder"),
    ("[Anonymous], 2001, J MOSS SCI, V3, P10", "alder"),
    ("Alder A, 2001, J MOSS SCI, V3", "alder"),
    ("Alder A, 2001, J MOSS SCI, V3, P19", "alder"),
    ("VANDERMERWE NJ, 2002, J MOSS SCI, V4, P123", "merwe"),
    ("Subias SM, 2002, J MOSS SCI, V4, P50", "subias"),
    ("Birch B, 2003, J MOSS SCI, V5, P30, DOI 10.1/book", "twin 2"),
    ("Cedar C, 2004, J MOSS SCI, V59, P38", "no volume"),
    ("Alder A., 2001, ", "alder", WALLS.upper()),
    ("Alder A., 2001, J MOSS SCI", "alder", WALLS.replace("Yorkshire", "Yorkshir")),
    ("Alder A., 2001, J MOSS SCI, V3", None, WALLS + "I"),
    ("Alder A., 2001, J MOSS SCI, V3", None, "Lichens of the coast and of the hills"),
    ("Alder A., 2000, P MOSS CONF, V9, P77", None, WALLS),
    ("Birch B., 2003, ", None, "Introduction"),
    ("Alder A, 2001, J MOSS SCI, V3, P20", None),
    ("Alder A, 2001, J MOSS SCI", None),
    ("Alder Z, 2001, J MOSS SCI, V3", None),
    ("Alder A, 2001, J MOSS SCI REP, V3", None),
    ("Alder A, 2001, J MOSS SCI, V3, DOI 10.1/her-other-paper", None),
    ("Elm E, 2001, J MOSS SCI, V3, P10", None),
    ("[Anonymous], 2001, J FERN RES, V3, P10", None),
    ("Elm E, 1976, A History of Metallurgy, DOI 10.1/a", None),
    ("Birch B, 2003, J MOSS SCI, V5", None),
    ("Birch B, 2003, MOSS BOOK, DOI 10.1/book", None),
]


def batches(references, works=WORKS):
    """Each (citer, text, title) comes from a publication of 2010."""
    citers, texts, titles = zip(*references, strict=True)
    parts = parse_references(pa.array(texts)) | {"title": pa.array(titles, pa.string())}
    return [
        Batch.of("publications", FILE, [*works, *({"id": c, "year": "2010"} for c in set(citers))]),
        Batch("references", FILE, pa.table({"citing": citers, **parts})),
    ]


class Loaded:
    """A corpus after each load, with its outside works as {id: (year, title, citers)}."""

    def __init__(self, folder=None):
        self.folder, self.years, self.citations, self.base = folder, {}, set(), None

    def add(self, staging):
        with staging as result:
            rows = parquet.read_table(result.publications).to_pylist()
            self.years |= {row["id"]: row["year"] or 0 for row in rows}
            ids, self.report, self.outside = list(self.years), result.report, {}
            pairs = parquet.read_table(result.citations).to_pylist()
            self.citations |= {(ids[pair["citing"]], ids[pair["cited"]]) for pair in pairs}
            if result.outside_works:
                self._read_outside(result, ids)
            if self.folder:
                kept = result.unresolved and shutil.copy(result.unresolved, self.folder / "kept")
                self.base = Base(pa.array(ids), np.array(list(self.years.values())), kept)
        return self

    def _read_outside(self, result, ids):
        works, pairs = map(parquet.read_table, (result.outside_works, result.outside_references))
        assert (works.schema, pairs.schema) == (OUTSIDE_WORKS, OUTSIDE_REFERENCES)
        names = works["id"].to_pylist()
        self.outside = {w["id"]: (w["year"], w["title"], set()) for w in works.to_pylist()}
        for pair in pairs.to_pylist():
            self.outside[names[pair["work"]]][2].add(ids[pair["citing"]])
        assert names == sorted(set(names)) and len(names) == self.report["outside_works"]
        total = sum(len(citers) for *_, citers in self.outside.values())
        assert total == len(pairs) == self.report["outside_references"]


def load(given, part=WHOLE, **options):
    return Loaded().add(stage_batches(given, Report(), part, **options))


@pytest.fixture(scope="module")
def matched():
    return load(batches([(f"c{n}", r[0], (*r, None)[2]) for n, r in enumerate(REFERENCES)]))


@pytest.mark.parametrize("number", range(len(REFERENCES)))
def test_a_reference_finds_its_record_or_none(matched, number):
    assert dict(matched.citations).get(f"c{number}") == REFERENCES[number][1]


def test_the_report_accounts_for_every_reference(matched):
    assert matched.report["matched_references"] == {
        "identifier": 1,
        "author_year_volume_page": 6,
        "title": 1,
        "source_volume_page": 2,
        "similar_title": 1,
        "author_year_source_volume": 1,
        "author_year_source_page": 1,
        "page_within_article": 1,
    }
    counts = matched.report["counts"]
    assert (counts["ambiguous_references"], counts["unmatched_references"]) == (2, 12)
    assert matched.report["references"] == len(REFERENCES)


def test_a_doi_is_an_alias_unless_it_is_shared():
    cited = [("merwe", "doi:10.1/a"), ("no volume", "10.1/book"), ("subias", "10.1/BOOK")]
    pairs = [{"citing": citing, "cited": id_} for citing, id_ in cited]
    result = load([Batch.of("publications", FILE, WORKS), Batch.of("citations", FILE, pairs)])
    assert (result.citations, result.outside) == ({("merwe", "alder")}, {})
    counts = result.report["counts"]
    assert (counts["ambiguous_references"], counts["citations_with_unknown_ids"]) == (2, 0)


REIMER = "Reimer PJ, 2013, RADIOCARBON, V55, P1869"
BONES = "Binford L.R., 1981, Bones: Ancient Men and Modern Myths"
SPELLINGS = {
    "10.2/cal": [
        *[REIMER] * 3,
        *[f"{REIMER}, DOI 10.2/CAL"] * 2,
        "Reimer P., 2013, Radiocarbon, V55, P1869, DOI 10.2/mistyped",
        "Riemer P, 2013, RADIOCARBON, DOI 10.2/cal",
    ],
    "binford-l-1981-bon-anc-m": [
        BONES,
        BONES,
        "BINFORD LR, 1981, BONES ANC MEN MODERN",
        "Binford Lewis R., 1981, Bones Ancient, DOI 10.2/cal",
    ],
    "anonymous-2000-lancet-v7-p8": ["[Anonymous], 2000, LANCET, V7, P8"] * 2,
    None: [
        *["[Anonymous], 1999, NY TIMES", "Elm E, 2005, COMMUNICATION", "Elm E, THESIS"] * 2,
        *["Birch B, 2003, J MOSS SCI, V5", "Alder A, 2001, J MOSS SCI, V3, P10"] * 2,
        "Reimer PJ, 2013, RADIOCARBON, V55, P1923",
        "Binford S., 1981, Bones: Ancient Men",
        "Binford L.R., 1981, Bones: Ancient Dogs",
    ],
}


@pytest.mark.parametrize("seed", range(2))
def test_spellings_merge_whatever_their_order(seed):
    cited = [(f"{w} {n}", t, None) for w, texts in SPELLINGS.items() for n, t in enumerate(texts)]
    cited += [("twice", "Fir F, 1990, FERNS", None), ("twice", "Fir F., 1990, Ferns", None)]
    random.Random(seed).shuffle(cited)
    result = load(batches(cited))
    assert {id_: citers for id_, (*_, citers) in result.outside.items()} == {
        id_: {f"{id_} {n}" for n in range(len(texts))} for id_, texts in SPELLINGS.items() if id_
    }
    assert result.report["most_cited_outside"][:2] == [
        {"id": "10.2/cal", "title": REIMER, "year": 2013, "citations": 7},
        {"id": "binford-l-1981-bon-anc-m", "title": BONES, "year": 1981, "citations": 4},
    ]


def by_id(works, pairs):
    citations = [dict(zip(("citing", "cited"), p.split(">"), strict=True)) for p in pairs.split()]
    return [Batch.of("publications", FILE, works), Batch.of("citations", FILE, citations)]


def test_a_slice_names_what_it_left_out_even_after_an_addition(tmp_path):
    first = by_id(WORKS, "merwe>alder subias>merwe merwe>x subias>x merwe>y alder>y")
    result = Loaded(tmp_path).add(stage_batches(first, Report(), Slice(2002)))
    assert result.outside == {"x": (None, None, {"merwe", "subias"})}
    assert load(first, Slice(2002), outside=False).outside == {}
    second = by_id([work("x", "Fir, F", 1990), work("new", "Fir, F", 2020)], "new>alder")
    result.add(stage_batches(second, Report(), base=result.base))
    assert result.outside == {"alder": (2001, WALLS, {"merwe", "new"})}


def test_a_described_record_outside_the_slice_keeps_its_id():
    cited = [("a", REFERENCES[0][0], None), ("b", REFERENCES[1][0], None)]
    result = load(batches([*cited, ("a", REFERENCES[8][0], None)]), Slice(2002))
    assert result.outside == {"alder": (2001, WALLS, {"a", "b"})}


@pytest.fixture(scope="module")
def export():
    return lzma.decompress((DATA / "exports/wos/bit-pattern.txt.xz").read_bytes()).decode()


def test_an_export_in_steps_equals_the_whole(export, tmp_path):
    records = [f"{text}\nER\n" for text in export.split("\nER\n")[:-1]]
    whole = Loaded().add(stage("wos", [write(tmp_path / "whole.txt", export)]))
    steps = Loaded(tmp_path)
    for part in (records[150:300], records[:200], records[280:]):
        steps.add(stage("wos", [write(tmp_path / "part.txt", "".join(part))], base=steps.base))
    assert len(whole.citations) > 900 and len(whole.outside) > 1000
    assert (steps.years, steps.citations) == (whole.years, whole.citations)
    assert steps.outside == whole.outside
    assert steps.report["unresolved"] == whole.report["unresolved"]


def test_descriptions_find_what_dois_find(export, tmp_path):
    truth, found = (
        staged("wos", write(tmp_path / "a.txt", text)).citations
        for text in (export, without_dois(export))
    )
    assert len(truth & found) > 0.98 * max(len(truth), len(found))


def test_likely_duplicates_are_named_and_kept():
    folder = DATA / "cases/duplicate-records"
    result = staged("table", folder / "papers.csv", folder / "links.csv")
    [example] = result.report["examples"]["likely_duplicate_publications"]
    assert (example["value"], len(result.publications)) == ("2 repeats 1: Alder v. Birch", 4)
