"""The OpenAlex website's CSV: a work's keys joined by dots, and its lists by bars."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from citedyn.loaders.downloads.rows import report_unreadable_count, whole_number
from citedyn.loaders.report import Report
from citedyn.loaders.tables.columns import Dialect, read_columns

_COLUMNS = {
    "id": ["id", "Work ID"],
    "references": ["referenced_works"],
    "year": ["publication_year", "year"],
    "date": ["publication_date"],
    "title": ["title"],
    "display_name": ["display_name"],
    "doi": ["doi"],
    "count": ["cited_by_count"],
    "is_xpac": ["is_xpac"],
    "venue": ["primary_location.source.display_name", "host_venue.display_name"],
    "venue_id": ["primary_location.source.id", "host_venue.id"],
    "field": ["primary_topic.field.display_name"],
    "keywords": ["keywords.display_name"],
    "authors": ["authorships.author.display_name"],
    "author_ids": ["authorships.author.id"],
    "institutions": ["authorships.institutions.display_name"],
    "institution_ids": ["authorships.institutions.id"],
    "countries": ["authorships.countries", "authorships.institutions.country_code"],
}
_NO_VALUE = ("", "None", "nan")  # how the export spells a gap in a list


def csv_works(path: Path, header: bytes, report: Report) -> Iterator[tuple[int, Any]]:
    """Each row's number, and the work as the API would give it."""
    dialect = Dialect(max(",;\t", key=lambda mark: header.count(mark.encode())))
    optional = _COLUMNS.keys() - {"id", "references"}
    for rows in read_columns(path, report, _COLUMNS, dialect, optional):
        for row in rows.to_pylist():
            number = row.pop("row")
            cells = {name: cell for name, cell in row.items() if cell.strip()}
            if not cells:
                report.note("comment_or_empty_rows", path, number, "")
            elif not re.search(r"\d\s*$", row["id"]):  # such as a row of totals
                report.note("malformed_rows", path, number, ", ".join(cells.values()))
            else:
                report_unreadable_count(cells.get("count", ""), path, number, report)
                yield number, _work(cells)


def _work(cells: dict[str, str]) -> dict[str, Any]:
    def items(name: str) -> list[str | None]:
        parts = map(str.strip, cells[name].split("|")) if name in cells else ()
        return [None if part in _NO_VALUE else part for part in parts]

    def entities(names: str, ids: str) -> list[dict[str, str | None]]:
        # A bar inside a name would put each later id beside the wrong one.
        known = items(ids) if len(items(ids)) == len(items(names)) else []
        return [{"display_name": name, "id": id_} for name, id_ in zip_longest(items(names), known)]

    places = {"institutions": entities("institutions", "institution_ids")}
    return {
        **{key: cells.get(key) for key in ("id", "doi", "title", "display_name")},
        "publication_year": whole_number(cells.get("year", "")),
        "publication_date": cells.get("date") or cells.get("year"),
        "cited_by_count": whole_number(cells.get("count", "")),
        "is_xpac": cells.get("is_xpac", "").strip().lower() == "true",
        "referenced_works": re.findall(r"""[^\s|;,'"\[\]]+""", cells.get("references", "")),
        "host_venue": {"id": cells.get("venue_id"), "display_name": cells.get("venue")},
        "primary_topic": {"field": {"display_name": cells.get("field")}},
        "keywords": [{"display_name": word} for word in items("keywords")],
        "authorships": [
            *({"author": author} for author in entities("authors", "author_ids")),
            places | {"countries": items("countries")},
        ],
    }
