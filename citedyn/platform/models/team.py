"""Sharing fits and simulation runs among the processes of `torchrun`.

Only the leader talks to the graph. The others wait for its orders, which carry all they need.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import fields, replace
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from citedyn.platform.models import model_class
from citedyn.platform.models.base import Model
from citedyn.platform.models.ranks import ALONE, Ranks
from citedyn.platform.network import Network, Volumes

_team: ContextVar[Ranks] = ContextVar("team", default=ALONE)
_busy: ContextVar[bool] = ContextVar("busy", default=False)
_NETWORK_ARRAYS = ("years", "citing", "cited")


class Run(NamedTuple):
    seed: int
    network: Network
    seconds: float


@contextmanager
def team() -> Iterator[bool]:
    """Yields True to the leader. The others first help it until its block ends, and get False."""
    ranks = Ranks.join()
    if not ranks.leads:
        _follow(ranks)
        yield False
        return
    token = _team.set(ranks)
    _busy.set(False)
    try:
        yield True
    finally:
        _team.reset(token)
        # In the middle of an order the others are not listening; they stop when this one does.
        if not _busy.get():
            for rank in range(1, ranks.count):
                ranks.send(rank, None)


def fit_together(model: Model, network: Network) -> Model:
    """Fit with the whole team if the model can be sharded, and otherwise alone."""
    ranks = _team.get()
    if not hasattr(model, "ranks"):
        return model.fit(network)
    _order(ranks, "fit", model, network)
    model.ranks = ranks
    try:
        model.fit(network)
    finally:
        model.ranks = ALONE
    _busy.set(False)
    return model


def simulate_together(
    model: Model, source: Network | Volumes, seeds: Sequence[int], parameters: dict[str, float]
) -> Iterator[Run]:
    """A run for each seed, in order: regrowing a corpus, or growing volumes from `parameters`."""
    ranks = _team.get()
    _order(ranks, "simulate", model, source, seeds=list(seeds), given=parameters)
    for index, seed in enumerate(seeds):
        if rank := index % ranks.count:
            (partial_year, seconds), arrays = ranks.receive(rank)
            yield Run(seed, Network(**arrays, partial_year=partial_year), seconds)
        else:
            yield _run(model, source, seed, parameters)
    _busy.set(False)


def _run(model: Model, source: Network | Volumes, seed: int, parameters: dict[str, float]) -> Run:
    started = perf_counter()
    if isinstance(source, Network):
        network = model.regrow(source, seed)
    else:
        network = replace(model).grow(source, seed, **parameters)
    return Run(seed, network, perf_counter() - started)


def _order(
    ranks: Ranks, task: str, model: Model, source: Network | Volumes, **details: Any
) -> None:
    names = [setting.name for setting in fields(model) if setting.init and setting.name != "ranks"]
    order = {
        "task": task,
        "model": model.name,
        "settings": {name: getattr(model, name) for name in names},
        "parameters": model.parameters,
        "partial_year": getattr(source, "partial_year", None),
        **details,
    }
    _busy.set(True)
    for rank in range(1, ranks.count):
        ranks.send(rank, order, _arrays(source))
        ranks.send(rank, None, model.arrays)


def _follow(ranks: Ranks) -> None:
    while (message := ranks.receive(0))[0]:
        order, arrays = message
        model: Any = model_class(order["model"])(**order["settings"])
        model.parameters, model.arrays = order["parameters"], ranks.receive(0)[1]
        source = (
            Network(**arrays, partial_year=order["partial_year"])
            if "cited" in arrays
            else Volumes(**arrays)
        )
        if order["task"] == "fit":
            model.ranks = ranks
            model.fit(source)
            continue
        for seed in order["seeds"][ranks.rank :: ranks.count]:
            run = _run(model, source, seed, order["given"])
            ranks.send(0, [run.network.partial_year, run.seconds], _arrays(run.network))


def _arrays(source: Network | Volumes) -> dict[str, np.ndarray]:
    names = _NETWORK_ARRAYS if isinstance(source, Network) else ("years", "references")
    return {name: getattr(source, name) for name in names}
