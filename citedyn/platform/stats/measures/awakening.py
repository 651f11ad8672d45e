"""When a sleeping beauty awoke. Most works never slept, and have no such year."""

from __future__ import annotations

from typing import TYPE_CHECKING

from citedyn.deferred import np
from citedyn.platform.properties import Property
from citedyn.platform.stats.measures.base import Measure
from citedyn.platform.stats.measures.beauty import beauty

if TYPE_CHECKING:
    from citedyn.platform.stats.yearly import YearlyCitations

SHORTEST_SLEEP = 3  # years after its own, in which an ordinary work has reached its peak
DOZING_RATE = 2  # citations a year: the bound of van Raan's (2004) lighter sleep
LEAST_RISE = 4  # the peak over the rate asleep
GREAT_RISE = 10  # with this, any rate counts as sleep, since fields differ in what is usual
LEAST_PEAK, LEAST_WAKING_CITATIONS = 3, 5  # fewer come by chance


def turning_age(yearly: YearlyCitations) -> np.ndarray:
    """(N,) the age, up to the peak, furthest from the line to the peak (Ke et al. 2015, eq. 4).

    The first wins ties. The line rises, so of quiet years in a row only the last can be it.
    """
    publication, age, count = yearly.publication, yearly.age, yearly.count
    follows_another = (np.diff(publication, prepend=-1) == 0) & (np.diff(age, prepend=0) == 1)
    quiet = (age > 0) & ~follows_another
    publication = np.concatenate([publication, publication[quiet]])
    age = np.concatenate([age, age[quiet] - 1])
    count = np.concatenate([count, np.zeros(quiet.sum(), count.dtype)])

    first, peak = yearly.first_count[publication], yearly.peak_age[publication]
    rise = yearly.peak_count[publication] - first
    distance = np.abs(rise * age - peak * (count - first)) * (age <= peak)
    furthest = np.zeros(yearly.size, distance.dtype)
    np.maximum.at(furthest, publication, distance)
    found = np.where(furthest > 0, yearly.peak_age, 0)
    ties = distance == furthest[publication]
    np.minimum.at(found, publication[ties], age[ties])
    return found


def awakening_year(yearly: YearlyCitations) -> np.ndarray:
    """(N,) the year of `turning_age` for a work that slept until then and woke; otherwise NaN.

    >>> from citedyn.platform.network import Network
    >>> from citedyn.platform.stats.yearly import YearlyCitations
    >>> late = Network.from_edges([2000] + [2004] * 10, range(1, 11), [0] * 10)
    >>> float(awakening_year(YearlyCitations.of(late))[0])
    2003.0
    """
    age, peak = turning_age(yearly), yearly.peak_count
    asleep = yearly.total(yearly.count * (yearly.age <= age[yearly.publication]))
    rate = asleep / (age + 1)
    lay_low = (rate <= DOZING_RATE) & (peak >= LEAST_RISE * rate) | (peak >= GREAT_RISE * rate)
    woke = (peak >= LEAST_PEAK) & (yearly.citations - asleep >= LEAST_WAKING_CITATIONS)
    slept = (age >= SHORTEST_SLEEP) & lay_low & (beauty(yearly) > 0)
    return np.where(slept & woke, yearly.years + age, np.nan)


MEASURE = Measure(
    [
        Property(
            "awakening_year",
            int,
            "The last year of its sleep, if it slept and then woke",
            "Awakening",
        )
    ],
    lambda measuring: {"awakening_year": awakening_year(measuring.yearly)},
    version=2,
)
