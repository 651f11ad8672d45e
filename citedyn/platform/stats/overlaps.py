"""Pairs of rows that have columns in common, found without listing all the pairs of a hub."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.network import pair
from citedyn.platform.stats.blocks import blocks

HUB_ROWS = 100  # a column with more rows is a hub; a smaller one costs too little to avoid
# A pair that is found without its hubs must have them looked up, at several times the cost.
LEAST_SAVING = 4


class Pairs(NamedTuple):
    """(P,) two rows, the lower first, and the number of columns that both have."""

    first: np.ndarray
    second: np.ndarray
    shared: np.ndarray


class TooManyPairsError(Exception):
    pass


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape=shape)


def strongest_pairs(links: csr_array, limit: int) -> Pairs:
    """The `limit` pairs with the most in common, strongest first."""
    search, best = _Search(links, 1), np.empty((3, 0), np.int32)
    for found in search:
        best = np.hstack([best, found])
        best = best[:, np.lexsort((best[0], best[1], -best[2]))[:limit]]
        if best.shape[1] == limit:
            search.least = int(best[2, -1]) + 1
    return search.pairs(best)


def pairs_sharing(links: csr_array, least: int | None, most_pairs: int) -> tuple[Pairs, int]:
    """Every pair with `least` in common, in order of rows, and that minimum.

    Without `least`, the minimum is the lowest that leaves no more than `most_pairs`.
    """
    search, parts, count = _Search(links, least or 1), [np.empty((3, 0), np.int32)], 0
    for found in search:
        parts.append(found)
        count += found.shape[1]
        if least and count > most_pairs:
            raise TooManyPairsError
        while count > most_pairs:
            search.least = min(int(part[2].min()) for part in parts if part.size) + 1
            parts = [part[:, part[2] >= search.least] for part in parts]
            count = sum(part.shape[1] for part in parts)
    pairs = search.pairs(np.hstack(parts))
    del parts
    order = np.argsort(pair(pairs.first, pairs.second))
    return Pairs(*(values[order] for values in pairs)), search.least


class _Search:
    """Yields (3, K) blocks of the pairs that share `least`, which may be raised between blocks.

    No pair shares more than its shorter row holds. So rows are taken longest first, each against
    the longer ones, until the rest are too short. And a pair that shares `least` columns is still
    found when a row passes over its `least` - 1 largest hubs (prefix filtering).
    """

    def __init__(self, links: csr_array, least: int) -> None:
        self.least = least
        self._order = np.argsort(-np.diff(links.indptr), kind="stable").astype(np.int32)
        self._links = links[self._order]
        sizes = np.bincount(links.indices, minlength=links.shape[1])
        hubs = np.flatnonzero(sizes > HUB_ROWS)
        self._hub_columns = hubs[np.argsort(-sizes[hubs], kind="stable")]
        self._hubs = self._links[:, self._hub_columns].sorted_indices()  # each row's largest first
        self._hub_work = np.append(0, np.cumsum(sizes[self._hub_columns][self._hubs.indices]))
        self._hub_counts, self._work = np.diff(self._hubs.indptr), self._links @ sizes

    def pairs(self, found: np.ndarray) -> Pairs:
        one, other = self._order[found[0]], self._order[found[1]]
        return Pairs(np.minimum(one, other), np.maximum(one, other), found[2])

    def __iter__(self) -> Iterator[np.ndarray]:
        links, lengths = self._links, np.diff(self._links.indptr)
        longer, covered, start = links[:0].T, 0, 0
        while start < (stop := np.count_nonzero(lengths >= self.least)):
            least, offset = self.least, start
            passed, work = self._plan(slice(start, stop))
            for block in blocks(work):
                rows = slice(offset + block.start, start := offset + block.stop)
                if rows.stop > covered:  # doubling keeps the cost of transposing linear
                    covered = 2 * rows.stop
                    longer = links[:covered].T.tocsr()
                yield self._found(rows, passed[block], longer)
                if self.least != least:
                    break

    def _plan(self, rows: slice) -> tuple[np.ndarray, np.ndarray]:
        """How many hubs each row passes over, and the work that it has left."""
        passed = np.minimum(self._hub_counts[rows], self.least - 1)
        starts = self._hubs.indptr[rows]
        saved = self._hub_work[starts + passed] - self._hub_work[starts]
        pays = saved > LEAST_SAVING * (self._work[rows] - saved)
        return passed * pays, self._work[rows] - saved * pays

    def _found(self, rows: slice, passed: np.ndarray, longer: csr_array) -> np.ndarray:
        hubs = self._hubs[rows].tocoo()
        is_passed = np.arange(hubs.nnz) < (self._hubs[rows].indptr[:-1] + passed)[hubs.row]
        row, hub = hubs.row[is_passed], hubs.col[is_passed]
        probes = self._links[rows]
        product = ((probes - incidence(row, self._hub_columns[hub], probes.shape)) @ longer).tocoo()
        own, other, shared = product.row, product.col, product.data
        possible = (other < own + rows.start) & (shared + passed[own] >= self.least)
        own, other, shared = own[possible], other[possible], shared[possible]

        passed_hubs = incidence(row, hub, hubs.shape)
        unsure = np.flatnonzero(np.minimum(passed[own], self._hub_counts[other]))
        for block in blocks(passed[own[unsure]] + self._hub_counts[other[unsure]]):
            some = unsure[block]
            shared[some] += passed_hubs[own[some]].multiply(self._hubs[other[some]]).sum(axis=1)
        return np.array([other, own + rows.start, shared], np.int32)[:, shared >= self.least]
