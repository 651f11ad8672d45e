from dataclasses import replace

import pytest

from citedyn.platform.building import simulated_corpus
from citedyn.platform.models.ccm import CCM
from citedyn.platform.results import Results
from tests.models.graphs import volumes


@pytest.fixture(scope="session")
def aged():
    """About 650 publications, with the ids 000 and up, that cite mostly recent ones."""
    model = CCM(dimensions=8, aging=True, device="cpu")
    network = model.grow(volumes(years=16, each=28, growth=0.05), mu=0.5, sigma=0.6, kappa=6)
    return simulated_corpus(network, None)


@pytest.fixture
def corpus(aged):
    """With no results yet."""
    return replace(aged, results=Results())
