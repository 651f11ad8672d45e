"""One very old publication, which a stated `covered_from` lets in, changes no forecast much."""

import numpy as np
import pytest

from benchmarks.generated import generate
from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.forecast.task import Task
from citedyn.platform.network import Network


@pytest.mark.parametrize("forecaster", ["default", "hawkes", "pam"])
def test_a_stray_old_publication_changes_little(forecaster):
    whole = generate(40_000, 300_000)
    clean = whole.until(whole.first_year + 7)
    years = np.append(clean.first_year - 45, clean.years)
    strayed = Network.from_edges(years, clean.citing + 1, clean.cited + 1)
    rows = np.arange(clean.size)
    without, with_stray = (
        FORECASTERS[forecaster](Task.of(corpus, None, 5))(rows + shift).yearly.mean.sum(axis=0)
        for shift, corpus in enumerate((clean, strayed))
    )
    assert with_stray == pytest.approx(without, rel=0.15)
