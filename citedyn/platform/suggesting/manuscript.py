"""A manuscript's file: GROBID's TEI of the whole text, or just its reference list."""

import re
from pathlib import Path
from typing import NamedTuple

from citedyn.errors import CitedynError
from citedyn.loaders.manuscripts.entries import Entry
from citedyn.loaders.manuscripts.reading import read_entries
from citedyn.loaders.tables.opening import marked_encoding, open_bytes
from citedyn.platform.tracing.tei.parsing import MOST_BYTES, MOST_ENTRIES, parse_root, parse_tei

_XML = re.compile(r"\s*(<\?xml|<!|<TEI)")


class Manuscript(NamedTuple):
    """itself: the manuscript's own title and authors, if the file has them."""

    entries: list[Entry]
    itself: Entry | None = None


def read_manuscript(path: Path) -> Manuscript:
    if not path.exists():
        raise CitedynError(f"There is no file {path}. Check the path in --manuscript.")
    with open_bytes(path) as file:
        content = file.read(MOST_BYTES + 1)
    if content.startswith(b"%PDF"):
        raise CitedynError(
            f"{path} is a PDF. Give its references as BibTeX or RIS, or have GROBID make TEI of "
            "it: citedyn trace PDF --grobid URL --keep-tei FOLDER"
        )
    _refuse_above(MOST_BYTES, len(content), "bytes", path)
    if _XML.match(content[:200].decode(marked_encoding(content, "utf-8"), "replace")):
        manuscript = _from_tei(content, path)
    else:
        manuscript = Manuscript(read_entries(content, path))
    _refuse_above(MOST_ENTRIES, len(manuscript.entries), "references", path)
    if not manuscript.entries:
        raise CitedynError(
            f"{path} holds no references. Give BibTeX, RIS, a DOI or an id on each line, or TEI."
        )
    return manuscript


def _refuse_above(limit: int, size: int, unit: str, path: Path) -> None:
    if size > limit:
        raise CitedynError(
            f"{path} has more than {limit:,} {unit}, the limit for one manuscript. "
            "Export only the works that it cites."
        )


def _from_tei(content: bytes, path: Path) -> Manuscript:
    """Tracing reads no DOIs, volumes or pages, so those are taken from the XML here."""
    document, entries = parse_tei(content, path, with_text=False), []
    items = parse_root(content, path).findall("{*}text//{*}listBibl/{*}biblStruct")
    for entry, item in zip(document.entries, items, strict=True):
        pages = item.find(".//{*}biblScope[@unit='page']")
        entries.append(
            Entry.of(
                entry.key,
                [idno.text or "" for idno in item.iterfind(".//{*}idno[@type]")],
                entry.authors,
                str(entry.year),
                entry.title,
                entry.venue,
                item.findtext(".//{*}biblScope[@unit='volume']", ""),
                "" if pages is None else pages.get("from") or pages.text or "",
            )
        )
    itself = Entry.of("", [], document.authors, str(document.year), document.title, "", "", "")
    return Manuscript(entries, itself if document.title else None)
