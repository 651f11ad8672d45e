"""What a forecaster is given, and the cutoffs and horizons that a corpus can support."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from citedyn.errors import CitedynError
from citedyn.platform.models import model_class
from citedyn.platform.network import Network, Volumes

if TYPE_CHECKING:
    from citedyn.platform.forecast.covariates import Covariates
    from citedyn.platform.models.base import Model

USUAL_HORIZON, LONGEST_HORIZON = 5, 50
# A corpus may open with a trickle, or be stated to cover one. So few citations are no history.
_TRICKLE_ONE_IN = 1000

# Gives the model of that name, fitted to nothing after that year.
Fitter = Callable[[str, int], "Model"]
# Gives what the corpus has beside its citations, for the rows of a task and perhaps later ones.
CovariateReader = Callable[[], "Covariates"]


@dataclass(frozen=True, eq=False)
class Task:
    """`past` ends at the cutoff, and is all that any forecaster but the default sees.

    true_volumes: the real future publications and reference counts, in the paper's protocol only.
    reader: is called only by a forecaster that needs the covariates.
    unfinished: `past` and what there is of the next year, if that is unfinished and no cutoff
        was asked for. The default forecasts its rows too, and its first year is that whole year.
    effort: the share of its usual earlier cutoffs and examples that the default learns from.
    """

    past: Network
    cutoff: int
    horizon: int
    seed: int = 0
    fitter: Fitter | None = None
    true_volumes: Volumes | None = None
    reader: CovariateReader | None = None
    unfinished: Network | None = None
    effort: float = 1.0

    @classmethod
    def of(
        cls,
        network: Network,
        until: int | None,
        horizon: int,
        seed: int = 0,
        fitter: Fitter | None = None,
        reader: CovariateReader | None = None,
    ) -> Task:
        cutoff = checked_cutoff(network, until)
        past, begun = network.until(cutoff), network.until(cutoff + 1)
        unfinished = begun if until is None and begun.size > past.size else None
        task = cls(past, cutoff, horizon, seed, fitter, reader=reader, unfinished=unfinished)
        longest = min(task.history, LONGEST_HORIZON)
        if not 1 <= horizon <= longest:
            raise CitedynError(
                f"Cannot forecast {horizon} years from {cutoff}: there are {task.history} years "
                f"of citations by then, and a horizon may be as long as that, up to "
                f"{LONGEST_HORIZON}. Give --years from 1 to {longest}."
            )
        return task

    def earlier(self, cutoff: int, horizon: int) -> Task:
        """The task of an earlier cutoff. It shares this one's merged names and outside works."""
        return Task.of(self.past, cutoff, horizon, self.seed, self.fitter, self.reader)

    @property
    def known(self) -> Network:
        """All that the default forecaster sees, and has forecasts for."""
        return self.unfinished or self.past

    @property
    def history(self) -> int:
        """The years of citations up to the cutoff."""
        start = self.past.citation_years[self.past.citation_count // _TRICKLE_ONE_IN]
        return self.cutoff - int(start) + 1

    @property
    def years(self) -> np.ndarray:
        return self.cutoff + np.arange(1, self.horizon + 1)

    def model(self, name: str) -> Model:
        if self.fitter:
            return self.fitter(name, self.cutoff)
        return model_class(name)(seed=self.seed).fit(self.past)


def usual_horizon(network: Network, until: int | None) -> int:
    """Five years, or as many as a shorter history allows."""
    return min(USUAL_HORIZON, Task.of(network, until, 1).history)


def checked_cutoff(network: Network, until: int | None) -> int:
    """`until`, or else the last complete year."""
    if network.citation_count == 0 or network.citation_years[0] > network.last_complete_year:
        raise CitedynError(
            "There are no citations between dated publications in a complete year, so there is "
            "no history to go by. See which years are complete with: citedyn coverage CORPUS"
        )
    first, last = int(network.citation_years[0]), network.last_complete_year
    cutoff = last if until is None else until
    if first <= cutoff <= last:
        return cutoff
    if last < cutoff <= network.last_year:
        reason = "that year is only partly covered, and would read as a collapse in citations"
    else:
        reason = "there are no citations by then" if cutoff < first else "the corpus ends earlier"
    raise CitedynError(f"Cannot cut at {cutoff}: {reason}. Give --until from {first} to {last}.")
