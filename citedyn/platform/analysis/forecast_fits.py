"""The fitted models that a forecast, and its record at earlier cutoffs, ask for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from citedyn.platform.analysis.fitting import Fitted, fitted
from citedyn.platform.selection import Selection

if TYPE_CHECKING:
    from citedyn.platform.models.base import Model


@dataclass(frozen=True, eq=False)
class ForecastFits:
    """A task's `Fitter`. It adds to `notes` which fits were used; a `given` one is the only one."""

    selection: Selection
    cutoff: int
    seed: int
    device: str
    given: Fitted | None
    notes: list[str]

    def __call__(self, name: str, cutoff: int) -> Model:
        past = self.selection.until(cutoff)
        if cutoff < self.cutoff:  # for the record, which is that of the same settings
            return fitted(past, name, device=self.device, **self(name, self.cutoff).settings).model
        # Naming no seed lets the user's own fit be the one that is used.
        seed = {"seed": self.seed} if self.seed else {}
        fit = self.given or fitted(past, name, device=self.device, **seed)
        self.notes.append(fit.note)
        return fit.model
