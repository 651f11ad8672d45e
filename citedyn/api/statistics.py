"""The measures of every publication, and a summary of the corpus."""

import time
from functools import partial
from typing import Any

import pandas as pd

from citedyn.api.access import CorpusOrName, corpus_of, listed_in, publishing
from citedyn.arguments import Names
from citedyn.platform.analysis.measuring import measure_table
from citedyn.platform.analysis.statistics import publish_statistics
from citedyn.platform.conditions import Where
from citedyn.platform.selection import Selection
from citedyn.platform.stats.measures.base import DEFAULT_WINDOW, Measuring
from citedyn.platform.stats.measures.structure import find_structure


def measures(
    corpus: CorpusOrName,
    *,
    window: int = DEFAULT_WINDOW,
    exclude: Names = None,
    where: Where = None,
    self_citations: bool = True,
) -> pd.DataFrame:
    """A row for each publication, with every measure that `stats` gives. Nothing is published.

    Without `self_citations`, those between works that share an author count in no measure.
    """
    whole = corpus_of(corpus, self_citations)
    listed = listed_in(whole, where)
    measuring = Measuring(Selection.of(whole, exclude), partial(find_structure, whole), window)
    return measure_table(measuring)[listed].reset_index(drop=True)


def stats(
    corpus: CorpusOrName, *, window: int = DEFAULT_WINDOW, exclude: Names = None
) -> dict[str, Any]:
    """Give every publication its statistics, and summarise the corpus.

    Args:
        window: How many years after a publication's own count for its disruption.
        exclude: Ids to treat as absent in everything that involves time. They keep their degrees,
            component and community, and get no other statistic.

    Returns:
        `written` names the properties, and `coverage` says which years they rest on. `network`
        summarises components and communities. `growth`, `degrees`, `attachment`, `aging`,
        `beauty`, `spectrum` and `radius` are the fits of `pattern`, each None if the corpus cannot
        support it. `years`, `most_cited` and `sleeping_beauties` are tables, and `sources` holds
        those of the ref-source graph, if there is one.
    """
    started = time.perf_counter()
    with publishing(corpus) as queries:
        summary = publish_statistics(queries, window, exclude)
        queries.publish_groups()
    return summary | {"seconds": time.perf_counter() - started}
