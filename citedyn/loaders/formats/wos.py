"""Web of Science's exports: plain text, tab-delimited text, Excel and BibTeX."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.loaders.batches import Batch
from citedyn.loaders.downloads.reading import RECORDS_PER_BATCH, listed, read_files
from citedyn.loaders.downloads.rows import report_unreadable_count, whole_number
from citedyn.loaders.downloads.signatures import export_of
from citedyn.loaders.formats.titles import TAG
from citedyn.loaders.formats.wos_addresses import institutions_and_countries
from citedyn.loaders.formats.wos_references import parse_references
from citedyn.loaders.formats.wos_tables import table_records
from citedyn.loaders.formats.wos_text import LISTS, Record, bibtex_records, open_text, plain_records
from citedyn.loaders.matching.spellings import cited_name
from citedyn.loaders.report import Report
from citedyn.loaders.tables.opening import BLOCK_BYTES
from citedyn.loaders.tables.workbooks import is_workbook
from citedyn.platform.staged import Base

SYSTEM = "science"

_SNIFFED = BLOCK_BYTES >> 7
_PLAIN = re.compile(r"^\ufeff?(FN [A-Z]|PT [A-Z] *$|ER *$)", re.MULTILINE)
_BIBTEX = re.compile(r"^\ufeff?@\w{1,30} ?\{", re.MULTILINE)
# BibTeX has no semicolons between these, so a name reaches back only to the last ORCID.
_ORCID = re.compile(r"([^;/ ][^;/]{0,200})/(\d{4}-\d{4}-\d{4}-\d{3}[\dX])")


def read(
    paths: Sequence[Path], report: Report, *, encoding: str = "utf-8", base: Base | None = None
) -> Iterator[Batch]:
    with_references: dict[Path, bool] = {}

    def read_file(name: Path, path: Path) -> Iterator[Batch]:
        records = _records(path, encoding, name, report)
        while some := list(islice(records, RECORDS_PER_BATCH)):
            for row, fields in some:
                report_unreadable_count(fields.get("TC", ""), name, row, report)
            publications = Batch.of("publications", name, map(_publication, some))
            references = _references(publications.rows, [fields.get("CR") for _, fields in some])
            with_references[name] = with_references.get(name) or len(references) > 0
            yield publications
            yield Batch("references", name, references)

    yield from read_files("wos", read_file, paths, report)
    lacking = [name for name, has_any in with_references.items() if not has_any]
    if lacking and len(lacking) == len(with_references) and base is None:
        raise export_of("wos", has_references=False).refusal(lacking[0])
    report.add("files_without_references", len(lacking), ((n, None, n.name) for n in lacking))


def _records(path: Path, encoding: str, name: Path, report: Report) -> Iterator[Record]:
    if not is_workbook(path):
        with open_text(path, encoding) as text:
            start = text.read(_SNIFFED)
        for form, records in ((_BIBTEX, bibtex_records), (_PLAIN, plain_records)):
            if form.search(start):
                with open_text(path, encoding) as text:
                    yield from records(text, name, report)
                return
    yield from table_records(path, encoding, name, report)


def _publication(record: Record) -> dict[str, Any]:
    row, fields = record
    text = {tag: " ".join(fields[tag].split()) for tag in fields.keys() - LISTS}
    authors = _authors(fields)
    institutions, countries = institutions_and_countries(_lines(fields.get("C1", "")))
    year, day = text.get("PY"), text.get("PD", "")
    if year and day and year not in day:
        day = f"{day} {year}"
    return {
        "row": row,
        "id": re.sub(r"^(ISI:|(?=\w{15}$))", "WOS:", text.get("UT", "")),  # as older files have it
        "year": year,
        "date": day if year else text.get("EA") or day,
        "title": TAG.sub("", text.get("TI", "")) or None,
        "venue": text.get("SO"),
        "field": text.get("WC", "").partition(";")[0],
        "authors": authors or None,
        "doi": text.get("DI"),
        "source_citations": whole_number(text.get("TC", "")),
        "keywords": listed(text.get("DE", "")),
        "author_ids": _orcids(authors, text.get("OI", "")),
        "venue_id": text.get("SN") or text.get("EI"),
        "institutions": list(dict.fromkeys(listed(text.get("C3", "")))) or institutions,
        "countries": countries,
        "volume": text.get("VL"),
        "page": text.get("BP") or text.get("AR"),
        "last_page": text.get("EP"),
        "venue_abbreviation": text.get("J9") or text.get("JI"),
    }


def _lines(field: str) -> list[str]:
    return [item for line in field.split("\n") if (item := line.strip())]


def _authors(fields: dict[str, str]) -> list[str]:
    """Full names, unless one lacks the comma that tells which is the surname, as "Wang Ying"."""
    short, full = _lines(fields.get("AU", "")), _lines(fields.get("AF", ""))
    if len(short) == len(full):
        full = [name if "," in name else other for name, other in zip(full, short, strict=True)]
    return [name for name in full or short if name != "[Anonymous]"] or _lines(fields.get("CA", ""))


def _orcids(authors: list[str], field: str) -> list[str] | None:
    """ORCIDs come in any order, under the owner's own spelling. A doubtful one is left out."""
    owners: dict[str | None, set[str]] = {}
    for owner, orcid in _ORCID.findall(field):
        owners.setdefault(cited_name(owner), set()).add(orcid)
    if not owners:
        return None
    names = [cited_name(author) for author in authors]
    orcids = [
        min(ids) if name and len(ids := owners.get(name, ())) == 1 == names.count(name) else ""
        for name in names
    ]
    return orcids if any(orcids) else None


def _references(publications: pa.Table, lists: list[str | None]) -> pa.Table:
    lines = pc.split_pattern(pa.array(lists, pa.string()), "\n")
    texts = pc.utf8_trim_whitespace(lines.flatten())
    is_filled = pc.not_equal(texts, "")
    citers = publications.select(["id", "row"]).take(lines.value_parent_indices().filter(is_filled))
    origin = {"citing": citers["id"], "row": citers["row"]}
    return pa.table(origin | parse_references(texts.filter(is_filled)))
