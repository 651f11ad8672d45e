"""A fit and its corpus with something changed, and all else kept."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import softmax

from citedyn.errors import CitedynError
from citedyn.platform.models.base import Model
from citedyn.platform.models.wiring import chosen_parameters
from citedyn.platform.network import Network
from citedyn.platform.stats.growth import growth_curves, growth_summary
from citedyn.progress import caveat

# A number, or a factor on the fitted value such as "0.5x". For a term, False removes it.
Changes = Mapping[str, float | str | bool]
TERMS = ("aging", "fitness")
STEEPEST_GROWTH = 0.5
_LEAST_SPARE = 1e-3  # publications beyond a year's first, so that their logarithm is finite
_STEEPEST_TILT = 50.0  # brackets the search for any rate that a corpus can have


@dataclass(frozen=True, eq=False)
class Counterfactual:
    """network: the real one, with other years if growth is changed. changes: in words."""

    model: Model
    network: Network
    changes: str

    @classmethod
    def of(cls, model: Model, network: Network, changes: Changes) -> Self:
        without = tuple(term for term in TERMS if _removes(model, term, changes))
        asked = {name: value for name, value in changes.items() if name not in TERMS}
        before = model.changed({}, without).adjustable() if without else model.adjustable()
        if unknown := [name for name in asked if name not in (*before, "growth")]:
            raise _unknown(model, unknown[0], [*before, "growth", *model.terms])
        if "growth" in asked:
            before["growth"] = growth_rate(network)
        values = {name: _number(name, value, before[name]) for name, value in asked.items()}
        words = [f"no {term}" for term in without]
        words += [f"{name} from {before[name]:.4g} to {new:.4g}" for name, new in values.items()]
        if "growth" in values:
            network = with_growth(network, values.pop("growth"))
        chosen_parameters(model.name, before, values)
        if values or without:
            model = model.changed(values, without)
        return cls(model, network, ", ".join(words))


def growth_rate(network: Network) -> float:
    """The yearly rate of publications, as `stats` gives it."""
    sizes = np.bincount(network.years - network.first_year)
    years = network.first_year + np.arange(len(sizes))
    counts = pd.DataFrame({"year": years, "publications": sizes, "citations": 0})
    rate = growth_summary(growth_curves(counts, network.last_complete_year))["publications"]["rate"]
    if rate is None:
        raise CitedynError("A rate of growth needs three complete years. Load more years.")
    return float(rate)


def with_growth(network: Network, rate: float) -> Network:
    """The same publications in the same order, dated so that yearly output grows at `rate`.

    Each year's size is multiplied by an exponential, so booms and gaps stay. No year is emptied.
    """
    if not abs(rate) <= STEEPEST_GROWTH:
        raise CitedynError(
            f"growth is a yearly rate from {-STEEPEST_GROWTH} to {STEEPEST_GROWTH}, not {rate:g}. "
            "For twice the corpus's own rate, write 2x."
        )
    years, sizes = np.unique(network.years, return_counts=True)
    elapsed, complete = years - years[0], years <= network.last_complete_year
    span = np.arange(network.last_complete_year - years[0] + 1)
    spare = np.maximum(sizes - 1, _LEAST_SPARE)

    def tilted(tilt: float) -> np.ndarray:
        return 1 + (network.size - len(years)) * softmax(np.log(spare) + tilt * elapsed)

    def excess(tilt: float) -> float:
        """A Poisson regression's rate follows from the mean year alone."""
        mean = np.average(elapsed[complete], weights=tilted(tilt)[complete])
        return float(mean - softmax(rate * span) @ span)

    # An unfinished year would in the end take everything, so the nearest solution is sought.
    reaches = np.geomspace(1e-3, _STEEPEST_TILT, 60) * -np.sign(excess(0))
    reach = next((end for end in reaches if excess(end) * excess(0) <= 0), None)
    if reach is None:
        raise CitedynError(
            f"{network.size:,} publications are too few to grow at {rate:g} a year over "
            f"{len(span)} years. Choose a rate nearer to {growth_rate(network):.3g}."
        )
    ends = np.round(tilted(brentq(excess, 0, reach)).cumsum()).astype(np.int64)
    return replace(network, years=np.repeat(years, np.diff(ends, prepend=0)))


def _removes(model: Model, term: str, changes: Changes) -> bool:
    if term not in changes:
        return False
    if changes[term] not in (True, False):
        raise CitedynError(
            f"{term} takes no number. Remove it with `--no-{term}`, or in Python `{term}=False`."
        )
    if changes[term] and term not in model.terms:
        raise CitedynError(
            f"This {model.name} fit has no {term}, and adding it needs another fit. "
            f"Fit a model with {term} first."
        )
    if not changes[term] and term not in model.terms:
        caveat(f"This {model.name} fit has no {term}, so there is none to remove.")
    return not changes[term] and term in model.terms


def _number(name: str, given: float | str, fitted: float) -> float:
    try:
        is_factor = isinstance(given, str) and given.endswith("x")
        return float(str(given)[:-1]) * fitted if is_factor else float(given)
    except (TypeError, ValueError):
        raise CitedynError(
            f"Cannot change {name} to {given!r}. Give a number, or a factor such as 0.5x."
        ) from None


def _unknown(model: Model, name: str, choices: list[str]) -> CitedynError:
    fault = (
        f"Changing {name} needs another fit"
        if name in model.settings
        else f"This simulation of {model.name} has no parameter {name!r}"
    )
    return CitedynError(f"{fault}. Choose from {', '.join(choices)}.")
