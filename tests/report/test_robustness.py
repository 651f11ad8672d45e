"""The robustness experiments: planted effects are found, and chance is called a tie."""

import pandas as pd
import pytest
from bs4 import BeautifulSoup

import citedyn
from citedyn import CitedynError, CitedynWarning
from citedyn.platform.building import simulated_corpus
from citedyn.platform.forecast.figures import scaled_backtest
from citedyn.platform.models.ccm import CCM
from citedyn.platform.models.pam import PAM
from citedyn.platform.views.report import experiments
from citedyn.platform.views.report.experiment_findings import compared
from tests.models.graphs import volumes
from tests.tables import in_memory


def aged(years):
    network = CCM(aging=True, dimensions=8).grow(volumes(years, each=60), mu=0.5, sigma=0.6)
    return simulated_corpus(network, None, system="science", origin="test")


@pytest.mark.slow
def test_planted_aging_is_found_in_patterns_and_forecasts(tmp_path):
    corpus, page = aged(16), tmp_path / "r.html"
    table = citedyn.robustness(corpus, [13, 12], report=page)
    verdicts = table.set_index(["figure", "measure", "model"])["against_ccm"]
    assert verdicts[12, "aging", "CCM with aging"] == "better"
    assert verdicts[13, "error", "CCM with aging"] == "better"
    panels = BeautifulSoup(page.read_text(encoding="utf-8"), "lxml").select("article")
    for panel, note in zip(panels, table.attrs["notes"], strict=True):
        assert note.split(". ", 2)[2] in panel.text and "CCM with aging" in panel.ul.text
    assert not corpus.results.fits


def test_a_variant_that_changes_nothing_ties_and_a_short_corpus_says_why(monkeypatch):
    monkeypatch.setitem(experiments.VARIANTS, experiments.NO_FITNESS, {})
    with pytest.warns(CitedynWarning, match="Figure 15 is left out.* 9 complete years"):
        table = citedyn.robustness(aged(8), [14, 15])
    assert set(table["figure"]) == {14} and set(table["against_ccm"].dropna()) == {"tie"}


def test_the_earlier_cohort_is_ten_years_back_or_as_far_as_there_is_room():
    for years, back in [(50, 10), (17, 3)]:
        network = PAM().grow(volumes(years, each=30, references=12))
        usual, earlier = (scaled_backtest(network, None, 0, flag).task for flag in (False, True))
        assert (usual.cutoff - earlier.cutoff, usual.horizon) == (back, earlier.horizon)


def test_the_sentence_follows_the_verdicts():
    rows = pd.DataFrame(
        {
            "measure": "precision",
            "model": ["CCM", "K = 3", "K = 16", "LTCM"],
            "value": [0.5, 0.2, 0.48, 0.3],
            "against_ccm": [None, "worse", "tie", "worse"],
        }
    )
    assert compared(rows, 5) == (
        "The CCM's precision for the top 5% is 0.50; K = 3 (0.20) and LTCM (0.30) do worse; "
        "K = 16 (0.48) ties with it."
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"figures": 4}, "Choose from 9 to 17"),
        ({"report": "r.pdf"}, "end the name with .html"),
        ({}, "No experiment can be run. There are no citations"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(CitedynError, match=message):
        citedyn.robustness(in_memory({"a": 2000, "b": None}, [("b", "a")]), **options)
