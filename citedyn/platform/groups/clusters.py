"""Joining mentions into clusters in which no two traits contradict each other."""

import numpy as np

from citedyn.platform.groups.base import commonest
from citedyn.platform.groups.namesakes import UNKNOWN, first_places, numbered


class Clusters:
    """label: (M,) each mention's cluster. traits: (C, T) what is known of each, or UNKNOWN."""

    def __init__(self, label: np.ndarray, traits: np.ndarray) -> None:
        """`traits` are the mentions'. Where they differ under a label, the commonest holds."""
        self.label, (self.traits, differ) = label, _pooled(label, traits)
        for pooled, values in zip(self.traits.T, traits.T, strict=True):
            rows = differ[label] & (values != UNKNOWN)
            clusters, number = np.unique(label[rows], return_inverse=True)
            pooled[clusters] = commonest(number, values[rows])

    def join(self, mentions: np.ndarray, key: np.ndarray, doubt: np.ndarray) -> None:
        """Join the mentions that share a key, unless some of them contradict each other.

        Where a chain of keys would end in a contradiction, its least doubtful links are made.
        """
        cluster = self.label[mentions]
        once = first_places(numbered(key, cluster))
        cluster, key, doubt = cluster[once], numbered(key[once]), doubt[once]
        leader = cluster[first_places(key)][key]
        is_link = (cluster != leader) & ~_pooled(key, self.traits[cluster])[1][key]
        if not is_link.any():
            return
        links, doubt = np.stack([cluster, leader])[:, is_link], doubt[is_link]
        joined = self._components(links)
        traits, is_contradictory = _pooled(joined, self.traits)
        if len(suspect := np.flatnonzero(is_contradictory[joined[links[0]]])):
            suspect = suspect[np.argsort(doubt[suspect], kind="stable")]
            joined = self._components(
                np.delete(links, suspect[self._refused(links[:, suspect])], 1)
            )
            traits = _pooled(joined, self.traits)[0]
        self.label, self.traits = joined[self.label], traits

    def _components(self, links: np.ndarray) -> np.ndarray:
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        graph = coo_array((np.ones(links.shape[1], bool), tuple(links)), (len(self.traits),) * 2)
        return np.asarray(connected_components(graph, directed=False)[1])

    def _refused(self, links: np.ndarray) -> list[int]:
        """Which links would make a contradiction, when they are made one at a time."""
        clusters, ends = np.unique(links, return_inverse=True)
        traits, parent = self.traits[clusters].tolist(), list(range(len(clusters)))

        def root(node: int) -> int:
            while parent[node] != node:
                parent[node] = parent[parent[node]]
                node = parent[node]
            return node

        refused = []
        for number, link in enumerate(ends.reshape(2, -1).T.tolist()):
            one, other = map(root, link)
            both = list(zip(traits[one], traits[other], strict=True))
            if any(UNKNOWN != ours != theirs != UNKNOWN for ours, theirs in both):
                refused.append(number)
            else:
                parent[one], traits[other] = other, list(map(max, both))
        return refused


def _pooled(group: np.ndarray, traits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(G, T) the highest value of each trait in each group, and (G,) whether any has two values."""
    pooled = np.full((traits.shape[1], group.max(initial=-1) + 1), UNKNOWN, traits.dtype)
    is_contradictory = np.zeros(pooled.shape[1], bool)
    for highest, values in zip(pooled, traits.T, strict=True):
        np.maximum.at(highest, group, values)
        is_contradictory[group[(values != UNKNOWN) & (values != highest[group])]] = True
    return pooled.T, is_contradictory
