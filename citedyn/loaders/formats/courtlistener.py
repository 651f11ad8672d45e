"""CourtListener's bulk data. A case is a cluster of opinions, and opinions cite opinions."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import CitedynError
from citedyn.loaders.batches import Batch, with_columns
from citedyn.loaders.joining import scratch_tables
from citedyn.loaders.lists import with_source_citations
from citedyn.loaders.report import Report
from citedyn.loaders.tables.columns import Dialect, Synonyms, read_columns
from citedyn.loaders.tables.opening import (
    BLOCK_BYTES,
    LONGEST_ROW_BYTES,
    find_file,
    has_file,
    open_bytes,
    require_file,
)

SYSTEM = "law"

_CLUSTERS = {
    "id": ["id"],
    "date": ["date_filed"],
    "title": ["case_name"],
    "venue_key": ["docket_id"],
    "source_citations": ["citation_count"],
}
_PRINTINGS = {"id": ["cluster_id"], **{name: [name] for name in ("volume", "reporter", "page")}}
_PRINTINGS_NAME = r"citations[-.]"
# A window spills to disk, which an aggregate of text does not.
_WITH_PRINTINGS = """
    FROM clusters LEFT JOIN (
        SELECT id, list(concat_ws(' ', nullif(volume, ''), reporter, page)) OVER same AS cites_as
        FROM printings
        WINDOW same AS (PARTITION BY id ORDER BY row
                        ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)
        QUALIFY row_number() OVER same = 1
    ) USING (id)
"""
_OPINIONS = {"alias": ["id"], "id": ["cluster_id"]}
_CITATIONS = {"citing": ["citing_opinion_id"], "cited": ["cited_opinion_id"]}
_DOCKETS = {"key": ["id"], "name": ["court_id"]}
_DOCKETS_NAME = r"dockets[-.]"

# The quote and escape characters of each era, with the grammar of a quoted cell.
_DOUBLED = ('"', None, rb'"(?:[^"]++|"")*+"')
_BACKTICKS = ("`", None, rb"`(?:[^`]++|``)*+`")
_BACKSLASHED = ('"', "\\", rb'"(?:[^"\\]++|\\["\\])*+"')


def recognises(files: Sequence[Path]) -> bool:
    return has_file(files, r"(opinion-clusters|citation-map)[-.]")


def lacks(paths: Sequence[Path]) -> dict[str, str]:
    lacking = {"field": "Slice by --court, with ids such as scotus or ca9."}
    if not find_file(paths, _DOCKETS_NAME):
        lacking["venue"] = "Give the dockets file too."
    return lacking


def read(paths: Sequence[Path], report: Report) -> Iterator[Batch]:
    printings = find_file(paths, _PRINTINGS_NAME)
    if printings and not find_file(paths, r"citation-map"):
        raise CitedynError(
            "CourtListener's citations-* file lists where cases were printed. "
            "The graph is in citation-map-*.csv.bz2: give that file."
        )
    clusters = require_file(paths, r"opinion-clusters[-.]", "opinion-clusters-*.csv.bz2")
    opinions = require_file(paths, r"opinions(-\d|\.)", "opinions-*.csv.bz2")
    citations = require_file(paths, r"citation-map[-.]", "citation-map-*.csv.bz2")
    dockets = find_file(paths, _DOCKETS_NAME)

    def rows_of(path: Path, wanted: Synonyms) -> Iterator[pa.Table]:
        optional = ("title", "venue_key", "source_citations")
        return read_columns(path, report, wanted, _dialect(path), optional)

    cases = rows_of(clusters, _CLUSTERS)
    for rows in _with_printings(cases, rows_of(printings, _PRINTINGS)) if printings else cases:
        yield Batch("publications", clusters, with_source_citations(rows, clusters, report))
    for rows in rows_of(citations, _CITATIONS):
        yield Batch("citations", citations, _as_opinions(rows, "citing", "cited"))
    if dockets:
        for rows in rows_of(dockets, _DOCKETS):
            yield Batch("venues", dockets, rows)
    for rows in rows_of(opinions, _OPINIONS):
        yield Batch("aliases", opinions, _as_opinions(rows, "alias"))


def _with_printings(cases: Iterator[pa.Table], printings: Iterator[pa.Table]) -> Iterator[pa.Table]:
    """The cases with their reporter citations, such as 384 U.S. 436."""
    with scratch_tables() as tables:
        for name, batches in (("clusters", cases), ("printings", printings)):
            for rows in batches:
                tables.add(name, rows)
        if "clusters" in tables:
            yield from tables.query(_WITH_PRINTINGS if "printings" in tables else "FROM clusters")


def _as_opinions(rows: pa.Table, *names: str) -> pa.Table:
    """Opinions and clusters are numbered apart, so one number can name one of each."""
    marked = {name: pc.binary_join_element_wise("opinion ", rows[name], "") for name in names}
    return with_columns(rows, **marked)


def _dialect(path: Path) -> Dialect:
    """The quoting under which most of the file's start is valid; in a tie, that of its date."""
    with open_bytes(path) as stream:
        start = stream.read(BLOCK_BYTES // 4)
    eras = [_BACKSLASHED, _DOUBLED, _BACKTICKS]
    if (year := re.search(r"-(\d{4})-", path.name)) and int(year[1]) < 2025:
        eras.append(eras.pop(0))

    def valid_bytes(era: tuple[str, str | None, bytes]) -> int:
        cell = rb'(?:%s|(?!["`])[^,\n]*+)' % era[2]
        rows = re.match(rb"(?:%s(?:,%s)*+\r?\n)*+" % (cell, cell), start)
        return rows.end() if rows else 0

    quote, escape, _ = max(eras, key=valid_bytes)
    # One opinion holds its whole text several times over.
    longest = LONGEST_ROW_BYTES if path.name.startswith("opinions") else BLOCK_BYTES
    return Dialect(quote=quote, escape=escape, block_bytes=longest)
