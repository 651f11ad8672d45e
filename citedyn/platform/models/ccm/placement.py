"""Where new publications appear (eq. 4): around an earlier one, with concentration lambda."""

from math import log, sqrt
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import logsumexp
from torch import Tensor

from citedyn.platform.models.ccm.vectors import normalise

SAMPLED = 1000
_NEAREST, _OTHERS = 128, 512
_CANDIDATES_AT_ONCE = 2**12
_BUNDLE = 16  # candidates that are passed over together, if none of them is near enough
_ANGLES = 4096
_CONCENTRATION_RANGE = (0.1, 1e6)
_DECAY_RANGE = (1e-3, 10.0)  # a year


class Placement(NamedTuple):
    """recency: the years in which a parent's chance falls by a factor of e; None is uniform."""

    concentration: float
    recency: float | None = None


class _Evidence(NamedTuple):
    """Possible parents of S sampled publications.

    cosine, age, log_count: (S, P); each parent stands for `count` like it.
    cohort_age, log_cohort: (S, Y) all that came earlier, by year.
    """

    cosine: Tensor
    age: Tensor
    log_count: Tensor
    cohort_age: Tensor
    log_cohort: Tensor


def fit_placement(
    vectors: np.ndarray, years: np.ndarray, known: np.ndarray, device: torch.device, seed: int
) -> tuple[Placement, Placement] | None:
    """Uniform and recent placement, fitted to the ascending positions in `known`.

    None if they are all of one year, so that none has a parent.
    """
    children = np.flatnonzero(years[known] > years[known[0]])
    if len(children) == 0:
        return None
    rng = np.random.default_rng(seed)
    children = np.sort(rng.choice(children, min(SAMPLED, len(children)), replace=False))
    evidence = _gather(vectors, years, known, children, device)
    return _maximise(evidence, vectors.shape[1], False), _maximise(evidence, vectors.shape[1], True)


def place(
    vectors: Tensor,
    years: np.ndarray,
    first: int,
    known: np.ndarray,
    placement: Placement,
    rng: np.random.Generator,
) -> None:
    """Fill rows `first` onwards of (N, K) `vectors`. Parents are from `known`, or new ones."""
    parents = np.concatenate([known, np.arange(first, len(years))])
    parent_years = years[parents]
    cosines, chances, _ = _angles(vectors.shape[1], placement.concentration)
    generator = torch.Generator().manual_seed(int(rng.integers(2**63)))
    for year, count in zip(*np.unique(years[first:], return_counts=True), strict=True):
        new = vectors[first : first + count]
        new.normal_(generator=generator)
        first += count
        if earlier := np.searchsorted(parent_years, year):
            chance = None
            if placement.recency is not None:
                ages = parent_years[earlier - 1] - parent_years[:earlier]
                chance = np.exp(-ages / placement.recency)
                chance /= chance.sum()
            centres = vectors[parents[rng.choice(earlier, count, p=chance)]]
            normalise(new.sub_(centres * torch.linalg.vecdot(new, centres)[:, None]))
            cosine = torch.as_tensor(rng.choice(cosines, (count, 1), p=chances)).float()
            new.mul_((1 - cosine**2).sqrt()).addcmul_(centres, cosine)
        normalise(new)


def _angles(dimensions: int, concentration: float) -> tuple[np.ndarray, np.ndarray, float]:
    """The von Mises-Fisher distribution on a fine grid of angles to its centre.

    Returns the cosines, their probabilities, and the log of the normaliser up to a constant.
    """
    widest = min(np.pi, 2 * (sqrt(dimensions) + 8) / sqrt(concentration))
    angle = (np.arange(_ANGLES) + 0.5) * widest / _ANGLES
    log_mass = concentration * np.cos(angle) + (dimensions - 2) * np.log(np.sin(angle))
    total = logsumexp(log_mass)
    return np.cos(angle), np.exp(log_mass - total), total + log(widest)


