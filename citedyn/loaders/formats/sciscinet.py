"""SciSciNet: version 1 in TSV, and version 2 in Parquet."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.loaders.batches import Batch, with_columns, without_point_zero
from citedyn.loaders.report import Report
from citedyn.loaders.tables.columns import (
    Dialect,
    Synonyms,
    match_columns,
    read_columns,
    read_header,
)
from citedyn.loaders.tables.opening import find_file, has_file, require_file

SYSTEM = "science"

_PAPERS = {
    "id": ["PaperID"],
    "year": ["Year"],
    "date": ["Date"],
    "title": ["title"],
    "venue_key": ["JournalID"],
}
_REFERENCES = {"citing": ["Citing_PaperID"], "cited": ["Cited_PaperID"]}
_PAPER_FIELDS = {"key": ["PaperID"], "name": ["FieldID"]}
_FIELDS = {
    "key": ["FieldID"],
    "name": ["Field_Name", "display_name"],
    "level": ["Field_Type", "level"],
}
_JOURNALS = {"key": ["JournalID"], "name": ["Journal_Name"]}
_PAPER_FIELDS_NAME = r"sciscinet_paperfields\."


def recognises(files: Sequence[Path]) -> bool:
    return has_file(files, r"sciscinet_")


def lacks(paths: Sequence[Path]) -> dict[str, str]:
    lacking, papers = {}, find_file(paths, r"sciscinet_papers\.")
    if not find_file(paths, _PAPER_FIELDS_NAME):
        lacking["field"] = "Give the PaperFields file too."
    if papers and "venue_key" not in match_columns(read_header(papers, Dialect("\t")), _PAPERS):
        lacking["venue"] = f"{papers.name} has no JournalID."
    return lacking


def read(paths: Sequence[Path], report: Report) -> Iterator[Batch]:
    papers = require_file(paths, r"sciscinet_papers\.", "SciSciNet_Papers.tsv")
    references = require_file(
        paths, r"sciscinet_paperref(erence)?s\.", "SciSciNet_PaperReferences.tsv"
    )

    def rows_of(path: Path, wanted: Synonyms, optional: Collection[str] = ()) -> Iterator[pa.Table]:
        for rows in read_columns(path, report, wanted, Dialect("\t"), optional):
            yield without_point_zero(rows, *(wanted.keys() - {"title"}))

    for rows in rows_of(papers, _PAPERS, ("date", "title", "venue_key")):
        rows = with_columns(rows, field_key=rows["id"])
        if "venue_key" in rows.column_names:
            rows = with_columns(rows, venue=rows["venue_key"])  # stays if the journal has no name
        yield Batch("publications", papers, rows)
    if journals := find_file(paths, r"sciscinet_journals\."):
        for rows in rows_of(journals, _JOURNALS):
            yield Batch("venues", journals, rows)
    if paper_fields := find_file(paths, _PAPER_FIELDS_NAME):
        listing = find_file(paths, r"sciscinet_fields\.")
        fields = pa.concat_tables(rows_of(listing, _FIELDS, ("level",))) if listing else None
        for rows in rows_of(paper_fields, _PAPER_FIELDS):
            yield Batch("fields", paper_fields, _named(rows, fields) if fields else rows)
    for rows in rows_of(references, _REFERENCES):
        yield Batch("citations", references, rows)


def _named(rows: pa.Table, fields: pa.Table) -> pa.Table:
    """Field ids become names, and a paper's top-level field comes before its subfields."""
    found = fields.take(pc.index_in(rows["name"], fields["key"].combine_chunks()))
    rows = with_columns(rows, name=pc.coalesce(found["name"], rows["name"]))
    if "level" in found.column_names:
        rows = with_columns(rows, rank=pc.invert(pc.is_in(found["level"], pa.array(["Top", "0"]))))
    return rows
