"""Communities by modularity: the Louvain method (Blondel et al. 2008).

scikit-network visits every node in every pass, and lets no other thread run meanwhile. So a large
graph is first merged down here, by moving many nodes at once, and refined again on the way back.
"""

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from sknetwork.clustering import Louvain

MOST_PLAIN_LINKS = 1_000_000  # which take scikit-network about a second
# Nodes that move at once do not see each other's moves, so they are a small share of all.
_LEAST_BATCHES = 32
_BATCH_LINKS = 200_000  # which stay in the cache
_LEAST_GAIN = 1e-3  # in modularity, for another pass; scikit-network's default
# A merge cannot be undone, so those of a large graph are kept small. On generated corpora, at a
# resolution of 1 planted subjects ran together, and further passes gained little.
_MERGING_RESOLUTION, _MERGING_PASSES = 4, 6
_REFINING_PASSES = 20


def find_communities(links: csr_array) -> np.ndarray:
    """(N,) labels from symmetric weights. The same graph always gives the same ones."""
    if links.nnz > MOST_PLAIN_LINKS:
        apart = np.arange(links.shape[0], dtype=np.int32)
        labels = _moved(links, apart, _MERGING_RESOLUTION, _MERGING_PASSES)
        if not (is_used := np.bincount(labels, minlength=len(labels)) > 0).all():
            labels = (np.cumsum(is_used, dtype=np.int32) - 1)[labels]
            labels = find_communities(_merged(links, labels))[labels]
            return _moved(links, labels, resolution=1, passes=_REFINING_PASSES)
    # Not its Leiden, which gives other communities each time, whatever its seed.
    louvain = Louvain(modularity="newman", random_state=0, return_probs=False)
    return np.asarray(louvain.fit_predict(csr_matrix(links, dtype=np.float64)), np.int32)


def modularity(citing: np.ndarray, cited: np.ndarray, labels: np.ndarray) -> float:
    """Of the graph in which each citation links both of its ends.

    >>> modularity(np.array([1, 3]), np.array([0, 2]), np.array([0, 0, 1, 1]))
    0.5
    """
    ends = labels[citing], labels[cited]
    shares = sum(np.bincount(end, minlength=len(labels)) for end in ends) / (2 * len(citing))
    return float(np.mean(ends[0] == ends[1]) - np.sum(shares**2))


def _merged(links: csr_array, labels: np.ndarray) -> csr_array:
    """The links between communities, and within each on the diagonal."""
    size, count = len(labels), int(labels.max()) + 1
    members = csr_array((np.ones(size, links.dtype), (labels, np.arange(size, dtype=np.int32))))
    return members @ csr_array((links.data, labels[links.indices], links.indptr), (size, count))


def _moved(links: csr_array, labels: np.ndarray, resolution: float, passes: int) -> np.ndarray:
    """In order, each node joins the community that gains most, and again if a neighbour moves."""
    degrees = links.sum(axis=1).astype(np.float64)
    volumes, total = np.bincount(labels, degrees, len(labels)), degrees.sum()
    loops, lengths = links.diagonal(), np.diff(links.indptr)
    is_waiting, chance = lengths > (loops > 0), resolution / total
    for _ in range(passes):
        waiting, gain = np.flatnonzero(is_waiting), 0.0
        batches = max(_LEAST_BATCHES, lengths[waiting].sum() // _BATCH_LINKS)
        for nodes in filter(len, np.array_split(waiting, batches)):
            is_waiting[nodes] = False
            own, degree = labels[nodes], degrees[nodes]
            ties = links[nodes]
            ties = csr_array((ties.data, labels.take(ties.indices), ties.indptr), ties.shape)
            best, better_by = _best_moves(ties, own, loops[nodes], degree, volumes, chance)
            moves = better_by > 0
            np.subtract.at(volumes, own[moves], degree[moves])
            np.add.at(volumes, best[moves], degree[moves])
            labels[nodes[moves]] = best[moves]
            gain += 2 * better_by[moves].sum() / total
            around = links[nodes[moves]]
            left_behind = labels.take(around.indices) != best[moves].repeat(np.diff(around.indptr))
            is_waiting[around.indices[left_behind]] = True
        if gain <= _LEAST_GAIN:
            break
    return labels


def _best_moves(
    ties: csr_array,
    own: np.ndarray,
    loops: np.ndarray,
    degrees: np.ndarray,
    volumes: np.ndarray,
    chance: float,
) -> tuple[np.ndarray, np.ndarray]:
    """(B,) the best other community of each node, and by how many links it beats the node's own.

    ties: (B, communities) the nodes' links, with one at least for each, and with repeats.
    chance: the links expected between two nodes, over the product of their degrees.
    """
    ties.sum_duplicates()
    starts, lengths, shares = ties.indptr[:-1], np.diff(ties.indptr), degrees * chance
    at_home = np.flatnonzero(ties.indices == own.repeat(lengths))
    staying = -loops - shares * (volumes[own] - degrees)
    staying[starts.searchsorted(at_home, side="right") - 1] += ties.data[at_home]
    excess = ties.data - shares.repeat(lengths) * volumes.take(ties.indices)
    excess[at_home] = -np.inf
    most = np.maximum.reduceat(excess, starts)
    best = np.flatnonzero(excess == most.repeat(lengths))
    return ties.indices[best[best.searchsorted(starts)]], most - staying
