"""Reading a reference list from BibTeX, RIS, or lines of DOIs or ids."""

import csv
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from citedyn.errors import CitedynError
from citedyn.loaders.formats.scopus_ris import tagged_records
from citedyn.loaders.manuscripts.entries import Entry, dois_in
from citedyn.loaders.tables.opening import marked_encoding

_BIBTEX = re.compile(r"^[ \t\ufeff]*@\w+\s*[{(]", re.MULTILINE)
_RIS = re.compile(r"^[ \t\ufeff]*TY\s{1,2}[-\u2013\u2014]", re.MULTILINE)
_LATEX = re.compile(r"[\\{}$~]")
_SEPARATORS = ",;\t|"
_HEADINGS = frozenset(("id", "ids", "doi", "dois", "pmid", "reference", "references"))
# The fields of date, title, venue, volume and pages. Of each, the first that an entry has counts.
_BIBTEX_PARTS = (
    ("year", "date"),
    ("title",),
    ("journal", "journaltitle", "booktitle", "reporter"),
    ("volume",),
    ("pages", "article-number", "eid"),
)
_BIBTEX_IDS = ("doi", "eprint", "pmid", "unique-id", "url")
_RIS_PARTS = (
    ("PY", "Y1", "DA"),
    ("TI", "T1", "CT"),
    ("T2", "JF", "JO", "BT", "C3", "JA", "J2"),
    ("VL",),
    ("SP", "C7"),
)
_LONGEST_FIELD = 2_000
_LONGEST_QUOTE = 100
_LONGEST_ROW = 131_072  # the longest cell that the csv module takes


def read_entries(content: bytes, path: Path) -> list[Entry]:
    """The format is told from the content. An entry that cannot be read is kept, with no parts."""
    try:
        text = content.decode(marked_encoding(content, "utf-8"))
    except UnicodeError:  # as Windows saves text; at worst an accented letter is misread
        text = content.decode("cp1252", errors="replace")
    if "\0" in text:
        raise CitedynError(
            f"{path} is not plain text. Export the references as BibTeX or RIS, or list their DOIs."
        )
    text = "\n".join(text.replace("\xa0", " ").splitlines())
    read = _ris if _RIS.search(text) else _bibtex if _BIBTEX.search(text) else _lines
    return list(read(text))


def _bibtex(text: str) -> Iterator[Entry]:
    import bibtexparser
    from bibtexparser import model
    from bibtexparser.middlewares.names import split_multiple_persons_names

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # we report what it cannot read
    library = bibtexparser.parse_string(text)
    strings = {string.key.lower(): string.value for string in library.strings}
    for block in library.blocks:
        if isinstance(block, model.ParsingFailedBlock):  # a repeated key or field can still be read
            block = block.ignore_error_block or block
        if isinstance(block, model.ParsingFailedBlock):
            quoted = " ".join(str(block.raw).split())[:_LONGEST_QUOTE]
            yield Entry(f"line {(block.start_line or 0) + 1}", f"not valid BibTeX: {quoted}")
        elif isinstance(block, model.Entry):
            fields = _fields(block, strings)
            if parent := library.entries_dict.get(fields.get("crossref", "")):
                fields = _fields(parent, strings) | {"doi": "", "url": ""} | fields
            names = split_multiple_persons_names(_first(fields, "author", "editor"))
            yield Entry.of(
                block.key,
                [
                    *(re.sub(r"[\\{}]", "", fields.get(name, "")) for name in _BIBTEX_IDS),
                    *dois_in(f"{fields.get('note', '')} {fields.get('howpublished', '')}"),
                ],
                [_plain(name.strip('"')) for name in names if name != "others"],
                *(_plain(_first(fields, *names)) for names in _BIBTEX_PARTS),
            )


def _fields(entry: Any, strings: dict[str, str]) -> dict[str, str]:
    """Names of fields and of strings are the same in any case."""
    values = {field.key.lower(): str(field.value)[:_LONGEST_FIELD] for field in entry.fields}
    return {name: strings.get(value.lower(), value) for name, value in values.items()}


def _first(fields: dict[str, str], *names: str) -> str:
    return next(filter(None, map(fields.get, names)), "")


def _plain(latex: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    if _LATEX.search(latex):
        latex = LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", latex))
    return " ".join(latex.split())


def _ris(text: str) -> Iterator[Entry]:
    for line, tags, _ in tagged_records(text.split("\n")):
        fields = {tag: values[0] for tag, values in tags.items()}
        yield Entry.of(
            f"line {line}",
            [value for tag in ("DO", "AN", "UR") for value in tags.get(tag, ())],
            next(filter(None, map(tags.get, ("AU", "A1", "A2", "ED"))), []),
            *(_first(fields, *names) for names in _RIS_PARTS),
        )


def _lines(text: str) -> Iterator[Entry]:
    """A table's columns of ids, or else lines that hold DOIs among any other text, or one id.

    Only a file's sole line is split at separators: elsewhere a second cell may be a year.
    """
    lines = {n: line.strip("\ufeff ") for n, line in enumerate(text.split("\n"), 1)}
    lines = {n: line for n, line in lines.items() if line.strip(",;\t") and line[0] != "#"}
    first = next(iter(lines.values()), "")
    separator = max(_SEPARATORS, key=first.count)

    def cells(line: str) -> list[str]:
        return [
            cell.strip() for cell in next(csv.reader([line[:_LONGEST_ROW]], delimiter=separator))
        ]

    if columns := [at for at, name in enumerate(cells(first)) if name.lower() in _HEADINGS]:
        for number, line in list(lines.items())[1:]:
            ids = [cell for at, cell in enumerate(cells(line)) if at in columns and cell]
            yield Entry(f"line {number}", line[:_LONGEST_QUOTE], dois_in(" ".join(ids)) + ids)
        return
    for number, line in lines.items():
        listed = cells(line) if len(lines) == 1 else [line.strip(',;\t"')]
        for id_ in dois_in(line) or filter(None, listed):
            yield Entry(f"line {number}", id_[:_LONGEST_QUOTE], [id_])
