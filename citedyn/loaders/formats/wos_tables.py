"""Web of Science's tab-delimited text and workbooks, as records of its two-letter tags."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from citedyn.errors import CitedynError
from citedyn.loaders.downloads.rows import whole_references
from citedyn.loaders.downloads.signatures import HEADER_WITHIN_ROWS, HOW_TO_EXPORT
from citedyn.loaders.formats.wos_text import LISTS, NAMES, Record
from citedyn.loaders.report import Report
from citedyn.loaders.tables.columns import plain_name
from citedyn.loaders.tables.sheets import SAMPLE_ROWS, Row, Sheet, TextSheet, candidate_sheets

_TAGS = {plain_name(name): tag for tag, names in NAMES.items() for name in (tag, *names)}
_BRACKETED_NAMES = re.compile(r"\[[^\[\]]*\]")


def table_records(path: Path, encoding: str, name: Path, report: Report) -> Iterator[Record]:
    sheets = candidate_sheets(path, encoding)
    headed = [s for s in sheets if any(_tags(c) for _, c in islice(s.rows(), HEADER_WITHIN_ROWS))]
    if not headed:
        raise CitedynError(
            f"{name} is not an export from Web of Science: no record starts with PT, and no header "
            f"has UT. {HOW_TO_EXPORT['wos']}"
        )
    for sheet in headed[:1] if isinstance(headed[0], TextSheet) else headed:
        yield from _records(_rows(sheet), name, report)


def _rows(sheet: Sheet) -> Iterable[Row]:
    """Web of Science quotes no cells, so a title may start with a quote. Spreadsheets do quote."""
    if isinstance(sheet, TextSheet) and sheet.delimiter == "\t":
        cells = (cell for line in islice(sheet.lines(), SAMPLE_ROWS) for cell in line.split("\t"))
        quoted = [cell.strip() for cell in cells if cell.startswith('"')]
        is_csv = all(re.fullmatch(r'"([^"]|"")*+"?', cell) for cell in quoted)
        if not is_csv or not any(re.search('""|[,;]|^"UT"', cell) for cell in quoted):
            return enumerate((line.rstrip("\r\n").split("\t") for line in sheet.lines()), 1)
    return sheet.rows()


def _tags(cells: Sequence[str]) -> dict[str, int]:
    """The position of each tag, if the cells are a header."""
    if any(cell.isdecimal() for cell in cells):  # nearly every record, for its year
        return {}
    tags = {tag: at for at, cell in enumerate(cells) if (tag := _TAGS.get(plain_name(cell)))}
    return tags if "UT" in tags and len(tags) > 1 else {}


def _records(rows: Iterable[Row], name: Path, report: Report) -> Iterator[Record]:
    tags: dict[str, int] = {}
    width = 0
    for number, cells in rows:
        if header := _tags(cells):  # files that were joined have several
            tags, width = header, len(cells)
        elif not tags or not "".join(cells).strip():
            continue
        elif not _fits(cells, tags, width):
            report.note("malformed_rows", name, number, ", ".join(cells))
        else:
            record = {tag: cells[at] for tag, at in tags.items() if at < len(cells)}
            record["CR"] = whole_references(
                record.get("CR", ""), record["UT"], name, number, report
            )
            record["C1"] = _BRACKETED_NAMES.sub("", record.get("C1", ""))
            for tag in record.keys() & LISTS:
                record[tag] = record[tag].replace("\n", " ").replace("; ", "\n")
            yield number, record


def _fits(cells: Sequence[str], tags: dict[str, int], width: int) -> bool:
    """A stray or a lost separator moves other text under UT."""
    is_whole = len(cells) > tags["UT"] and not "".join(cells[width:]).strip()
    return is_whole and bool(re.fullmatch(r"\s*([A-Z]+:\S+|\w{15})\s*", cells[tags["UT"]]))
