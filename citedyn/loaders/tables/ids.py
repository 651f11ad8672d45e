"""The ids in a user's table: which column has them, and cells that are more or less than one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import CitedynError
from citedyn.identifiers import id_keys
from citedyn.loaders.cleaning.cell_types import without_missing
from citedyn.loaders.report import Report
from citedyn.loaders.tables.columns import plain_name
from citedyn.loaders.tables.headers import PUBLICATION_COLUMNS, Expected
from citedyn.loaders.tables.lists import has_any
from citedyn.loaders.tables.user_tables import UserTable, with_positions

_SAMPLE_ROWS = 100_000
_ID_NAMES = [plain_name(name) for name in PUBLICATION_COLUMNS["id"]]

# OpenCitations lists the ids of one work in one cell, as in "omid:br/062 doi:10.5555/b pmid:2".
_NAMED_ID = r"(omid|meta|doi|pmid|pmcid|openalex|arxiv|isbn|issn|mag|jid|wikidata|url):\S+"
_SEVERAL_IDS = rf"^{_NAMED_ID}( {_NAMED_ID})+$"
_OWN_SCHEME = ("omid:", "meta:")

# Spreadsheets round to what the cell shows, and write an E. R writes 100000 as 1e+05, and keeps
# 15 digits.
_EXPONENT = r"^\d([.,]\d+)?[eE]\+\d\d$"
_EXACT_EXPONENT = r"\d(\.\d+)?e\+(0\d|1[0-4])"


def id_position(
    table: UserTable, expected: Expected, citations: UserTable | None, ends: Mapping[str, int]
) -> int:
    """Of several columns of ids, the one that the columns `ends` of the citations use.

    A DOI leads to its record in any case, so it yields to a column that tells more records apart.
    """
    header, usual = table.layout.header, table.layout.positions["id"]
    names = {at: plain_name(name) for at, name in enumerate(header) if name not in expected.own}
    others = {at for column, at in table.layout.positions.items() if column != "id"}
    candidates = [at for at, name in names.items() if name in _ID_NAMES and at not in others]
    candidates.sort(key=lambda at: _ID_NAMES.index(names[at]))
    candidates = [at for at in candidates if at == usual or names[at] != "doi"]
    if "id" in expected.chosen or len(candidates) < 2:
        return usual if "id" in expected.chosen else (*candidates, usual)[0]
    cells = _sample(citations, ends) if citations else []
    words = [pc.split_pattern_regex(c, r"""[\s;|,'"\[\]{}]+""").flatten() for c in cells]
    used = id_keys(pa.chunked_array([*cells, *words], pa.string()).unique())
    sample = _sample(table, {str(at): at for at in candidates})
    keys = dict(zip(candidates, (id_keys(ids).unique() for ids in sample), strict=True))
    best = max(candidates, key=lambda at: pc.is_in(keys[at], used).true_count)
    return max([best, *candidates], key=lambda at: len(keys[at])) if names[best] == "doi" else best


def _sample(table: UserTable, positions: Mapping[str, int]) -> list[pa.Array]:
    """The filled cells of some columns in the first rows, with lists taken apart."""
    columns: dict[str, list[pa.Array]] = {name: [] for name in positions}
    size = 0
    with closing(with_positions(table, positions).read({}, Report())[1]) as parts:
        for rows in parts:
            for name, chunks in columns.items():
                cells = rows[name].combine_chunks()
                cells = cells.flatten() if pa.types.is_list(cells.type) else cells
                cells = pc.replace_substring_regex(pc.utf8_trim_whitespace(cells), r"\.0$", "")
                chunks.append(without_missing(cells.filter(pc.not_equal(cells, ""))).drop_null())
            if (size := size + len(rows)) >= _SAMPLE_ROWS:
                break
    return [pa.chunked_array(c, pa.string()).combine_chunks() for c in columns.values()]


def main_ids(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """One id for each cell that has several for one work."""
    if not _has_several(cells):
        return cells
    return pa.chunked_array([[cell and _ids_of(cell)[0] for cell in cells.to_pylist()]], cells.type)


def other_ids(rows: pa.Table) -> Iterator[dict[str, object]]:
    """The ids that `main_ids` passes over, as aliases."""
    if _has_several(rows["id"]):
        for row in rows.select(["id", "row"]).to_pylist():
            main, *others = _ids_of(row["id"] or "")
            yield from ({"alias": alias, "id": main, "row": row["row"]} for alias in others)


def _has_several(cells: pa.ChunkedArray) -> bool:
    return has_any(cells, ":") and bool(
        pc.any(pc.match_substring_regex(cells, _SEVERAL_IDS)).as_py()
    )


def _ids_of(cell: str) -> Sequence[str]:
    """Ids of one scheme, as in "pmid:1 pmid:2", are a list of works."""
    ids = sorted(cell.split(" "), key=lambda id_: not id_.startswith(_OWN_SCHEME))
    schemes = [id_.split(":")[0] for id_ in ids]
    is_one_work = re.fullmatch(_SEVERAL_IDS, cell) and schemes.count(schemes[0]) == 1
    return ids if is_one_work else [cell]


def without_exponents(rows: pa.Table, column: str, file: Path) -> pa.ChunkedArray:
    """Refuse ids that were rounded, since different works would become one."""
    ids = rows[column]
    if not has_any(ids, "+"):
        return ids
    found = rows.select([column, "row"]).filter(pc.match_substring_regex(ids, _EXPONENT))
    digits = {}
    for id_, row in zip(*found.to_pydict().values(), strict=True):
        if not re.fullmatch(_EXACT_EXPONENT, id_):
            raise CitedynError(
                f"{file}, row {row} has the id {id_!r}: a spreadsheet rounded the ids, and "
                "different works now share one. Go back to the original file, and load it "
                "unopened or import its ids as text."
            )
        digits[id_] = f"{Decimal(id_):f}"
    return pa.chunked_array([[digits.get(id_, id_) for id_ in ids.to_pylist()]], ids.type)
