"""Citations in a publication's first years."""

from __future__ import annotations

from typing import TYPE_CHECKING

from citedyn.deferred import np
from citedyn.platform.properties import Property
from citedyn.platform.stats.measures.base import Measure

if TYPE_CHECKING:
    from citedyn.platform.stats.yearly import YearlyCitations

_WINDOWS = {"c5": 5, "c10": 10}


def citations_within(yearly: YearlyCitations, years: int) -> np.ndarray:
    """(N,) citations at ages 0 to `years`; NaN until the last of them is covered in full."""
    counts = yearly.total(yearly.count * (yearly.age <= years))
    return np.where(yearly.years + years <= yearly.last_complete_year, counts, np.nan)


MEASURE = Measure(
    [
        Property(name, int, f"Citations at ages 0 to {years}", f"First {years} years")
        for name, years in _WINDOWS.items()
    ],
    lambda measuring: {
        name: citations_within(measuring.yearly, years) for name, years in _WINDOWS.items()
    },
)
