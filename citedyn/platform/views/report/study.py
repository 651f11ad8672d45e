"""Everything that the panels of one corpus draw on, each part computed when first needed."""

from concurrent.futures import Executor, Future
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import cast

import numpy as np
import pandas as pd

from citedyn.memory import release_freed
from citedyn.platform.analysis.fitting import Fitted, fitted
from citedyn.platform.analysis.grouping import groups_of
from citedyn.platform.analysis.hawkes_figures import HawkesFigures
from citedyn.platform.analysis.overview import Overview
from citedyn.platform.analysis.patterns import Patterns
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.analysis.radius_matching import drawn_again, matched_kappa
from citedyn.platform.forecast.figures import prediction_errors
from citedyn.platform.groups.kinds import TOPIC
from citedyn.platform.models.base import Model
from citedyn.platform.models.ccm import CCM
from citedyn.platform.models.hawkes import Hawkes
from citedyn.platform.models.histories import Histories
from citedyn.platform.models.ltcm import LTCM
from citedyn.platform.selection import Selection
from citedyn.platform.stats.source_graph import source_statistics
from citedyn.platform.stats.yearly import YearlyCitations
from citedyn.platform.views.knowledge_map import knowledge_map
from citedyn.platform.views.report import bounds
from citedyn.platform.views.report.experiments import Experiments
from citedyn.platform.views.report.reasons import refusals_as_reasons, require, require_learnable
from citedyn.platform.views.report.simulations import NEW_PLACES, Simulations

_BEAUTIES = 10
COMPARED_MODELS = ("ccm", "ltcm", "pam")
FORECASTERS = ("default", "zero", "recent", "hawkes", *COMPARED_MODELS)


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
    most_publications: int = field(default_factory=lambda: bounds.MOST_PUBLICATIONS)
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
        return bounds.first_years(self.whole, self.most_publications)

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
        release_freed()  # room for a large one, which is read back from its file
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
        most = min(self.most_publications, bounds.MOST_FOR_CCM_FORECASTS)
        return replace(self, most_publications=most)

    @cached_property
    def experiments(self) -> Experiments:
        return Experiments(self.for_experiments.modelled, self.pool, self.seed, self.device)

    @cached_property
    def prediction_errors(self) -> pd.DataFrame:
        network = require_learnable(self.modelled).network
        names = [name for name in FORECASTERS if name != "ccm" or self.forecasts_with_ccm]
        return prediction_errors(network, self._fitted_until, names, self.seed)

    def _fitted_until(self, name: str, year: int) -> Model:
        past = self.modelled.until(year)
        if name != LTCM.name:
            return fitted(past, name, device=self.device).model
        model = LTCM(device=self.device)
        model.fit_prior(Histories.of(past.network))
        return model

    @property
    def forecasts_with_ccm(self) -> bool:
        return self.modelled.network.size <= bounds.MOST_FOR_CCM_FORECASTS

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
