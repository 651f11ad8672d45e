"""Cells that hold lists: of names, or of the ids that a publication cites."""

import re
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.loaders.cleaning.cell_types import parse_list, without_empty, without_missing
from citedyn.loaders.tables.frames import value_text
from citedyn.platform.texts import TEXTS

# As in "Alder A., Ash B.C." or "Alder, A., & Ash, B.". Elsewhere a name may have a comma.
_SURNAME_AND_INITIALS = r"[^,;|]+,? (\p{Lu}\.[- ]?)*\p{Lu}\."
_AND = r",? (and|&) "
_DOTTED_AUTHORS = rf"^({_SURNAME_AND_INITIALS}(, |{_AND}))+{_SURNAME_AND_INITIALS}$"
# As in "Alder, Anna and van Ash, Ben". No "of" or "for" is among the words, as it is in a body's.
_NAME_WORD = r"\p{Lu}[\pL\pM.'\x{2019}-]*"
_SURNAME_FIRST = rf"(\p{{Ll}}+ )*({_NAME_WORD} )*{_NAME_WORD}, {_NAME_WORD}( {_NAME_WORD})*"
_BIBTEX_AUTHORS = rf"^{_SURNAME_FIRST}( (and|&) {_SURNAME_FIRST})+$"
# As in "Alder A, Ash BC".
_BARE_INITIALS = r"[^,;|]+ \p{Lu}{1,3}"
_PUBMED_AUTHORS = rf"^{_BARE_INITIALS}(, {_BARE_INITIALS})+\.?$"
# Each style, and what separates its names.
_AUTHOR_STYLES = (
    (_DOTTED_AUTHORS, rf"(\.)({_AND}|, )"),
    (_BIBTEX_AUTHORS, f"(){_AND}"),
    (_PUBMED_AUTHORS, "(), "),
)

# Likeliest first. The last three also occur in prose and in numbers.
_SEPARATORS = (";", r";\s", r"\|", r"\n", ",", r",\s", r"\s")
_WEAK_SEPARATORS = _SEPARATORS[-3:]
# A spreadsheet may have cut off a list's end. "[2019] UKSC 41" is no list.
_BRACKET = r"^[\[{](?s:.*[\]}]|[^\]}]*)$"
_MARKS = ";|, \t\n[{"
_NUMBER, _WORD = r"(^|[\s,])\d+([\s,]|$)", r"(^|[\s,])[^\d\s,]+([\s,]|$)"
_THOUSANDS = r"^\d{1,3}([, ]\d{3})+$"
# Many DOIs of the 1990s end like "3.0.CO;2-K".
_OLD_DOI_END, _STAND_IN = r"(?i)(\.co);", "\x1f"


def has_any(cells: pa.Array | pa.ChunkedArray, characters: str) -> bool:
    """False if no cell has one of these ASCII characters. It spares plain ids the patterns."""
    chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
    texts = (data.to_pybytes() for chunk in chunks if (data := chunk.buffers()[2]))
    return any(mark in text for text in texts for mark in characters.encode())


def listed_names(cells: pa.ChunkedArray) -> pa.Array:
    """From lists, from cells that spell one, or from names between semicolons or bars."""
    lists = cells.combine_chunks()
    if not pa.types.is_list(lists.type):
        texts = pc.utf8_trim(lists, ";| ")
        lists = pc.split_pattern_regex(without_empty(texts), r"\s*[;|][\s;|]*")
        lists = _with_spelt_lists(texts, lists, _names_in_brackets)
    if not lists.flatten().null_count:
        return lists
    present = ([n for n in names or () if n is not None] or None for names in lists.to_pylist())
    return pa.array(present, TEXTS)


def listed_authors(cells: pa.ChunkedArray) -> pa.Array:
    if not pa.types.is_list(cells.type) and has_any(cells, ","):
        for style, separator in _AUTHOR_STYLES:
            if pc.any(is_styled := pc.match_substring_regex(cells, style)).as_py():
                parted = pc.replace_substring_regex(cells, separator, r"\1;")
                cells = pc.if_else(is_styled, parted, cells)
    return listed_names(cells)


