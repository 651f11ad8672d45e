"""Telling indirect citations from direct ones by the triangles that they close."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.network import Network

_PATHS_AT_ONCE = 2_000_000


class Triangles(NamedTuple):
    """A citation i -> j is indirect if i also cites p, a citer of j from an earlier year.

    indirect: (E,) mask. The rest are (A,), by the lag from p's year to i's. paths: how many
    i -> p -> j there are. copies: the indirect citations, each shared equally among its p.
    """

    indirect: np.ndarray
    paths: np.ndarray
    copies: np.ndarray


def find_triangles(network: Network) -> Triangles:
    span, graph = network.last_year - network.first_year + 1, network.adjacency(np.int8)
    numbers = np.arange(1, network.citation_count + 1, dtype=np.int32)
    numbered = csr_array((numbers, graph.indices, graph.indptr), shape=graph.shape)
    lags = network.citation_ages()
    onward = network.references[network.cited] * (lags > 0)
    indirect, copies = np.zeros(network.citation_count, dtype=bool), np.zeros(span)
    # Blocks end where a reference list does, so that each sees all the paths of its citations.
    reached = np.cumsum(onward)
    marks = np.searchsorted(reached, np.arange(_PATHS_AT_ONCE, reached[-1], _PATHS_AT_ONCE))
    ends = np.unique([*graph.indptr[network.citing[marks]], network.citation_count])
    for start, end in zip([0, *ends[:-1]], ends, strict=True):
        first_legs = start + np.flatnonzero(onward[start:end])
        if len(first_legs) == 0:
            continue
        targets = graph[network.cited[first_legs]].indices
        first_legs = np.repeat(first_legs, onward[first_legs])
        closing = numbered[network.citing[first_legs], targets]
        first_legs, closing = first_legs[closing > 0], closing[closing > 0] - 1 - start
        witnesses = np.bincount(closing, minlength=end - start)
        indirect[start:end] = witnesses > 0
        copies += np.bincount(lags[first_legs], 1 / witnesses[closing], span)
    return Triangles(indirect, np.bincount(lags, onward, span), copies)
