"""Why a work is suggested: its links to the references, counted in the citations themselves."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.suggesting.neighbourhood import STEPS
from citedyn.platform.suggesting.snapshot import Links, Snapshot

# Of a hub only so many citers are read, and a count that may be short then says "at least".
MOST_CITERS = 3_000
_ALL = 2**31


def reasons(snapshot: Snapshot, works: np.ndarray, references: np.ndarray) -> list[str]:
    """Each of `works` was reached by the walk from `references`."""

    def lists(these: np.ndarray) -> Links:
        return snapshot.references(these, _ALL)

    def latest_citers(these: np.ndarray) -> Links:
        return snapshot.citers(these, MOST_CITERS)

    own, given = lists(works), lists(references)
    cites = np.bincount(own.row[np.isin(own.work, references)], minlength=len(works))
    cited = np.sort(given.work)
    cited_by = np.searchsorted(cited, works, "right") - np.searchsorted(cited, works)
    cocited, coupled = (_sharing(links, works, references) for links in (latest_citers, lists))
    is_short = snapshot.citation_counts(works) > MOST_CITERS
    is_short |= (snapshot.citation_counts(references) > MOST_CITERS).any()
    is_short &= cocited < len(references)
    return [
        _sentence(*row) for row in zip(cocited, is_short, cited_by, cites, coupled, strict=True)
    ]


def _sharing(
    links_of: Callable[[np.ndarray], Links], works: np.ndarray, references: np.ndarray
) -> np.ndarray:
    """For each work, how many of the references have a link to some work that it has one to."""
    row, far = links_of(np.append(works, references))
    distinct, column = np.unique(far, return_inverse=True)
    shape = len(works) + len(references), len(distinct)
    links = csr_array((np.ones(len(row), np.float32), (row, column)), shape=shape)
    return np.diff((links[: len(works)] @ links[len(works) :].T).indptr)


def _sentence(cocited: int, is_short: bool, cited_by: int, cites: int, coupled: int) -> str:
    counts = {
        "cited with at least" if is_short else "cited with": cocited,
        "cited by": cited_by,
        "cites": cites,
    }
    parts = [f"{link} {count}" for link, count in counts.items() if count]
    if parts:
        return "; ".join([f"{parts[0]} of your references", *parts[1:]])
    if coupled:
        return f"shares references with {coupled} of your references"
    return f"within {STEPS} citations of one of your references"
