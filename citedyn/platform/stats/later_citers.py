"""The three counts behind every publication's disruption, as sparse products."""

import numpy as np
from scipy.sparse import csr_array, hstack

from citedyn.platform.network import Network
from citedyn.platform.stats.blocks import blocks
from citedyn.progress import progress

# A hub is cited by this share of a window or more. A bitmap of its citers then beats a list.
_HUB_SHARE = 1 / 512
_FEWEST_HUB_CITERS = 64
_MOST_BITMAP_BYTES = 256 << 20


def count_later_citers(
    network: Network, window: int, outside: tuple[np.ndarray, np.ndarray]
) -> np.ndarray:
    """(3, N) i, j and k over the `window` years after each one's own; NaN while that is open.

    outside: references from the network's rows to works beyond it.
    """
    adjacency, (citing, work) = network.adjacency(np.bool_), outside
    if beyond := int(work.max(initial=-1)) + 1:
        ones = np.ones(len(work), dtype=bool)
        further = csr_array((ones, (citing, work)), shape=(network.size, beyond))
        adjacency = hstack([further, adjacency], format="csr")
    counts = np.full((3, network.size), np.nan)
    years = np.unique(network.years).tolist()
    with progress("Measuring disruption", network.size) as advance:
        for year in (year for year in years if year + window <= network.last_complete_year):
            start, stop = network.size_by(year - 1), network.size_by(year)
            end = network.size_by(year + window)
            focal, later = (
                adjacency[a:b, : beyond + stop] for a, b in ((start, stop), (stop, end))
            )
            citers = later.T.tocsr()
            own = citers[beyond + start : beyond + stop]
            j = _count_sharing(focal, later, own)
            counts[:, start:stop] = (
                np.diff(own.indptr) - j,
                j,
                _count_citers_of_any(focal, citers) - j,
            )
            advance(stop - start)
    return counts


def _count_sharing(focal: csr_array, later: csr_array, citers: csr_array) -> np.ndarray:
    """For each focal work, how many of its citers share a reference with it."""
    cited, citing = _rows(citers), citers.indices
    shares = np.zeros(len(cited), dtype=bool)
    for block in blocks(np.diff(focal.indptr)[cited] + np.diff(later.indptr)[citing]):
        shares[block] = np.diff(focal[cited[block]].multiply(later[citing[block]]).indptr) > 0
    return np.bincount(cited[shares], minlength=focal.shape[0])


def _count_citers_of_any(focal: csr_array, citers: csr_array) -> np.ndarray:
    """For each focal work, how many later works cite at least one of its references.

    Listing them costs the sum of squared citation counts, which a few hubs dominate. So the
    citers of hubs are united as bitmaps, and only the other references' citers are listed.
    """
    degrees, words = np.diff(citers.indptr), citers.shape[1] // 64 + 1
    hubs = np.flatnonzero(degrees >= max(_FEWEST_HUB_CITERS, _HUB_SHARE * citers.shape[1]))
    hubs = hubs[np.argsort(-degrees[hubs])[: _MOST_BITMAP_BYTES // (8 * words)]]
    if len(hubs) == 0:
        return np.concatenate(
            [np.diff((focal[b] @ citers).indptr) for b in blocks(focal @ degrees)]
        )

    bitmaps, of_hubs = np.zeros((len(hubs), 8 * words), dtype=np.uint8), citers[hubs]
    np.bitwise_or.at(bitmaps, (_rows(of_hubs), of_hubs.indices >> 3), _bit(of_hubs.indices))
    to_hubs, to_others = focal[:, hubs], focal.copy()
    to_others.data[np.isin(to_others.indices, hubs)] = False
    to_others.eliminate_zeros()

    counts = np.zeros(focal.shape[0], dtype=np.int64)
    order = np.argsort(-np.diff(to_hubs.indptr), kind="stable")
    for block in blocks((to_others @ degrees + words * (np.diff(to_hubs.indptr) > 0))[order]):
        rows = order[block]
        listed, united = to_others[rows] @ citers, _unite(bitmaps, to_hubs[rows])
        counts[rows] = np.diff(listed.indptr)
        listed = listed[: len(united)]
        row, citer = _rows(listed), listed.indices
        twice = united.ravel()[row * (8 * words) + (citer >> 3)] & _bit(citer) != 0
        in_bitmaps = np.bitwise_count(united.view(np.uint64)).sum(axis=1, dtype=np.int64)
        counts[rows[: len(united)]] += in_bitmaps - np.bincount(row[twice], minlength=len(united))
    return counts


def _unite(bitmaps: np.ndarray, chosen: csr_array) -> np.ndarray:
    """For each row that chooses any bitmaps, their union. The longest rows must come first."""
    lengths = np.diff(chosen.indptr)
    starts = chosen.indptr[:-1]
    united = bitmaps[chosen.indices[starts[lengths > 0]]]
    for rank in range(1, lengths.max(initial=0)):
        picks = chosen.indices[starts[lengths > rank] + rank]
        united[: len(picks)] |= bitmaps[picks]
    return np.asarray(united)


def _rows(matrix: csr_array) -> np.ndarray:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def _bit(columns: np.ndarray) -> np.ndarray:
    return np.asarray(np.uint8(1) << (columns.astype(np.uint8) & 7))
