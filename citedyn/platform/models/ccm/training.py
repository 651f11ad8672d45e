"""A whole fit: rounds of steps, each kept only if held-out citations become more likely."""

from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np
import torch

from citedyn.memory import release_freed
from citedyn.platform.models.ccm.aging import Curve, fit_aging
from citedyn.platform.models.ccm.backup import backup_of
from citedyn.platform.models.ccm.blocks import cut_blocks
from citedyn.platform.models.ccm.calibration import USUAL_KAPPA, Calibration, Score, hold_out
from citedyn.platform.models.ccm.checkpoint import Checkpoints
from citedyn.platform.models.ccm.plan import Plan
from citedyn.platform.models.ccm.table import Table
from citedyn.platform.models.ccm.tensors import NetworkTensors
from citedyn.platform.models.ccm.trainer import State, Trainer
from citedyn.platform.models.ranks import Ranks
from citedyn.platform.network import Network
from citedyn.progress import progress

ROUND_STEPS = 3
LAST_LENGTH_SHARE = 0.12
SHRINK = 0.4  # on the step length, after a round that did not help
# Training at the calibrated kappa would fit the training citations too closely.
KAPPA_SHARE = 0.65
KAPPA_PER_LOG_SIZE = 0.62  # a larger corpus needs a sharper focus to tell its topics apart
FIRST_INTERCEPT = 1.0


class Schedule(NamedTuple):
    steps: int
    step_length: float | None
    c0: float
    fitness: bool
    aging: bool
    seed: int


@dataclass
class Best:
    """The best state so far, which is also the current one between rounds."""

    state: State
    score: Score
    first_likelihood: float
    length: float
    steps_taken: int = 0
    steps_kept: int = 0


class Trained(NamedTuple):
    table: Table
    best: Best
    curve: Curve | None
    held_out: int


def usual_length(publications: int) -> float:
    """Noise samples stand for more in a larger corpus, so its steps must be shorter."""
    return 0.3 * min(1, (publications / 30_000) ** -0.15)


def training_kappa(calibrated: float, publications: int) -> float:
    return max(KAPPA_SHARE * calibrated, KAPPA_PER_LOG_SIZE * log(publications))


def train(
    network: Network, schedule: Schedule, plan: Plan, ranks: Ranks, checkpoints: Checkpoints | None
) -> Trained:
    rng = np.random.default_rng(schedule.seed)
    tensors = NetworkTensors(network, schedule.c0, plan.store)
    held = hold_out(tensors, rng)
    kept = torch.ones(network.citation_count, dtype=torch.bool, device=plan.store)
    blocks = cut_blocks(tensors, kept.index_fill_(0, held, False), plan.job, ranks)
    release_freed()
    table = Table(plan, ranks)
    curve, aging = fit_aging(tensors, plan.device) if schedule.aging else (None, None)
    trainer = Trainer(tensors, blocks, table, plan, aging)
    calibration = Calibration(tensors, held, table, plan, rng)

    def seed(step: int) -> int:
        return int(np.random.SeedSequence([schedule.seed, ranks.rank, step]).generate_state(1)[0])

    def score(state: State, kappa: float) -> Score:
        return calibration.score(state.log_fitness, aging, kappa)

    best = _resume(checkpoints, table) if checkpoints else None
    with (
        progress("Training ccm", schedule.steps + 1) as advance,
        backup_of(table.rows, plan) as backup,
    ):
        if best is None:
            trainer.start(seed(0))
            state = State(table.rows.new_zeros(network.size), FIRST_INTERCEPT)
            first = score(state, USUAL_KAPPA)
            best = Best(
                state, first, first.likelihood, schedule.step_length or usual_length(network.size)
            )
        advance(best.steps_taken + 1)
        release_freed()
        while best.steps_taken < schedule.steps:
            backup.save()
            state, kappa = best.state, training_kappa(best.score.kappa, network.size)
            steps = range(best.steps_taken, min(best.steps_taken + ROUND_STEPS, schedule.steps))
            for step in steps:
                length = best.length * LAST_LENGTH_SHARE ** (step / schedule.steps)
                state = trainer.step(state, length, kappa, schedule.fitness, seed(step + 1))
                advance(1)
            best.steps_taken, scored = steps.stop, score(state, best.score.kappa)
            if scored.likelihood >= best.score.likelihood:
                best.state, best.score = state, scored
                best.steps_kept += len(steps)
            else:
                backup.restore()
                best.length *= SHRINK
            if checkpoints and checkpoints.due():
                _save(checkpoints, table, best)
    return Trained(table, best, curve, len(held))


def _save(checkpoints: Checkpoints, table: Table, best: Best) -> None:
    header = {**vars(best), "state": best.state.intercept}
    arrays = {"rows": table.rows, "log_fitness": best.state.log_fitness}
    checkpoints.save(best.steps_taken, header, {k: v.cpu().numpy() for k, v in arrays.items()})


def _resume(checkpoints: Checkpoints, table: Table) -> Best | None:
    if (saved := checkpoints.load()) is None:
        return None
    header, arrays = saved
    table.rows.copy_(torch.as_tensor(arrays["rows"]))
    state = State(torch.as_tensor(arrays["log_fitness"]).to(table.rows), header.pop("state"))
    return Best(state, Score(*header.pop("score")), **header)