def _gather(
    vectors: np.ndarray,
    years: np.ndarray,
    known: np.ndarray,
    children: np.ndarray,
    device: torch.device,
) -> _Evidence:
    """The nearest earlier publications of each child, and evenly spaced ones for all the rest."""

    def tensor(values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, device=device)

    years = years[known]
    earlier = np.searchsorted(years, years[children])
    own, limit = tensor(vectors[known[children]]), tensor(earlier)[:, None]
    stride = -(-int(earlier[-1]) // _OTHERS)
    others = torch.arange(0, earlier[-1], stride, device=device)
    near, far = (own.new_full((len(own), count), -torch.inf) for count in (_NEAREST, len(others)))
    nearest = torch.zeros_like(near, dtype=torch.int64)
    for start in range(0, earlier[-1], _CANDIDATES_AT_ONCE):
        stop = min(start + _CANDIDATES_AT_ONCE, earlier[-1])
        rows = slice(int(np.searchsorted(earlier, start, side="right")), None)
        scores = own[rows] @ tensor(vectors[known[start:stop]]).T
        ending = int(np.searchsorted(earlier[rows], stop))
        too_late = torch.arange(start, stop, device=device) >= limit[rows][:ending]
        scores[:ending].masked_fill_(too_late, -torch.inf)
        top, column = _contenders(scores, near[rows, -1:])
        near[rows], kept = torch.cat([near[rows], top], 1).topk(_NEAREST)
        nearest[rows] = torch.cat([nearest[rows], start + column], 1).gather(1, kept)
        within = (others >= start) & (others < stop)
        far[rows, within] = scores[:, others[within] - start]

    count = torch.cat([near.isfinite(), (far.isfinite() & (far < near[:, -1:])) * stride], 1)
    parents = torch.cat([nearest, others.expand_as(far)], 1)
    cohorts, sizes = np.unique(years, return_counts=True)
    cohort_age = years[children, None] - cohorts
    return _Evidence(
        torch.cat([near, far], 1).clamp_(min=-1),
        (tensor(years[children, None]) - tensor(years)[parents]).float(),
        count.log(),
        tensor(cohort_age).float(),
        tensor(sizes * (cohort_age > 0)).log(),
    )


def _contenders(scores: Tensor, floor: Tensor) -> tuple[Tensor, Tensor]:
    """Some scores of each row and their columns, among them its nearest that are above `floor`."""
    if scores.shape[1] % _BUNDLE:
        return scores.topk(min(_NEAREST, scores.shape[1]), sorted=False)
    bests = scores.unflatten(1, (_BUNDLE, -1)).amax(1)
    count = min(int((bests > floor).sum(1).max()), _NEAREST)
    members = torch.arange(0, scores.shape[1], bests.shape[1], device=scores.device)
    columns = (bests.topk(count, sorted=False).indices[..., None] + members).flatten(1)
    return scores.gather(1, columns), columns


def _maximise(evidence: _Evidence, dimensions: int, recent: bool) -> Placement:
    """The fixed point of EM, found by L-BFGS: EM itself crawls in few dimensions."""
    from scipy.optimize import minimize  # slow to import, and simulation does not need it

    cosine, age, log_count, cohort_age, log_cohort = evidence
    closest = cosine[:, 0].double().mean().item()
    gap = cosine - cosine[:, :1]  # small where it matters, which keeps float32 accurate

    units = np.array([dimensions**-0.5, 1])  # of the two logs, so that both curve about equally

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        concentration, decay = np.exp(point * units) * (1, recent)
        parents, (nearness, parent_age) = _expect(
            log_count + concentration * gap - decay * age, gap, age
        )
        cohorts, (usual_age,) = _expect(log_cohort - decay * cohort_age, cohort_age)
        cosines, chances, normaliser = _angles(dimensions, concentration)
        value = parents + concentration * closest - cohorts - normaliser
        slopes = nearness + closest - cosines @ chances, usual_age - parent_age
        return -value, -np.multiply(slopes, (concentration, decay)) * units

    # The M step if every parent were the nearest one (Banerjee et al., 2005).
    first = closest * (dimensions - closest**2) / max(1 - closest**2, 1e-9)
    start = np.log([np.clip(first, *_CONCENTRATION_RANGE), 0.1]) / units
    bounds = np.log([_CONCENTRATION_RANGE, _DECAY_RANGE]) / units[:, None]
    found = minimize(loss, start, jac=True, bounds=bounds, tol=1e-6)
    concentration, decay = np.exp(found.x * units).tolist()
    return Placement(concentration, 1 / decay if recent else None)


def _expect(log_weights: Tensor, *values: Tensor) -> tuple[float, list[float]]:
    """Means over rows: of the log of the total weight, and of each value's weighted mean."""
    shares = log_weights.softmax(1)
    total = log_weights.amax(1) - shares.amax(1).log()
    return total.double().mean().item(), [(shares * v).sum(1).mean().item() for v in values]
