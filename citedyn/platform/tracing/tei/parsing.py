"""Reading the TEI XML that GROBID makes from a paper's PDF."""

from datetime import date
from io import StringIO
from pathlib import PurePath

from lxml import etree
from lxml.etree import _Element as Element

from citedyn.errors import CitedynError
from citedyn.platform.tracing.tei.document import Document, Entry, Mention, Paragraph
from citedyn.platform.tracing.tei.markers import link_markers

# A long thesis has about 5 MB of TEI, 1,000 entries and 3,000 mentions.
MOST_BYTES = 20_000_000
MOST_ENTRIES = 5_000
MOST_MENTIONS = 20_000

_TEI = "{http://www.tei-c.org/ns/1.0}"
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_ANALYTIC, _TITLE, _DATE = _TEI + "analytic", _TEI + "title", _TEI + "date"
_AUTHOR, _EDITOR = _TEI + "author", _TEI + "editor"
_FORENAME, _SURNAME = _TEI + "forename", _TEI + "surname"
_IDNO = _TEI + "idno"
_HEAD, _P, _REF = _TEI + "head", _TEI + "p", _TEI + "ref"
# GROBID takes some page numbers for years.
_YEARS = {str(year): year for year in range(1800, date.today().year + 2)}
_PLACES = {_TEI + "figure": "figure", _TEI + "note": "note"}


class NotTeiError(CitedynError):
    """Content that is not a whole TEI document."""


def parse_tei(content: bytes, path: PurePath, with_text: bool = True) -> Document:
    """Read one paper. `path` names it in messages; without text, only the bibliography is read."""
    root = parse_root(content, path)
    items = root.findall(f"{_TEI}text//{_TEI}listBibl/{_TEI}biblStruct")
    _refuse_above(MOST_ENTRIES, len(items), "bibliography entries", path)
    header = root.find(f"{_TEI}teiHeader//{_TEI}sourceDesc/{_TEI}biblStruct")
    itself = _read_entry(etree.Element("none") if header is None else header, 0)
    title = root.find(f"{_TEI}teiHeader//{_TEI}titleStmt/{_TITLE}")
    document = Document(
        path.stem,
        itself.title if title is None else _words(title),
        itself.authors,
        itself.year,
        [_read_entry(item, position) for position, item in enumerate(items)],
        identifiers=itself.identifiers,
    )
    if with_text:
        unlinked = _read_text(root, document)
        _refuse_above(MOST_MENTIONS, len(document.mentions + unlinked), "citation markers", path)
        if unlinked:
            link_markers(document, unlinked)
            _refuse_above(MOST_MENTIONS, len(document.mentions), "citation markers", path)
    return document


def parse_root(content: bytes, path: PurePath) -> Element:
    _refuse_above(MOST_BYTES, len(content), "bytes", path)
    parser = etree.XMLParser(
        resolve_entities=False, remove_comments=True, remove_pis=True, collect_ids=False
    )
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise NotTeiError(
            f"{path} is not complete, well-formed XML ({error.msg}). "
            "Convert the PDF with GROBID again."
        ) from error
    if root.getroottree().docinfo.doctype and next(root.iter(etree.Entity), None) is not None:
        raise NotTeiError(
            f"{path} uses XML entities from a DOCTYPE, which citedyn never expands. "
            "Replace them with their text, or convert the PDF with GROBID again."
        )
    if root.tag != _TEI + "TEI":
        raise NotTeiError(
            f"{path} is XML but not TEI. Give the output of GROBID's processFulltextDocument."
        )
    return root


def _refuse_above(limit: int, size: int, unit: str, path: PurePath) -> None:
    if size > limit:
        raise CitedynError(
            f"{path} has more than {limit:,} {unit}, the limit for one paper. "
            "Convert each paper or chapter on its own."
        )


def _words(element: Element) -> str:
    text = "".join(element.itertext()) if len(element) else element.text or ""
    return " ".join(text.split())


def _read_entry(item: Element, position: int) -> Entry:
    titles: list[str] = []
    names: list[list[str]] = []
    name: list[str] = []
    identifiers: list[str] = []
    year, analytic = None, False
    for part in item.iter(_FORENAME, _SURNAME, _AUTHOR, _TITLE, _DATE, _EDITOR, _IDNO):
        tag = part.tag
        if tag in (_FORENAME, _SURNAME):
            name.append(part.text or "")
        elif tag == _AUTHOR:
            names.append(name := [])
        elif tag == _TITLE:
            analytic = analytic or part.getparent().tag == _ANALYTIC
            titles.append(_words(part))
        elif tag == _EDITOR:
            name = []
        elif tag == _IDNO:
            if part.get("type", "").lower() in ("doi", "arxiv"):
                identifiers += _words(part).partition("[")[0].split()[:1]  # less "[cs.LG]"
        else:
            year = _YEARS.get(part.get("when", "")[:4], year)
    title, venue, *_ = *titles, "", ""
    authors = [" ".join(name) for name in names if name]
    key = item.get(_ID) or f"b{position}"
    return Entry(key, title, analytic, authors, year, venue, tuple(identifiers))


def _read_text(root: Element, document: Document) -> list[Mention]:
    """Fill in the paragraphs and mentions. Returns the markers that have no target."""
    positions = {f"#{entry.key}": position for position, entry in enumerate(document.entries)}
    unlinked: list[Mention] = []

    def flatten(element: Element, text: StringIO) -> None:
        text.write(element.text or "")
        for child in element:
            start = text.tell()
            if len(child):
                flatten(child, text)
            else:
                text.write(child.text or "")
            if child.get("type") == "bibr":
                span = len(document.paragraphs), start, text.tell()
                targets = [positions.get(target) for target in child.get("target", "").split()]
                if linked := [Mention(entry, *span) for entry in targets if entry is not None]:
                    document.mentions += linked
                else:
                    unlinked.append(Mention(-1, *span))
            text.write(child.tail or ("" if child.tag == _REF else " "))

    def walk(parent: Element, place: str, heading: str, number: str) -> None:
        for element in parent:
            tag = element.tag
            if tag == _HEAD:
                heading, number = _words(element), element.get("n", "")
            elif tag == _P or tag in _PLACES:
                flatten(element, text := StringIO())
                prose = text.getvalue().replace("\N{NO-BREAK SPACE}", " ")
                document.paragraphs.append(
                    Paragraph(prose, _PLACES.get(tag, place), heading, number)
                )
            elif tag == _TEI + "div":
                walk(element, place, heading, number)

    for path, place in (
        (f"{_TEI}teiHeader/{_TEI}profileDesc/{_TEI}abstract", "abstract"),
        (f"{_TEI}text/{_TEI}body", "body"),
        (f"{_TEI}text/{_TEI}back", "back"),
    ):
        for part in root.iterfind(path):
            walk(part, place, "", "")
    return unlinked
