"""Publications exported from Dimensions for bibliometric mapping, as CSV or a workbook."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from citedyn.loaders.batches import Batch
from citedyn.loaders.downloads.reading import Work, described, read_tables
from citedyn.loaders.report import Report

SYSTEM = "science"

_COLUMNS = {
    "id": ("Publication ID",),
    "year": ("PubYear",),
    "date": ("Publication date",),
    "title": ("Title",),
    "venue": ("Source title", "Source title/Anthology title", "Anthology title"),
    "volume": ("Volume",),
    "page": ("Pagination",),
    "authors": ("Authors",),
    "doi": ("DOI",),
    "source_citations": ("Times cited",),
    "keywords": ("MeSH terms",),
    "institutions": (
        "Research Organizations - standardized",
        "Authors Affiliations - Name of Research organization",
    ),
    "institution_ids": ("GRID IDs",),
    "countries": (
        "Country of standardized research organization",
        "Country of Research organization",
        "Authors Affiliations - Country of Research organization",
    ),
    "references": ("Cited references",),
}
# A reference is `[authors]|[their ids]|source|year|volume|issue|pages|doi|id|times cited`.
# Its authors, and some DOIs, hold semicolons too.
_BETWEEN_REFERENCES = re.compile(r"(?<=[\d|]);\s?(?=[\[|]|$)")
_FIELDS = 10


def read(paths: Sequence[Path], report: Report, *, encoding: str = "utf-8") -> Iterator[Batch]:
    return read_tables("dimensions", _COLUMNS, _work, paths, report, encoding)


def _work(row: int, record: dict[str, str]) -> Work:
    publication = described(row, record) | {"page": _first_page(record["page"])}
    if len(publication["institution_ids"] or ()) != len(publication["institutions"] or ()):
        publication["institution_ids"] = None  # which belongs to which is unknown
    texts = filter(None, _BETWEEN_REFERENCES.split(record["references"]))
    return Work(publication, references=[_reference(text) for text in texts])


def _reference(text: str) -> dict[str, Any]:
    fields = [field.strip() for field in text.split("|")]
    ids = [field for field in reversed(fields) if re.match(r"pub\.\d+$|10\.\d+/", field)]
    if len(fields) < _FIELDS:
        return {"text": text, "ids": ids}
    authors, _, *venue, year, volume, _, pages, _, _, _ = fields
    return {
        "text": text,
        "ids": ids,
        "author": authors.strip("[]").split(";")[0],
        "venue": "|".join(venue),
        "year": year,
        "volume": volume,
        "page": _first_page(pages),
    }


def _first_page(pages: str) -> str | None:
    return pages.partition("-")[0] or None
