"""Drawing citations, and new publications, from a CCM as it was fitted or changed."""

from collections.abc import Callable, Mapping

import numpy as np
import torch

from citedyn.platform.models.ccm.aging import USUAL_CURVE, log_aging
from citedyn.platform.models.ccm.placement import Placement, place
from citedyn.platform.models.ccm.plan import (
    Job,
    check_simulation,
    free_memory,
)
from citedyn.platform.models.ccm.pools import is_pooled
from citedyn.platform.models.ccm.sampler import Sampler
from citedyn.platform.models.ccm.settings import CCMSettings, require
from citedyn.platform.models.ccm.vectors import MOST_KAPPA
from citedyn.platform.models.device import choose_device, product_type
from citedyn.platform.models.wiring import (
    EMPTY_NETWORK,
    Year,
    chosen_parameters,
    raised,
    rewire,
    wire,
)
from citedyn.platform.network import Network, Volumes

GROWTH_KAPPA = 12.0
USUAL_RECENCY = 4.0
USUAL_LAMBDA_PER_DIMENSION = 5.0
_MOST_FITNESS_SIGMA = 10


class CCMSimulator(CCMSettings):
    def growth_parameters(self) -> dict[str, float]:
        """The fitted values as `grow` takes them, for this model's `placement`."""
        names = ("kappa", "c0", "lambda", "recency", *(("mu", "sigma") if self.aging else ()))
        values = {name: self.parameters[name] for name in names}
        if self.placement == "recent":
            values["lambda"] = self.parameters["lambda_recent"]
        if self.fitness:
            values["fitness_sigma"] = max(float(np.log(self.arrays["ccm_fitness"]).std()), 1e-6)
        return values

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
        rng, known = np.random.default_rng(seed), linked_rows(network)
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
        vectors = self._place(EMPTY_NETWORK, volumes, linked_rows(EMPTY_NETWORK), rng)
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


def linked_rows(network: Network) -> np.ndarray:
    """The publications that cite or are cited: nothing tells where the others lie."""
    return np.flatnonzero(network.linked)


def _check_limits(parameters: Mapping[str, float]) -> None:
    for name, most in (("kappa", MOST_KAPPA), ("fitness_sigma", _MOST_FITNESS_SIGMA)):
        value = parameters.get(name, 0)
        require(name, value, value <= most, f"at most {most:g}")
