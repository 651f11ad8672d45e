"""Which publications meet the conditions of `--where`, on columns or on groups."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pyarrow as pa

from citedyn.platform.analysis.availability import require
from citedyn.platform.analysis.grouping import in_groups_called, is_regrouped, kind_of, topic_column
from citedyn.platform.conditions import Condition, column_meets, matching
from citedyn.platform.corpus import Corpus
from citedyn.platform.groups.kinds import KINDS, TOPIC


def meeting(corpus: Corpus, conditions: Sequence[Condition]) -> np.ndarray:
    """(N,) a work meets `author=X` if it names X, or if its author has that id or name."""
    kinds = cache(lambda name: kind_of(corpus, name))
    regrouped = cache(lambda name: is_regrouped(corpus, name))

    @cache
    def column(name: str) -> pa.Array:
        if (kind := kinds(name)) == TOPIC:
            return topic_column(corpus)
        name = KINDS[kind].columns[0] if kind else name
        require(corpus, name)
        return corpus.column(name)

    def meets(condition: Condition) -> np.ndarray:
        name, operator, value = condition
        if operator == "!=":
            return ~meets(condition._replace(operator="="))
        met = column_meets(column(name), condition)
        if operator == "=" and value is not None and regrouped(name):
            return np.asarray(met | in_groups_called(corpus, name, value))
        return met

    return matching(len(corpus), conditions, meets)
