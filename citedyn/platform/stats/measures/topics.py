"""A publication's topic."""

import pyarrow as pa

from citedyn.platform.properties import Property
from citedyn.platform.stats.measures.base import Measure

MEASURE = Measure(
    [Property("topic", pa.string(), "Its community, by an id that lasts", ranked=False)],
    lambda measuring: {"topic": measuring.topics},
    temporal=False,
)
