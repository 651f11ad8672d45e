"""Citations received and made."""

from __future__ import annotations

from citedyn.deferred import np
from citedyn.platform.properties import Property
from citedyn.platform.stats.measures.base import Measure, Measuring


def _compute(measuring: Measuring) -> dict[str, np.ndarray]:
    corpus = measuring.corpus
    return {"citations": corpus.citation_counts, "references": corpus.reference_counts}


MEASURE = Measure(
    [
        Property("citations", int, "Citations received from within the corpus"),
        Property("references", int, "Citations made to works within the corpus"),
    ],
    _compute,
    temporal=False,
)
