"""Scholarly works exported from Lens as CSV, each with the Lens ids that it cites."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from citedyn.loaders.batches import Batch
from citedyn.loaders.downloads.reading import Work, described, issn, listed_ids, read_tables
from citedyn.loaders.report import Report

SYSTEM = "science"

_COLUMNS = {
    "id": ("Lens ID",),
    "year": ("Publication Year", "Date Published"),
    "date": ("Date Published",),
    "title": ("Title",),
    "venue": ("Source Title",),
    "venue_id": ("ISSNs",),
    "authors": ("Author/s",),
    "doi": ("DOI",),
    "source_citations": ("Citing Works Count",),
    "keywords": ("Keywords", "Fields of Study"),
    "references": ("References",),
}


def read(paths: Sequence[Path], report: Report, *, encoding: str = "utf-8") -> Iterator[Batch]:
    return read_tables("lens", _COLUMNS, _work, paths, report, encoding)


def _work(row: int, record: dict[str, str]) -> Work:
    publication = described(row, record) | {"venue_id": issn(record["venue_id"])}
    return Work(publication, cited=listed_ids(record["references"]))
