"""Exports from Scopus: CSV, as it has been written since before 2022, and RIS."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from citedyn.loaders.batches import Batch
from citedyn.loaders.downloads.reading import (
    Work,
    as_batches,
    described,
    issn,
    listed,
    read_files,
)
from citedyn.loaders.downloads.rows import Record, table_records
from citedyn.loaders.downloads.signatures import HEADER_WITHIN_ROWS, export_of
from citedyn.loaders.formats.affiliations import organisations_and_countries
from citedyn.loaders.formats.scopus_references import parse_reference, split_references
from citedyn.loaders.formats.scopus_ris import ris_records
from citedyn.loaders.report import Report
from citedyn.loaders.tables.columns import plain_name
from citedyn.loaders.tables.sheets import TextSheet, candidate_sheets
from citedyn.progress import caveat

SYSTEM = "science"

_COLUMNS = {
    "id": ("EID", "Link"),
    "year": ("Year",),
    "title": ("Title",),
    "venue": ("Source title",),
    "venue_abbreviation": ("Abbreviated Source Title",),
    "venue_id": ("ISSN",),
    "volume": ("Volume",),
    "page": ("Page start", "Art. No."),
    "last_page": ("Page end",),
    "doi": ("DOI",),
    "authors": ("Author full names", "Authors"),
    "author_ids": ("Author(s) ID",),
    "keywords": ("Author Keywords", "Index Keywords"),
    "institutions": ("Affiliations",),
    "source_citations": ("Cited by",),
    "references": ("References",),
}
_EID = re.compile(r"2-s2\.0-\d+")
_NO_VALUE = re.compile(r"\[No [\w ]{1,20} available\]")
# "Physica B: Condensed Matter" is cited as "Physica B", but Scopus abbreviates the whole title.
_SERIES = re.compile(r".{1,60}? [A-Z](?=: | - )")
_AUTHOR_ID = re.compile(r" ?\((\d+)\)$")
# To 2022, as in "Alder A.B., Jr., Ash C.".
_BETWEEN_AUTHORS = re.compile(r", (?!(?:Jr|Sr|II|III|IV)\b)")
_ENDS_IN_INITIALS = re.compile(r"\w{2} (?:\w{1,2}\.-?){1,6}$")
# Whole reference lists vary in length: in so many, no one length comes near to half.
_LISTS_TO_JUDGE = 50


def read(paths: Sequence[Path], report: Report, *, encoding: str = "utf-8") -> Iterator[Batch]:
    """Records without an EID come last, so that they can take it from a copy in another file."""
    eids: dict[str, str] = {}
    waiting: dict[Path, list[Work]] = defaultdict(list)
    lengths: dict[Path, Counter[int]] = defaultdict(Counter)

    def with_eids(name: Path, records: Iterable[Record]) -> Iterator[Work]:
        for row, record in records:
            texts = list(split_references(record["references"]))
            if texts:
                lengths[name][len(texts)] += 1
            work = Work(_publication(row, record), references=_references(texts, name, row, report))
            if eid := work.publication["id"]:
                eids.setdefault(_fingerprint(work.publication), eid)
                yield work
            elif work.publication["title"] and record["year"].isdecimal():
                waiting[name].append(work)
            else:
                report.note("malformed_rows", name, row, record["title"])

    def read_file(name: Path, path: Path) -> Iterator[Batch]:
        return as_batches(name, with_eids(name, _records(name, path, encoding, report)))

    yield from read_files("scopus", read_file, paths, report)
    _report_caps(lengths, report)
    for name, works in waiting.items():
        for publication, _, _ in works:
            fingerprint = _fingerprint(publication)
            publication["id"] = eids.get(fingerprint, f"scopus-{fingerprint}")
            if fingerprint not in eids:
                report.note("records_without_eid", name, publication["row"], publication["title"])
        yield from as_batches(name, works)


def _records(name: Path, path: Path, encoding: str, report: Report) -> Iterator[Record]:
    sheet, *others = candidate_sheets(path, encoding)
    if not isinstance(sheet, TextSheet) or not any(
        line.startswith("TY  - ") for line in islice(sheet.lines(), HEADER_WITHIN_ROWS)
    ):
        yield from table_records([sheet, *others], name, "scopus", _COLUMNS, report)
        return
    has_references = False
    for row, record in ris_records(sheet.lines(), name, report):
        has_references |= bool(record["references"])
        yield row, record
    if not has_references:
        raise export_of("scopus", has_references=False).refusal(name)


def _publication(row: int, record: dict[str, str]) -> dict[str, Any]:
    record = {column: "" if _NO_VALUE.match(text) else text for column, text in record.items()}
    publication = described(row, record)
    eid = _EID.search(record["id"])
    series = _SERIES.match(record["venue"])
    institutions, countries = organisations_and_countries(publication["institutions"] or ())
    return (
        publication
        | _authors(record["authors"], record.get("author_ids", ""))
        | {
            "id": eid and eid[0],
            "venue_abbreviation": series[0] if series else publication["venue_abbreviation"],
            "venue_id": issn(record["venue_id"]),
            "institutions": institutions or None,
            "countries": countries or None,
        }
    )


def _authors(names: str, ids: str) -> dict[str, list[str] | None]:
    numbers = listed(ids)
    if ";" not in names and (len(numbers) > 1 or _ENDS_IN_INITIALS.search(names.partition(",")[0])):
        names = _BETWEEN_AUTHORS.sub(";", names)
    authors = listed(names)
    if len(numbers) != len(authors) or any(map(_AUTHOR_ID.search, authors)):
        numbers = [found[1] if (found := _AUTHOR_ID.search(name)) else "" for name in authors]
    numbers = [number if number.isdecimal() else "" for number in numbers]  # not 5.72E+10
    return {
        "authors": [_AUTHOR_ID.sub("", name) for name in authors] or None,
        "author_ids": numbers if any(numbers) else None,
    }


def _report_caps(lengths: dict[Path, Counter[int]], report: Report) -> None:
    """Files that are too small to judge alone are judged together."""
    small = [name for name, counts in lengths.items() if counts.total() < _LISTS_TO_JUDGE]
    for names in (*([name] for name in lengths if name not in small), small):
        _report_cap(names, sum((lengths[name] for name in names), Counter()), report)


def _report_cap(names: Sequence[Path], lengths: Counter[int], report: Report) -> None:
    """Some exports hold only the first ten references of each record."""
    if (lists := lengths.total()) < _LISTS_TO_JUDGE:
        return
    [(cap, capped)] = lengths.most_common(1)
    if 2 * capped > lists:
        report.add("reference_lists_capped", capped, [(names[0], None, f"{cap} references")])
        files = f"{len(names):,} small files" if names[1:] else names[0].name
        caveat(
            f"{capped:,} of the {lists:,} reference lists in {files} have exactly {cap} "
            "entries, so the export seems to have cut them. Citation counts, and all that rests "
            "on them, are then too low. Export again, and compare a record with its page at Scopus."
        )


def _references(texts: Iterable[str], name: Path, row: int, report: Report) -> list[dict[str, Any]]:
    found = []
    for reference in map(parse_reference, texts):
        if reference["text"].partition(",")[0] == "undefined" and not reference["title"]:
            report.note("references_without_description", name, row, reference["text"])
        else:
            found.append(reference)
    return found


def _fingerprint(publication: dict[str, Any]) -> str:
    """What stands for a record that has no EID. A DOI cannot, since chapters share their book's."""
    columns = ("title", "year", "venue", "volume", "page", "doi")
    text = "|".join(plain_name(publication[column] or "") for column in columns)
    return hashlib.sha256(text.encode()).hexdigest()[:12]
