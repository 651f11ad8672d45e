"""Topics that are only the earlier and the later part of one literature.

Works cite recent works, so a search for communities may cut a steady literature in time. Its old
part then seems to fade and its new part to rise.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from citedyn.platform.network import Network, pair, unpair

# Parts of one literature cite each other at least this share as readily as themselves.
_LEAST_AFFINITY = 0.4
_MOST_COMPARED = 1000  # topics, the largest. All pairs are compared, and small ones are not cut


def literatures(network: Network, members: csr_array) -> np.ndarray:
    """(G,) a number for each of (G, N) topics, which the parts of one literature share.

    Readiness is the citations from one topic to another, over those expected if each citation
    went to any topic in proportion to its citations between the same two years.
    """
    compared = np.argsort(-members.sum(axis=1), kind="stable")[:_MOST_COMPARED]
    size, (number, work) = len(compared), members[compared].nonzero()
    topic = np.full(network.size, size, dtype=np.int32)  # the last holds all other works
    topic[work] = number
    citing, cited = topic[network.citing], topic[network.cited]
    year, span = network.years - network.first_year, network.last_year - network.first_year + 1
    cell = year[network.citing] * span + year[network.cited]

    made, received = (_tally(end, cell, (size + 1, span * span))[:size] for end in (citing, cited))
    received.data /= np.bincount(cell)[received.indices]
    expected = (made @ received.T).toarray()
    seen = np.bincount(citing * (size + 1) + cited, minlength=(size + 1) ** 2)
    seen = seen.reshape(size + 1, -1)[:size, :size]
    readiness = (seen + seen.T) / (expected + expected.T + 1)
    own = np.sqrt(readiness.diagonal())
    first, second = np.nonzero(readiness > _LEAST_AFFINITY * np.outer(own, own))
    links = (np.ones(len(first)), (compared[first], compared[second]))
    return np.asarray(connected_components(csr_array(links, shape=(members.shape[0],) * 2))[1])


def _tally(topic: np.ndarray, cell: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """How often each pair occurs. SciPy would add up the repeats several times more slowly."""
    pairs, counts = np.unique(pair(topic, cell), return_counts=True)
    return csr_array((counts.astype(np.float32), unpair(pairs)), shape=shape)
