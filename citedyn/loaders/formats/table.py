"""Any table of publications, with a table of citing and cited ids or with lists of references."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from citedyn.errors import CitedynError
from citedyn.loaders.batches import Batch
from citedyn.loaders.report import Report
from citedyn.loaders.tables import further, ids
from citedyn.loaders.tables.finding import find_tables, listed_ends
from citedyn.loaders.tables.frames import Source
from citedyn.loaders.tables.headers import Expected, TableKind, missing_columns
from citedyn.loaders.tables.links import ENDS, is_reference_list, pairs_of
from citedyn.loaders.tables.lists import IdLists
from citedyn.loaders.tables.opening import checked_encoding
from citedyn.loaders.tables.publications import own_names, publication_batches, unused_columns
from citedyn.loaders.tables.rows import unguarded, with_usable_ids
from citedyn.loaders.tables.user_tables import UserTable, with_positions
from citedyn.platform.staged import Base

SYSTEM = "science"


def read(
    paths: Sequence[Source],
    report: Report,
    *,
    derived: Collection[str] = (),
    base: Base | None = None,
    encoding: str = "utf-8",
    id_column: str | None = None,
    year_column: str | None = None,
    title_column: str | None = None,
    venue_column: str | None = None,
    field_column: str | None = None,
    citing_column: str | None = None,
    cited_column: str | None = None,
) -> Iterator[Batch]:
    encoding = checked_encoding(encoding)
    named: dict[TableKind, dict[str, str | None]] = {
        "publications": {
            "id": id_column,
            "year": year_column,
            "title": title_column,
            "venue": venue_column,
            "field": field_column,
        },
        "citations": {"citing": citing_column, "cited": cited_column},
    }
    chosen = {
        kind: {column: str(name) for column, name in names.items() if name is not None}
        for kind, names in named.items()
    }
    stored = base.own_columns if base else {}
    expected = {kind: Expected(kind, chosen[kind], base is None, stored) for kind in named}
    # All headers are checked before any file is read.
    works, links = find_tables(paths, expected, encoding, report).values()
    listed = _listed_ends(works[0], expected["citations"], base) if works and not links else {}
    if works:
        layout = works[0].layout
        using, ends = (links[0], links[0].layout.positions) if links else (works[0], listed)
        at = ids.id_position(works[0], expected["publications"], using if ends else None, ends)
        layout = replace(layout, positions=layout.positions | {"id": at})
        positions = layout.positions | further.further_positions(layout, stored)
        works = [with_positions(table, positions) for table in works]
        if listed:
            links = [with_positions(table, dict.fromkeys(ENDS, at) | listed) for table in works]
    for table in (*works[:1], *links[:1]):
        report.facts.setdefault("columns", {}).update(table.layout.described())

    lists = IdLists()
    if base:
        lists.notice(base.ids)
    if works:
        names = own_names(works[0].layout, listed.values(), derived, report)
        yield from publication_batches(works, names, base, lists, report)
    for table in links:
        if not listed:
            report.ignore(unused_columns(table.layout, table.layout.positions.values()).values())
        # Lists are read in a second pass, and the first has counted the faulty rows.
        parts = unguarded(table, table.read({}, Report() if listed else report)[1], works)
        may_be_counts = "cited" not in chosen["citations"] and is_reference_list(table.layout)
        for rows in pairs_of(
            table, parts, lists, report, is_listing=bool(listed), may_be_counts=may_be_counts
        ):
            yield Batch("citations", table.file, with_usable_ids(rows, "citations", table, report))


def _listed_ends(table: UserTable, expected: Expected, base: Base | None) -> dict[str, int]:
    ends = listed_ends(table, expected)
    if not ends and expected.chosen:
        raise missing_columns(table.file, table.layout.header, expected)
    if not ends and not base:
        raise CitedynError(
            f"{table.file} lists publications, but has no column of references. Its columns are: "
            f"{', '.join(table.layout.header)[:300]!r}. Give a table of citations after it, or "
            "name the column that lists the cited ids with --cited-column."
        )
    return ends
