"""A table of citations that a user gives along with an export."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from citedyn.errors import CitedynError
from citedyn.loaders.batches import Batch, without_point_zero
from citedyn.loaders.report import Report
from citedyn.loaders.tables.headers import Expected, kind_of
from citedyn.loaders.tables.user_tables import open_table

ANY_ENCODING = "latin-1"  # for a look at the headings, which are ASCII


def holds_citations(file: Path) -> bool:
    """Whether the header names the ends of citations, or else the rows are bare pairs."""
    with suppress(CitedynError):
        header = open_table(file, Expected("citations"), ANY_ENCODING).layout.header
        return list(header) == ["", ""] or kind_of(header) == "citations"
    return False


def read_citations(file: Path, report: Report) -> Iterator[Batch]:
    _, parts = open_table(file, Expected("citations"), "utf-8-sig").read({}, report)
    for rows in parts:
        yield Batch("citations", file, without_point_zero(rows, "citing", "cited"))
