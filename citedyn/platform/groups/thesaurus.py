"""A user's corrections of names, which have the last word."""

from collections.abc import Iterable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.groups.base import Groups, Mentions, encoded
from citedyn.platform.groups.spellings import folded


def corrected(mentions: Mentions, thesaurus: Mapping[str, str]) -> Mentions:
    """Each label is replaced, or with an empty replacement left out.

    A label is a spelling, or the name or id of a whole group. It joins the groups that have its
    replacement for their id, name or spelling, which become one.
    """
    if not (thesaurus and len(mentions.publication)):
        return mentions
    (group, ids), names = encoded(mentions.id), Groups.of(mentions).names
    spelling, whole = (
        folded(mentions.spelling),
        [folded(ids).take(group), folded(names).take(group)],
    )
    labels, wordings = folded(_texts(thesaurus)), _texts(thesaurus.values())
    target, targets = encoded(folded(wordings))
    first_row = np.unique(target, return_index=True)[1]

    row = _first_match([whole[0], spelling, whole[1]], labels)
    stays = row < 0
    joins = np.full(len(ids), -1)
    spelt = _first_match([*whole, spelling], targets)
    np.maximum.at(joins, group[stays], spelt[stays])
    becomes = np.where(stays, joins[group], target[row])

    # A merged group keeps the id of its earliest part, and one that is new is known by its name.
    keeper = np.full(len(targets), len(ids))
    np.minimum.at(keeper, joins[joins >= 0], np.flatnonzero(joins >= 0))
    wordings = wordings.take(first_row)
    new_ids = pc.coalesce(ids.take(pa.array(keeper, mask=keeper == len(ids))), wordings)
    named_by_id = pc.index_in(wordings, ids)
    new_names = pc.if_else(pc.equal(new_ids, wordings), names.take(named_by_id), None)
    new_names = pc.coalesce(new_names, wordings)

    changed = pa.array(becomes, mask=becomes < 0)
    id_ = pc.coalesce(new_ids.take(changed), mentions.id)
    name = pc.coalesce(new_names.take(changed), names.take(group))
    kept = np.asarray(pc.not_equal(id_, ""))
    return Mentions(
        mentions.publication[kept], *(one.filter(kept) for one in (mentions.spelling, id_, name))
    )


def _texts(texts: Iterable[str]) -> pa.Array:
    return pa.array(list(texts), pa.string())


def _first_match(choices: list[pa.Array], among: pa.Array) -> np.ndarray:
    """(M,) the place in `among` of the first of the choices that is there, or -1."""
    places = pc.coalesce(*(pc.index_in(choice, among) for choice in choices))
    return np.asarray(places.fill_null(-1))
