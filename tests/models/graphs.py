"""Small corpora for the tests of models and forecasts."""

import numpy as np
from hypothesis import strategies as st

from citedyn.platform.network import Network, Volumes


def volumes(years=20, each=100, references=8, growth=0.0, first=1990):
    """Reference lists lengthen at first, as they do while a real corpus has little to cite."""
    ages = np.arange(years)
    elapsed = np.repeat(ages, np.round(each * np.exp(growth * ages)).astype(int))
    lengths = references * (1 - np.exp(-(elapsed + 0.1) / 5))
    return Volumes((first + elapsed).astype(np.int32), np.random.default_rng(0).poisson(lengths))


def corpus_of(years, edges, partial_year=None):
    return Network.from_edges(years, [a for a, _ in edges], [b for _, b in edges], partial_year)


@st.composite
def small_corpora(draw):
    """With gaps between years, isolated publications and citations within a year."""
    years = sorted(draw(st.lists(st.integers(2000, 2012), min_size=2, max_size=25)))
    position = st.integers(0, len(years) - 1)
    return corpus_of(years, [(1, 0), *draw(st.lists(st.tuples(position, position), max_size=90))])
