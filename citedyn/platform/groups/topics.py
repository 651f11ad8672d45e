"""Topics: the communities of two or more works, under ids that last when the corpus grows."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.network import pair, unpair

_PREFIX = "T"
_LEAST_WORKS = 2
# Of an earlier topic's works. A community that has fewer of them is another subject.
_LEAST_INHERITED = 0.25


def topic_ids(community: np.ndarray, earlier: pa.Array | None = None) -> pa.Array:
    """(N,) from communities that are numbered by size, and the works' `earlier` topics.

    An id passes to the community with most of its works. Others get new ids, in order of size.

    >>> earlier = pa.array(["T2", "T2", None, "T1", "T1", None, None, None])
    >>> topic_ids(np.array([0, 0, 0, 1, 1, 2, 2, 3]), earlier).to_pylist()
    ['T2', 'T2', 'T2', 'T1', 'T1', 'T3', 'T3', None]
    """
    is_topic = np.bincount(community) >= _LEAST_WORKS
    was = np.zeros(len(community), dtype=np.int32) if earlier is None else _numbers(earlier)
    number = _inherited(np.where(is_topic[community], community, -1), was, len(is_topic))
    is_new = is_topic & (number == 0)
    number[is_new] = was.max(initial=0) + 1 + np.arange(is_new.sum())
    digits = pa.array(number, mask=~is_topic).cast(pa.string())
    return pc.binary_join_element_wise(_PREFIX, digits, "").take(community)


def is_topic_id(text: str) -> bool:
    return as_topic_id(text) == text.upper()


def as_topic_id(text: str) -> str | None:
    """The id that "T3", "t3" or "3" means."""
    digits = text.strip().upper().removeprefix(_PREFIX)
    return f"{_PREFIX}{digits}" if digits.isdecimal() else None


def _numbers(ids: pa.Array) -> np.ndarray:
    """0 for none."""
    digits = pc.extract_regex(ids, rf"^{_PREFIX}(?P<number>\d{{1,8}})$")
    return np.asarray(pc.struct_field(digits, "number").cast(pa.int32()).fill_null(0))


def _inherited(community: np.ndarray, was: np.ndarray, communities: int) -> np.ndarray:
    """The earlier number that each community takes over, or 0. Larger overlaps choose first."""
    both = (community >= 0) & (was > 0)
    pairs, overlaps = np.unique(pair(community[both], was[both]), return_counts=True)
    order = np.argsort(-overlaps, kind="stable")
    earlier_sizes = dict(zip(*np.unique(was, return_counts=True), strict=True))
    number, taken = np.zeros(communities, dtype=np.int64), set()
    for new, old, overlap in zip(*unpair(pairs[order]), overlaps[order], strict=True):
        if (
            not number[new]
            and old not in taken
            and overlap >= _LEAST_INHERITED * earlier_sizes[old]
        ):
            number[new] = old
            taken.add(old)
    return number
