"""The records of a one-table export: delimited text or a workbook, with a notice above or not."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from citedyn.errors import CitedynError
from citedyn.loaders.cleaning.cell_types import MISSING
from citedyn.loaders.downloads.signatures import HEADER_WITHIN_ROWS, export_of
from citedyn.loaders.report import Report
from citedyn.loaders.tables.columns import Synonyms, plain_name
from citedyn.loaders.tables.sheets import Sheet, TextSheet

# The number of a record's first line, and its text under our names. What it lacks is "".
Record = tuple[int, dict[str, str]]

_COUNT = re.compile(r"(\d{1,15})(?:[.,]00?)?|(\d{1,3}(?:\W\d{3}){1,3})")
_FULL_CELL = range(32_750, 32_768)  # Excel cuts text at, or a few characters before, 32,767


def table_records(
    sheets: Sequence[Sheet], name: Path, format: str, columns: Synonyms, report: Report
) -> Iterator[Record]:
    """Each of our columns is the first of its synonyms that is filled in the row."""
    headed = [(sheet, row) for sheet in sheets if (row := _header_row(sheet, columns))]
    if not headed:
        raise CitedynError(
            f"{name} is not {export_of(format).description}: it has no header with "
            f"{columns['id'][0]!r} and {columns['year'][0]!r}. Export it again with those."
        )
    for sheet, first in headed[:1] if isinstance(sheets[0], TextSheet) else headed:
        header: Sequence[str] = ()
        for number, cells in sheet.rows():
            if number < first or not any(cell.strip() for cell in cells):
                continue
            # Files that were joined have several headers, which need not agree.
            if not header or _is_header(cells, columns):
                header, positions = cells, _positions(cells, columns)
                if not positions["references"]:
                    raise export_of(format, has_references=False).refusal(name)
                used = {at for places in positions.values() for at in places}
                report.ignore(h.strip() for at, h in enumerate(header) if h and at not in used)
            elif len(cells) <= max(used) or any(cell.strip() for cell in cells[len(header) :]):
                report.note("malformed_rows", name, number, ", ".join(cells))
            else:
                record = {
                    column: next(filter(None, (cells[at].strip() for at in places)), "")
                    for column, places in positions.items()
                }
                yield number, _mended(record, name, number, report)


def report_unreadable_count(cell: str, name: Path, row: int, report: Report) -> None:
    if cell.strip() not in ("", *MISSING) and whole_number(cell) is None:
        report.note("unreadable_source_citations", name, row, cell)


def whole_number(cell: str) -> int | None:
    """A spreadsheet may have grouped its digits, or written it from a float.

    >>> [whole_number(cell) for cell in ("1,200", "1.200", "7.0", "7.5")]
    [1200, 1200, 7, None]
    """
    found = _COUNT.fullmatch(cell.strip())
    return int(re.sub(r"\D", "", found[1] or found[2])) if found else None


def whole_references(cell: str, id_: str, name: Path, row: int, report: Report) -> str:
    """Without the last one if Excel cut the cell, since what is left could be another work's."""
    if len(cell) not in _FULL_CELL:
        return cell
    report.note("reference_lists_cut_short", name, row, id_)
    return cell.rpartition(next((mark for mark in ("; ", ";") if mark in cell), " "))[0]


def _mended(record: dict[str, str], name: Path, row: int, report: Report) -> dict[str, str]:
    """Undo what a spreadsheet may have done to a record."""
    record["references"] = whole_references(record["references"], record["id"], name, row, report)
    record["authors"] = record["authors"].replace("\xa0", " ")
    for column in {"id", "year", "volume", "page"} & record.keys():
        text = unicodedata.normalize("NFKC", record[column])
        record[column] = re.sub(r"^(\d+)[.,]0{1,2}$", r"\1", text)  # written from floats
    report_unreadable_count(record["source_citations"], name, row, report)
    return record


def _header_row(sheet: Sheet, columns: Synonyms) -> int | None:
    rows = islice(sheet.rows(), HEADER_WITHIN_ROWS)
    return next((number for number, cells in rows if _is_header(cells, columns)), None)


def _is_header(cells: Sequence[str], columns: Synonyms) -> bool:
    if any(cell.isdecimal() for cell in cells):  # nearly every record, for its year
        return False
    positions = _positions(cells, columns)
    return bool(positions["id"] and positions["year"])


def _positions(header: Sequence[str], columns: Synonyms) -> dict[str, list[int]]:
    names = [plain_name(cell) for cell in header]
    return {
        column: [names.index(name) for name in map(plain_name, synonyms) if name in names]
        for column, synonyms in columns.items()
    }
