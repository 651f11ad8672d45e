"""The tables behind the statistics of a stored corpus's source graph."""

from collections.abc import Callable

import pandas as pd

from citedyn.platform.analysis.queries.source_graph import components
from citedyn.platform.corpus import Corpus
from citedyn.platform.graph.gds import gds_components
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.stats.source_graph import HUBS, surest_origin

_QUERIES = {
    "sources_per_paper": "source_counts",
    "times_a_source": "source_frequency",
    "topics": "source_topics",
    "year_gaps": "source_year_gaps",
    "venue_influence": "source_venues",
    "citation_rank": "source_citation_rank",
}


def count_sources(stored: StoredCorpus, pull: Callable[[], Corpus]) -> dict[str, pd.DataFrame]:
    def components_of(origin: str | None) -> dict[str, int]:
        if stored.store.gds_version:
            return gds_components(stored, origin)
        return components(pull(), origin)

    origins = stored.read("source_origins")
    if (origins["origin"] == "predicted").all():
        return {}
    surest = surest_origin(origins["origin"])
    graphs = {"sources": surest, "citations": None}
    return {
        "origins": origins,
        "hubs": stored.read("source_hubs", origin=surest, limit=HUBS),
        **{name: stored.read(query) for name, query in _QUERIES.items()},
        "components": pd.DataFrame(
            [{"graph": name, **components_of(origin)} for name, origin in graphs.items()]
        ),
    }
