"""Finding the header of a user's table, and which of its columns mean what."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Literal

from citedyn.errors import CitedynError
from citedyn.loaders.columns import Wanted, match_columns, plain_name
from citedyn.loaders.dates import parse_date
from citedyn.loaders.sheets import SAMPLE_ROWS, Row, Sheet, Worksheet

_THINGS = ("paper", "case", "patent", "publication", "pub", "article", "work", "document", "node")
_ENDINGS = ("", "id", "doi", *_THINGS, *(f"{thing} id" for thing in _THINGS))

PUBLICATION_COLUMNS: Wanted = {
    "id": ("id", *(f"{thing} id" for thing in _THINGS), "identifier", "doi", "pmid", "key"),
    "year": ("year", "publication year", "pub year", "year published", "decision year",
             "grant year", "py"),
    "date": ("date", "publication date", "pub date", "published", "date published",
             "decision date", "date decided", "date filed", "grant date", "patent date"),
    "title": ("title", *(f"{thing} title" for thing in _THINGS), "parties", "case name", "name"),
    "venue": ("venue", "journal", "court", "conference", "source title"),
    "field": ("field", "discipline", "subject", "topic", "category", "jurisdiction"),
    "authors": ("authors", "author", "author names", "inventors"),
}  # fmt: skip
CITATION_COLUMNS: Wanted = {
    "citing": (*(f"citing {end}" for end in _ENDINGS), "from", "from id", "from node id",
               "source", "source id", "src", "cited by"),
    "cited": (*(f"cited {end}" for end in _ENDINGS), "to", "to id", "to node id",
              "target", "target id", "dst", "reference", "reference id", "ref", "ref id"),
}  # fmt: skip
_END_ID = r"cit(ing|ed).*(id|doi)"

TableKind = Literal["publications", "citations"]


@dataclass(frozen=True)
class Expected:
    """What a table must hold.

    chosen: the columns that the user named, by header or by number from 1.
    dated: whether publications need a year or a date. Corrections to stored ones do not.
    own: headings that are known to be the user's own columns, whatever they look like.
    """

    kind: TableKind
    chosen: Mapping[str, str] = field(default_factory=dict)
    dated: bool = True
    own: Collection[str] = ()

    @property
    def synonyms(self) -> Wanted:
        return CITATION_COLUMNS if self.kind == "citations" else PUBLICATION_COLUMNS

    @property
    def needed(self) -> tuple[str, ...]:
        return ("citing", "cited") if self.kind == "citations" else ("id", "year")[: 1 + self.dated]


@dataclass(frozen=True)
class Layout:
    """The header, the position of each of our columns, and the lines before the first row."""

    header: Sequence[str]
    positions: dict[str, int]
    skip: int

    def described(self) -> dict[str, str]:
        return {
            column: self.header[position].strip() or f"column {position + 1}"
            for column, position in self.positions.items()
        }


def is_comment(cells: Sequence[str], width: int) -> bool:
    """A row such as `#12,1990` is data if it is as wide as the table."""
    first = cells[0].lstrip() if cells else ""
    return first[:1] in ("#", "%") and (len(cells) != width or not first[1:2].isalnum())


def match_header(cells: Sequence[str], expected: Expected) -> dict[str, int] | None:
    """The positions of our columns, if these cells are a header with all that a load needs."""
    chosen = expected.chosen
    named = match_columns(cells, {column: [name] for column, name in chosen.items()})
    for column, name in chosen.items():
        if column not in named and name.isdecimal() and 1 <= int(name) <= len(cells):
            named[column] = int(name) - 1
    free = ["" if at in named.values() else cell for at, cell in enumerate(cells)]
    positions = match_columns(free, expected.synonyms)
    if expected.kind == "publications":
        others = match_columns(
            [cell * (cell not in expected.own) for cell in free], expected.synonyms
        )
        positions = {column: at for column, at in positions.items() if column == "id"} | others
    positions |= named
    if expected.kind == "citations" and len(positions) == 1 and len(cells) == 2:
        [(column, position)] = positions.items()
        positions["cited" if column == "citing" else "citing"] = 1 - position
    found = {"year" if column == "date" else column for column in positions}
    return positions if found >= set(expected.needed) and len(named) == len(chosen) else None


def typed_layout(file: Path, header: Sequence[str], expected: Expected) -> Layout:
    """The layout of a table whose header is known. Two unknown columns are citing, then cited."""
    positions = match_header(header, expected)
    if not positions and expected.kind == "citations" and len(header) == 2 and not expected.chosen:
        positions = {"citing": 0, "cited": 1}
    if not positions:
        raise _missing_columns(file, header, expected)
    return _checked(file, Layout(header, positions, 0))


def find_layout(sheets: Sequence[Sheet], expected: Expected) -> tuple[Sheet, Layout]:
    """The first reading of a file that has a header; for citations, else a bare edge list."""
    samples = [(sheet, list(islice(sheet.rows(), SAMPLE_ROWS))) for sheet in sheets]
    chosen, are_citations = expected.chosen, expected.kind == "citations"
    numbered = bool(chosen) and all(name.isdecimal() for name in chosen.values())
    if not (are_citations and numbered):
        for sheet, rows in samples:
            if layout := _headed(rows, expected):
                return sheet, _checked(sheet.path, layout)
    usable = [sample for sample in samples if _body(sample[1])]
    if are_citations:
        # One workbook can hold both tables, and ids beside years would pass for citations.
        usable.sort(key=lambda sample: _lists_publications(*sample))
    sheet, rows = (usable or samples)[0]
    body = _body(rows)
    if not body:
        raise CitedynError(f"{sheet.path} has no rows of two or more columns. Check the file.")
    if are_citations and (numbered or not chosen):
        if not chosen and _starts_with_row_numbers(body):
            raise CitedynError(
                f"{sheet.path} has no header, and its first column looks like row numbers. "
                "Choose the columns, as in --citing-column 2 --cited-column 3."
            )
        layout = _edge_list(body, chosen)
        if layout:
            return sheet, layout
    raise _missing_columns(sheet.path, body[0][1], expected)


def kind_of(header: Sequence[str]) -> TableKind | None:
    """What a table that comes alone holds. Beside an id, `source` is a user's column."""
    ours = match_columns(header, PUBLICATION_COLUMNS)
    ends = match_columns(header, CITATION_COLUMNS)
    names_an_end = any(re.fullmatch(_END_ID, plain_name(cell)) for cell in header)
    if "id" in ours and (len(ours) > 1 or not (len(ends) == 2 or names_an_end)):
        return "publications"
    return "citations" if ends else None


