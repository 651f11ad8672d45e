"""The disruption (CD) index of Funk and Owen-Smith (2017)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from citedyn.deferred import np
from citedyn.platform.properties import Property, reliability_flag
from citedyn.platform.stats.measures.base import DEFAULT_WINDOW, Measure, Measuring

if TYPE_CHECKING:
    from citedyn.platform.network import Network

# With few citers the index is a matter of luck, and with few references it is nearly always 1.
LEAST_CITERS = LEAST_REFERENCES = 5


def disruption(
    network: Network,
    window: int = DEFAULT_WINDOW,
    outside: tuple[np.ndarray, np.ndarray] | None = None,
) -> dict[str, np.ndarray]:
    """CD = (i - j) / (i + j + k), with its three counts, as (N,) arrays.

    Of the works in the `window` years after a publication's own, i cite only it, j cite it and
    one of its references, and k cite only its references. All are NaN until the window has closed,
    and the index also for a publication without references, or without any such work.
    `outside` has the references from the network's rows to works beyond it, which count as any do.

    >>> from citedyn.platform.network import Network
    >>> years = [1990, 1995, 2000, 2001, 2002, 2020]
    >>> network = Network.from_edges(years, [1, 2, 3, 4, 5], [0, 0, 2, 0, 0])
    >>> float(disruption(network)["disruption"][2])
    0.5
    """
    from citedyn.platform.stats.later_citers import count_later_citers  # SciPy is slow to import

    outside = outside or (np.empty(0, np.int32), np.empty(0, np.int32))
    i, j, k = count_later_citers(network, window, outside)
    references = network.references + np.bincount(outside[0], minlength=network.size)
    index = np.full(network.size, np.nan)
    np.divide(i - j, i + j + k, out=index, where=(i + j + k > 0) & (references > 0))
    is_reliable = (i + j >= LEAST_CITERS) & (references >= LEAST_REFERENCES)
    counts = {"disruption_i": i, "disruption_j": j, "disruption_k": k}
    return {"disruption": index, **counts, reliability_flag("disruption"): is_reliable}


def _compute(measuring: Measuring) -> dict[str, np.ndarray]:
    selection = measuring.selection
    return disruption(selection.network, measuring.window, selection.outside_references())


_EVIDENCE = f"{LEAST_REFERENCES} references or more, and {LEAST_CITERS} citations in the window"

MEASURE = Measure(
    [
        Property("disruption", float, "(i - j) / (i + j + k)", evidence=_EVIDENCE),
        Property("disruption_i", int, "Works that cite only it", ranked=False),
        Property("disruption_j", int, "Works that cite it and a reference", ranked=False),
        Property("disruption_k", int, "Works that cite only a reference", ranked=False),
        Property(reliability_flag("disruption"), bool, f"It has {_EVIDENCE}", ranked=False),
    ],
    _compute,
    version=2,
    settings=["window"],
)
