"""Each sentence of the report and of `stats` follows from its numbers. No server is needed."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pytest

from benchmarks.corpora import read_corpus
from citedyn.platform.analysis.radius_matching import drawn_again
from citedyn.platform.forecast.figures import prediction_errors
from citedyn.platform.models.ccm import CCM
from citedyn.platform.models.pam import PAM
from citedyn.platform.stats import findings
from citedyn.platform.stats.curves import radius_trend
from citedyn.platform.views.report import page
from citedyn.platform.views.report.prediction import best_forecasters
from citedyn.platform.views.report.radius import checked_trend, radius_curves
from citedyn.platform.views.report.simulations import NEW_PLACES, Simulations
from citedyn.platform.views.report.verdicts import closest, leaders, recency
from tests.data import needs_data
from tests.models.graphs import volumes


def runs(distances):
    table = pd.DataFrame({"Real": 0.0, **distances})
    return table.rename_axis(index="run", columns="network").stack()


def test_a_lead_that_cannot_be_seen_or_may_be_chance_is_a_tie():
    values = pd.Series({"A": 0.301, "B": 0.304, "C": 0.35, "D": 0.5})
    assert leaders(values, [], "it") == "It is a tie for it between A (0.30) and B (0.30)."
    assert leaders(values[1:], ["B", "C"], "it").endswith("between B (0.30) and C (0.35).")
    assert leaders(values[1:], ["B"], "it") == "B (0.30) has it, ahead of C (0.35)."


def test_a_model_is_closest_only_beyond_the_spread_of_its_runs():
    # Both gaps are 0.04. Their margins are 2.776 * sqrt(2 / 3) times 0.02 and 0.01: 0.045, 0.023.
    loose = closest(runs({"CCM": [0.08, 0.1, 0.12], "LTCM": [0.12, 0.14, 0.16]}))
    tight = closest(runs({"CCM": [0.09, 0.1, 0.11], "LTCM": [0.13, 0.14, 0.15]}))
    assert loose == "It is a tie for the least distance between CCM (0.10) and LTCM (0.14)."
    assert tight == "CCM (0.10) has the least distance, ahead of LTCM (0.14)."
    assert "too little data" in closest(runs({"CCM": [np.nan] * 3}))


@pytest.mark.parametrize(
    ("fitted", "new", "verdict"),
    [
        (0.1, 0.7, "lose 75% of its lead"),
        (0.1, 0.95, "lose all of its lead"),
        (0.1, 0.11, "lose none of its lead"),
        (0.89, 0.9, "no better than PAM"),
    ],
)
def test_recency_is_credited_only_as_far_as_new_places_keep_it(fitted, new, verdict):
    noise = np.array([-0.01, 0, 0.01])
    distances = runs({"CCM": fitted + noise, NEW_PLACES: new + noise, "PAM": 0.9 + noise})
    assert verdict in recency(distances, aging_term=False)


def test_recency_that_came_from_aging_is_lost_with_new_places():
    corpus = CCM(aging=True).grow(volumes(years=25, each=40), mu=0.5, sigma=0.6)
    models = {"CCM": CCM().fit(corpus), "PAM": PAM().fit(corpus)}
    ways = {name: partial(model.regrow, corpus) for name, model in models.items()}
    ways[NEW_PLACES] = partial(drawn_again, models["CCM"], corpus, 12)
    with ThreadPoolExecutor(1) as pool:
        found = Simulations.begin(corpus, ways, 0, pool)
    aging = found.scores["aging"]
    assert aging["CCM"] + 0.1 < aging[NEW_PLACES]
    assert f"at {aging[NEW_PLACES]:.2f} with new ones" in recency(found.runs["aging"], False)


def test_zero_ties_for_the_yearly_error_where_citations_are_rare():
    corpus = PAM().grow(volumes(years=20, each=300, references=2))
    errors = prediction_errors(corpus, forecasters=["ltcm", "zero", "recent"])
    tie = best_forecasters(errors, "error")
    assert "a tie" in tie and "Zero" in tie and "LTCM" in tie and "Recent" not in tie
    assert (
        errors.query("forecaster == 'zero' and measure == 'precision'")["value"]
        .between(0.09, 0.11)
        .all()
    )


@needs_data
def test_a_winner_is_named_beside_the_zero_forecast():
    errors = prediction_errors(read_corpus("hepth")[0], forecasters=["recent", "zero", "pam"])
    assert errors.attrs["tied"]["top_error"] != ["zero"]
    zero = errors.query("forecaster == 'zero' and measure == 'top_error'")["value"].mean()
    assert f"no citations gives {zero:.2f}" in best_forecasters(errors, "top_error")


def test_the_radius_comes_with_the_error_of_its_fit_and_is_not_read_as_specialisation():
    truth = CCM()
    corpus = truth.grow(volumes(years=20, each=60, growth=0.03))
    with ThreadPoolExecutor(1) as pool:
        curves = radius_curves(corpus, truth, {"CCM": corpus, "PAM": corpus}, pool)
    true, fitted = (radius_trend(curves[name]) for name in ("CCM", "CCM, fitted again"))
    assert abs(true["per_decade"] - fitted["per_decade"]) > 0.01
    check = (
        f"true change of {true['per_decade']:+.3f}, which is fitted as {fitted['per_decade']:+.3f}"
    )
    assert check in checked_trend(curves)
    assert "decade" not in findings.radius(fitted)
    (panel,) = (p for section in page.SECTIONS for p in section.panels if p.key == "radius")
    assert "does not measure specialisation" in panel.explanation
