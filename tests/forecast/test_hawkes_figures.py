"""Golosovsky's figures, on a corpus that follows his model and on ones too small for them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

import citedyn
from citedyn.errors import CitedynError
from citedyn.platform.analysis.hawkes_figures import FIGURES
from citedyn.platform.models.hawkes import Hawkes
from tests.models.graphs import small_corpora, volumes


def as_corpus(network, **columns):
    works = pd.DataFrame({"id": range(network.size), "year": network.years, **columns})
    edges = pd.DataFrame({"citing": network.citing, "cited": network.cited})
    return citedyn.read(works, edges, complete_through=network.last_year)


@pytest.fixture(scope="module")
def corpus():
    """A third of the publications of 2000 are `hot`, with three times the fitness."""
    truth = Hawkes()
    network = truth.grow(volumes(years=16, each=450, references=12), nonlinearity=0.4)
    field = np.where(np.arange(network.size) % 3, "usual", "hot")
    truth.arrays["hawkes_fitness"][(field == "hot") & (network.years == 2000)] *= 3
    return as_corpus(truth.regrow(network), field=field)


def test_careers_are_as_predicted(corpus):
    table = citedyn.hawkes_figure(corpus, "1a").query("publications > 200")
    assert len(table) >= 3 and (table["years"] == 8).all()
    assert table["measured"].to_numpy() == pytest.approx(table["predicted"].to_numpy(), rel=0.12)
    shares = citedyn.hawkes_figure(corpus, 2).merge(table[["fitness"]])
    assert (shares["measured"] - shares["predicted"]).abs().max() < 0.08


def test_expected_citations_grow_faster_than_fitness(corpus):
    table = citedyn.hawkes_figure(corpus, "1b").set_index("expected")
    yields = table["mean"] / table["fitness"]
    assert yields[100] > 1.1 * yields[3]


def test_direct_citations_are_as_predicted(corpus):
    table = citedyn.hawkes_figure(corpus, 3)
    assert (table["measured"] <= table["citations"]).all()
    assert table["measured"].to_numpy() == pytest.approx(table["predicted"].to_numpy(), rel=0.05)


def test_a_fit_year_is_measured_where_steady_growth_predicts_none(corpus):
    table = citedyn.hawkes_figure(corpus, 4, by="field").set_index(["field", "year"])
    assert table["predicted"].to_numpy() == pytest.approx(1, abs=0.01)
    lead = table.loc["hot", "measured"] / table.loc["usual", "measured"]
    assert lead.pop(2000) == pytest.approx(3, rel=0.2) and lead.mean() == pytest.approx(1, abs=0.08)


def test_an_unknown_figure_is_refused(corpus):
    with pytest.raises(CitedynError, match="Choose from 1a, 1b, 2, 3, 4"):
        citedyn.hawkes_figure(corpus, 5)


@settings(max_examples=4, deadline=None)
@given(small_corpora())
@pytest.mark.filterwarnings("ignore::citedyn.CitedynWarning")
def test_a_tiny_corpus_gets_a_table_or_a_reason(network):
    corpus = as_corpus(network)
    for figure in FIGURES:
        try:
            assert len(citedyn.hawkes_figure(corpus, figure)) > 0
        except CitedynError as reason:
            assert str(reason).endswith(".")


def test_topics_at_a_cutoff_rest_on_no_later_citation():
    network = Hawkes().grow(volumes(years=10, each=100, references=5))
    cutoff, last = network.last_year - 3, network.size - 1
    whole, earlier = as_corpus(network), as_corpus(network.until(cutoff))
    options = {"by": "topic", "min_publications": 1, "limit": None}
    found = citedyn.timeliness(whole, until=cutoff, exclude=last, **options)
    pd.testing.assert_frame_equal(found, citedyn.timeliness(earlier, **options))
