"""Finding the header among the rows of a text file or a workbook.

DuckDB's sniffer is no help here: it knows no space-separated edge lists, commented headers or
title rows as wide as the table, and it takes a first row of text ids for a header.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from citedyn.loaders.cleaning.dates import parse_date
from citedyn.loaders.tables.headers import (
    EmptyTableError,
    Expected,
    Layout,
    NoTableError,
    checked_layout,
    match_header,
    missing_columns,
)
from citedyn.loaders.tables.sheets import Row, Sheet, first_rows
from citedyn.loaders.tables.workbooks import Worksheet


def is_comment(cells: Sequence[str], width: int) -> bool:
    """A row such as `#12,1990` is data if it is as wide as the table."""
    first = cells[0].lstrip() if cells else ""
    return first[:1] in ("#", "%") and (len(cells) != width or not first[1:2].isalnum())


def find_layout(sheets: Sequence[Sheet], expected: Expected) -> tuple[Sheet, Layout]:
    """The first reading of a file that has a header; for citations, else a bare edge list."""
    samples = [(sheet, first_rows(sheet.rows())) for sheet in sheets]
    chosen, are_citations = expected.chosen, expected.kind == "citations"
    if are_citations:
        # One workbook can hold both tables, and ids beside years would pass for citations.
        others = [sample for sample in samples if not _lists_publications(*sample)]
        samples = others if any(_full_rows(rows) for _, rows in others) else samples
    numbered = bool(chosen) and all(name.isdecimal() for name in chosen.values())
    if not (are_citations and numbered):
        for sheet, rows in samples:
            if layout := _layout_under_header(rows, expected):
                return sheet, checked_layout(sheet.path, layout)
    sheet, rows = next((sample for sample in samples if _full_rows(sample[1])), samples[0])
    body = _full_rows(rows)
    if not body:
        is_empty = not any(_filled_width(cells) for _, rows in samples for _, cells in rows)
        error = EmptyTableError if is_empty else NoTableError
        raise error(f"{sheet.path} has no rows of two or more columns. Check the file.")
    if are_citations and (numbered or not chosen):
        if not chosen and _starts_with_row_numbers(body):
            raise NoTableError(
                f"{sheet.path} has no header, and its first column looks like row numbers. "
                "Choose the columns, as in --citing-column 2 --cited-column 3."
            )
        layout = _edge_list(body, chosen)
        if layout:
            return sheet, layout
    raise missing_columns(sheet.path, body[0][1], expected)


def _layout_under_header(rows: Sequence[Row], expected: Expected) -> Layout | None:
    body = _full_rows(rows)
    if not body:
        return None
    width = _filled_width(body[0][1])
    for index, (number, cells) in enumerate(rows):
        if cells[:1] == ["#"] and len(cells) == width + 1:  # as in `# citing cited`
            cells = cells[1:]
        # A comment or a title can hold the words of a header, but is seldom as wide as the rows.
        is_prose = _filled_width(cells) != width and (
            is_comment(cells, 0) or _filled_width(cells) < width - 1
        )
        positions = None if is_prose else match_header(cells, expected)
        if positions and "year" in positions and parse_date(cells[positions["year"]])[0]:
            return Layout([""] * len(cells), positions, number - 1)  # numbered, with no header
        if positions:
            if len(cells) == len(body[0][1]) - 1 and _starts_with_row_numbers(body):
                # R's write.table has no heading over its row names.
                cells, positions = ["", *cells], {c: at + 1 for c, at in positions.items()}
            skip = rows[index + 1][0] - 1 if index + 1 < len(rows) else number
            return Layout(cells, positions, skip)
    return None


def _lists_publications(sheet: Sheet, rows: Sequence[Row]) -> bool:
    return (
        isinstance(sheet, Worksheet)
        and _layout_under_header(rows, Expected("publications")) is not None
    )


def _starts_with_row_numbers(body: Sequence[Row]) -> bool:
    firsts = [cells[0].strip() for _, cells in body if _filled_width(cells) > 2]
    counts = ([str(start + n) for n in range(len(firsts))] for start in (0, 1))
    return len(firsts) > 2 and firsts in counts


def _edge_list(body: Sequence[Row], chosen: Mapping[str, str]) -> Layout | None:
    """Citing, then cited. Under an unknown header, that is assumed only of two columns."""
    (number, first), width = body[0], _filled_width(body[0][1])
    is_header = len(body) > 1 and not _has_digit(first) and _has_digit(body[1][1])
    blank = [""] * len(first)
    positions = match_header(blank, Expected("citations", chosen or {"citing": "1", "cited": "2"}))
    if not positions or (is_header and width > 2 and not chosen):
        return None
    return Layout(first, positions, number) if is_header else Layout(blank, positions, 0)


def _full_rows(rows: Sequence[Row]) -> list[Row]:
    """The rows of the commonest width, without comments."""
    rows = [row for row in rows if _filled_width(row[1]) > 1 and not is_comment(row[1], 0)]
    widths = Counter(len(cells) for _, cells in rows)
    return [row for row in rows if len(row[1]) == widths.most_common(1)[0][0]]


def _filled_width(cells: Sequence[str]) -> int:
    """The number of cells up to the last that holds something."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def _has_digit(cells: Sequence[str]) -> bool:
    return any(character.isdigit() for character in "".join(cells))
