"""Which columns of a user's table mean what."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from citedyn.errors import CitedynError
from citedyn.loaders.tables.columns import Synonyms, match_columns, plain_name

_THINGS = ("paper", "case", "patent", "publication", "pub", "article", "work", "document", "node")
_ENDINGS = ("", "id", "doi", *_THINGS, *(f"{thing} id" for thing in _THINGS))

PUBLICATION_COLUMNS: Synonyms = {
    "id": ("id", *(f"{thing} id" for thing in _THINGS), "identifier", "doi", "pmid", "key",
           "eid", "lens id", "pubmed id", "openalex id", "arxiv id", "corpus id", "omid"),
    "year": ("year", "publication year", "pub year", "year published", "decision year",
             "grant year", "py"),
    "date": ("date", "publication date", "pub date", "published", "date published",
             "decision date", "date decided", "date filed", "grant date", "patent date"),
    "title": ("title", *(f"{thing} title" for thing in _THINGS), "parties", "case name", "name",
              "display name"),
    "venue": ("venue", "journal", "court", "conference", "source title", "journal name", "so",
              "primary location source display name", "host venue display name"),
    "field": ("field", "discipline", "subject", "topic", "category", "jurisdiction"),
    "authors": ("authors", "author", "author names", "inventors",
                "authorships author display name"),
}  # fmt: skip
REFERENCE_LISTS = ("referenced works", "reference ids", "cited ids", "references", "refs",
                   "cited references", "cited works", "out citations")  # fmt: skip
CITATION_COLUMNS: Synonyms = {
    "citing": (*(f"citing {end}" for end in _ENDINGS), "from", "from id", "from node id",
               "source", "source id", "src", "cited by"),
    "cited": (*(f"cited {end}" for end in _ENDINGS), "to", "to id", "to node id",
              "target", "target id", "dst", "reference", "reference id", "ref", "ref id",
              "referenced", *REFERENCE_LISTS),
}  # fmt: skip
_END_ID = r"cit(ing|ed).*(id|doi)"

TableKind = Literal["publications", "citations"]


class NoTableError(CitedynError):
    """A file can be read, but is not the table that was expected."""


class EmptyTableError(NoTableError):
    pass


@dataclass(frozen=True)
class Expected:
    """What a table must hold.

    chosen: the columns that the user named, by header or by number from 1.
    dated: whether publications need a year or a date. Corrections to stored ones do not.
    own: headings that are known to be the user's own columns, whatever they look like.
    """

    kind: TableKind
    chosen: Mapping[str, str] = field(default_factory=dict)
    dated: bool = True
    own: Collection[str] = ()

    @property
    def synonyms(self) -> Synonyms:
        return CITATION_COLUMNS if self.kind == "citations" else PUBLICATION_COLUMNS

    @property
    def needed(self) -> tuple[str, ...]:
        return ("citing", "cited") if self.kind == "citations" else ("id", "year")[: 1 + self.dated]


@dataclass(frozen=True)
class Layout:
    """The header, the position of each of our columns, and the lines before the first row."""

    header: Sequence[str]
    positions: dict[str, int]
    skip: int

    def described(self) -> dict[str, str]:
        return {
            column: self.header[position].strip() or f"column {position + 1}"
            for column, position in self.positions.items()
        }


def match_header(cells: Sequence[str], expected: Expected) -> dict[str, int] | None:
    """The positions of our columns, if these cells are a header with all that a load needs."""
    chosen = expected.chosen
    named = match_columns(cells, {column: [name] for column, name in chosen.items()})
    for column, name in chosen.items():
        if column not in named and name.isdecimal() and 1 <= int(name) <= len(cells):
            named[column] = int(name) - 1
    free = ["" if at in named.values() else cell for at, cell in enumerate(cells)]
    positions = match_columns(free, expected.synonyms)
    if expected.kind == "publications":
        others = match_columns(
            [cell * (cell not in expected.own) for cell in free], expected.synonyms
        )
        positions = {column: at for column, at in positions.items() if column == "id"} | others
    positions |= named
    if expected.kind == "citations" and len(positions) == 1 and len(cells) == 2:
        [(column, position)] = positions.items()
        positions["cited" if column == "citing" else "citing"] = 1 - position
    elif expected.kind == "citations" and list(positions) == ["cited"]:
        positions |= match_columns(free, {"citing": PUBLICATION_COLUMNS["id"]})
    found = {"year" if column == "date" else column for column in positions}
    return positions if found >= set(expected.needed) and len(named) == len(chosen) else None


def typed_layout(file: Path, header: Sequence[str], expected: Expected) -> Layout:
    """The layout of a table whose header is known. Two unknown columns are citing, then cited."""
    if not header:
        raise EmptyTableError(f"{file} has no columns. Check that it is the right one.")
    positions = match_header(header, expected)
    if not positions and expected.kind == "citations" and len(header) == 2 and not expected.chosen:
        positions = {"citing": 0, "cited": 1}
    if not positions:
        raise missing_columns(file, header, expected)
    return checked_layout(file, Layout(header, positions, 0))


def kind_of(header: Sequence[str]) -> TableKind | None:
    """What a table that comes alone holds. Beside an id, `source` is a user's column."""
    ours = match_columns(header, PUBLICATION_COLUMNS)
    ends = match_columns(header, CITATION_COLUMNS)
    names_an_end = any(re.fullmatch(_END_ID, plain_name(cell)) for cell in header)
    if "id" in ours and (len(ours) > 1 or not (len(ends) == 2 or names_an_end)):
        return "publications"
    return "citations" if ends else None


def missing_columns(path: Path, header: Sequence[str], expected: Expected) -> NoTableError:
    present = f"Its columns are: {', '.join(header)[:300]!r}."
    for column, name in expected.chosen.items():
        if not match_columns(header, {column: [name]}):
            return NoTableError(
                f"{path} has no column {name!r}. {present} Check --{column}-column."
            )
    found = match_columns(header, expected.synonyms).keys() | expected.chosen.keys()
    found |= {"year"} if "date" in found else set()
    lacking = [column for column in expected.needed if column not in found] or expected.needed
    hint = ""
    if expected.kind == "publications" and kind_of(header) == "citations":
        hint = " If these are the citations, give the publications first."
    return NoTableError(
        f"Cannot find the {' and '.join(lacking)} column in {path}. {present} Name it with "
        f"{' and '.join(f'--{column}-column' for column in lacking)}, or add a header row.{hint}"
    )


def checked_layout(path: Path, layout: Layout) -> Layout:
    names = Counter(map(plain_name, layout.header))
    for column, position in layout.positions.items():
        name = plain_name(layout.header[position])
        if name and names[name] > 1:
            raise CitedynError(
                f"{path} has more than one column called {layout.header[position]!r}. "
                f"Rename those that are not the {column}."
            )
    return layout
