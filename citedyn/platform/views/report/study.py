"""Everything that the panels of one corpus draw on, each part computed when first needed."""

import re
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import cast

import numpy as np
import pandas as pd

from citedyn.errors import CitedynError
from citedyn.platform.analysis.fitting import Fitted, fitted
from citedyn.platform.analysis.grouping import groups_of
from citedyn.platform.analysis.hawkes_figures import HawkesFigures
from citedyn.platform.analysis.overview import Overview
from citedyn.platform.analysis.patterns import Patterns
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.analysis.radius_matching import drawn_again, matched_kappa
from citedyn.platform.analysis.sufficiency import LEAST_CITATIONS
from citedyn.platform.forecast.figures import prediction_errors
from citedyn.platform.groups.kinds import TOPIC
from citedyn.platform.models.base import Model
from citedyn.platform.models.ccm import CCM
from citedyn.platform.models.hawkes import Hawkes
from citedyn.platform.selection import Selection
from citedyn.platform.stats.source_graph import source_statistics
from citedyn.platform.stats.yearly import YearlyCitations
from citedyn.platform.views.knowledge_map import knowledge_map
from citedyn.platform.views.report.experiments import Experiments
from citedyn.platform.views.report.simulations import NEW_PLACES, Simulations

# Simulations and forecasts take the first years of a larger corpus, up to these sizes.
MOST_PUBLICATIONS, MOST_CITATIONS = 200_000, 2_000_000
MOST_FOR_CCM_FORECASTS = 60_000  # publications; a forecast takes many simulations
_ENOUGH_YEARS = 12  # to show aging, and to test a forecast a few years ahead
_BEAUTIES = 10
COMPARED_MODELS = ("ccm", "ltcm", "pam")
FORECASTERS = ("default", "zero", "recent", "hawkes", *COMPARED_MODELS)


