"""A corpus's groups of any kind."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from citedyn.platform.analysis.availability import require
from citedyn.platform.corpus import Corpus
from citedyn.platform.groups.base import Groups
from citedyn.platform.groups.kinds import KINDS, TOPIC
from citedyn.platform.groups.spellings import by_value
from citedyn.platform.groups.topic_names import name_topics


def groups_of(corpus: Corpus, by: str) -> Groups:
    """`by` is a kind of group or a column. A corpus without a kind's column has no such groups."""
    if by == TOPIC:
        topics = unnamed_topics(corpus)
        return replace(topics, names=name_topics(corpus, topics))
    if by not in KINDS:
        require(corpus, by)
        return Groups.of(by_value(corpus.column(by)))
    kind = KINDS[by]
    columns = {n: corpus.column(n) for n in kind.columns if n in corpus.metadata.schema.names}
    columns.setdefault(kind.columns[0], pa.nulls(len(corpus), pa.string()))
    return Groups.of(kind.find(columns))


def unnamed_topics(corpus: Corpus) -> Groups:
    """With their ids for names, which spares reading the titles."""
    require(corpus, "community")
    community = corpus.column("community").to_numpy()
    is_alone = np.bincount(community)[community] < 2
    return Groups.of(
        by_value(pa.array(np.char.add("T", (community + 1).astype(str)), mask=is_alone))
    )
