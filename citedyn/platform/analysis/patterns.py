"""The patterns of a corpus: each a table, with what was fitted to it in `attrs["fit"]`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from citedyn.platform.analysis.fitting import knowledge_space
from citedyn.platform.analysis.schema import EMBEDDING
from citedyn.platform.selection import Selection
from citedyn.platform.stats import curves
from citedyn.platform.stats.exponents import fit_attachment, fit_power_law, power_law_share
from citedyn.platform.stats.growth import growth_curves, growth_summary
from citedyn.platform.stats.measures.beauty import beauty
from citedyn.platform.stats.yearly import YearlyCitations

PATTERNS = ("growth", "degrees", "attachment", "aging", "beauty", "spectrum", "radius")


@dataclass(frozen=True, eq=False)
class Patterns:
    """`yearly` is of the selection. `levels` are those of the aging function."""

    selection: Selection
    yearly: YearlyCitations
    levels: Sequence[int] = ()

    @cached_property
    def growth(self) -> pd.DataFrame:
        network = self.selection.network
        table = growth_curves(curves.yearly_counts(network), network.last_complete_year)
        return _with_fit(table, growth_summary(table))

    @cached_property
    def degrees(self) -> pd.DataFrame:
        table = curves.degree_distribution(self.yearly)
        fit, size = fit_power_law(table), self.yearly.size
        table["power_law"] = power_law_share(table["citations"], fit, size) if fit else np.nan
        return _with_fit(table, fit)

    @cached_property
    def attachment(self) -> pd.DataFrame:
        table = curves.attachment_curve(self.yearly)
        return _with_fit(table, fit_attachment(table))

    @cached_property
    def aging(self) -> pd.DataFrame:
        table = curves.aging_function(self.yearly, self.levels or curves.aging_levels(self.yearly))
        medians = [
            {"citations": level, "median_age": curves.median_age(rows)}
            for level, rows in table.groupby("citations")
        ]
        return _with_fit(table, {"levels": medians})

    @cached_property
    def beauty(self) -> pd.DataFrame:
        values = beauty(self.yearly)
        fit = {"percentile_99": float(np.quantile(values, 0.99)), "greatest": float(values.max())}
        return _with_fit(curves.beauty_distribution(values), fit)

    @cached_property
    def spectrum(self) -> pd.DataFrame:
        network, (citing, work) = self.selection.network, self.selection.outside_references()
        outside = self.selection.corpus.outside.years[work]
        cited = np.append(network.years[network.cited], outside[outside <= network.years[citing]])
        table = curves.cited_year_spectrum(cited, network.first_year, network.last_year)
        peaks = table[table["excess"] > 0].nlargest(5, "excess")
        return _with_fit(table, {"peak_years": peaks["year"].tolist()})

    @cached_property
    def radius(self) -> pd.DataFrame:
        space = knowledge_space(self.selection.corpus, self.selection.excluded)
        table = curves.radius_curve(space.selection.network, space.vectors)
        table.attrs["notes"] = [space.note]
        return _with_fit(table, curves.radius_trend(table))

    def summary(self) -> dict[str, Any]:
        """The yearly counts, and the fit of each pattern that the corpus supports."""
        summary = dict.fromkeys(["years", *PATTERNS])
        if self.selection.network.citation_count:
            placed = EMBEDDING in self.selection.corpus.results.finished
            tables = {n: getattr(self, n) for n in PATTERNS if placed or n != "radius"}
            summary |= {name: table.attrs["fit"] for name, table in tables.items()}
            summary["years"] = tables["growth"][["year", "publications", "citations", "complete"]]
        return summary


def _with_fit(table: pd.DataFrame, fit: Any) -> pd.DataFrame:
    table.attrs["fit"] = fit
    return table
