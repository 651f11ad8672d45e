"""Whole simulations."""

import numpy as np
import pytest

from citedyn import CitedynError
from citedyn.platform.models.ccm import CCM
from citedyn.platform.network import Network, Volumes

VOLUMES = Volumes(np.arange(2400) // 60, np.full(2400, 8))


def ages(network):
    return network.citation_years - network.years[network.cited]


def test_a_year_uses_the_counts_of_earlier_years_only(device):
    """With one position for all, the weights are (c + c0) * fitness, worked out on paper."""
    network = Network.from_edges([0, 0, 0], [1, 2], [0, 0])
    model = CCM(dimensions=3, device=device)
    model.parameters = {"kappa": 1e-9, "c0": 1, "lambda": 5, "lambda_recent": 5, "recency": 1}
    model.arrays = {"ccm_embedding": np.eye(3, dtype=np.float32), "ccm_fitness": np.full(3, 2.0)}
    new = Volumes(np.ones(20, int), np.ones(20, int))
    cited = np.concatenate([model.extend(network, new, seed).cited[2:] for seed in range(150)])
    # The first weighs 2 + 1; the two other old ones and the 19 other new ones weigh 1 each.
    assert np.mean(cited == 0) == pytest.approx(3 / 24, abs=0.02)
    assert np.mean(cited >= 3) == pytest.approx(19 / 24, abs=0.025)


def test_recent_placement_gives_recency_without_aging(device):
    recent, uniform = (
        ages(CCM(placement=placement, device=device).grow(VOLUMES, recency=1)).mean()
        for placement in ("recent", "uniform")
    )
    assert recent < 0.75 * uniform


def test_citations_go_to_neighbours_and_pools_keep_the_shape(device):
    exact, pooled = CCM(device=device), CCM(device=device, pool=1000)
    assert (exact.sampling(2400), pooled.sampling(2400)) == ("exact", "pooled")
    closeness = []
    for model in (exact, pooled):
        network, vectors = model.grow(VOLUMES), model.arrays["ccm_embedding"]
        assert np.array_equal(network.references, VOLUMES.references)
        closeness.append((vectors[network.citing] * vectors[network.cited]).sum(1).mean())
    assert closeness[0] > 0.3 > abs((vectors[::2] * vectors[::-2]).sum(1).mean())
    assert closeness[1] == pytest.approx(closeness[0], rel=0.05)


@pytest.mark.parametrize(
    "wrong", [{"kappa": 500}, {"lambda": -1}, {"mu": 1}, {"fitness_sigma": 99}]
)
def test_a_wrong_parameter_is_named(wrong):
    with pytest.raises(CitedynError, match=next(iter(wrong))):
        CCM().grow(VOLUMES, **wrong)