def kinds_held(sheets: Sequence[Sheet]) -> set[TableKind]:
    """A file with no header that we know is an edge list, unless it is empty."""
    kinds: set[TableKind] = set()
    is_empty = True
    for sheet in sheets:
        rows = list(islice(sheet.rows(), SAMPLE_ROWS))
        is_empty &= not any(_filled(cells) for _, cells in rows)
        layout = _headed(rows, Expected("publications", dated=False)) or _headed(
            rows, Expected("citations")
        )
        if layout and (kind := kind_of(layout.header)):
            kinds.add(kind)
            if not isinstance(sheet, Worksheet):
                break
    return kinds if kinds or is_empty else {"citations"}


def _missing_columns(path: Path, header: Sequence[str], expected: Expected) -> CitedynError:
    present = f"Its columns are: {', '.join(header)[:300]!r}."
    for column, name in expected.chosen.items():
        if not match_columns(header, {column: [name]}):
            return CitedynError(
                f"{path} has no column {name!r}. {present} Check --{column}-column."
            )
    found = match_columns(header, expected.synonyms).keys() | expected.chosen.keys()
    found |= {"year"} if "date" in found else set()
    lacking = [column for column in expected.needed if column not in found] or expected.needed
    hint = ""
    if expected.kind == "publications" and match_header(header, Expected("citations")):
        hint = " If these are the citations, give the publications first."
    return CitedynError(
        f"Cannot find the {' and '.join(lacking)} column in {path}. {present} Name it with "
        f"{' and '.join(f'--{column}-column' for column in lacking)}, or add a header row.{hint}"
    )


def _headed(rows: Sequence[Row], expected: Expected) -> Layout | None:
    body = _body(rows)
    if not body:
        return None
    width = _filled(body[0][1])
    for index, (number, cells) in enumerate(rows):
        if cells[:1] == ["#"] and len(cells) == width + 1:  # as in `# citing cited`
            cells = cells[1:]
        # A comment or a title can hold the words of a header, but is seldom as wide as the rows.
        is_prose = _filled(cells) != width and (is_comment(cells, 0) or _filled(cells) < width - 1)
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
    return isinstance(sheet, Worksheet) and _headed(rows, Expected("publications")) is not None


def _starts_with_row_numbers(body: Sequence[Row]) -> bool:
    firsts = [cells[0].strip() for _, cells in body if _filled(cells) > 2]
    counts = ([str(start + n) for n in range(len(firsts))] for start in (0, 1))
    return len(firsts) > 2 and firsts in counts


def _edge_list(body: Sequence[Row], chosen: Mapping[str, str]) -> Layout | None:
    """Citing, then cited. Under an unknown header, that is assumed only of two columns."""
    (number, first), width = body[0], _filled(body[0][1])
    is_header = len(body) > 1 and not _has_digit(first) and _has_digit(body[1][1])
    blank = [""] * len(first)
    positions = match_header(blank, Expected("citations", chosen or {"citing": "1", "cited": "2"}))
    if not positions or (is_header and width > 2 and not chosen):
        return None
    return Layout(first, positions, number) if is_header else Layout(blank, positions, 0)


def _body(rows: Sequence[Row]) -> list[Row]:
    """The rows of the commonest width, without comments."""
    rows = [row for row in rows if _filled(row[1]) > 1 and not is_comment(row[1], 0)]
    widths = Counter(len(cells) for _, cells in rows)
    return [row for row in rows if len(row[1]) == widths.most_common(1)[0][0]]


def _filled(cells: Sequence[str]) -> int:
    """The number of cells up to the last that holds something."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def _has_digit(cells: Sequence[str]) -> bool:
    return any(character.isdigit() for character in "".join(cells))


def _checked(path: Path, layout: Layout) -> Layout:
    names = Counter(map(plain_name, layout.header))
    for column, position in layout.positions.items():
        name = plain_name(layout.header[position])
        if name and names[name] > 1:
            raise CitedynError(
                f"{path} has more than one column called {layout.header[position]!r}. "
                f"Rename those that are not the {column}."
            )
    return layout
