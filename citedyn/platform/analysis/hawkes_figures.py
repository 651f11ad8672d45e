"""The tables behind figures 1 to 4 of Golosovsky's paper, for any corpus."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from citedyn.errors import CitedynError
from citedyn.platform.analysis.availability import require
from citedyn.platform.analysis.grouping import groups_of
from citedyn.platform.analysis.impact import group_labels, hawkes_of, timeliness_in_corpus
from citedyn.platform.forecast import careers
from citedyn.platform.groups.kinds import TOPIC
from citedyn.platform.models.hawkes import Hawkes
from citedyn.platform.models.hawkes.fitness import EARLY_YEARS
from citedyn.platform.selection import Selection

FIGURES = {
    "1a": "citations_by_fitness",
    "1b": "spread",
    "2": "distributions",
    "3": "direct_by_total",
    "4": "fitness_by_timeliness",
}
# As in the `timeliness` command's ranking.
_LEAST_PUBLICATIONS = 10


@dataclass(eq=False)
class HawkesFigures:
    """`past` has complete years only, and the model was fitted to those. by: figure 4's column."""

    past: Selection
    model: Hawkes
    seed: int = 0
    by: str = TOPIC

    @cached_property
    def _classes(self) -> list[careers.FitnessClass]:
        return careers.fitness_classes(self.model, self.past.network, self.seed)

    def citations_by_fitness(self) -> pd.DataFrame:
        return careers.citations_by_fitness(self._classes)

    def distributions(self) -> pd.DataFrame:
        return careers.distributions(self._classes)

    def spread(self) -> pd.DataFrame:
        if self.past.network.last_year - self.past.network.first_year + 1 < EARLY_YEARS:
            raise CitedynError("The spread of outcomes needs three complete years. Load more.")
        return self.model.spread_of_outcomes(seed=self.seed)

    def direct_by_total(self) -> pd.DataFrame:
        return careers.direct_by_total(self.model, self.past.network, self.seed)

    def fitness_by_timeliness(self) -> pd.DataFrame:
        """The direct citations of a group's year over an average publication's, and eq. 4."""
        past, network, by = self.past, self.past.network, self.by
        require(past.corpus, by)
        # A work in no community has no topic, which is nothing to warn of.
        labels = group_labels(past, by, 0, required=by != TOPIC)
        table = timeliness_in_corpus(network, labels).rename(columns={"group": by})
        table = table[table["publications"] >= _LEAST_PUBLICATIONS]
        if table.empty:
            raise CitedynError(
                f"No {by} has {_LEAST_PUBLICATIONS} publications in one year up to "
                f"{network.last_year - EARLY_YEARS + 1}. Load more, or group by another column."
            )
        usual = self.model.dynamics.average.earned(network.years - network.first_year, EARLY_YEARS)
        fitness = pd.Series(self.model.arrays["early_direct"][: network.size].sum(axis=1) / usual)
        years = fitness.groupby([labels, network.years])
        measured = years.agg(measured="mean", standard_error="sem").rename_axis([by, "year"])
        table = table.join(measured, on=[by, "year"]).sort_values([by, "year"], ignore_index=True)
        table["predicted"] = table.pop("timeliness")
        if by == TOPIC:
            topics = groups_of(past.corpus, TOPIC)
            names = dict(zip(topics.ids.to_pylist(), topics.names.to_pylist(), strict=True))
            table.insert(1, "name", table[by].map(names))
        return table


def figure_table(past: Selection, figure: str, by: str, seed: int) -> pd.DataFrame:
    if figure.lower() not in FIGURES:
        raise CitedynError(f"There is no figure {figure!r}. Choose from {', '.join(FIGURES)}.")
    model, note = hawkes_of(past)
    table: pd.DataFrame = getattr(HawkesFigures(past, model, seed, by), FIGURES[figure.lower()])()
    table.attrs["notes"] = [note]
    return table
