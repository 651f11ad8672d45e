"""A user's corrections of names, which have the last word."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.groups.base import Groups, Mentions, encoded
from citedyn.platform.groups.spellings import folded
from citedyn.platform.groups.topics import is_topic_id

_NONE = -1


def without_topics(thesaurus: Mapping[str, str]) -> dict[str, str]:
    """A label such as T3 renames that topic, and no keyword or value that is written alike."""
    return {label: new for label, new in thesaurus.items() if not is_topic_id(label)}


def corrected(mentions: Mentions, thesaurus: Mapping[str, str]) -> Mentions:
    """Each label is replaced, or with an empty replacement left out.

    A label is one spelling, or the name or id of a whole group. It joins the groups that have its
    replacement for their id, name or spelling, and those become one.
    """
    thesaurus = without_topics(thesaurus)
    if not (thesaurus and len(mentions.publication)):
        return mentions
    (group, ids), names = encoded(mentions.id), Groups.of(mentions).names
    spelling, own_id = folded(mentions.spelling), folded(ids)
    # An id that is also a spelling stands for that spelling alone.
    own_id = pc.if_else(pc.is_in(own_id, spelling), None, own_id)
    called = [spelling, folded(names).take(group), own_id.take(group)]

    replacements = pa.array(list(thesaurus.values()), pa.string())
    target_of_label, targets = encoded(folded(replacements))
    label = _first_match(called, folded(pa.array(list(thesaurus), pa.string())))
    stays, joins = label == _NONE, np.full(len(ids), _NONE)
    np.maximum.at(joins, group[stays], _first_match(called, targets)[stays])
    target = np.where(stays, joins[group], target_of_label[label])

    wordings = replacements.take(np.unique(target_of_label, return_index=True)[1])
    new_ids, new_names = _merged(wordings, joins, ids, names)
    changed = pa.array(target, mask=target == _NONE)
    id_ = pc.coalesce(new_ids.take(changed), mentions.id)
    name = pc.coalesce(new_names.take(changed), names.take(group))
    kept = np.asarray(pc.not_equal(id_, ""))
    texts = (one.filter(kept) for one in (mentions.spelling, id_, name))
    return Mentions(mentions.publication[kept], *texts)


def _merged(
    wordings: pa.Array, joins: np.ndarray, ids: pa.Array, names: pa.Array
) -> tuple[pa.Array, pa.Array]:
    """The id and name of each replacement, given the one that each group `joins`.

    It keeps the id of its earliest part, and is called as the user wrote, unless that is a mere id.
    """
    earliest = np.full(len(wordings), len(ids))
    np.minimum.at(earliest, joins[joins != _NONE], np.flatnonzero(joins != _NONE))
    new_ids = pc.coalesce(ids.take(pa.array(earliest, mask=earliest == len(ids))), wordings)
    is_mere_id = pc.match_substring_regex(wordings, r"\d")
    named = pc.if_else(is_mere_id, names.take(pc.index_in(wordings, ids)), None)
    return new_ids, pc.coalesce(named, wordings)


def _first_match(choices: list[pa.Array], among: pa.Array) -> np.ndarray:
    """(M,) the place in `among` of the first of the choices that is there."""
    places = pc.coalesce(*(pc.index_in(choice, among) for choice in choices))
    return np.asarray(places.fill_null(_NONE))