class UnsupportedError(Exception):
    """The corpus cannot support a panel. The message is the sentence that says why."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise UnsupportedError(otherwise)


@contextmanager
def refusals_as_reasons() -> Iterator[None]:
    """For work by models: one that refuses a corpus costs its panels, and not the report."""
    try:
        yield
    except CitedynError as error:
        # What follows the fault is a remedy, in the options of some other command.
        fault = re.split(r"(?<=\.) (?=[A-Z])", str(error))[0]
        raise UnsupportedError(fault) from error


def require_learnable(selection: Selection) -> Selection:
    count = selection.network.citation_count
    require(
        count >= LEAST_CITATIONS,
        f"A model learns nothing from fewer than {LEAST_CITATIONS} citations between dated "
        f"publications, and the corpus has {count}.",
    )
    return selection


@dataclass(eq=False)
class Study:
    """The corpus of `queries` has its statistics. `fits` are those that the panels have used.

    `pool` simulates while this thread, which alone reads the corpus, fills other panels.
    """

    queries: Queries
    exclude: list[str]
    pool: Executor
    seed: int = 0
    device: str = "auto"
    most_publications: int = field(default_factory=lambda: MOST_PUBLICATIONS)
    fits: dict[tuple[str, int], Fitted] = field(default_factory=dict, init=False)

    @cached_property
    def selection(self) -> Selection:
        return Selection.of(self.queries.corpus, self.exclude)

    @property
    def whole(self) -> Selection:
        dated = self.selection.network.citation_count
        require(dated, "There are no citations between dated publications.")
        return self.selection

    @cached_property
    def overview(self) -> Overview:
        return Overview(self.queries, self.selection, self.device)

    @cached_property
    def beauties(self) -> pd.DataFrame:
        return self.queries.beauties(list(self.whole.excluded), _BEAUTIES)

    @cached_property
    def patterns(self) -> Patterns:
        return Patterns(self.whole, YearlyCitations.of(self.whole.network))

    @cached_property
    def modelled(self) -> Selection:
        """The corpus as it stood in the last year in which it was within the bounds."""
        start = self._within(self.most_publications)
        if start is self.whole:
            return start
        # Once it is only a part, a smaller part serves as well, and costs far less.
        smaller = self._within(min(self.most_publications, MOST_FOR_CCM_FORECASTS))
        if len(np.unique(smaller.network.citation_years)) >= _ENOUGH_YEARS:
            return smaller
        require(
            start.network.citation_count and start.network.last_year > start.network.first_year,
            f"Its first two years of citations take it past {self.most_publications:,} "
            f"publications or {MOST_CITATIONS:,} citations, which bound "
            "a report's models. Load a slice of it.",
        )
        return start

    def _within(self, publications: int) -> Selection:
        network = self.whole.network
        beyond = [
            *network.years[publications:][:1],
            *network.years[network.citing[MOST_CITATIONS:][:1]],
        ]
        return self.whole.until(int(min(beyond)) - 1) if beyond else self.whole

    @property
    def bound(self) -> str:
        """A sentence for panels that use `modelled`, if that is not the whole network."""
        if self.modelled is self.whole:
            return ""
        network = self.modelled.network
        return (
            f"To bound the work, this uses the corpus as it stood in {network.last_year}: "
            f"{network.size:,} publications and {network.citation_count:,} citations."
        )

    def model(self, name: str, selection: Selection) -> Model:
        require_learnable(selection)
        key = name, selection.network.size
        if key not in self.fits:
            with refusals_as_reasons():
                self.fits[key] = fitted(selection, name, device=self.device)
        return self.fits[key].model

    def embedding(self, selection: Selection) -> np.ndarray:
        return self.model("ccm", selection).arrays["ccm_embedding"]

    @cached_property
    def ccm(self) -> CCM:
        return cast(CCM, self.model("ccm", self.modelled))

    @cached_property
    def new_kappa(self) -> Future[float]:
        """That of the CCM with new places."""
        self.model("ccm", self.modelled)
        return self.pool.submit(matched_kappa, self.fits["ccm", self.modelled.network.size])

    @cached_property
    def simulations(self) -> Simulations:
        network, ccm = self.modelled.network, self.ccm
        kappa = self.new_kappa  # first, since the runs in new places wait for it
        ways = {
            name.upper(): partial(self.model(name, self.modelled).regrow, network)
            for name in COMPARED_MODELS
        }
        new_places = {NEW_PLACES: lambda seed: drawn_again(ccm, network, kappa.result(), seed)}
        return Simulations.begin(network, {**ways, **new_places}, self.seed, self.pool)

    @cached_property
    def for_experiments(self) -> "Study":
        """The robustness experiments fit and simulate many variants, so their bound is lower."""
        return replace(self, most_publications=min(self.most_publications, MOST_FOR_CCM_FORECASTS))

    @cached_property
    def experiments(self) -> Experiments:
        return Experiments(self.for_experiments.modelled, self.pool, self.seed, self.device)

    @cached_property
    def prediction_errors(self) -> pd.DataFrame:
        selection = require_learnable(self.modelled)
        with refusals_as_reasons():
            return prediction_errors(
                selection.network,
                lambda name, year: fitted(selection.until(year), name, device=self.device).model,
                [name for name in FORECASTERS if name != "ccm" or self.forecasts_with_ccm],
                self.seed,
            )

    @property
    def forecasts_with_ccm(self) -> bool:
        return self.modelled.network.size <= MOST_FOR_CCM_FORECASTS

    @cached_property
    def hawkes_figures(self) -> HawkesFigures:
        selection = self.modelled
        past = selection.until(selection.network.last_complete_year)
        return HawkesFigures(past, cast(Hawkes, self.model("hawkes", selection)), self.seed)

    @cached_property
    def map(self) -> pd.DataFrame:
        exclude, corpus = require_learnable(self.whole).excluded, self.whole.corpus
        places, topics = knowledge_map(self.queries), groups_of(corpus, TOPIC)
        places = places[~places["id"].isin(exclude)]
        names = topics.names.take(topics.group).to_pandas().set_axis(topics.publication)
        return places.assign(topic=names.reindex(corpus.locate(places["id"])).to_numpy())

    @cached_property
    def sources(self) -> dict[str, pd.DataFrame]:
        return source_statistics(self.queries.source_counts())
