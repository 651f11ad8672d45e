"""The start and the training step: the same code on a CPU, a GPU or many processes."""

from dataclasses import dataclass
from math import log

import torch
from torch import Tensor

from citedyn.platform.models.ccm.blocks import Block
from citedyn.platform.models.ccm.plan import Plan
from citedyn.platform.models.ccm.table import Table
from citedyn.platform.models.ccm.tensors import NetworkTensors
from citedyn.platform.models.ccm.vectors import normalise, paired_products

SMOOTHING_ROUNDS = 3
NOISE_SAMPLES = 64  # of references, and as many of citers
NOISE_WEIGHT = 30  # noise counts as this many samples a citation
FITNESS_PRIOR = 1.0  # citations, observed and expected, that pull fitness towards 1
FITNESS_RATE = 0.4


@dataclass
class State:
    """What training learns, beside the table. Every process holds all of it."""

    log_fitness: Tensor
    intercept: float


class Trainer:
    """Noise-contrastive estimation, in which a block moves its own rows and no others.

    A row is drawn to its references and citers, and pushed from a noise sample of each kind.
    So there is no table of gradients, and processes need only read each other's rows.
    """

    def __init__(
        self,
        tensors: NetworkTensors,
        blocks: list[Block],
        table: Table,
        plan: Plan,
        aging: Tensor | None,
    ) -> None:
        self.tensors, self.blocks, self.table, self.plan = tensors, blocks, table, plan
        self.aging = aging
        real = table.positions < tensors.size
        self.own = table.positions.clamp(max=tensors.size - 1)
        self.period = tensors.period.to(plan.device)
        self.links = (tensors.references + tensors.citations).to(plan.device)
        volumes = torch.stack([tensors.references, tensors.exposure()], 1).to(plan.device)
        # (R, 2) what one noise reference and one noise citer stand for.
        volumes = volumes[self.own] * (real[:, None] * NOISE_WEIGHT / NOISE_SAMPLES)
        self.noise_volumes = volumes.to(plan.products)
        self.centre_weights = self.links[self.own] * real / self.links.sum()

    def start(self, seed: int) -> None:
        """Smooth random vectors over the graph, so that neighbours begin close together."""
        rows, device = self.table.rows, self.plan.device
        normalise(rows.normal_(generator=torch.Generator(device).manual_seed(seed)))
        damping = (self.links + 1).rsqrt()
        for _ in range(SMOOTHING_ROUNDS):
            for block in self.blocks:
                block = block.to(device)
                source, (other,) = self.table.fetch(block.other)
                smooth = block.add_up(source, other, damping.index_select(0, block.other))
                # A trace of the old vector keeps a publication without links where it is.
                normalise(rows[block.rows].mul_(1e-4).add_(smooth))
            # Centring falls just short, or a graph that has smoothed to one point would vanish.
            normalise(rows.sub_(self.table.ranks.sum(self.centre_weights @ rows), alpha=0.99))

    def step(self, state: State, length: float, kappa: float, fitness: bool, seed: int) -> State:
        """Move every row by `length` along its gradient; returns the state that follows."""
        offset = state.log_fitness - state.intercept - log(NOISE_WEIGHT)
        observed, expected = tally = offset.new_zeros(2, len(offset))
        noise, group = self._draw_noise(seed), self.plan.job.group_rows
        for block in self.blocks:
            block = block.to(self.plan.device)
            samples = noise[block.rows.start // group : block.rows.stop // group]
            source, (other, found) = self.table.fetch(block.other, samples)
            rows = self.table.rows[block.rows]

            scores = paired_products(rows, source, block.starts, other).mul_(kappa)
            pull = self._link_weights(block, scores, offset)
            observed.index_add_(0, block.cited, pull, alpha=0.5)  # each is seen from both ends

            vectors = source.index_select(0, found.flatten()).to(self.plan.products)
            vectors = vectors.view(len(samples), 2 * NOISE_SAMPLES, -1)
            scores = rows.view(len(samples), group, -1).to(vectors.dtype) @ (kappa * vectors).mT
            push = self._noise_weights(block, scores, samples, offset)
            expected.index_add_(0, self.own[block.rows], push.sum(3)[..., 1].flatten().float())

            gradient = block.add_up(source, other, pull)
            gradient -= (push.flatten(2) @ vectors).view_as(rows).float()
            gradient.addcmul_(rows, torch.linalg.vecdot(gradient, rows)[:, None], value=-1)
            normalise(rows.add_(normalise(gradient), alpha=length))
        observed, expected = self.table.ranks.sum(tally)
        return _rebalance(state, observed, expected, fitness)

    def _draw_noise(self, seed: int) -> Tensor:
        """(groups, 2, S) references and citers, as of the middle of each group of rows."""
        store, group = self.plan.store, self.plan.job.group_rows
        periods = self.period[self.own[group // 2 :: group], None].to(store)
        generator = torch.Generator(store).manual_seed(seed)
        shape = (2, len(periods), NOISE_SAMPLES)
        uniform = torch.rand(shape, generator=generator, device=store, dtype=torch.float64)
        cited = self.tensors.draw_cited(periods, uniform[0])
        citers = self.tensors.draw_citers(periods, uniform[1])
        return torch.stack([cited, citers], 1).to(self.plan.device)

    def _link_weights(self, block: Block, scores: Tensor, offset: Tensor) -> Tensor:
        """(L,) the chance that each real link is mistaken for noise."""
        scores += offset.index_select(0, block.cited)
        if self.aging is not None:
            near = self.own[block.rows].repeat_interleave(block.starts.diff())
            citing = torch.where(block.cited == block.other, near, block.other)
            scores += self.aging[self.period[citing], self.period[block.cited]]
        return scores.neg_().sigmoid_()

    def _noise_weights(
        self, block: Block, scores: Tensor, samples: Tensor, offset: Tensor
    ) -> Tensor:
        """(groups, rows, 2, S) the chance that noise is mistaken for real, times its weight."""
        groups = len(samples)
        own, sides = self.own[block.rows].view(groups, -1, 1), scores.unflatten(2, (2, -1))
        references, citers = sides.unbind(2)
        references += offset[samples[:, :1]].to(scores.dtype)
        citers += offset[own].to(scores.dtype)
        if self.aging is not None:
            references += self.aging[self.period[own], self.period[samples[:, :1]]]
            citers += self.aging[self.period[samples[:, 1:]], self.period[own]]
        return sides.sigmoid_().mul_(self.noise_volumes[block.rows].view(groups, -1, 2, 1))


def _rebalance(state: State, observed: Tensor, expected: Tensor, fitness: bool) -> State:
    """Bring the citations expected towards those observed: in all, and for each publication."""
    excess, log_fitness = float((expected.sum() + 1) / (observed.sum() + 1)), state.log_fitness
    if fitness:
        ratio = (observed + FITNESS_PRIOR) / (expected / excess + FITNESS_PRIOR * log_fitness.exp())
        log_fitness = log_fitness + FITNESS_RATE * ratio.log()
    return State(log_fitness, state.intercept + log(excess))
