"""Naming topics."""

import pyarrow as pa

from citedyn.platform.corpus import Corpus
from citedyn.platform.groups.base import Groups

COLUMNS = ("title", "keywords")


def name_topics(corpus: Corpus, topics: Groups) -> pa.Array:
    """(G,) a short name for each. It reads only COLUMNS and the citations."""
    return topics.ids
