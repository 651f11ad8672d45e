"""Real and simulated corpora, measured by the same functions, and the distances between them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from citedyn.platform.network import Network
from citedyn.platform.stats import curves
from citedyn.platform.stats.measures.beauty import beauty, beauty_threshold
from citedyn.platform.stats.yearly import YearlyCitations

REAL = "Real"
# One citation at a great age gives a high coefficient too. A surge is this many in a year.
SURGE = 5

# Points of the real curve that rest on fewer publications or citations are mostly noise.
_FEWEST = 5
_LEVELS_PER_DOUBLING = 2


@dataclass(frozen=True, eq=False)
class Measured:
    """The curves of one corpus. The arrays hold each publication's beauty, and if it surged."""

    degrees: pd.DataFrame
    attachment: pd.DataFrame
    aging: pd.DataFrame
    beauty: pd.DataFrame
    coefficients: np.ndarray
    surged: np.ndarray

    @classmethod
    def of(cls, network: Network, aging_level: int) -> Self:
        yearly = YearlyCitations.of(network)
        coefficients = beauty(yearly).round(9)
        return cls(
            curves.degree_distribution(yearly),
            curves.attachment_curve(yearly),
            curves.aging_function(yearly, [aging_level]),
            curves.beauty_distribution(coefficients),
            coefficients,
            yearly.peak_count >= SURGE,
        )


@dataclass(frozen=True, eq=False)
class Comparison:
    """`measured` has the real corpus first, under the name REAL."""

    measured: dict[str, Measured]
    aging_level: int

    @classmethod
    def of(cls, real: Network, simulated: Mapping[str, Network]) -> Self:
        levels = curves.aging_levels(YearlyCitations.of(real))
        level, corpora = levels[len(levels) // 2], {REAL: real, **simulated}
        return cls({name: Measured.of(network, level) for name, network in corpora.items()}, level)

    @property
    def beauty_threshold(self) -> float:
        return beauty_threshold(self.measured[REAL].coefficients)

    def table(self, curve: str) -> pd.DataFrame:
        """One curve of every corpus, told apart by the column `network`."""
        tables = {name: getattr(measured, curve) for name, measured in self.measured.items()}
        return pd.concat(tables, names=["network"]).reset_index(0).reset_index(drop=True)

    def scores(self) -> pd.DataFrame:
        """By network: its count of high B, its median age, and each curve's distance from REAL.

        For aging the distance is the Kolmogorov-Smirnov statistic. The other curves span decades,
        so theirs is the mean absolute difference in log10: 0.3 is a factor of two.
        """
        real, threshold = self.measured[REAL], self.beauty_threshold
        size = len(real.coefficients)
        rows = {
            name: {
                "sleeping_beauties": int((other.coefficients > threshold).sum()),
                "surging": int((other.coefficients[other.surged] > threshold).sum()),
                "median_age": curves.median_age(other.aging),
                "degrees": tail_distance(real.degrees, other.degrees, "citations", size),
                "attachment": attachment_distance(real.attachment, other.attachment),
                "aging": aging_distance(real.aging, other.aging),
                "beauty": tail_distance(real.beauty, other.beauty, "beauty", size),
            }
            for name, other in self.measured.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index").astype({"median_age": "Int64"})


def tail_distance(real: pd.DataFrame, other: pd.DataFrame, by: str, size: int) -> float:
    """Between shares at or above values on a log scale. An empty tail counts as half a work."""
    reach = real[by][real["share"] * size > _FEWEST - 0.5].to_numpy().max(initial=0)
    if reach < 1:
        return np.nan
    steps = np.arange(int(_LEVELS_PER_DOUBLING * np.log2(reach)) + 1)
    levels = 2 ** (steps / _LEVELS_PER_DOUBLING)
    ours, theirs = (
        np.append(table["share"], 0.5 / size)[np.searchsorted(table[by], levels - 1e-9)]
        for table in (real, other)
    )
    return float(np.abs(np.log10(theirs / ours)).mean())


def attachment_distance(real: pd.DataFrame, other: pd.DataFrame) -> float:
    """Between rates, at the real curve's points that the other curve reaches."""
    real, other = (table[table["new_citations"] >= _FEWEST] for table in (real, other))
    real = real[real["citations"] <= other["citations"].max()]
    if real.empty:
        return np.nan
    held, rates = np.log1p(other["citations"]), np.log10(other["rate"])
    theirs = np.interp(np.log1p(real["citations"]), held, rates)
    return float(np.abs(theirs - np.log10(real["rate"])).mean())


def aging_distance(real: pd.DataFrame, other: pd.DataFrame) -> float:
    if real.empty or other.empty:
        return np.nan
    ours, theirs = (table.set_index("age")["probability"] for table in (real, other))
    return float(ours.sub(theirs, fill_value=0).cumsum().abs().max())
