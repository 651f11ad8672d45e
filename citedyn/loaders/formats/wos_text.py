"""Web of Science's plain text and BibTeX, as records of its two-letter tags."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from citedyn.errors import CitedynError
from citedyn.loaders.report import Report
from citedyn.loaders.tables.opening import BLOCK_BYTES, encoding_of, open_bytes

# The number of a record's first line, and its fields. Those in `LISTS` have an item on each line.
Record = tuple[int, dict[str, str]]

# The tags that are read, with their names in BibTeX and in a workbook.
NAMES = {
    "UT": ("Unique-ID", "UT (Unique WOS ID)", "UT (Unique ID)"),
    "AU": ("Author", "Authors"),
    "AF": ("Author Full Names",),
    "CA": ("Group-Author", "Group Authors"),
    "TI": ("Title", "Article Title"),
    "SO": ("Journal", "Booktitle", "Source Title"),
    "J9": ("Journal Abbreviation",),
    "JI": ("Journal-ISO", "Journal ISO Abbreviation"),
    "SN": ("ISSN",),
    "EI": ("EISSN",),
    "PY": ("Year", "Publication Year"),
    "PD": ("Month", "Publication Date"),
    "EA": ("Early Access Date",),
    "VL": ("Volume",),
    "BP": ("Pages", "Start Page"),
    "EP": ("End Page",),
    "AR": ("Article-Number",),
    "DI": ("DOI",),
    "CR": ("Cited-References",),
    "TC": ("Times-Cited", "Times Cited, WoS Core"),
    "C1": ("Affiliation", "Addresses"),
    "C3": ("Affiliations",),
    "OI": ("ORCID-Numbers", "ORCIDs"),
    "DE": ("Keywords", "Author Keywords"),
    "WC": ("Web-of-Science-Categories", "WoS Categories"),
}
LISTS = ("AU", "AF", "CA", "CR", "C1")

_LONGEST_RECORD = 16 << 20  # characters; one with 5,000 authors and their addresses has a million
_TAGGED = re.compile(rf"\n({'|'.join(NAMES)})[ \t](.*(?:\n(?![A-Z][A-Z0-9](?:[ \t]|\n|$)).*)*+)")
_END_OF_RECORD = re.compile(r"\nER[ \t]*(?=\n)")
_START_OF_ENTRY = re.compile(r"\n(?=@\w{1,30} ?\{)")
_BIBTEX_NAME = r"\n[ \t]{0,2}([\w-][\w -]{0,40}?) {0,20}= {0,20}(?=\{)"
_BIBTEX_TAGS = {name.lower(): tag for tag, names in NAMES.items() for name in names}
_BIBTEX_ESCAPE = re.compile(r"\\([&_%#${}])|\{([\[*])\}|\{''\}|``")


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[io.TextIOWrapper]:
    """A byte-order mark overrules the encoding: Web of Science also writes UTF-16."""
    encoding = encoding_of(path, encoding)
    with open_bytes(path) as stream:
        yield io.TextIOWrapper(stream, encoding)


def plain_records(text: IO[str], name: Path, report: Report) -> Iterator[Record]:
    for number, chunk, is_last in _chunks(text, _END_OF_RECORD, name):
        if not (fields := _TAGGED.findall(chunk)) and is_last:
            return
        number += chunk.count("\n", 0, max(chunk.find("\nPT "), 0)) + 1
        # A record without its `ER` was cut short, or has run into the next.
        if is_last or len(record := dict(fields)) < len(fields):
            report.note("malformed_rows", name, number, " ".join(chunk[:200].split()))
        else:
            yield number, record


def bibtex_records(text: IO[str], name: Path, report: Report) -> Iterator[Record]:
    for number, chunk, _ in _chunks(text, _START_OF_ENTRY, name, keep_newline=False):
        if not chunk.startswith("@") or chunk[:8].lower() in ("@comment", "@preambl"):
            continue
        body, closed, _ = chunk.rpartition("\n}")
        head, *parts = re.split(_BIBTEX_NAME, body)
        fields = [
            (tag, _BIBTEX_ESCAPE.sub(lambda found: found[1] or found[2] or '"', _unbraced(value)))
            for key, value in zip(parts[::2], parts[1::2], strict=True)
            if (tag := _BIBTEX_TAGS.get(key.lower()))
        ]
        if not closed or sum(tag == "UT" for tag, _ in fields) > 1:
            report.note("malformed_rows", name, number + 1, " ".join(chunk[:200].split()))
            continue
        record = dict(reversed(fields))
        record.setdefault("UT", "".join(re.findall(r"(?:WOS|ISI):\w+", head)[:1]))
        record["AU"] = " ".join(record.get("AU", "").split()).replace(" and ", "\n")
        record["CR"] = re.sub(r"(?m)\.[ \t]?$", "", record.get("CR", ""))
        record["BP"], _, record["EP"] = record.get("BP", "").rstrip("+").partition("-")
        record["C1"] = _without_authors(record.get("C1", ""), record["AU"].split("\n"))
        yield number + 1, record


def _unbraced(value: str) -> str:
    value = value.strip().removesuffix(",")
    depth = 2 if value.startswith("{{") and value.endswith("}}") else 1
    return value[depth:-depth]


def _without_authors(addresses: str, authors: list[str]) -> str:
    """BibTeX puts names before an address without the brackets that the other forms have."""
    names, lines = set(authors), []
    for line in addresses.split("\n"):
        pieces = line.rpartition("; ")[2].strip().split(", ")
        if ", ".join(pieces[:2]) in names:
            lines.append(", ".join(pieces[2:]))
        elif "Author)" not in line:  # the corresponding author's address, which is a repeat
            lines.append(", ".join(pieces))
    return "\n".join(lines)


def _chunks(
    text: IO[str], separator: re.Pattern[str], name: Path, keep_newline: bool = True
) -> Iterator[tuple[int, str, bool]]:
    """The text between separators, the lines before it, and whether it is the last."""
    lines, rest = 0 if keep_newline else -1, "\n"
    while True:
        block = text.read(BLOCK_BYTES)
        *whole, rest = separator.split(rest + (block.replace("\ufeff", "") if block else "\n"))
        for chunk in whole:
            yield lines, chunk, False
            lines += chunk.count("\n") + 1
        if not block:
            yield lines, rest, True
            return
        if len(rest) > _LONGEST_RECORD:
            raise CitedynError(
                f"{name} has a record of more than {_LONGEST_RECORD:,} characters, from line "
                f"{lines + 1}. Check that it is an export from Web of Science, or export it again."
            )
