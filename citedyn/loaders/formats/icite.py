"""Tables from the NIH's iCite, where each PubMed record has the PMIDs that it cites."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from citedyn.loaders.batches import Batch
from citedyn.loaders.downloads.reading import Work, described, listed_ids, read_tables
from citedyn.loaders.report import Report

SYSTEM = "science"

_COLUMNS = {
    "id": ("pmid",),
    "year": ("year", "Pub Year"),
    "title": ("title",),
    "venue": ("journal",),
    "authors": ("authors",),
    "doi": ("doi",),
    "source_citations": ("citation_count", "Total Citations"),
    "references": ("references",),
}
# As in "A B Makar, K E McMartin", but not in "Makar, A B" or before a "Jr".
_BETWEEN_AUTHORS = re.compile(r", (?=[^,]{0,80}[^\W\d]{2})(?!(?:Jr|Sr|II|III)\b)")


def read(paths: Sequence[Path], report: Report, *, encoding: str = "utf-8") -> Iterator[Batch]:
    return read_tables("icite", _COLUMNS, _work, paths, report, encoding)


def _work(row: int, record: dict[str, str]) -> Work:
    if ";" not in record["authors"]:
        record["authors"] = _BETWEEN_AUTHORS.sub(";", record["authors"])
    return Work(described(row, record), cited=listed_ids(record["references"]))
