"""Simulating a corpus: from a fit, or from parameters alone."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import CitedynError
from citedyn.platform.analysis.counterfactual import STEEPEST_GROWTH, Changes, Counterfactual
from citedyn.platform.analysis.fitting import Fitted
from citedyn.platform.building import conformed, simulated_corpus
from citedyn.platform.corpus import Corpus
from citedyn.platform.models.base import Model
from citedyn.platform.models.team import Run, simulate_together
from citedyn.platform.network import Network, Volumes
from citedyn.platform.selection import Selection
from citedyn.progress import progress

USUAL_SIZE = {"publications": 10_000, "years": 40, "references": 12.0, "growth": 0.05}
LAST_YEAR = 2025
MOST_RUNS = 10_000
MATCHED = "matched"
_SIZE_RANGES = {
    "publications": (2, 10**9),
    "years": (1, 1000),
    "references": (0.01, 10_000),
    "growth": (-STEEPEST_GROWTH, STEEPEST_GROWTH),
}
_BYTES_PER_CITATION, _BYTES_PER_PUBLICATION = 24, 64
_LENGTH_SHAPE = 3  # of the gamma spread of reference lists, which are of very unequal length


@dataclass(frozen=True, eq=False)
class Scenario:
    """What to simulate. A network is regrown by `model`; volumes are grown from `parameters`.

    real: the corpus that it is compared with. fit, changes: where it comes from, in words.
    """

    model: Model
    source: Network | Volumes
    parameters: dict[str, float] = field(default_factory=dict)
    real: Selection | None = None
    fit: str | None = None
    changes: str | None = None

    @classmethod
    def of_fit(cls, fit: Fitted, changes: Changes, placement: str | None = None) -> Self:
        """With `placement`, or a change that acts only there, positions are drawn anew too.

        Kappa is then matched to the citation radius, before any change. So it is among the fitted
        positions, if the change `kappa=matched` asks for that.
        """
        model: Any = copy(fit.model)
        if placement is not None:
            model = replace(model, placement=placement)
            model.parameters, model.arrays = fit.model.parameters, fit.model.arrays
        new_places = placement is not None or bool(set(changes) & set(model.placing))
        is_asked = changes.get("kappa") == MATCHED and "kappa" in model.parameters
        if is_asked:
            changes = {name: value for name, value in changes.items() if name != "kappa"}
        matched = ""
        if new_places or is_asked:
            from citedyn.platform.analysis.radius_matching import matched_kappa

            kappa = matched_kappa(replace(fit, model=model), new_places)
            fitted, model = model.parameters["kappa"], model.changed({"kappa": kappa})
            matched = f"kappa {kappa:.4g} to match the citation radius (fitted: {fitted:.4g})"
        changed = Counterfactual.of(model, fit.selection.network, changes)
        model = changed.model
        words = [matched, changed.changes, f"new {model.placement} placement" if new_places else ""]
        return cls(
            model,
            Volumes.of(changed.network) if new_places else changed.network,
            model.growth_parameters() if new_places else {},
            fit.selection,
            fit.origin,
            ", ".join(filter(None, words)) or None,
        )

    @property
    def note(self) -> str:
        if self.fit is None:
            return "From parameters alone, and no fit."
        return f"From {self.fit}" + (f", with {self.changes}." if self.changes else ".")

    @property
    def naming(self) -> dict[str, str]:
        """The `system` and `origin` of a simulated corpus."""
        origin = f"simulated by {self.model.name}"
        if self.real is None:
            return {"system": "science", "origin": origin}
        origin += f" from {self.real.corpus.title}" + f", with {self.changes}" * bool(self.changes)
        return {"system": self.real.corpus.system, "origin": origin}

    def runs(self, count: int, seed: int) -> Iterator[Run]:
        """With the seeds from `seed` upwards, shared among the processes of a team."""
        check_runs(count)
        seeds = range(seed, seed + count)
        partial_year = self.real.network.partial_year if self.real else None
        with progress(f"Simulating {self.model.name}", count) as advance:
            for run in simulate_together(self.model, self.source, seeds, self.parameters):
                yield run._replace(network=replace(run.network, partial_year=partial_year))
                advance(1)

    def row(self, run: Run) -> dict[str, Any]:
        model: Any = self.model
        return {
            "model": model.name,
            "seed": run.seed,
            "sampling": model.sampling(run.network.size) if hasattr(model, "sampling") else "exact",
            **self._kappa,
            **outline(run.network),
            "seconds": run.seconds,
        }

    def corpus(self, run: Run) -> Corpus:
        """A regrown corpus keeps its ids and columns; a grown one is numbered."""
        network = run.network
        if self.real is None or isinstance(self.source, Volumes):
            return simulated_corpus(network, None, **self.naming)
        if np.array_equal(network.years, self.real.network.years):
            return simulated_corpus(network, self._described, **self.naming)
        network, described = _redated(network, self._described)
        return simulated_corpus(network, described, **self.naming)

    @property
    def _kappa(self) -> dict[str, float]:
        """The column that says which kappa drew the citations, for the model that has one."""
        if self.model.name != "ccm":
            return {}
        from citedyn.platform.models.ccm.simulator import GROWTH_KAPPA

        return {"kappa": {**self.model.parameters, **self.parameters}.get("kappa", GROWTH_KAPPA)}

    @cached_property
    def _described(self) -> pa.Table:
        assert self.real is not None
        corpus = self.real.corpus
        return pa.concat_tables(corpus.pages(corpus.metadata.schema.names, self.real.positions))


def outline(network: Network) -> dict[str, Any]:
    """The figures by which a run is set beside the real corpus."""
    ages = network.citation_ages()
    return {
        "publications": network.size,
        "citations": network.citation_count,
        "most_cited": int(network.citations.max()),
        "uncited_share": float(np.mean(network.citations == 0)),
        "mean_age_cited": float(ages.mean()) if len(ages) else None,
    }


def check_runs(count: int) -> None:
    if not 1 <= count <= MOST_RUNS:
        raise CitedynError(f"--runs must be from 1 to {MOST_RUNS:,}, not {count}.")


def exponential_volumes(given: Mapping[str, Any], seed: int) -> Volumes:
    """`given` has any of the keys of USUAL_SIZE."""
    size = {**USUAL_SIZE, **given}
    for name, (low, high) in _SIZE_RANGES.items():
        if not low <= size[name] <= high:
            raise CitedynError(f"--{name} must be from {low:,} to {high:,}, not {size[name]}.")
    count, span = int(size["publications"]), int(size["years"])
    needed = count * (_BYTES_PER_PUBLICATION + size["references"] * _BYTES_PER_CITATION)
    if needed > (free := psutil.virtual_memory().available):
        raise CitedynError(
            f"That corpus needs {needed / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB is free. "
            "Use fewer --publications or --references."
        )
    share = np.cumsum(np.exp(size["growth"] * np.arange(span)))
    yearly = np.diff(np.round(count * share / share[-1]).astype(np.int64), prepend=0)
    rng = np.random.default_rng(seed)
    lengths = rng.poisson(rng.gamma(_LENGTH_SHAPE, size["references"] / _LENGTH_SHAPE, count))
    return Volumes(np.repeat(np.arange(LAST_YEAR - span, LAST_YEAR) + 1, yearly), lengths)


def _redated(network: Network, described: pa.Table) -> tuple[Network, pa.Table]:
    """With the network's years and no dates, in a corpus's order of year and id."""
    table = described.drop_columns(["year", "date"]).append_column("year", [network.years])
    order = pc.sort_indices(table, [("year", "ascending"), ("id", "ascending")]).to_numpy()
    position = np.argsort(order)
    ends = position[network.citing], position[network.cited]
    ordered = Network.from_edges(network.years, *ends, network.partial_year)
    return ordered, conformed(table.take(order), described.schema)