def listed_with_gaps(cells: pa.ChunkedArray) -> pa.Array:
    """Ids that lie beside names, so that one which is missing keeps its place as ""."""
    lists = cells.combine_chunks()
    if not pa.types.is_list(lists.type):
        lists = _with_spelt_lists(lists, pc.split_pattern_regex(lists, "[;|]"), _ids_in_brackets)
    ids = without_missing(pc.utf8_trim_whitespace(lists.values)).fill_null("")
    ids = pc.replace_substring_regex(ids, r"^(https?://)?orcid\.org/", "")
    offsets = pa.array(lists.offsets.to_numpy())
    return pa.ListArray.from_arrays(offsets, ids, mask=lists.is_null())


class IdLists:
    """Splits cells into ids. What occurs inside a publication's id separates nothing."""

    def __init__(self) -> None:
        self._inside_ids: set[str] = set()
        self._longest_id = 0

    def notice(self, ids: pa.Array | pa.ChunkedArray) -> None:
        self._longest_id = max(self._longest_id, pc.max(pc.binary_length(ids)).as_py() or 0)
        if has_any(ids, _MARKS):
            ids = _guarded(ids)
            self._inside_ids |= {p for p in (*_SEPARATORS, _BRACKET) if _count(ids, p)}

    def split(self, column: pa.ChunkedArray) -> pa.Array | None:
        """The ids in each cell, or None if no cell holds a list."""
        if pa.types.is_list(column.type):
            return column.combine_chunks()
        if not has_any(column, _MARKS):
            return None
        written = pc.utf8_trim_whitespace(column.combine_chunks())
        cells = _guarded(written)
        has_brackets = _BRACKET not in self._inside_ids and _count(cells, _BRACKET) > 0
        separator = self._separator(cells)
        if not (separator or has_brackets):
            return None
        lists = whole = pc.split_pattern(written, ";", max_splits=0)
        if separator:
            parts = pc.split_pattern_regex(cells, rf"\s*({separator}\s*)+")
            items = pc.replace_substring(parts.values, _STAND_IN, ";")
            lists = pa.ListArray.from_arrays(parts.offsets, items)
        if separator in _WEAK_SEPARATORS:  # "384 U.S. 436" does not cite numbers 384 and 436
            is_prose = pc.and_(*(pc.match_substring_regex(cells, p) for p in (_NUMBER, _WORD)))
            lists = pc.if_else(is_prose, whole, lists)
        return _with_spelt_lists(written, lists, _ids_in_brackets) if has_brackets else lists

    def _separator(self, cells: pa.Array) -> str | None:
        """The likeliest that is common: one odd id must not decide for a whole column."""
        counts = {p: _count(cells, p) for p in _SEPARATORS if p not in self._inside_ids}
        commonest = max(counts.values(), default=0)
        if not commonest or (self._longest_id > 3 and _count(cells, _THOUSANDS) >= commonest):
            return None
        return next(separator for separator, count in counts.items() if count >= commonest / 2)


def _guarded(cells: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Without the semicolons and spaces that belong to a DOI."""
    cells = pc.replace_substring_regex(cells, _OLD_DOI_END, rf"\1{_STAND_IN}")
    return pc.replace_substring_regex(cells, r"(?i)doi:? +(10\.|http)", r"\1")


def _count(cells: pa.Array | pa.ChunkedArray, pattern: str) -> int:
    return int(pc.sum(pc.match_substring_regex(cells, pattern), min_count=0).as_py())


def _with_spelt_lists(
    cells: pa.Array, lists: pa.Array, parse: Callable[[str], list[str | None] | None]
) -> pa.Array:
    """`lists`, except for the cells in brackets that `parse` can read."""
    in_brackets = pc.if_else(pc.match_substring_regex(cells, _BRACKET), cells, None)
    if in_brackets.null_count == len(cells):
        return lists
    spelt = (cell and parse(cell) for cell in in_brackets.to_pylist())
    return pc.coalesce(pa.array(spelt, TEXTS), lists)


def _names_in_brackets(cell: str) -> list[str | None] | None:
    names = parse_list(cell)
    return names if names is not None and all(isinstance(n, str) for n in names) else None


def _ids_in_brackets(cell: str) -> list[str | None]:
    """As JSON and Python write them, or else as NumPy and PostgreSQL do."""
    ids = parse_list(cell)
    if ids is None:
        ids = re.findall(r"""[^\s,;'"\[\]{}]+""", cell)
    return [value_text(id_) for id_ in ids]
