"""The ways in which two names can agree, and how many namesakes each would gather by chance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from citedyn.platform.groups.base import encoded
from citedyn.platform.groups.personal_names import Name
from citedyn.platform.network import pair

UNKNOWN = -1
DETAILS = Name._fields[2:]  # beyond the surname and first initial, which must always agree
# The details that are compared, and those of them that a name must have. Closest agreement first.
_AGREEMENTS = (
    (DETAILS, ("first",)),
    (("first", "second_initial"),) * 2,
    (("first",),) * 2,
    (("second_initial", "third_initial"),) * 2,
    (("second_initial",),) * 2,
    ((), ()),
    (DETAILS, ()),
)
# Added to the corpus's names, so that a small table's few given names do not pass for common.
_UNSEEN_NAMES = 100


class Agreement(NamedTuple):
    """(S,) a number that the spellings which agree in this way share, or UNKNOWN.

    namesakes: (S,) how many other people of the corpus would agree so by chance.
    """

    key: np.ndarray
    namesakes: np.ndarray
    is_full: bool


class Names(NamedTuple):
    """block: (S,) a number for each spelling's surname and first initial.

    details: (S, D) a number for each of its DETAILS, or UNKNOWN.
    agreements: the last is that of identical names, however little they tell.
    """

    block: np.ndarray
    details: np.ndarray
    agreements: list[Agreement]


def numbered(*columns: np.ndarray) -> np.ndarray:
    """A number for each distinct row of whole numbers from -1 up, in order of first appearance."""
    codes, *others = columns
    for column in others or [np.zeros_like(codes)]:
        codes = encoded(pa.array(pair(codes, column + 1)))[0]
    return codes.copy()  # Arrow's own is read-only


def first_places(codes: np.ndarray) -> np.ndarray:
    """Where each of the numbers that `numbered` gave first appears."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def compare_names(names: Sequence[Name]) -> Names:
    """Namesakes are the surname's other bearers, times the given name's share in other surnames.

    Each distinct name counts once, so that a prolific author's name does not become common.
    """
    fields = {field: _codes([name[at] for name in names]) for at, field in enumerate(Name._fields)}
    block = numbered(fields["surname"], fields["initial"])
    distinct = first_places(numbered(*fields.values()))

    def count(key: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        chosen = None if weights is None else weights[distinct]
        return np.bincount(key[distinct], chosen)[key]

    bearers = count(fields["surname"])
    # Given names go with surnames: "Wei" is far commoner beside "Wang" than in the corpus at large.
    weights = np.log2(1 + bearers)
    total = weights[distinct].sum() + _UNSEEN_NAMES
    agreements = []
    for compared, needed in _AGREEMENTS:
        given = numbered(fields["initial"], *(fields[field] for field in compared))
        key = numbered(block, given)
        share = (count(given, weights) - count(key, weights) + 1) / total
        namesakes = ((bearers - count(key)) * share).astype(np.float32)
        for field in needed:
            key[fields[field] == UNKNOWN] = UNKNOWN
        agreements.append(Agreement(key, namesakes, "first" in needed))
    return Names(block, np.column_stack([fields[field] for field in DETAILS]), agreements)


def _codes(texts: list[str]) -> np.ndarray:
    return encoded(pa.array(["", *texts]))[0][1:] - 1
