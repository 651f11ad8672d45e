"""Axes say what they should, whatever the data."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from citedyn.platform.views.report.charts.scales import YEAR, Axis, scale_of


@given(
    values=st.lists(st.floats(0.001, 900_000), min_size=1, max_size=4),
    log=st.booleans(),
    label=st.sampled_from(["Citations", "Yearly error"]),
)
def test_ticks_enclose_the_values_and_read_as_their_places(values, log, label):
    scale = scale_of(Axis(label, log), np.array(values), enclosing=True)
    assert 2 <= len(scale.ticks) <= 7 and max(scale.ticks) >= max(values) * (1 - 1e-6)
    assert (np.abs(scale.shares(np.array(values)) - 0.5) <= 0.5001).all()
    for place, text in scale.ticks.items():
        if 1e-4 <= place < 1e6:
            assert float(text.replace(",", "")) == pytest.approx(place)


def test_years_are_whole_and_have_no_comma():
    scale = scale_of(YEAR, np.array([2000, 2002]), enclosing=False)
    assert list(scale.ticks.values()) == ["2000", "2001", "2002"]
