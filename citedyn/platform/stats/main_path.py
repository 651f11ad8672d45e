"""The main path of a citation network (Hummon and Doreian 1989), by search path counts."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import logsumexp

from citedyn.platform.network import Network


def find_main_path(network: Network) -> tuple[np.ndarray, np.ndarray]:
    """The positions on the path, oldest first, and the weight of each one's citation to the last.

    A citation's weight is the share of all paths, from a work without references to an uncited
    one, that use it. The main path has the greatest sum of weights. The first weight is NaN.
    """
    citing, cited = _without_cycles(network)
    depth = _depths(network.size, citing, cited)
    order = np.argsort(depth[citing], kind="stable")
    citing, cited = citing[order], cited[order]
    cuts = np.searchsorted(depth[citing], np.arange(1, depth.max() + 2))
    layers = [slice(start, stop) for start, stop in pairwise(cuts)]

    # The counts pass any float's range, so they are kept as logarithms.
    back = np.where(depth == 0, 0.0, -np.inf)
    for layer in layers:
        np.logaddexp.at(back, citing[layer], back[cited[layer]])
    ahead = np.where(np.bincount(cited, minlength=network.size) == 0, 0.0, -np.inf)
    for layer in reversed(layers):
        np.logaddexp.at(ahead, cited[layer], ahead[citing[layer]])
    through = back[cited] + ahead[citing]
    weight = np.exp(through - logsumexp(through[depth[cited] == 0]))

    best, arrival = np.zeros(network.size), np.full(network.size, -1)
    for layer in layers:
        total = best[cited[layer]] + weight[layer]
        np.maximum.at(best, citing[layer], total)
        winners = layer.start + np.flatnonzero(total == best[citing[layer]])
        arrival[citing[winners]] = winners
    # Far along a path the weights can be too small to change the sum, hence the tie-break.
    path, weights = [int(np.lexsort((depth, best))[-1])], []
    while (edge := arrival[path[-1]]) >= 0:
        path.append(int(cited[edge]))
        weights.append(weight[edge])
    return np.array(path[::-1]), np.array([np.nan, *weights[::-1]])


def _without_cycles(network: Network) -> tuple[np.ndarray, np.ndarray]:
    """Works of one year can cite in a circle. There, citations to a later position are dropped."""
    _, circle = connected_components(network.adjacency(), connection="strong")
    kept = (network.cited < network.citing) | (circle[network.cited] != circle[network.citing])
    return network.citing[kept], network.cited[kept]


def _depths(size: int, citing: np.ndarray, cited: np.ndarray) -> np.ndarray:
    """(N,) the length of the longest chain of references from each work."""
    citers = csr_array((np.ones(len(cited), dtype=bool), (cited, citing)), shape=(size, size))
    waiting, depth = np.bincount(citing, minlength=size), np.zeros(size, dtype=np.int32)
    ready, level = np.flatnonzero(waiting == 0), 0
    while len(ready):
        depth[ready], level = level, level + 1
        reached, times = np.unique(citers[ready].indices, return_counts=True)
        waiting[reached] -= times
        ready = reached[waiting[reached] == 0]
    return depth
