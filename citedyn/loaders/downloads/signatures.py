"""Telling from the start of a file which site it came from, and whether it can be loaded."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from citedyn.errors import CitedynError
from citedyn.loaders.downloads.walking import Download
from citedyn.loaders.tables.columns import plain_name
from citedyn.loaders.tables.opening import marked_encoding
from citedyn.loaders.tables.workbooks import is_workbook, worksheets

HEADER_WITHIN_ROWS = 20  # under Dimensions's notice, or a title that someone typed
_START_BYTES = 1 << 16  # holds a header, or the first few records of tagged text

HOW_TO_EXPORT = {
    "scopus": "In Scopus, export as CSV with references: tick 'Include references'.",
    "wos": "In Web of Science, export as plain text, with 'Full Record and Cited References'.",
    "lens": "In Lens, export scholarly works as CSV, with the field 'References'.",
    "dimensions": "In Dimensions, choose 'Export for bibliometric mapping'.",
    "icite": "From iCite, download a table with the column 'references'.",
}
_SITES = {
    "scopus": "Scopus",
    "wos": "Web of Science",
    "lens": "Lens",
    "dimensions": "Dimensions",
    "icite": "iCite",
}
_SEARCH_AGAIN = (
    "Export the search with its references from Web of Science (plain text), or from Scopus, "
    "Lens or Dimensions (CSV)."
)
_LOOK_UP_PMIDS = "Look its PMIDs up in iCite, and load the table from there."


class Signature(NamedTuple):
    """What a file is. One that cannot be loaded has a `remedy`, and may have no `format`."""

    format: str | None
    description: str
    remedy: str | None = None

    def refusal(self, file: Path) -> CitedynError:
        return CitedynError(f"{file} is {self.description}. {self.remedy}")


def export_of(format: str, has_references: bool = True) -> Signature:
    name = f"an export from {_SITES[format]}"
    if has_references:
        return Signature(format, name)
    return Signature(format, f"{name} without references", HOW_TO_EXPORT[format])


def _unread(name: str, remedy: str = _SEARCH_AGAIN) -> Signature:
    return Signature(None, f"{name}, which citedyn does not read", remedy)


# Groups of headings, any one of which marks a site's table, and the heading of its references.
_HEADERS = {
    "scopus": (
        ("eid title", "eid sourcetitle", "authorsid title", "sourcetitle citedby link"),
        "references",
    ),
    "lens": (("lensid publicationyear", "lensid datepublished"), "references"),
    "dimensions": (("publicationid pubyear", "publicationid dimensionsurl"), "citedreferences"),
    "icite": (
        ("pmid relativecitationratio", "pmid isresearcharticle", "pmid nihpercentile", "pmid rcr"),
        "references",
    ),
}
_OTHER_HEADERS = {
    "lensid displaykey": _unread("a list of patents from Lens", HOW_TO_EXPORT["lens"]),
    "pmid nihmsid": _unread("PubMed's CSV, without references", _LOOK_UP_PMIDS),
    "cites gsrank": _unread("a list from Publish or Perish, without references"),
    "key itemtype": _unread("a Zotero library, without references"),
    "documenttitle ieeeterms": _unread("a list from IEEE Xplore, without references"),
    "ut cr": export_of("wos"),
    "utuniquewosid citedreferences": export_of("wos"),
    "ut pt": export_of("wos", has_references=False),
}
# Only remarks may come before the first record, since a table's cells can hold BibTeX too.
_PREAMBLE = r"\A(?>%.*\n|[^,;\t\n]*\n){0,20}"
_BIBTEX = _PREAMBLE + r"@\w+ ?\{"
_RIS = _PREAMBLE + "TY  - "
# The first whose patterns are all found decides.
_TEXTS: Sequence[tuple[tuple[str, ...], Signature]] = (
    ((r"\A%PDF-",), _unread("a PDF document")),
    ((r"^(FN (Clarivate|Thomson|ISI)|PT [A-Z]\n[A-Z][A-Z0-9] )",), export_of("wos")),
    ((_BIBTEX, r"(?i)^ *(cited-references|unique-id) *="), export_of("wos")),
    ((_BIBTEX, r"(?i)scopus"), _unread("BibTeX from Scopus", HOW_TO_EXPORT["scopus"])),
    ((_BIBTEX,), _unread("BibTeX without references")),
    ((_RIS, r"^(DB  - Scopus|N1  - References:|UR  - .{0,99}eid=2-s2)"), export_of("scopus")),
    ((_RIS, r"^AN  - WOS:"), _unread("RIS from Web of Science", HOW_TO_EXPORT["wos"])),
    ((_RIS,), _unread("RIS without references")),
    ((r"\AScopus\s+EXPORT DATE",), _unread("plain text from Scopus", HOW_TO_EXPORT["scopus"])),
    ((r"^PMID- \d",), _unread("PubMed's MEDLINE format, without references", _LOOK_UP_PMIDS)),
    ((r"\A\s*<", r"<PubmedArticle"), _unread("PubMed XML", _LOOK_UP_PMIDS)),
    ((r"\A\s*<", r"<records>\s*<record>"), _unread("EndNote XML")),
    ((r"^%0 \w", r"^%T "), _unread("EndNote's tagged format")),
    ((r"\A\s*[\[{]", r'"lens_id" ?:'), _unread("JSON from Lens", HOW_TO_EXPORT["lens"])),
    ((r"(?i)\A\s*<(!doctype html|html)",), _unread("a web page")),
)


def identify(file: Download) -> Signature | None:
    """None for what is no site's export, as a user's own table is not."""
    if is_workbook(file.name):
        with file.on_disk() as path:
            sheets = worksheets(path)
        rows = (cells for sheet in sheets for _, cells in islice(sheet.rows(), HEADER_WITHIN_ROWS))
        return _by_header(rows)
    start = file.start(_START_BYTES)
    text = start.decode(marked_encoding(start, "utf-8"), "replace")
    text = re.sub(r"\r\n?", "\n", text)
    lines = (line for line in text.splitlines()[:HEADER_WITHIN_ROWS] if line[:1] not in "{[<")
    return _by_header(re.split("[,;\t|]", line) for line in lines) or _by_text(
        f"{text}\n{file.name.name}"  # `scopus.bib` may not say elsewhere where it is from
    )


def _by_header(rows: Iterable[Sequence[str]]) -> Signature | None:
    for cells in rows:
        headings = set(map(plain_name, cells))
        for format, (groups, references) in _HEADERS.items():
            if any(headings.issuperset(group.split()) for group in groups):
                # No site has a column `id`: someone has made a table of their own from the export.
                return None if "id" in headings else export_of(format, references in headings)
        for group, signature in _OTHER_HEADERS.items():
            if headings.issuperset(group.split()):
                return signature
    return None


def _by_text(text: str) -> Signature | None:
    for patterns, signature in _TEXTS:
        if all(re.search(pattern, text, re.MULTILINE) for pattern in patterns):
            return signature
    return None
