"""The works that lead each topic."""

import numpy as np

from citedyn.platform.corpus import Corpus
from citedyn.platform.groups.base import Groups


def leading_first(corpus: Corpus, topics: Groups) -> list[np.ndarray]:
    """Each topic's positions, by the citations that they have from the topic itself.

    A work that every topic cites, such as a statistical package, says little about its own.
    """
    topic = np.full(len(corpus), -1, dtype=np.int32)
    topic[topics.publication] = topics.group
    is_inner = topic[corpus.citing] == topic[corpus.cited]
    inner = np.bincount(corpus.cited[is_inner], minlength=len(corpus))
    members = topics.publication
    order = np.lexsort((-corpus.citation_counts[members], -inner[members], topics.group))
    return np.split(members[order], np.cumsum(topics.sizes))[:-1]
