"""The fitted curve of the CCM, against its own sampler."""

import numpy as np
import pytest
import torch

from citedyn.platform.models.ccm.expectation import expected_in_year
from citedyn.platform.models.ccm.sampler import Sampler
from citedyn.platform.models.wiring import unpair


@pytest.mark.parametrize("lists", [100, 600])
def test_expected_citations_are_those_that_are_drawn(lists):
    rng, size = np.random.default_rng(0), 300 + lists
    vectors = torch.nn.functional.normalize(torch.as_tensor(rng.normal(size=(size, 4))).float())
    weights, lengths = rng.lognormal(0, 1.5, size), rng.poisson(12, lists)
    sampler = Sampler(vectors, 5.0, None, torch.float32, 0)
    runs = [unpair(sampler.cite(weights, np.arange(300, size), lengths))[1] for _ in range(30)]
    drawn = np.bincount(np.concatenate(runs), minlength=size) / len(runs)
    rows = np.argsort(-weights)[:10]
    expected = [expected_in_year(vectors.numpy(), weights, 5.0, lengths, row) for row in rows]
    assert expected == pytest.approx(drawn[rows], rel=0.12)
