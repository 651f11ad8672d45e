"""Web of Science's references: `Author, year, source, Vn, Pn, DOI ...`, with any part missing."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.ranges import expand_ranges

_LATEST_YEAR_POSITION = 3  # after "Surname, Given, Jr"
_VOLUME = r"^V(\S{0,12}\d.{0,12}|[IVXLC]+|[A-Z])$"
_PAGE = r"^([Pp](\S{0,12}\d\S{0,20}|[IVXLC]+|[ivxlc]+)|(ARTN|UNSP) \S+)$"
_PAGE_LABEL = "^(ARTN |UNSP |.)"


def parse_references(texts: pa.Array) -> dict[str, pa.Array]:
    """The columns of a "references" batch, but for `citing`.

    A million references take seconds, since no pattern runs over whole references.
    """
    halves = pc.split_pattern(texts, ", DOI ", max_splits=1)
    split = pc.split_pattern(pc.list_element(halves, 0), ", ")
    pieces, starts = split.flatten(), split.offsets.to_numpy()
    first, end = starts[:-1], starts[1:]

    is_year = _true(pc.and_(pc.equal(pc.binary_length(pieces), 4), pc.ascii_is_decimal(pieces)))
    year = np.full(len(texts), -1)
    for position in reversed(range(_LATEST_YEAR_POSITION + 1)):
        at = np.minimum(first + position, end - 1)
        year = np.where(is_year[at], at, year)
    # Without a year, the first of several pieces is the author.
    author_end = np.where(year >= 0, year, np.minimum(first + 1, end - 1))
    source = np.where(year >= 0, year + 1, author_end)

    page, end = _last_piece(pieces, source, end, _PAGE)
    volume, end = _last_piece(pieces, source, end, _VOLUME)
    return {
        "text": texts,
        "ids": _dois(halves),
        "author": _joined(pieces, first, author_end),
        "year": pieces.take(pa.array(year, mask=year < 0)),
        "venue": _joined(pieces, source, end),
        "volume": pc.utf8_slice_codeunits(volume, 1),
        "page": _without_label(page),
    }


def _true(tests: pa.Array) -> np.ndarray:
    return tests.to_numpy(zero_copy_only=False)


def _last_piece(
    pieces: pa.Array, start: np.ndarray, end: np.ndarray, pattern: str
) -> tuple[pa.Array, np.ndarray]:
    """The last piece of each range, where it has the pattern, and where the ranges then end."""
    last = pieces.take(np.maximum(end - 1, 0))
    found = (end > start) & _true(pc.match_substring_regex(last, pattern))
    return pc.if_else(found, last, None), end - found


def _without_label(pages: pa.Array) -> pa.Array:
    distinct = pages.dictionary_encode()
    bare = pc.replace_substring_regex(distinct.dictionary, _PAGE_LABEL, "", max_replacements=1)
    return bare.take(distinct.indices)


def _joined(pieces: pa.Array, start: np.ndarray, end: np.ndarray) -> pa.Array:
    counts = end - start
    offsets = np.concatenate([[0], np.cumsum(counts)])
    chosen = pieces.take(expand_ranges(start, counts)[1])
    return pc.binary_join(pa.ListArray.from_arrays(offsets.astype(np.int32), chosen), ", ")


def _dois(halves: pa.ListArray) -> pa.Array:
    """Each reference's DOIs. Several stand in brackets, and any may repeat the label "DOI"."""
    tails = pc.list_slice(halves, 1)
    written = tails.flatten()
    in_brackets = pc.starts_with(written, "[")
    unbracketed = pc.utf8_trim(written.filter(in_brackets), "[]")
    split = pc.split_pattern(pc.replace_with_mask(written, in_brackets, unbracketed), ", ")
    dois = pc.utf8_ltrim(split.flatten(), "DOI ")
    is_doi = _true(pc.and_(pc.match_substring(dois, "10."), pc.match_substring(dois, "/")))
    kept_before = np.concatenate([[0], np.cumsum(is_doi)]).astype(np.int32)
    offsets = kept_before[split.offsets.to_numpy()][tails.offsets.to_numpy()]
    return pa.ListArray.from_arrays(offsets, dois.filter(is_doi))
