"""The optional columns of publications, as a user's table has them."""

from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.identifiers import usual_reporter_citation
from citedyn.loaders.batches import OPTIONAL_COLUMNS, with_columns
from citedyn.loaders.cleaning.cell_types import without_empty, without_missing
from citedyn.loaders.lists import with_source_citations
from citedyn.loaders.report import Report
from citedyn.loaders.tables import exports
from citedyn.loaders.tables.columns import Synonyms, match_columns
from citedyn.loaders.tables.headers import Layout
from citedyn.loaders.tables.lists import listed_names, listed_with_gaps
from citedyn.platform.texts import TEXTS

FURTHER_COLUMNS: Synonyms = {
    "doi": ("doi",),
    "cites_as": ("cites as", "usid", "us cite", "reporter citation", "reporter cite", "citation",
                 "cite", "cites"),
    "source_citations": ("source citations", "cited by count", "citation count", "times cited",
                         "citing works count", "n citation", "num citations"),
    "keywords": ("keywords", "author keywords"),
    "author_ids": ("author ids", "author id", "inventor ids", "orcids", "orcid"),
    "institutions": ("institutions",),
    "countries": ("countries",),
}  # fmt: skip


def further_positions(layout: Layout, stored: Mapping[str, pa.DataType]) -> dict[str, int]:
    """An export keeps its columns as they are, as does a corpus with one in another type."""
    free = [
        "" if at in layout.positions.values() else name for at, name in enumerate(layout.header)
    ]
    kept = {name.casefold(): type_ for name, type_ in stored.items()}
    return {
        column: at
        for column, at in match_columns(free, FURTHER_COLUMNS).items()
        if column == "doi" or not exports.is_export(layout.header)
        if kept.get(column, OPTIONAL_COLUMNS[column]) == OPTIONAL_COLUMNS[column]
    }


def is_also_own(layout: Layout, column: str) -> bool:
    """A column under a header of the user's is kept under that as well."""
    heading = layout.header[layout.positions[column]].strip().casefold()
    return column in FURTHER_COLUMNS and (heading != column or exports.is_export(layout.header))


def with_further_columns(rows: pa.Table, file: Path, report: Report) -> pa.Table:
    """The text of those cells, in their types."""
    present = {name: _filled(rows[name]) for name in FURTHER_COLUMNS if name in rows.column_names}
    for name in present.keys() & {"keywords", "institutions", "countries"}:
        present[name] = listed_names(present[name])
    if "author_ids" in present:
        present["author_ids"] = listed_with_gaps(present["author_ids"])
    if "cites_as" in present:
        lists = listed_names(present["cites_as"]).to_pylist()
        usual = (filter(None, map(usual_reporter_citation, cites or ())) for cites in lists)
        present["cites_as"] = pa.array(map(list, usual), TEXTS)
    return with_source_citations(with_columns(rows, **present), file, report)


def _filled(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_list(cells.type):
        return cells
    return without_empty(without_missing(pc.utf8_trim_whitespace(cells)))
