"""The Community Citation Model (Kojaku et al.).

P(j | i) is proportional to (c_j + c0) * eta_j * exp(-kappa * (1 - u_i . u_j)), for unit vectors u.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path
from time import perf_counter
from typing import ClassVar

import numpy as np
import psutil
import torch

from citedyn.errors import CitedynError
from citedyn.platform.models.base import Model
from citedyn.platform.models.ccm.aging import USUAL_CURVE, log_aging
from citedyn.platform.models.ccm.checkpoint import Checkpoints
from citedyn.platform.models.ccm.expectation import expected_in_year
from citedyn.platform.models.ccm.placement import Placement, fit_placement, place
from citedyn.platform.models.ccm.plan import (
    LEAST_DIMENSIONS,
    PRECISIONS,
    Job,
    Plan,
    check_simulation,
    free_memory,
)
from citedyn.platform.models.ccm.pools import is_pooled
from citedyn.platform.models.ccm.sampler import Sampler
from citedyn.platform.models.ccm.training import Schedule, train
from citedyn.platform.models.ccm.vectors import MOST_KAPPA
from citedyn.platform.models.device import choose_device, product_type
from citedyn.platform.models.distributions import Predictor
from citedyn.platform.models.prediction import Future, simulated_predictor
from citedyn.platform.models.ranks import ALONE, Ranks, neighbours
from citedyn.platform.models.wiring import (
    EMPTY_NETWORK,
    Year,
    chosen_parameters,
    raised,
    rewire,
    wire,
)
from citedyn.platform.network import Network, Volumes

PLACEMENTS = ("recent", "uniform")
MOST_DIMENSIONS = 2048  # of a vector index
GROWTH_KAPPA = 12.0
USUAL_RECENCY = 4.0
USUAL_LAMBDA_PER_DIMENSION = 5.0
# A forecast is the mean of this many simulations: fewer above the size, where each takes minutes.
_FORECAST_RUNS, _LARGE_FORECAST_RUNS, _LARGE = 10, 3, 200_000
_MOST_FITNESS_SIGMA = 10
_RUNTIME = {"runtime": True}


@dataclass(kw_only=True, eq=False)
class CCM(Model):
    """Settings of the model, and of its fit:

    dimensions: K. c0: the offset that lets an uncited publication be cited.
    aging: multiply by one log-normal curve (eq. 28). fitness: False holds eta at 1 (eq. 29).
    steps: passes over the citations.
    step_length: how far the first pass moves a vector; None shrinks it as the corpus grows.

    Settings of a run, which are not saved:

    precision: of the dense products. memory: the GB to use on the device; None is all that is free.
    block_rows: publications in a block; None adapts to the device and the corpus.
    checkpoints: a folder in which a fit saves itself every `checkpoint_seconds`, and resumes from.
    ranks: the processes that share the table, from `Ranks.join()`; all of them call `fit`.
    placement: `recent` or `uniform` parents for new publications.
    pool: candidates in a pool. Simulation is exact up to twice this size, and always with None.
    """

    name: ClassVar[str] = "ccm"
    placing: ClassVar[tuple[str, ...]] = ("lambda", "recency")

    dimensions: int = 128
    c0: float = 20.0
    aging: bool = False
    fitness: bool = True
    steps: int = 9
    step_length: float | None = None

    precision: str = field(default="auto", metadata=_RUNTIME)
    memory: float | None = field(default=None, metadata=_RUNTIME)
    block_rows: int | None = field(default=None, metadata=_RUNTIME)
    checkpoints: Path | None = field(default=None, metadata=_RUNTIME)
    checkpoint_seconds: float = field(default=30.0, metadata=_RUNTIME)
    ranks: Ranks = field(default=ALONE, metadata=_RUNTIME)
    placement: str = field(default="recent", metadata=_RUNTIME)
    pool: int | None = field(default=2**15, metadata=_RUNTIME)

    def __post_init__(self) -> None:
        for name in ("c0", "step_length", "memory", "block_rows", "pool"):
            if (value := getattr(self, name)) is not None:
                _require(name, value, value > 0 and isfinite(value), "a positive number")
        usable = LEAST_DIMENSIONS <= self.dimensions <= MOST_DIMENSIONS
        _require("dimensions", self.dimensions, usable, f"{LEAST_DIMENSIONS} to {MOST_DIMENSIONS}")
        _require("steps", self.steps, self.steps >= 0, "0 or more")
        _require("precision", self.precision, self.precision in PRECISIONS, " or ".join(PRECISIONS))
        _require("placement", self.placement, self.placement in PLACEMENTS, " or ".join(PLACEMENTS))

    def plan(self, publications: int, citations: int) -> Plan:
        """How a fit of this size would use the device. Refuses one that cannot fit."""
        device, count = self.ranks.common(choose_device(self.device)), self.ranks.count
        if device.type == "cuda" and count > 1:
            usable = neighbours() <= torch.cuda.device_count() and device.index is None
            _require("device", self.device, usable, "cpu, or auto with a GPU for each process")
        job = Job(publications, citations, self.dimensions, count, device.type, self.block_rows)
        free = self.ranks.least(free_memory(device, self.memory))
        return Plan.of(job, device, self.precision, free, psutil.virtual_memory().available)

    def _fit(self, network: Network) -> None:
        """Among several processes, only the leader is left with the fitted values."""
        self.fit_positions(network)
        if self.ranks.leads:
            self.fit_placement(network)

    def fit_positions(self, network: Network) -> None:
        """All of a fit but the placement of new publications."""
        started, ranks = perf_counter(), self.ranks
        plan = self.plan(network.size, network.citation_count)
        checkpoints = None
        if self.checkpoints is not None:
            folder, interval = Path(self.checkpoints), self.checkpoint_seconds
            checkpoints = Checkpoints(folder, interval, network, self.settings, ranks)
        schedule = Schedule(*(getattr(self, name) for name in Schedule._fields))
        table, best, curve, held_out = train(network, schedule, plan, ranks, checkpoints)
        self.seconds = {"train": perf_counter() - started}
        self.parameters = {"kappa": best.score.kappa, "c0": self.c0}
        if curve is not None:
            self.parameters["mu"], self.parameters["sigma"] = curve
        fitness = best.state.log_fitness.exp().cpu().numpy()
        self.arrays = {"ccm_embedding": table.gather(), "ccm_fitness": fitness}
        self.arrays["ccm_placed"] = network.linked
        self.parameters |= {
            "held_out_citations": held_out,
            "held_out_likelihood": best.score.likelihood if held_out else None,
            "starting_likelihood": best.first_likelihood if held_out else None,
            "steps_kept": best.steps_kept,
            "rows_per_process": len(table.rows),
        }
        if checkpoints:
            checkpoints.clear()

    def fit_placement(self, network: Network) -> None:
        """Fit lambda and the recency to the embedding that the model holds."""
        device = choose_device(self.device)
        started, vectors = perf_counter(), self.arrays["ccm_embedding"]
        usual = Placement(USUAL_LAMBDA_PER_DIMENSION * self.dimensions, USUAL_RECENCY)
        fitted = fit_placement(vectors, network.years, _linked(network), device, self.seed)
        uniform, recent = fitted or (usual, usual)
        self.parameters["lambda"] = uniform.concentration
        self.parameters["lambda_recent"], self.parameters["recency"] = recent
        self.seconds["placement"] = perf_counter() - started

    def growth_parameters(self) -> dict[str, float]:
        """The fitted values as `grow` takes them, for this model's `placement`."""
        names = ("kappa", "c0", "lambda", "recency", *(("mu", "sigma") if self.aging else ()))
        values = {name: self.parameters[name] for name in names}
        if self.placement == "recent":
            values["lambda"] = self.parameters["lambda_recent"]
        if self.fitness:
            values["fitness_sigma"] = max(float(np.log(self.arrays["ccm_fitness"]).std()), 1e-6)
        return values

    def expected(self, network: Network, row: int, history: np.ndarray) -> np.ndarray:
        vectors, fitness = self.arrays["ccm_embedding"], self.arrays["ccm_fitness"]

        def in_year(year: int) -> float:
            size, before = network.size_by(year), network.until(year - 1)
            citations = np.bincount(before.cited, minlength=size)
            weights = self._weights(citations, fitness[:size], year - network.years[:size])
            lengths = network.references[before.size : size]
            return expected_in_year(vectors, weights, self.parameters["kappa"], lengths, row)

        return np.array([in_year(network.years[row] + age) for age in range(len(history))])

    def predictor(self, future: Future) -> Predictor:
        runs = _FORECAST_RUNS if future.past.size <= _LARGE else _LARGE_FORECAST_RUNS
        return simulated_predictor(self.extend, future, runs)

    @property
    def terms(self) -> tuple[str, ...]:
        return ("aging",) * self.aging + ("fitness",) * self.fitness

    def adjustable(self) -> dict[str, float]:
        values = self.growth_parameters()
        if self.placement == "uniform":
            del values["recency"]
        return values

    def _follow_change(
        self, before: Mapping[str, float], values: Mapping[str, float], without: tuple[str, ...]
    ) -> None:
        _check_limits(values)
        self.aging = self.aging and "aging" not in without
        self.fitness = self.fitness and "fitness" not in without
        if "lambda" in values:
            self.parameters["lambda_recent"] = values["lambda"]
        if "fitness" in without or "fitness_sigma" in values:
            power = values["fitness_sigma"] / before["fitness_sigma"] if self.fitness else 0
            self.arrays["ccm_fitness"] = raised(self.arrays["ccm_fitness"], power)

    def sampling(self, publications: int) -> str:
        """`exact` or `pooled`: how a simulation that reaches this size is drawn."""
        return "pooled" if is_pooled(publications, self.pool) else "exact"

    def regrow(self, network: Network, seed: int = 0) -> Network:
        self._check_memory(network.size, network.citation_count)
        vectors = torch.as_tensor(self.arrays["ccm_embedding"])
        return rewire(network, self._citing(vectors, self.arrays["ccm_fitness"], seed))

    def extend(self, network: Network, volumes: Volumes, seed: int = 0) -> Network:
        """New publications take the fitness of a random fitted one."""
        rng, known = np.random.default_rng(seed), _linked(network)
        vectors = self._place(network, volumes, known, rng)
        fitness = self.arrays["ccm_fitness"][: network.size]
        fitness = np.concatenate([fitness, rng.choice(fitness[known], len(volumes.years))])
        return wire(network, volumes, self._citing(vectors, fitness, seed))

    def grow(self, volumes: Volumes, seed: int = 0, **parameters: float) -> Network:
        """Parameters: kappa, c0, lambda, recency, fitness_sigma; with aging, mu and sigma."""
        defaults = {
            "kappa": GROWTH_KAPPA,
            "c0": self.c0,
            "lambda": USUAL_LAMBDA_PER_DIMENSION * self.dimensions,
            "recency": USUAL_RECENCY,
            **({"fitness_sigma": 0.7} if self.fitness else {}),
            **(dict(zip(("mu", "sigma"), USUAL_CURVE, strict=True)) if self.aging else {}),
        }
        chosen = chosen_parameters(self.name, defaults, parameters)
        _check_limits(chosen)
        spread = chosen.get("fitness_sigma", 0)
        self.parameters = {**chosen, "lambda_recent": chosen["lambda"]}
        rng = np.random.default_rng(seed)
        vectors = self._place(EMPTY_NETWORK, volumes, _linked(EMPTY_NETWORK), rng)
        fitness = rng.lognormal(0, spread, len(vectors)).astype(np.float32)
        self.arrays = {"ccm_embedding": vectors.numpy(), "ccm_fitness": fitness}
        self.arrays["ccm_placed"] = np.ones(len(vectors), dtype=bool)
        return wire(EMPTY_NETWORK, volumes, self._citing(vectors, fitness, seed))

    def _place(
        self, network: Network, volumes: Volumes, known: np.ndarray, rng: np.random.Generator
    ) -> torch.Tensor:
        years, values = np.concatenate([network.years, volumes.years]), self.parameters
        self._check_memory(len(years), network.citation_count + int(volumes.references.sum()))
        vectors = torch.empty(len(years), self.dimensions)
        if network.size:
            vectors[: network.size] = torch.as_tensor(self.arrays["ccm_embedding"][: network.size])
        placement = Placement(values["lambda"])
        if self.placement == "recent":
            placement = Placement(values["lambda_recent"], values["recency"])
        place(vectors, years, network.size, known, placement, rng)
        return vectors

    def _check_memory(self, publications: int, citations: int) -> None:
        device = choose_device(self.device)
        job = Job(publications, citations, self.dimensions, device_type=device.type)
        check_simulation(job, device, free_memory(device, self.memory))

    def _weights(self, citations: np.ndarray, fitness: np.ndarray, ages: np.ndarray) -> np.ndarray:
        """(N,) all of eq. 5 but the positions."""
        values = self.parameters
        weights = (citations + values["c0"]) * fitness
        if self.aging:
            curve = log_aging(np.arange(ages[0] + 1), (values["mu"], values["sigma"]))
            weights *= np.exp(curve)[ages]
        return weights

    def _citing(
        self, vectors: torch.Tensor, fitness: np.ndarray, seed: int
    ) -> Callable[[Year], np.ndarray]:
        device, values = choose_device(self.device), self.parameters
        products = product_type(self.precision, device)
        sampler = Sampler(vectors.to(device), values["kappa"], self.pool, products, seed)

        def cite(year: Year) -> np.ndarray:
            size = len(year.citations)
            weights = self._weights(year.citations, fitness[:size], year.ages)
            return sampler.cite(weights, np.arange(size - len(year.wanted), size), year.wanted)

        return cite


def _linked(network: Network) -> np.ndarray:
    """The publications that cite or are cited: nothing tells where the others lie."""
    return np.flatnonzero(network.linked)


def _check_limits(parameters: Mapping[str, float]) -> None:
    for name, most in (("kappa", MOST_KAPPA), ("fitness_sigma", _MOST_FITNESS_SIGMA)):
        value = parameters.get(name, 0)
        _require(name, value, value <= most, f"at most {most:g}")


def _require(name: str, value: object, holds: bool, what: str) -> None:
    if not holds:
        raise CitedynError(f"{name} of ccm must be {what}, not {value}.")
