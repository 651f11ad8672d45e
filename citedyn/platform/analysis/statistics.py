"""`stats`: publishing the measures, and summarising the corpus."""

from typing import Any

import numpy as np

from citedyn.arguments import Names
from citedyn.platform.analysis.measuring import publish_measures
from citedyn.platform.analysis.patterns import Patterns
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.selection import Selection
from citedyn.platform.stats.measures.base import Measuring
from citedyn.platform.stats.measures.structure import structure_summary
from citedyn.platform.stats.source_graph import source_statistics
from citedyn.progress import caveat

_LISTED = 5


def publish_statistics(queries: Queries, window: int, exclude: Names) -> dict[str, Any]:
    corpus = queries.corpus
    selection = Selection.of(corpus, exclude)
    measuring = Measuring(selection, queries.structure, window, keeps_topics=False)
    written = publish_measures(measuring)
    if selection.network.citation_count == 0:
        caveat("There are no citations between dated publications, so no patterns in time.")
    counts = corpus.citation_counts.copy()
    counts[corpus.locate(selection.excluded)] = -1
    leaders = np.argsort(-counts, kind="stable")[: min(_LISTED, (counts >= 0).sum())]
    return {
        "corpus": corpus.name,
        "publications": len(corpus),
        "citations": len(corpus.citing),
        "coverage": str(corpus.coverage),
        "window": window,
        "excluded": list(selection.excluded),
        "network": structure_summary(measuring.structure),
        "written": written,
        "skipped": [],
        **Patterns(selection, measuring.yearly).summary(),
        "most_cited": corpus.describe(leaders).assign(citations=counts[leaders]),
        "sleeping_beauties": queries.beauties(list(selection.excluded), _LISTED),
        "sources": source_statistics(queries.source_counts()),
    }
