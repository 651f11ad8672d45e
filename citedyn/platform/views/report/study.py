"""Everything that the panels of one corpus draw on, each part computed when first needed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from citedyn.errors import CitedynError
from citedyn.platform.forecast.figures import prediction_errors
from citedyn.platform.graph.pull import Pulled
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.models.base import Model
from citedyn.platform.stats.patterns import Patterns
from citedyn.platform.stats.source_graph import source_statistics
from citedyn.platform.views.knowledge_map import knowledge_map
from citedyn.platform.views.report.simulations import Simulations

# Simulations and forecasts take the first years of a larger corpus, up to these sizes.
MOST_PUBLICATIONS, MOST_CITATIONS = 200_000, 2_000_000
MOST_FOR_CCM_FORECASTS = 60_000  # publications; a forecast takes many simulations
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
        raise UnsupportedError(str(error)) from error


@dataclass(eq=False)
class Study:
    """`stored` has its statistics, and is held. `fitted` gives a saved model or trains one."""

    stored: StoredCorpus
    all_patterns: Patterns
    fitted: Callable[[Pulled, str], Model]
    seed: int = 0
    _models: dict[tuple[str, int], Model] = field(default_factory=dict, init=False)

    @property
    def patterns(self) -> Patterns:
        dated = self.all_patterns.pulled.corpus.citation_count
        require(dated, "There are no citations between dated publications.")
        return self.all_patterns

    @property
    def whole(self) -> Pulled:
        return self.patterns.pulled

    @cached_property
    def modelled(self) -> Pulled:
        """The corpus as it stood in the last year in which it was within the bounds."""
        corpus = self.whole.corpus
        beyond = [
            *corpus.years[MOST_PUBLICATIONS:][:1],
            *corpus.years[corpus.citing[MOST_CITATIONS:][:1]],
        ]
        if not beyond:
            return self.whole
        start = self.whole.until(int(min(beyond)) - 1)
        require(
            start.corpus.citation_count and start.corpus.last_year > corpus.first_year,
            f"Its first two years of citations take it past {MOST_PUBLICATIONS:,} publications or "
            f"{MOST_CITATIONS:,} citations, which bound a report's models. Load a slice of it.",
        )
        return start

    @property
    def bound(self) -> str:
        """A sentence for panels that use `modelled`, if that is not the whole corpus."""
        if self.modelled is self.whole:
            return ""
        corpus = self.modelled.corpus
        return (
            f"To bound the work, this uses the corpus as it stood in {corpus.last_year}: "
            f"{corpus.size:,} publications and {corpus.citation_count:,} citations."
        )

    def model(self, name: str, pulled: Pulled) -> Model:
        key = name, pulled.corpus.size
        if key not in self._models:
            with refusals_as_reasons():
                self._models[key] = self.fitted(pulled, name)
        return self._models[key]

    def embedding(self, pulled: Pulled) -> np.ndarray:
        return self.model("ccm", pulled).arrays["ccm_embedding"]

    @cached_property
    def simulations(self) -> Simulations:
        models = {name.upper(): self.model(name, self.modelled) for name in COMPARED_MODELS}
        with refusals_as_reasons():
            return Simulations.of(self.modelled.corpus, models, self.seed)

    @cached_property
    def prediction_errors(self) -> pd.DataFrame:
        pulled = self.modelled
        with refusals_as_reasons():
            return prediction_errors(
                pulled.corpus,
                lambda name, year: self.fitted(pulled.until(year), name),
                [name for name in FORECASTERS if name != "ccm" or self.forecasts_with_ccm],
                self.seed,
            )

    @property
    def forecasts_with_ccm(self) -> bool:
        return self.modelled.corpus.size <= MOST_FOR_CCM_FORECASTS

    @cached_property
    def map(self) -> pd.DataFrame:
        exclude = self.patterns.exclude
        places = knowledge_map(self.stored)
        return places[~places["id"].isin(exclude)]

    @cached_property
    def sources(self) -> dict[str, pd.DataFrame]:
        return source_statistics(self.stored)
