"""The model classes and their results, on a corpus in memory."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import citedyn
from citedyn import CitedynError
from citedyn.platform.building import simulated_corpus
from citedyn.platform.models import MODELS
from citedyn.platform.results import Results
from tests.models.graphs import corpus_of

every_model = pytest.mark.parametrize("kind", MODELS)


def small(kind):
    return citedyn.Model(kind, device="cpu", **({"dimensions": 8} if kind == "ccm" else {}))


@every_model
def test_a_fit_has_the_values_that_the_command_publishes_and_publishes_none(corpus, kind):
    fit = small(kind).fit(corpus, exclude="005")
    assert citedyn.fits(corpus).empty
    table, summary = fit.table(), fit.summary()
    assert (summary["excluded"], summary["publications"]) == ("005", len(corpus) - 1)
    assert "005" not in table.index and "without 005" in table.attrs["notes"][0]
    assert f"<td>{kind}</td>" in fit._repr_html_()

    afresh = replace(corpus, results=Results())
    published = citedyn.fit(afresh, kind, exclude="005", device="cpu", **fit.settings)
    assert fit.parameters.items() <= published.items()
    for name in (declared.name for declared in MODELS[kind].properties):
        values = afresh.column(name, afresh.locate(table.index)).to_pylist()
        np.testing.assert_allclose(np.stack(table[name]), values)


@pytest.mark.parametrize("kind", ["pam", "ltcm", "hawkes"])
def test_a_fit_forecasts_as_the_command_does(corpus, kind):
    own = small(kind).fit(corpus, until=2001).forecast(["100", "020"], years=3)
    assert own.equals(citedyn.forecast(corpus, ["100", "020"], years=3, until=2001, model=kind))


def test_a_forecast_is_by_the_fit_in_hand(corpus):
    low, high = (citedyn.PAM(c0=c0).fit(corpus).forecast(years=1) for c0 in (0.1, 100))
    assert low["mean"].min() < 0.1 * high["mean"].min()
    assert "c0=100" in high.attrs["notes"][0]


@every_model
def test_a_plot_has_the_history_the_curve_and_a_forecast_of_the_unfinished_year(corpus, kind):
    corpus = replace(corpus, coverage=replace(corpus.coverage, partial_year=2005))
    fit = small(kind).fit(corpus)
    id_ = fit.table()["citations"].idxmax()
    with pytest.warns(citedyn.CitedynWarning, match="starts with 2005"):
        figure = fit.plot(id_, years=2)
    fitted, forecast = figure.axes[0].lines
    history = citedyn.history(corpus, id_).query("year < 2005")
    assert [bar.get_height() for bar in figure.axes[0].containers[0]] == list(history["citations"])
    assert list(fitted.get_ydata()) == list(fit.curve(id_)["fitted"])
    assert list(forecast.get_xdata()) == [2005, 2006]
    assert figure._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(CitedynError, match="no complete year"):
        fit.plot(fit.table().index[-1])


def test_the_curve_of_preferential_attachment_worked_out_on_paper():
    # With c0 = 2, publication 0 has 2 of the weight of 6 in 2001, and 3 of 9 in 2002, twice.
    corpus = simulated_corpus(corpus_of([2000, 2000, 2001, 2002], [(2, 0), (3, 0), (3, 1)]), None)
    curve = citedyn.PAM(c0=2).fit(corpus).curve("0")
    assert list(curve["citations"]) == [0, 1, 1]
    assert list(curve["fitted"]) == pytest.approx([0, 2 / 6, 2 * 3 / 9])


def test_one_model_gives_fits_that_do_not_share_their_values(corpus):
    model = citedyn.Hawkes()
    early, whole = model.fit(corpus, until=2000), model.fit(corpus)
    assert (early.table()["year"].max(), len(whole.table())) == (2000, len(corpus))


def test_refusals(corpus):
    with pytest.raises(CitedynError, match="no setting 'dimension'"):
        citedyn.CCM(dimension=8)
    with pytest.raises(CitedynError, match="Choose from ccm"):
        citedyn.Model("oracle")
    with pytest.raises(CitedynError, match="no citations"):
        citedyn.PAM().fit(corpus, until=1900)


def test_the_classes_and_the_help_do_not_import_torch():
    code = (
        "import sys, citedyn, citedyn.cli.main; citedyn.CCM, citedyn.Fit, citedyn.simulate;"
        "citedyn.cli.main.app(['simulate', '--help'], standalone_mode=False);"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
