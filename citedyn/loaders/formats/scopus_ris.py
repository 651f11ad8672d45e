"""Scopus's RIS files, whose notes hold the references and the count of citations."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from citedyn.loaders.downloads.rows import Record
from citedyn.loaders.report import Report

_TAGGED = re.compile(r"([A-Z][A-Z0-9])  [-\u2013\u2014](?: |$)(.*)")  # editors may change the dash
# Each of our columns is the first of its tags that the record has.
_TAGS = {
    "id": ("UR",),
    "year": ("PY",),
    "title": ("TI",),
    "venue": ("T2", "C3", "JF"),
    "venue_abbreviation": ("J2",),
    "venue_id": ("SN",),
    "volume": ("VL",),
    "page": ("SP", "C7"),
    "last_page": ("EP",),
    "doi": ("DO",),
    "authors": ("AU",),
    "keywords": ("KW",),
    "institutions": ("AD",),
    "source_citations": ("Cited By",),
    "references": ("References",),
}
_NOTE = re.compile(r"(Cited By|References) ?: ?(.*)")


class TaggedRecord(NamedTuple):
    """Each tag's values, from the `line` of the record's `TY`. A whole record has `ER` too."""

    line: int
    tags: dict[str, list[str]]
    is_whole: bool


def tagged_records(lines: Iterable[str]) -> Iterator[TaggedRecord]:
    """The records of any RIS file. An `ER` without a start is a record without tags."""
    start, tag, tags = 0, "", dict[str, list[str]]()
    for number, line in enumerate(lines, 1):
        # Each of several joined files has the mark.
        line = line.replace("\xa0", " ").strip().removeprefix("\ufeff")
        if not (tagged := _TAGGED.match(line)):
            if line and start:
                tags[tag][-1] += " " + line
            continue
        tag, value = tagged.groups()
        if tag == "TY":
            if start:
                yield TaggedRecord(start, tags, False)
            start, tags = number, {}
        elif tag == "ER":
            yield TaggedRecord(start, tags, True) if start else TaggedRecord(number, {}, False)
            start, tags = 0, {}
        elif tag == "N1" and (note := _NOTE.match(value)):
            tag, value = note.groups()
        tags.setdefault(tag, []).append(value)
    if start:
        yield TaggedRecord(start, tags, False)


def ris_records(lines: Iterable[str], name: Path, report: Report) -> Iterator[Record]:
    """A record that has no end was cut short, and is left out."""
    for line, tags, is_whole in tagged_records(lines):
        if is_whole:
            yield line, {column: _text(tags, names) for column, names in _TAGS.items()}
        else:
            text = _text(tags, ["TI"]) if tags else "the end of a record without a start"
            report.note("malformed_rows", name, line, text)


def _text(tags: dict[str, list[str]], names: Iterable[str]) -> str:
    """The values of the first tag that has any, between semicolons as in a cell of the CSV."""
    return next(filter(None, ("; ".join(tags.get(name, ())).strip() for name in names)), "")
