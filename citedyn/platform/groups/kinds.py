"""The kinds of group that a corpus's columns name. Topics come from its citations instead."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from citedyn.platform.groups import authors
from citedyn.platform.groups.base import Mentions
from citedyn.platform.groups.spellings import by_id_or_name

TOPIC = "topic"


class Kind(NamedTuple):
    """`find` is given those of `columns` that a corpus has. The first holds the spellings.

    version: raise it when the groups change, and stored ones count as out of date.
    """

    columns: Sequence[str]
    find: Callable[[Mapping[str, pa.Array]], Mentions]
    version: int = 1


def _named(names: str, ids: str, columns: Mapping[str, pa.Array]) -> Mentions:
    return by_id_or_name(columns[names], columns.get(ids))


def _named_kind(names: str, ids: str = "") -> Kind:
    return Kind([names, ids] if ids else [names], partial(_named, names, ids))


KINDS = {
    "author": Kind(authors.COLUMNS, authors.find_authors),
    "venue": _named_kind("venue", "venue_id"),
    "institution": _named_kind("institutions", "institution_ids"),
    "country": _named_kind("countries"),
}
