"""The interface that every model shares."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from citedyn.errors import CitedynError
from citedyn.platform.network import Network, Volumes

if TYPE_CHECKING:
    from citedyn.platform.models.distributions import Predictor
    from citedyn.platform.models.prediction import Future


@dataclass(kw_only=True, eq=False)
class Model(ABC):
    """Settings go in the constructor, as dataclass fields; `fit` fills in the rest.

    parameters: the global fitted values, as plain JSON values.
    arrays: the other fitted values. With `parameters` they are all that a saved model holds.
    seconds: the time of each stage of the fit, `train` at least.
    """

    name: ClassVar[str]
    # The adjustable parameters that act only through `grow`, and not on a fitted publication.
    placing: ClassVar[tuple[str, ...]] = ()

    seed: int = 0
    # A field marked as runtime says how a fit is computed, not what it is, and is not saved.
    device: str = field(default="auto", metadata={"runtime": True})

    parameters: dict[str, Any] = field(default_factory=dict, init=False)
    arrays: dict[str, np.ndarray] = field(default_factory=dict, init=False, repr=False)
    seconds: dict[str, float] = field(default_factory=dict, init=False, repr=False)

    @property
    def settings(self) -> dict[str, Any]:
        return {
            setting.name: getattr(self, setting.name)
            for setting in fields(self)
            if setting.init and not setting.metadata.get("runtime")
        }

    def fit(self, network: Network) -> Self:
        """Fit to all of `network`; cut it with `Network.until` first for an earlier cutoff."""
        if network.citation_count == 0:
            raise CitedynError(
                f"Cannot fit {self.name}: there are no citations between dated publications. "
                "Check the load report, or choose a later --until."
            )
        self._fit(network)
        return self

    @abstractmethod
    def _fit(self, network: Network) -> None: ...

    def node_properties(self) -> dict[str, np.ndarray]:
        """What goes back on the nodes, under the schema's names: (N,) or (N, K) each."""
        return {name: a for name, a in self.arrays.items() if name.startswith(f"{self.name}_")}

    @abstractmethod
    def expected(self, network: Network, row: int, history: np.ndarray) -> np.ndarray:
        """(A,) a fitted publication's expected citations at each age, given those before it.

        history: (A,) its real ones, up to the last complete year.
        """

    @abstractmethod
    def predictor(self, future: Future) -> Predictor:
        """Forecasts for the publications of `future.past`, with which the fitted corpus begins."""

    @property
    def terms(self) -> tuple[str, ...]:
        """Which of `aging` and `fitness` the fit has. A counterfactual can remove them."""
        return ()

    @abstractmethod
    def adjustable(self) -> dict[str, float]:
        """The fitted parameters that a counterfactual can change."""

    def changed(self, values: Mapping[str, float], without: tuple[str, ...] = ()) -> Self:
        """A copy to simulate from, with some `adjustable` values and less some of its `terms`."""
        model = copy(self)
        model.parameters, model.arrays = {**self.parameters, **values}, dict(self.arrays)
        model._follow_change(self.adjustable(), values, without)
        return model

    def _follow_change(  # noqa: B027
        self, before: Mapping[str, float], values: Mapping[str, float], without: tuple[str, ...]
    ) -> None:
        """Bring `arrays` into line with changed parameters: replace them, never write to them."""

    @abstractmethod
    def regrow(self, network: Network, seed: int = 0) -> Network:
        """The publications of the fitted corpus, with all their citations drawn again."""

    @abstractmethod
    def grow(self, volumes: Volumes, seed: int = 0, **parameters: float) -> Network:
        """A corpus from parameters alone, each of which has a default.

        The model is left holding the true values, as if it had been fitted without error.
        """
