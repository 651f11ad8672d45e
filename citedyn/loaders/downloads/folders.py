"""Finding a user's own tables in a folder."""

import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from citedyn.errors import CitedynError
from citedyn.loaders.tables.headers import Expected, kind_of, match_header
from citedyn.loaders.tables.opening import find_files
from citedyn.loaders.tables.user_tables import CellTable, open_table

_TABLE_NAME = (
    r"(?!readme|licen[cs]e).*\."
    r"(csv|tsv|tab|txt|dat|edges|edgelist|parquet|pq|xls[xm]?|ods|jsonl?|ndjson|zip)"
    r"(\.(gz|bz2|xz))?$"
)
_MOST_CANDIDATES = 50  # a folder with more tables than this is not two tables and some notes
_ANY_ENCODING = "latin-1"  # headings are ASCII, and the user may name the real one for loading


def may_be_table(file: Path) -> bool:
    return re.match(_TABLE_NAME, file.name, re.IGNORECASE) is not None


def tables_in(folder: Path) -> list[Path]:
    """The folder's one table of publications, then its one of citations, if it has one.

    Empty if that is not what the folder holds.
    """
    files = find_files([folder], _TABLE_NAME)
    if len(files) > _MOST_CANDIDATES:
        return []
    publications = [file for file in files if _holds_publications(file)]
    citations = [file for file in files if file not in publications and holds_citations(file)]
    return publications + citations if len(publications) == 1 and len(citations) < 2 else []


def _holds_publications(file: Path) -> bool:
    with suppress(CitedynError):
        header = open_table(file, Expected("publications"), _ANY_ENCODING).layout.header
        return kind_of(header) == "publications"
    return False


def holds_citations(file: Path) -> bool:
    """Whether the header names an end of a citation, or else the rows are pairs of ids."""
    with suppress(CitedynError):
        table = open_table(file, Expected("citations"), _ANY_ENCODING)
        if match_header(header := table.layout.header, Expected("citations")):
            return kind_of(header) == "citations"
        if isinstance(table, CellTable) and header == ["", ""]:
            rows = (cells for _, cells in islice(table.sheet.rows(), 20))
            return any(
                len(cells) == 2 and all(re.search(r"\d", c) for c in cells) for cells in rows
            )
    return False
