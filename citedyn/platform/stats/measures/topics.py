"""A publication's topic."""

from __future__ import annotations

from citedyn.platform.properties import Property
from citedyn.platform.stats.measures.base import Measure

MEASURE = Measure(
    [Property("topic", str, "Its community, by an id that lasts", ranked=False)],
    lambda measuring: {"topic": measuring.topics},
    temporal=False,
)
