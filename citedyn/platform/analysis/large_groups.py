"""What a reader first wants of a large group: its most cited works, and its counts by year."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from citedyn.platform.corpus import Corpus
from citedyn.platform.groups.base import Groups, places_in_runs
from citedyn.platform.selection import Selection
from citedyn.platform.stats.trends.counting import COUNTED, membership

SUMMARY = pa.schema(
    {
        "id": pa.string(),
        "size": pa.int64(),
        "leaders": pa.list_(pa.string()),
        **dict.fromkeys(COUNTED, pa.list_(pa.int64())),
    }
)


@dataclass(eq=False)
class LargeGroups:
    """Those with more than `kept` works, which is how many leaders each gets."""

    corpus: Corpus
    kept: int

    def summaries(self, groups: Groups) -> pa.Table:
        """In order of id. The counts are for each year that the corpus covers."""
        large = self._among(groups)
        if len(large) == 0:
            return SUMMARY.empty_table()
        members = membership(self._selection, large)
        counts = ((members @ yearly).toarray() for yearly in self._yearly)
        columns = [large.ids, large.sizes, self._leaders(large), *map(list, counts)]
        return pa.table(columns, SUMMARY.names).cast(SUMMARY).sort_by("id")

    def citer_summaries(self) -> pa.Table:
        """The citers of a publication or of an outside work are its group."""
        corpus, outside = self.corpus, self.corpus.outside
        of_publications = Groups(corpus.ids, corpus.ids, corpus.citing, corpus.cited)
        of_outside = Groups(outside.ids, outside.ids, outside.citing, outside.work)
        return pa.concat_tables(map(self.summaries, (of_publications, of_outside))).sort_by("id")

    def _among(self, groups: Groups) -> Groups:
        is_large = groups.sizes > self.kept
        ids, rows = groups.ids.filter(is_large), is_large[groups.group]
        number = np.cumsum(is_large, dtype=np.int32) - 1
        return Groups(ids, ids, groups.publication[rows], number[groups.group[rows]])

    def _leaders(self, groups: Groups) -> pa.Array:
        """Of works with as many citations, the earlier comes first."""
        order = np.lexsort((-self.corpus.citation_counts[groups.publication], groups.group))
        first = order[places_in_runs(groups.group[order]) < self.kept]
        ids = self.corpus.ids.take(groups.publication[first])
        return pa.FixedSizeListArray.from_arrays(ids, self.kept)

    @cached_property
    def _selection(self) -> Selection:
        return Selection.of(self.corpus)

    @cached_property
    def _yearly(self) -> list[csr_array]:
        years = self.corpus.coverage.years
        return [count(self._selection.network, years) for count in COUNTED.values()]
