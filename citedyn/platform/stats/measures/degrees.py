"""Citations received and made."""

import numpy as np
import pyarrow as pa

from citedyn.platform.properties import Property
from citedyn.platform.stats.measures.base import Measure, Measuring


def _compute(measuring: Measuring) -> dict[str, np.ndarray]:
    corpus = measuring.corpus
    return {"citations": corpus.citation_counts, "references": corpus.reference_counts}


MEASURE = Measure(
    [
        Property("citations", pa.int64(), "Citations received from within the corpus"),
        Property("references", pa.int64(), "Citations made to works within the corpus"),
    ],
    _compute,
    temporal=False,
)
