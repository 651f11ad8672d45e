"""A citation graph written out in the layouts of two publishers, for tests and benchmarks.

A writer takes a folder, a table of publications (`id`, `year`, `date`, `title`, `venue`, `field`)
and a table of citations (`citing`, `cited`) as positions in it.
"""

import gzip
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from citedyn.platform.network import Network

_PART_ROWS = 500_000
_VOCABULARY = 20_000
_TITLE_WORDS = 6


def describe(corpus: Network, seed: int = 0) -> tuple[pa.Table, pa.Table]:
    """Give a generated corpus ids in no order, dates, titles, courts and jurisdictions."""
    rng, size = np.random.default_rng(seed), corpus.size
    letters = rng.integers(ord("a"), ord("z") + 1, (_VOCABULARY, 8), dtype=np.uint8)
    vocabulary = pa.array([word[: 4 + word[0] % 5].tobytes().decode() for word in letters])
    words = (_VOCABULARY ** rng.random((_TITLE_WORDS, size))).astype(int) - 1  # Zipf's law
    days = (corpus.years - 1970).astype("datetime64[Y]") + rng.integers(365, size=size).astype(
        "timedelta64[D]"
    )
    publications = {
        "id": _text(4_000_000 + rng.permutation(size)),
        "year": corpus.years,
        "date": _text(days),
        "title": pc.binary_join_element_wise(*(vocabulary.take(word) for word in words), " "),
        "venue": pc.binary_join_element_wise("Court", _text(rng.integers(400, size=size)), " "),
        "field": pc.binary_join_element_wise("State", _text(rng.integers(50, size=size)), " "),
    }
    return pa.table(publications), pa.table({"citing": corpus.citing, "cited": corpus.cited})


def write_cap(folder: Path, publications: pa.Table, citations: pa.Table) -> None:
    ids = publications["id"].combine_chunks()
    metadata = {
        "id": ids,
        "frontend_url": pc.binary_join_element_wise("https://cite.case.law/us/1", ids, "", "/"),
        "jurisdiction__name": publications["field"],
        "jurisdiction_id": 39,
        "court__name_abbreviation": publications["venue"],
        "court_id": 9009,
        "reporter__short_name": "U.S.",
        "reporter_id": 983,
        "name_abbreviation": publications["title"],
        "decision_date_original": publications["date"],
        "cites": "1 U.S. 1; 1 L. Ed. 1",
    }
    with gzip.open(folder / "metadata.csv.gz", "wb", compresslevel=1) as file:
        _write_csv(file, [_table(metadata)], ",")
    citations = citations.sort_by("citing")
    citing, starts = np.unique(citations["citing"], return_index=True)
    cited = ids.take(citations["cited"].combine_chunks())
    lists = pa.ListArray.from_arrays(np.append(starts, len(cited)).astype(np.int32), cited)
    lines = pc.binary_join_element_wise(ids.take(citing), pc.binary_join(lists, ","), ",")
    with gzip.open(folder / "citations.csv.gz", "wt", compresslevel=1) as text:
        for start in range(0, len(lines), _PART_ROWS):
            text.write("\r\n".join([*lines[start : start + _PART_ROWS].to_pylist(), ""]))


def write_patentsview(folder: Path, publications: pa.Table, citations: pa.Table) -> None:
    """Patents from before 1976 appear only where they are cited, as in the real release."""
    ids, dates = publications["id"].combine_chunks(), publications["date"].combine_chunks()
    listed = publications.filter(pc.greater_equal(publications["year"], 1976))
    patents = {
        "patent_id": listed["id"],
        "patent_type": "utility",
        "patent_date": listed["date"],
        "patent_title": listed["title"],
        "wipo_kind": "B2",
        "num_claims": 20,
        "withdrawn": 0,
        "filename": "ipg180619.xml",
    }
    categories = pa.array(["cited by examiner", "cited by applicant"])

    def citation_parts() -> Iterator[pa.Table]:
        for part in citations.to_batches(_PART_ROWS):
            turn = np.arange(len(part))
            yield _table(
                {
                    "patent_id": ids.take(part["citing"]),
                    "citation_sequence": turn % 20,
                    "citation_patent_id": ids.take(part["cited"]),
                    "citation_date": dates.take(part["cited"]),
                    "record_name": "Smith et al.",
                    "wipo_kind": "A",
                    "citation_category": categories.take(turn % 2),
                }
            )

    for name, parts in (
        ("g_patent", [_table(patents)]),
        ("g_us_patent_citation", citation_parts()),
    ):
        with (
            zipfile.ZipFile(folder / f"{name}.tsv.zip", "w", zipfile.ZIP_DEFLATED, True, 1) as zip_,
            zip_.open(f"{name}.tsv", "w", force_zip64=True) as file,
        ):
            _write_csv(file, parts, "\t")


def _text(values: np.ndarray) -> pa.Array:
    return pa.array(values).cast(pa.string())


def _table(columns: dict) -> pa.Table:
    """A single value fills its column."""
    size = len(next(iter(columns.values())))
    return pa.table(
        {
            name: pa.repeat(values, size) if isinstance(values, str | int) else values
            for name, values in columns.items()
        }
    )


def _write_csv(file: IO[bytes], parts: Iterable[pa.Table], delimiter: str) -> None:
    for index, part in enumerate(parts):
        csv.write_csv(part, file, csv.WriteOptions(include_header=not index, delimiter=delimiter))
