"""The reader that the exports of Scopus, Lens, Dimensions and iCite share."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, starmap
from pathlib import Path
from typing import Any, NamedTuple

from citedyn.errors import CitedynError
from citedyn.loaders.batches import Batch, Kind
from citedyn.loaders.downloads.citation_tables import holds_citations, read_citations
from citedyn.loaders.downloads.rows import table_records, whole_number
from citedyn.loaders.downloads.signatures import HOW_TO_EXPORT, export_of, identify
from citedyn.loaders.downloads.walking import Download, downloads, is_archive
from citedyn.loaders.report import Report
from citedyn.loaders.tables.columns import Synonyms
from citedyn.loaders.tables.sheets import candidate_sheets
from citedyn.progress import caveat

RECORDS_PER_BATCH = 2000  # with their references, about as many rows as other batches have


class Work(NamedTuple):
    """A record as a row of "publications", and what it cites: ids, or rows of "references"."""

    publication: dict[str, Any]
    cited: Sequence[str] = ()
    references: Sequence[dict[str, Any]] = ()


def read_tables(
    format: str,
    columns: Synonyms,
    as_work: Callable[[int, dict[str, str]], Work],
    paths: Sequence[Path],
    report: Report,
    encoding: str,
) -> Iterator[Batch]:
    def read_file(name: Path, path: Path) -> Iterator[Batch]:
        records = table_records(candidate_sheets(path, encoding), name, format, columns, report)
        return as_batches(name, starmap(as_work, records))

    return read_files(format, read_file, paths, report)


def read_files(
    format: str,
    read_file: Callable[[Path, Path], Iterator[Batch]],
    paths: Sequence[Path],
    report: Report,
) -> Iterator[Batch]:
    """Read each of a site's files, given its name and a path to its content.

    Other files in a folder or an archive are counted and passed over, but not other sites' exports.
    A table of citations is added to the references if the user names it.
    """
    is_found, unread = False, None
    for file in downloads(paths):
        is_named = file.name in paths
        with file.on_disk() as path:
            signature = identify(Download.of(path))
            if signature and signature.format not in (format, None):
                raise CitedynError(
                    f"{file.name} is {signature.description}, not {export_of(format).description}. "
                    "Sites give one work different ids, so load each site's files on their own."
                )
            if signature and signature.remedy and (signature.format or is_named):
                raise signature.refusal(file.name)
            if is_named and not signature and holds_citations(path):
                yield from read_citations(path, report)
            elif is_named or (signature and signature.format):
                is_found = True
                yield from read_file(file.name, path)
            elif file.is_member and is_archive(file.name):
                raise CitedynError(
                    f"{file.name} is an archive in an archive. Unpack the outer one."
                )
            else:
                report.note("other_files", file.name, None, file.name.name)
                unread = unread or (signature and signature.refusal(file.name))
    if not is_found:
        raise unread or CitedynError(
            f"Nothing in {', '.join(map(str, paths))} is {export_of(format).description}. "
            f"{HOW_TO_EXPORT[format]}"
        )
    if cut := report.counts.get("reference_lists_cut_short"):
        caveat(
            f"A spreadsheet has cut {cut:,} of the reference lists short, so citation counts are "
            f"too low.{report.first('reference_lists_cut_short')} Export as text or CSV, and load "
            "that without saving it again."
        )


def as_batches(name: Path, works: Iterable[Work]) -> Iterator[Batch]:
    remaining = iter(works)
    while some := list(islice(remaining, RECORDS_PER_BATCH)):
        rows: dict[Kind, list[dict[str, Any]]] = {"citations": [], "references": []}
        for publication, cited, references in some:
            origin = {"citing": publication["id"], "row": publication["row"]}
            rows["citations"] += (origin | {"cited": id_} for id_ in cited)
            rows["references"] += (origin | reference for reference in references)
        yield Batch.of("publications", name, (work.publication for work in some))
        yield from (Batch.of(kind, name, found) for kind, found in rows.items() if found)


def described(row: int, record: dict[str, str]) -> dict[str, Any]:
    """A row of "publications", with the columns that all sites write alike."""
    publication: dict[str, Any] = {column: text or None for column, text in record.items()}
    for column in ("authors", "keywords", "institutions", "institution_ids", "countries"):
        publication[column] = listed(record.get(column, "")) or None
    return publication | {"row": row, "source_citations": whole_number(record["source_citations"])}


def listed(cell: str) -> list[str]:
    return [item for part in cell.split(";") if (item := part.strip())]


def listed_ids(cell: str) -> list[str]:
    """Ids hold none of the separators that sites or people put between them."""
    return [id_.removesuffix(".0") for id_ in re.findall(r"[^\s;,|\[\]'\"]+", cell)]


def issn(cell: str) -> str | None:
    """One of a venue's ISSNs, whatever their order. Spreadsheets drop the leading zeros."""
    numbers = re.findall(r"\b\d{4,7}[\dX]\b", cell.upper().replace("-", ""))
    return min((f"{n.zfill(8)[:4]}-{n[-4:]}" for n in numbers), default=None)
