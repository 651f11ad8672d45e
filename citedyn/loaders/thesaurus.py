"""A file of corrections to names, in the layout of VOSviewer's thesaurus."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from citedyn.errors import CitedynError
from citedyn.loaders.tables.columns import plain_name
from citedyn.loaders.tables.sheets import Sheet, candidate_sheets, first_rows

MOST_CORRECTIONS = 100_000  # they are kept on the corpus's node, which every command reads
_HEADER = tuple(map(plain_name, ("label", "replace by")))


def read_thesaurus(path: Path) -> dict[str, str]:
    """Each label with what replaces it. An empty replacement leaves the label out."""
    for sheet in candidate_sheets(path, "utf-8"):
        for number, cells in first_rows(sheet.rows()):
            names = [plain_name(cell) for cell in cells]
            if set(_HEADER) <= set(names):
                places = [names.index(name) for name in _HEADER]
                return checked_thesaurus(_rows(path, sheet, number, places, len(cells)))
    raise CitedynError(
        f"{path} has no header with the columns 'label' and 'replace by'. Put those above the "
        "names, separated by a tab or a comma."
    )


def pairs_in(table: pd.DataFrame) -> Iterator[tuple[Any, Any]]:
    """The labels and replacements of a table that has the columns of a file."""
    columns = {plain_name(str(name)): cells for name, cells in table.items()}
    if not set(_HEADER) <= set(columns):
        raise CitedynError("The thesaurus lacks the columns 'label' and 'replace by'. Add them.")
    return zip(columns[_HEADER[0]], columns[_HEADER[1]], strict=True)


def checked_thesaurus(rows: Iterable[tuple[str, str, str]]) -> dict[str, str]:
    """From labels, replacements and where they stand. A chain leads to its last replacement."""
    found: dict[str, tuple[str, str, str]] = {}
    for row in rows:
        label, replacement, place = row
        if not label:
            raise CitedynError(f"{place} has no label. Fill it in, or delete the row.")
        if found.setdefault(label.casefold(), row)[1].casefold() != replacement.casefold():
            raise CitedynError(f"{place} replaces {label!r} in a second way. Keep one.")
        if len(found) > MOST_CORRECTIONS:
            raise CitedynError(f"{place} passes {MOST_CORRECTIONS:,} corrections. Give fewer.")
    ends: dict[str, str] = {}
    for key, (label, _, place) in found.items():
        chain: dict[str, None] = {}
        while key in found and key not in ends and key not in chain:
            chain[key], end = None, found[key][1]
            key = end.casefold()
        if key in chain and key != next(reversed(chain)):  # a label may only change its case
            raise CitedynError(f"{place} leads from {label!r} in a circle. Choose one spelling.")
        ends |= {link: ends.get(key, end) for link in chain}
    return {found[key][0]: end for key, end in ends.items()}


def _rows(
    path: Path, sheet: Sheet, header: int, places: list[int], width: int
) -> Iterator[tuple[str, str, str]]:
    for number, given in sheet.rows():
        cells = [" ".join(cell.split()) for cell in given] + [""] * width
        label, replacement = (cells[at] for at in places)
        if (
            number <= header
            or not any(cells)
            or (*map(plain_name, (label, replacement)),) == _HEADER
        ):
            continue
        if any(cells[width:]):
            raise CitedynError(
                f"{path} row {number} has more cells than the header. Put quotes around names "
                "with commas, or separate the columns by tabs."
            )
        yield label, replacement, f"{path} row {number}"
