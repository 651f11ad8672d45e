"""Held-out citations: they calibrate kappa and decide which steps are kept."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from citedyn.platform.models.ccm.plan import Plan
from citedyn.platform.models.ccm.pools import inclusion
from citedyn.platform.models.ccm.table import Table
from citedyn.platform.models.ccm.tensors import NetworkTensors
from citedyn.platform.models.ccm.vectors import MOST_KAPPA

USUAL_KAPPA = 9.0
_KAPPA_SPREAD = 10.0  # of a prior that matters only when a handful of citations is held out
_LEAST_KAPPA = 0.01
_MOST_HELD_OUT, _HELD_OUT_SHARE = 768, 0.1
_CANDIDATES, _CANDIDATE_SHARE = (2048, 2**17), 1 / 8
_SCORES_AT_ONCE = {"cpu": 2**19, "cuda": 2**24}
_NEWTON_STEPS = 30


class Score(NamedTuple):
    """The best kappa, and the mean log-probability of a held-out citation with it."""

    kappa: float
    likelihood: float


def hold_out(tensors: NetworkTensors, rng: np.random.Generator) -> Tensor:
    """(H,) random citations, which leave every publication a link to be placed by."""
    count = len(tensors.citing)
    wanted = min(_MOST_HELD_OUT, int(count * _HELD_OUT_SHARE))
    drawn = torch.as_tensor(rng.choice(count, 2 * wanted, replace=False), device=tensors.store)
    links = tensors.references + tensors.citations
    ends = torch.stack([tensors.citing[drawn], tensors.cited[drawn]])
    spare = (links[ends] > 1).all(0).nonzero().squeeze(1)[:wanted]
    left = links - torch.bincount(ends[:, spare].flatten(), minlength=len(links))
    return drawn[spare[(left[ends[:, spare]] > 0).all(0)]]


class Calibration:
    """Scores each held-out citation against a fixed, weighted sample of the other candidates.

    The true target is weighted as if it had been sampled too, which keeps kappa consistent.
    Each process scores its share of the citations.
    """

    def __init__(
        self,
        tensors: NetworkTensors,
        held: Tensor,
        table: Table,
        plan: Plan,
        rng: np.random.Generator,
    ) -> None:
        self.table, self.plan, self.count = table, plan, len(held)
        size = int(np.clip(tensors.size * _CANDIDATE_SHARE, *_CANDIDATES))
        chance = inclusion(tensors.citations + tensors.c0, size)
        luck = torch.as_tensor(rng.random(tensors.size, np.float32), device=plan.store)
        held = held[table.ranks.rank :: table.ranks.count]
        citing, cited = tensors.citing[held], tensors.cited[held]
        chosen = luck < chance
        sampled = chosen.clone()
        chosen[cited] = True
        candidates = chosen.nonzero().squeeze(1)
        column = torch.where(chosen, chosen.cumsum(0) - 1, -1)

        periods, row = tensors.period[citing].unique(return_inverse=True)
        weight = (_counts_before(tensors, periods, column) + tensors.c0) / chance[candidates]
        weight *= tensors.period[candidates] <= periods[:, None]
        target = column[cited]
        self.target_prior = weight[row, target].log().to(plan.device)
        self.prior = weight.mul_(sampled[candidates]).log_().to(plan.device)
        self.log_chance = float(chance[cited].log().sum())
        self.citing, self.candidates, self.row, self.target, self.itself, self.periods = (
            part.to(plan.device)
            for part in (citing, candidates, row, target, column[citing], periods)
        )
        self.candidate_periods = tensors.period[candidates].to(plan.device)

    def score(self, log_fitness: Tensor, aging: Tensor | None, kappa: float) -> Score:
        """Maximise over kappa by Newton's method, starting from the given one."""
        rows, found = self.table.fetch(self.citing, self.candidates)
        citing, candidates = (rows.index_select(0, part).to(self.plan.products) for part in found)
        offset = log_fitness[self.candidates].expand_as(self.prior)
        if aging is not None:
            offset = offset + aging[self.periods][:, self.candidate_periods]
        prior, target = self.prior + offset, self.target_prior + offset[self.row, self.target]
        for _ in range(_NEWTON_STEPS):
            value, slope, curvature = self._derivatives(citing, candidates, prior, target, kappa)
            step = (slope + (USUAL_KAPPA - kappa) / _KAPPA_SPREAD**2) / (
                curvature + _KAPPA_SPREAD**-2
            )
            reach = 1 + kappa / 3
            goal = kappa + np.clip(step, -reach, reach)
            step = float(np.clip(goal, _LEAST_KAPPA, MOST_KAPPA)) - kappa
            kappa += step
            if abs(step) < reach / 4:  # close enough for the parabola to be exact
                break
        value += slope * step - curvature * step**2 / 2
        return Score(kappa, value / max(self.count, 1))

    def _derivatives(
        self, citing: Tensor, candidates: Tensor, prior: Tensor, target: Tensor, kappa: float
    ) -> list[float]:
        """The total log-likelihood, its slope in kappa, and minus its second derivative."""
        totals = torch.tensor([self.log_chance, 0, 0], device=citing.device)
        batch = max(_SCORES_AT_ONCE[citing.device.type] // len(candidates), 32)
        for start in range(0, len(citing), batch):
            part = slice(start, start + batch)
            cosine = (citing[part] @ candidates.T).float()
            each, itself = torch.arange(len(cosine), device=cosine.device), self.itself[part]
            logit = prior.index_select(0, self.row[part]).add_(cosine, alpha=kappa)
            logit[each[itself >= 0], itself[itself >= 0]] = -torch.inf
            true = each, self.target[part]
            logit[true] = target[part] + kappa * cosine[true]
            chance = logit.softmax(1)
            value = chance[true].clamp_(min=1e-30).log_()
            mean = chance.mul_(cosine).sum(1)
            variance = chance.mul_(cosine).sum(1) - mean**2
            totals += torch.stack([value, cosine[true] - mean, variance]).sum(1)
        return self.table.ranks.sum(totals).tolist()


def _counts_before(tensors: NetworkTensors, periods: Tensor, column: Tensor) -> Tensor:
    """(P, C) c_j(t) at ascending periods, for the publications whose `column` is not -1."""
    width = int(column.max()) + 1
    columns = column.int().index_select(0, tensors.cited)
    edges = (columns >= 0).nonzero().squeeze(1)
    every_period = torch.arange(len(tensors.years), device=column.device)
    first_row = torch.searchsorted(periods, every_period, right=True)
    cells = first_row[tensors.citing_period[edges]] * width + columns[edges]
    counts = torch.zeros((len(periods) + 1) * width, device=column.device)
    counts.index_add_(0, cells, counts.new_ones(len(cells)))
    return counts.view(-1, width)[:-1].cumsum_(0)
