"""The aging variant (eq. 28): one log-normal curve for all publications."""

from typing import NamedTuple

import numpy as np
import torch
from scipy.special import ndtr
from torch import Tensor

from citedyn.platform.models.ccm.tensors import NetworkTensors

Curve = tuple[float, float]  # mu and sigma
USUAL_CURVE = (1.5, 1.0)
_BOUNDS = ((-3.0, 8.0), (0.1, 8.0))
_LEAST_SHARE = 1e-12


def log_aging(ages: np.ndarray, curve: Curve) -> np.ndarray:
    """The log of the curve's mass between each age and the next, so that age 0 has its share."""
    mu, sigma = curve
    left = ndtr((mu - np.log(np.maximum([ages, ages + 1], 1e-300))) / sigma)
    return np.log(np.maximum(left[0] - left[1], _LEAST_SHARE))


class Aging(NamedTuple):
    """offsets: (Y, Y) log factors, by citing and cited period, that keep each period's total."""

    curve: Curve
    offsets: Tensor


def fit_aging(tensors: NetworkTensors, device: torch.device) -> Aging:
    """The most likely curve beside preferential attachment alone.

    It is fixed before training, since positions could otherwise stand in for age.
    """
    from scipy.optimize import minimize  # slow to import, and only this variant needs it

    count = len(tensors.years)
    ages = (tensors.years[:, None] - tensors.years).clip(min=0)
    cells = tensors.citing_period * count + tensors.period[tensors.cited]
    flows = torch.bincount(cells, minlength=count**2).view(count, count).cpu().numpy()
    weights = np.tril(flows.cumsum(0) - flows + tensors.c0 * tensors.born.diff().cpu().numpy())
    weights /= weights.sum(1, keepdims=True)

    def offsets(curve: Curve) -> np.ndarray:
        factor = log_aging(np.arange(ages.max() + 1), curve)[ages]
        return factor - np.log((weights * np.exp(factor)).sum(1, keepdims=True))

    def loss(curve: Curve) -> float:
        return float(-np.average(offsets(curve), weights=flows))

    mu, sigma = minimize(loss, USUAL_CURVE, bounds=_BOUNDS).x.tolist()
    return Aging((mu, sigma), torch.as_tensor(offsets((mu, sigma))).to(device, torch.float32))
