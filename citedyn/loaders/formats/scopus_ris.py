"""Scopus's RIS files, whose notes hold the references and the count of citations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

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


def ris_records(lines: Iterable[str], name: Path, report: Report) -> Iterator[Record]:
    """A record runs from `TY` to `ER`. One that has no end was cut short, and is left out."""
    start, tag, values = 0, "", defaultdict[str, list[str]](list)
    for number, line in enumerate(lines, 1):
        line = (
            line.replace("\xa0", " ").strip().removeprefix("\ufeff")
        )  # each of several joined files has the mark
        if not (tagged := _TAGGED.match(line)):
            if line and start:
                values[tag].append(" " + line)
            continue
        tag, value = tagged.groups()
        if tag == "TY":
            if start:
                report.note("malformed_rows", name, start, _text(values["TI"]))
            start = number
            values.clear()
        elif tag == "ER" and start:
            yield (
                start,
                {
                    c: next(filter(None, (_text(values[t]) for t in tags)), "")
                    for c, tags in _TAGS.items()
                },
            )
            start = 0
        elif tag == "ER":
            report.note("malformed_rows", name, number, "the end of a record without a start")
        elif tag == "N1" and (note := _NOTE.match(value)):
            tag, value = note.groups()
        values[tag].append("; " + value)
    if start:
        report.note("malformed_rows", name, start, _text(values["TI"]))


def _text(pieces: list[str]) -> str:
    """A tag's values between semicolons, as in a cell of the CSV."""
    return "".join(pieces).removeprefix(";").strip()
