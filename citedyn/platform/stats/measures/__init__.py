"""Measures of single publications. Each module declares one, and `_MODULES` lists them."""

from importlib import import_module

from citedyn.platform.stats.measures.base import Measure

_MODULES = (
    *("degrees", "structure", "beauty", "awakening", "disruption", "early", "percentile"),
    *("topics", "normalised", "teams"),
)
MEASURES: dict[str, Measure] = {
    name: import_module(f"{__name__}.{name}").MEASURE for name in _MODULES
}
