"""Groups that a column names outright: venues, institutions, countries, or a user's values."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.accents import unaccented
from citedyn.platform.groups.base import Mentions, commonest, encoded
from citedyn.platform.texts import as_texts

_ISSN = r"^\d{4}-\d{3}[\dXx]$"


def folded(texts: pa.Array) -> pa.Array:
    """Without case, accents or punctuation.

    >>> folded(pa.array(["Schölkopf, B.", "Phys. Rev. D", "Łódź"])).to_pylist()
    ['scholkopf b', 'phys rev d', 'lodz']
    """
    codes = pc.dictionary_encode(texts)
    distinct = codes.dictionary
    has_accents = pc.invert(pc.string_is_ascii(distinct))  # only these go through Python
    respelt = pa.array(map(unaccented, distinct.filter(has_accents).to_pylist()), distinct.type)
    plain = pc.replace_with_mask(pc.ascii_lower(distinct), has_accents, respelt)
    plain = pc.utf8_trim_whitespace(pc.replace_substring_regex(plain, r"[^\pL\pM\pN+#]+", " "))
    return pc.if_else(pc.equal(plain, ""), distinct, plain).take(codes.indices)


def listed(names: pa.Array, ids: pa.Array | None = None) -> Mentions:
    """Each filled cell, or each item of its list, as text, with the source's id for it or null.

    Ids lie beside their names. A list of another length, as an edit may leave, is not used.
    """
    names = as_texts(names)
    publication = pc.list_parent_indices(names).to_numpy()
    spelling, given = _filled(names.flatten()), pa.nulls(len(publication), pa.string())
    if ids is not None:
        ids = as_texts(ids)
        lengths = pc.list_value_length(names)
        is_aligned = np.asarray(pc.equal(lengths, pc.list_value_length(ids)))
        has_id = is_aligned[publication]
        places = pa.array(np.cumsum(has_id) - 1, mask=~has_id)
        given = _filled(ids.filter(is_aligned).flatten()).take(places)
    kept = np.asarray(spelling.is_valid())
    return Mentions(publication[kept], spelling.filter(kept), given.filter(kept))


def by_value(values: pa.Array) -> Mentions:
    """Each distinct value is a group, and is its id."""
    mentions = listed(values)
    return mentions._replace(id=mentions.spelling)


def separated(cells: pa.Array) -> pa.Array:
    """Text as lists of what lies between its semicolons or bars, as a load reads names."""
    return pc.split_pattern_regex(cells, "[;|]") if pa.types.is_string(cells.type) else cells


def by_id_or_name(names: pa.Array, ids: pa.Array | None = None) -> Mentions:
    """A mention without an id takes the one id that its name has elsewhere, if there is only one.

    Otherwise names that differ only in case, accents or punctuation are one group, and its id is
    its earliest spelling. Two ids stay apart, unless they are ISSNs of one name.
    """
    mentions = listed(names, ids)
    name, distinct = encoded(folded(mentions.spelling))
    has_id = np.asarray(mentions.id.is_valid())
    number, given = encoded(mentions.id.drop_null())
    number = _earliest_issns(given, number, name[has_id])[number]
    source_id = pc.replace_with_mask(mentions.id, has_id, given.take(number))
    lowest, highest = np.full(len(distinct), len(given)), np.full(len(distinct), -1)
    np.minimum.at(lowest, name[has_id], number)
    np.maximum.at(highest, name[has_id], number)
    only_id = given.take(pa.array(highest, mask=lowest != highest))
    earliest = mentions.spelling.take(commonest(name, np.arange(len(name), dtype=np.int32)))
    return mentions._replace(id=pc.coalesce(source_id, pc.coalesce(only_id, earliest).take(name)))


def _earliest_issns(ids: pa.Array, number: np.ndarray, name: np.ndarray) -> np.ndarray:
    """For each id, the number of the one that stands for it, given each mention's id and name.

    A journal has an ISSN in print, another online, and a new one after a change. A book series has
    one under many titles, so an ISSN goes by a name only if most of its mentions have that name.
    """
    chosen = np.arange(len(ids))
    is_issn = np.asarray(pc.match_substring_regex(ids, _ISSN))
    if is_issn.any():
        usual = commonest(number, name)
        is_named = 2 * np.bincount(number, name == usual[number]) > np.bincount(number)
        issns = np.flatnonzero(is_issn & is_named)
        _, first, journal = np.unique(usual[issns], return_index=True, return_inverse=True)
        chosen[issns] = issns[first][journal]
    return chosen


def _filled(texts: pa.Array) -> pa.Array:
    texts = pc.utf8_trim_whitespace(texts)
    return pc.if_else(pc.equal(texts, ""), None, texts)
