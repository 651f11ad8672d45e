"""The interface that every model shares."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self

import numpy as np

from citedyn.errors import CitedynError
from citedyn.platform.network import Network, Volumes


@dataclass(kw_only=True, eq=False)
class Model(ABC):
    """Settings go in the constructor, as dataclass fields; `fit` fills in the rest.

    parameters: the global fitted values, as plain JSON values.
    arrays: the other fitted values. With `parameters` they are all that a saved model holds.
    seconds: the time of each stage of the fit, `train` at least.
    """

    name: ClassVar[str]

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
    def regrow(self, network: Network, seed: int = 0) -> Network:
        """The publications of the fitted corpus, with all their citations drawn again."""

    @abstractmethod
    def extend(self, network: Network, volumes: Volumes, seed: int = 0) -> Network:
        """The fitted corpus, followed by new publications and their citations."""

    @abstractmethod
    def grow(self, volumes: Volumes, seed: int = 0, **parameters: float) -> Network:
        """A corpus from parameters alone, each of which has a default.

        The model is left holding the true values, as if it had been fitted without error.
        """
