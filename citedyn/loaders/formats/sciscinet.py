"""SciSciNet: version 1 in TSV, and version 2 in Parquet."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.loaders.batches import Batch, with_columns, without_point_zero
from citedyn.loaders.formats.authorships import with_authors
from citedyn.loaders.joining import scratch_tables
from citedyn.loaders.lists import with_source_citations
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
    "venue_id": ["JournalID"],
    "doi": ["DOI"],
    "source_citations": ["cited_by_count", "Citation_Count"],
}
_REFERENCES = {"citing": ["Citing_PaperID"], "cited": ["Cited_PaperID"]}
_PAPER_FIELDS = {"key": ["PaperID"], "name": ["FieldID"], "score": ["score_openalex"]}
_FIELDS = {
    "key": ["FieldID"],
    "name": ["Field_Name", "display_name"],
    "level": ["Field_Type", "level"],
}
_VENUES = {"key": ["JournalID", "sourceid"], "name": ["Journal_Name", "display_name"]}
_AUTHORSHIPS = {
    "id": ["PaperID"],
    "author": ["AuthorID"],
    "position": ["AuthorSequenceNumber", "author_position"],
}
_AUTHORS = {"author": ["AuthorID"], "name": ["Author_Name", "display_name"]}
_PAPER_FIELDS_NAME = r"sciscinet_paperfields\."
_PAPER_SOURCES_NAME = r"sciscinet_papersources\."
# The columns of a paper that version 2 keeps in other files: the file's name, and the header.
_KEPT_APART = {
    "title": (r"sciscinet_papertitleabstract\.", "title"),
    "venue_id": (_PAPER_SOURCES_NAME, "sourceid"),
}
_SCORE_STEPS = 1_000_000  # a rank is a whole number, and a score lies between 0 and 1


def recognises(files: Sequence[Path]) -> bool:
    return has_file(files, r"sciscinet_")


def lacks(paths: Sequence[Path]) -> dict[str, str]:
    lacking, papers = {}, find_file(paths, r"sciscinet_papers\.")
    if not find_file(paths, _PAPER_FIELDS_NAME):
        lacking["field"] = "Give the PaperFields file too."
    has_journals = papers and "venue_id" in match_columns(
        read_header(papers, Dialect("\t")), _PAPERS
    )
    if papers and not has_journals and not find_file(paths, _PAPER_SOURCES_NAME):
        lacking["venue"] = "Give the papersources and sources files too."
    return lacking


def read(paths: Sequence[Path], report: Report) -> Iterator[Batch]:
    papers = require_file(paths, r"sciscinet_papers\.", "SciSciNet_Papers.tsv")
    references = require_file(
        paths, r"sciscinet_paperref(erence)?s\.", "SciSciNet_PaperReferences.tsv"
    )
    for rows in _with_authors(_completed(papers, paths, report), paths, report):
        rows = with_columns(rows, field_key=rows["id"])
        if "venue_id" in rows.column_names:  # the id stays as the name if the journal has none
            rows = with_columns(rows, venue=rows["venue_id"], venue_key=rows["venue_id"])
        if "doi" in rows.column_names:
            rows = with_columns(rows, doi=pc.replace_substring(rows["doi"], "https://doi.org/", ""))
        yield Batch("publications", papers, with_source_citations(rows, papers, report))
    if venues := find_file(paths, r"sciscinet_(journals|sources)\."):
        for rows in _rows(venues, report, _VENUES):
            yield Batch("venues", venues, rows)
    if paper_fields := find_file(paths, _PAPER_FIELDS_NAME):
        listing = find_file(paths, r"sciscinet_fields\.")
        fields = pa.concat_tables(_rows(listing, report, _FIELDS, "level")) if listing else None
        for rows in _rows(paper_fields, report, _PAPER_FIELDS, "score"):
            yield Batch("fields", paper_fields, _ranked(rows, fields))
    for rows in _rows(references, report, _REFERENCES):
        yield Batch("citations", references, rows)


def _rows(path: Path, report: Report, wanted: Synonyms, *optional: str) -> Iterator[pa.Table]:
    for rows in read_columns(path, report, wanted, Dialect("\t"), optional):
        yield without_point_zero(rows, *(wanted.keys() - {"title", "doi"}))


def _completed(papers: Path, paths: Sequence[Path], report: Report) -> Iterator[pa.Table]:
    """The papers, each with the first title and source that the other files give it."""
    own_rows = _rows(papers, report, _PAPERS, *(_PAPERS.keys() - {"id", "year"}))
    present = match_columns(read_header(papers, Dialect("\t")), _PAPERS)
    others = {
        column: (path, header)
        for column, (name, header) in _KEPT_APART.items()
        if column not in present and (path := find_file(paths, name))
    }
    if not others:
        yield from own_rows
        return
    with scratch_tables() as tables:
        for rows in own_rows:
            tables.add("papers", rows)
        joins = []
        for column, (path, header) in others.items():
            for rows in _rows(path, report, {"id": ["paperid"], column: [header]}):
                tables.add(f"{column}s", rows.drop_null())
            if f"{column}s" in tables:
                joins.append(f"""
                    LEFT JOIN (SELECT id, {column} FROM {column}s
                               QUALIFY row_number() OVER (PARTITION BY id ORDER BY row) = 1)
                    USING (id)
                """)
        if "papers" in tables:
            yield from tables.query(f"FROM papers {' '.join(joins)}")


def _with_authors(
    papers: Iterator[pa.Table], paths: Sequence[Path], report: Report
) -> Iterator[pa.Table]:
    if not (file := find_file(paths, r"sciscinet_paper_?author_?affiliations?\.")):
        return papers
    listing = find_file(paths, r"sciscinet_authors\.")
    names = _rows(listing, report, _AUTHORS) if listing else ()
    return with_authors(papers, _rows(file, report, _AUTHORSHIPS), names)


def _ranked(rows: pa.Table, fields: pa.Table | None) -> pa.Table:
    """Field ids become names. Top-level fields come first, and among equals the best score."""
    rank = pa.chunked_array([pa.repeat(0.0, len(rows))])
    if "score" in rows.column_names:
        is_score = pc.match_substring_regex(rows["score"], r"^[01](\.\d+)?(e-\d+)?$")
        score = pc.if_else(is_score.fill_null(False), rows["score"], "0").cast(pa.float64())
        rank = pc.multiply(score, -_SCORE_STEPS)
    if fields:
        found = fields.take(pc.index_in(rows["name"], fields["key"].combine_chunks()))
        rows = with_columns(rows, name=pc.coalesce(found["name"], rows["name"]))
        if "level" in found.column_names:
            is_top = pc.is_in(found["level"], pa.array(["Top", "0"]))
            rank = pc.add(rank, pc.if_else(is_top, 0, 2 * _SCORE_STEPS))
    return with_columns(rows, rank=pc.round(rank))
