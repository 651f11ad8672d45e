"""Curves, their fits, and the distances between them."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from benchmarks.corpora import read_corpus
from benchmarks.generated import generate
from citedyn.platform.network import Network
from citedyn.platform.stats import comparison, curves, findings
from citedyn.platform.stats.exponents import fit_attachment, fit_power_law
from citedyn.platform.stats.growth import growth_curves, growth_summary
from citedyn.platform.stats.yearly import YearlyCitations
from tests.data import needs_data
from tests.stats import reference
from tests.stats.reference import corpora

# A and B of 2000; C of 2001 cites A; D and E of 2002 cite A, and E also B and C.
SMALL = YearlyCitations.of(
    Network.from_edges([2000, 2000, 2001, 2002, 2002], [2, 3, 4, 4, 4], [0, 0, 0, 1, 2])
)


def test_curves_on_paper():
    degrees = curves.degree_distribution(SMALL)
    assert degrees.to_numpy().tolist() == [[0, 2, 1], [1, 2, 0.6], [3, 1, 0.2]]

    # Uncited: A and B in 2001, B and C in 2002, which gain 3. Cited once: A in 2002, which gains 2.
    attachment = curves.attachment_curve(SMALL)
    assert attachment.iloc[:, :4].to_numpy().tolist() == [[0, 4, 3, 0.75], [1, 1, 2, 2]]
    # Within 2002, the only year with both, A gains twice as much as B or C.
    assert attachment["rate"][1] / attachment["rate"][0] == pytest.approx(2)

    # First citations: A at age 1 in a year of 1 citation; C at 1 and B at 2 in a year of 4.
    assert_allclose(curves.aging_function(SMALL, [0])["probability"], [0, 5 / 6, 1 / 6])

    beauty = curves.beauty_distribution(np.array([0, 1, 1.2, 10]))
    assert beauty["publications"].tolist() == [3, *[1] * 8]


def test_spectrum_on_paper():
    cited_years = np.repeat(range(1990, 1995), [1, 2, 7, 3, 1])
    spectrum = curves.cited_year_spectrum(cited_years, 1992, 1995)
    assert spectrum["citations"].tolist() == [1, 2, 7, 3, 1, 0]
    assert_allclose(spectrum["excess"], [np.nan, np.nan, 5, 1, np.nan, np.nan])


def test_radius_on_paper():
    network = Network.from_edges([1, 1, 2, 2], [2, 2, 3], [0, 1, 0])
    embedding = np.array([[1, 0], [0, 1], [1, 0], [-1, 0]], dtype=np.float32)
    assert curves.radius_curve(network, embedding).to_numpy().tolist() == [[2, 2, (0.5 + 2) / 2]]


@given(corpora())
def test_attachment_counts_every_publication_year(network):
    bins = defaultdict(list)
    for work, year in enumerate(network.years):
        counts = reference.history(network, work)
        for age in range(1, network.last_complete_year - year + 1):
            held = sum(counts[:age])
            bins[((held + 1) ** 3).bit_length()].append((held, counts[age]))
    expected = [(*np.mean(rows, axis=0), len(rows)) for _, rows in sorted(bins.items())]
    found = curves.attachment_curve(YearlyCitations.of(network))
    assert_allclose(
        found[["citations", "mean", "publication_years"]], np.reshape(expected, (-1, 3))
    )


@given(corpora(), st.integers(0, 3))
def test_aging_follows_equation_6(network, level):
    made, weights = Counter(network.citation_years), Counter()
    for work, born in enumerate(network.years):
        years = sorted(network.citation_years[network.cited == work])
        if len(years) > level and years[level] <= network.last_complete_year:
            weights[years[level] - born] += 1 / made[years[level]]
    found = curves.aging_function(YearlyCitations.of(network), [level])
    expected = [weights[age] / weights.total() for age in range(max(weights, default=-1) + 1)]
    assert_allclose(found["probability"], expected)


@needs_data
@pytest.mark.parametrize(("name", "levels"), [("hepth", [25, 50, 100]), ("vis", [2, 4, 8])])
def test_aging_levels_are_scaled_down_for_small_corpora(name, levels):
    assert curves.aging_levels(YearlyCitations.of(read_corpus(name)[0])) == levels


def _growth(publications, lengths, last_complete=3000):
    years = 2000 + np.arange(len(publications))
    counts = {"year": years, "publications": publications, "citations": publications * lengths}
    return growth_summary(growth_curves(pd.DataFrame(counts), last_complete))


def test_doubling_is_found_despite_a_partly_covered_year():
    growth = _growth(np.array([10, 20, 40, 80, 3]), 3.0 ** np.arange(5), last_complete=2003)
    assert growth["publications"]["doubling_years"] == pytest.approx(1)
    assert growth["citations"]["rate"] == pytest.approx(np.log(6))
    assert growth["references"]["rate"] == pytest.approx(np.log(3))
    assert growth["references"]["better"] == "exponential"


def test_growth_is_a_poisson_regression():
    from sklearn.linear_model import PoissonRegressor

    counts = np.random.default_rng(0).poisson(0.5 * np.exp(0.1 * np.arange(40)))
    counts[0] = 1
    peer = PoissonRegressor(alpha=0, tol=1e-10).fit(np.arange(40)[:, None], counts)
    assert _growth(counts, 1)["publications"]["rate"] == pytest.approx(peer.coef_[0], rel=1e-5)


def test_the_logarithmic_curve_is_the_papers():
    publications = np.round(20 * 1.2 ** np.arange(30))
    lists = _growth(publications, np.log(3 * publications.cumsum() - 40))["references"]
    assert (lists["better"], lists["logarithmic_r2"]) == ("logarithmic", pytest.approx(1))


@needs_data
def test_reference_lists_of_hepth_are_not_logarithmic():
    network = read_corpus("hepth")[0].until(2002)
    publications, citations = (
        np.bincount(y - 1992) for y in (network.years, network.citation_years)
    )
    growth = _growth(publications, citations / publications)
    assert growth["references"]["better"] == "exponential"
    assert "A straight line beats both" in findings.reference_lists(growth)


def test_a_year_without_publications_has_no_reference_list():
    publications = np.array([10, 10, 0, 10, 10, 0, 10])
    lists = _growth(publications, 1.5 ** np.arange(7))["references"]
    assert (lists["rate"], lists["exponential_r2"]) == pytest.approx((np.log(1.5), 1))


def test_noise_is_neither_growth_nor_a_shape():
    rng = np.random.default_rng(0)
    flat = [_growth(rng.poisson(rng.gamma(20, 10, 20)), rng.normal(8, 1, 20)) for _ in range(60)]
    assert sum("no clear trend" in findings.growth_of(fit, "publications") for fit in flat) >= 54
    assert sum("curves tie" in findings.reference_lists(fit) for fit in flat) >= 54
    growing = _growth(rng.poisson(100 * 1.03 ** np.arange(20)), 8)
    assert "Publications grow by" in findings.growth(growing)


def test_two_years_give_no_growth():
    growth = _growth(np.array([5, 9]), 2)
    assert growth["publications"]["rate"] is None and growth["references"]["better"] is None


def _distribution(degrees):
    values, counts = np.unique(degrees, return_counts=True)
    return pd.DataFrame({"citations": values, "publications": counts})


def test_a_power_law_is_recovered_and_a_log_normal_is_not_taken_for_one():
    rng = np.random.default_rng(0)
    fit = fit_power_law(_distribution(rng.zipf(2.5, 50_000)))
    assert fit["exponent"] == pytest.approx(2.5, abs=0.03) and fit["better"] != "log-normal"
    curved = _distribution(rng.lognormal(1, 0.5, 200_000).round())
    assert fit_power_law(curved)["likelihood_ratio"] < 0
    assert fit_power_law(_distribution([1, 2, 3, 4, 5])) is None


@needs_data
@pytest.mark.filterwarnings("ignore")
def test_power_law_agrees_with_the_powerlaw_package():
    import powerlaw

    degrees = read_corpus("vis")[0].citations
    fit = fit_power_law(_distribution(degrees))
    options = {"discrete": True, "estimate_discrete": False, "verbose": False}
    options["parameter_ranges"] = {"alpha": [1, 10]}
    peer = powerlaw.Fit(degrees[degrees > 0], xmin=fit["minimum"], **options)
    ratio, p_value = peer.distribution_compare("power_law", "lognormal")
    assert fit["exponent"] == pytest.approx(peer.power_law.alpha, abs=0.002)
    assert (fit["likelihood_ratio"], fit["p_value"]) == pytest.approx((ratio, p_value), abs=0.02)


@pytest.mark.parametrize("exponent", [0.6, 1.0])
def test_the_attachment_exponent_is_recovered_under_inflation(exponent):
    rng, years = np.random.default_rng(0), np.repeat(np.arange(30), 500)
    held, edges = np.zeros(len(years)), []
    for year in range(1, 30):
        weights = (held[: 500 * year] + 3) ** exponent
        cited = rng.choice(len(weights), int(500 * 1.15**year), p=weights / weights.sum())
        edges.append([500 * year + rng.integers(500, size=len(cited)), cited])
        held += np.bincount(cited, minlength=len(years))
    network = Network.from_edges(years, *np.hstack(edges))
    fit = fit_attachment(curves.attachment_curve(YearlyCitations.of(network)))
    assert fit["exponent"] == pytest.approx(exponent, abs=0.05)
    assert fit["offset"] == pytest.approx(3, abs=0.6)


def _attachment(rate, rng):
    held = np.arange(20.0)
    gained = rng.poisson(300 * rate(held))
    table = {"citations": held, "publication_years": 300, "new_citations": gained}
    return fit_attachment(pd.DataFrame(table).assign(rate=gained / 300))


@pytest.mark.parametrize(
    "rate", [lambda c: np.exp(c / 4), lambda c: (1 + c / 9) ** 7, np.ones_like]
)
def test_a_curve_that_determines_no_exponent_gets_none(rate):
    assert _attachment(rate, np.random.default_rng(0)) is None


def test_the_interval_of_the_attachment_exponent_holds_the_truth():
    rng = np.random.default_rng(0)
    fits = pd.DataFrame([_attachment(lambda c: (c + 2) ** 0.8, rng) for _ in range(40)])
    assert fits.eval("exponent_low < 0.8 < exponent_high").sum() >= 36
    width = (fits["exponent_high"] - fits["exponent_low"]).mean()
    assert width == pytest.approx(2 * 1.96 * fits["exponent"].std(), rel=0.4)


def test_a_tail_steeper_than_any_power_law_searched_gets_no_exponent():
    cliff = pd.DataFrame({"citations": [100, 101, 102, 103], "publications": [900, 30, 3, 1]})
    assert fit_power_law(cliff) is None


def test_distances_on_paper():
    tail = pd.DataFrame({"beauty": [1, 2], "share": [0.5, 0.1]})
    tenth = tail.assign(share=tail["share"] / 10)
    assert comparison.tail_distance(tail, tenth, "beauty", 1000) == pytest.approx(1)

    rates = pd.DataFrame({"citations": [0, 9], "new_citations": 50, "rate": [1, 10]})
    steeper = rates.assign(rate=[1, 1000])
    assert comparison.attachment_distance(rates, steeper) == pytest.approx(1)

    young = pd.DataFrame({"age": [0, 1], "probability": [0.5, 0.5]})
    old = pd.DataFrame({"age": [0, 1, 2], "probability": [0.1, 0.2, 0.7]})
    assert comparison.aging_distance(young, old) == pytest.approx(0.7)


def test_a_corpus_is_at_no_distance_from_itself():
    real, other = generate(2_000, 15_000), generate(2_000, 5_000)
    scores = comparison.Comparison.of(real, {"same": real, "other": other}).scores()
    distances = ["degrees", "attachment", "aging", "beauty"]
    assert_allclose(scores.loc["same", distances].astype(float), 0, atol=1e-12)
    assert (scores.loc["other", distances] > 0.05).all()
    assert 15 < scores.loc["Real", "sleeping_beauties"] <= 20  # a hundredth, less any ties
