import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.stats import gamma, lognorm, nbinom, norm

from benchmarks.corpora import read_corpus
from citedyn.platform.models.histories import Histories
from citedyn.platform.models.ltcm import LTCM
from citedyn.platform.network import Network
from tests.data import needs_data
from tests.models.graphs import volumes

YEARS, SIZE, M = 20, 2000, 30


def rises(mu, sigma, years):
    ends = np.arange(years)[:, None] + 0.5
    return np.diff(lognorm.cdf(ends, sigma, scale=np.exp(mu)), axis=0, prepend=0)


@pytest.fixture(scope="module")
def world():
    """Histories drawn straight from the equation, censored at ages from 0 to 14."""
    rng = np.random.default_rng(0)
    fitness, mu = rng.gamma(2, 0.5, SIZE), rng.normal(1.5, 0.4, SIZE)
    sigma = rng.lognormal(np.log(0.8), 0.2, SIZE)
    counts = np.zeros((SIZE, YEARS), dtype=int)
    for age, rise in enumerate(rises(mu, sigma, YEARS)):
        counts[:, age] = rng.negative_binomial(counts.sum(1) + M, np.exp(-fitness * rise - 1e-12))
    ages = np.sort(rng.integers(15, size=SIZE))[::-1]
    histories = Histories(csr_array(counts * (np.arange(YEARS) <= ages[:, None])), ages)
    model = LTCM(device="cpu")
    model.fit_histories(histories)
    return model, histories, counts, (fitness, mu, sigma)


def test_recovers_the_priors(world):
    prior = world[0].prior
    assert prior.fitness_shape == pytest.approx(2, rel=0.15)
    assert prior.fitness_shape / prior.fitness_rate == pytest.approx(1, rel=0.07)
    assert (prior.mu, prior.mu_spread) == pytest.approx((1.5, 0.4), abs=0.06)
    assert (prior.sigma, prior.sigma_spread) == pytest.approx((0.8, 0.2), abs=0.05)


def test_recovers_well_cited_publications(world):
    model, histories, _, (fitness, mu, sigma) = world
    rows = (histories.counts.sum(1) > 100) & (histories.ages >= 10)
    assert np.median(abs(model.arrays["ltcm_fitness"] / fitness - 1)[rows]) < 0.1
    assert np.median(abs(model.arrays["ltcm_mu"] - mu)[rows]) < 0.1
    assert np.median(abs(model.arrays["ltcm_sigma"] - sigma)[rows]) < 0.07


def test_censoring_does_not_make_the_young_look_unfit(world):
    model, histories, _, (fitness, _, _) = world
    young = histories.ages <= 2
    assert model.arrays["ltcm_fitness"][young].mean() == pytest.approx(fitness[young].mean(), 0.2)


def test_fits_are_the_modes_of_the_negative_binomial_posterior(world):
    model, histories, counts, _ = world
    prior, cited = model.prior, histories.counts.sum(1)
    for row in (cited.argmax(), cited.argmin(), 5, SIZE // 2):
        seen = counts[row, : histories.ages[row] + 1]

        def loss(theta, seen=seen):
            growth = np.exp(theta[0]) * rises(theta[1], np.exp(theta[2]), len(seen))[:, 0]
            height = nbinom.logpmf(seen, seen.cumsum() - seen + M, np.exp(-growth - 1e-14)).sum()
            height += gamma.logpdf(np.exp(theta[0]), prior[0], scale=1 / prior[1]) + theta[0]
            height += norm.logpdf(theta[1], prior.mu, prior.mu_spread)
            return -height - norm.logpdf(theta[2], np.log(prior.sigma), prior.sigma_spread)

        best = minimize(loss, [0, 1.5, -0.2], method="Nelder-Mead").x
        found = [values[row] for values in model.arrays.values()]
        assert found == pytest.approx([np.exp(best[0]), best[1], np.exp(best[2])], rel=0.01)


def test_predictive_intervals_hold(world):
    model, histories, counts, _ = world
    rows, ahead = np.arange(SIZE), np.arange(1, 6)
    drawn = model.draw_futures(histories, rows, ahead, runs=100).sum(axis=1)
    came = np.take_along_axis(counts, histories.ages[:, None] + ahead, axis=1).sum(1)[:, None]
    ties = (drawn == came).mean(1) * np.random.default_rng(0).random(SIZE)
    assert np.mean(abs((drawn < came).mean(1) + ties - 0.5) < 0.4) == pytest.approx(0.8, abs=0.04)


def test_recovers_aging_from_a_grown_graph():
    network = LTCM().grow(volumes(years=25, each=150, references=15), mu=1.2, sigma=0.7)
    found = LTCM().fit(network).parameters
    assert (found["mu"], found["sigma"]) == pytest.approx((1.2, 0.7), abs=0.1)


def test_a_partial_year_is_not_read_as_a_collapse():
    whole = LTCM().grow(volumes(years=10, each=60))
    size = whole.size_by(1998) + 5
    edges = whole.citing < size
    partial = Network(whole.years[:size], whole.citing[edges], whole.cited[edges], 1999)
    found, expected = (LTCM(device="cpu").fit(c).arrays for c in (partial, whole.until(1998)))
    for name, values in expected.items():
        assert found[name][:-5] == pytest.approx(values, abs=0.02)


@needs_data
@pytest.mark.slow
def test_every_supreme_court_case_gets_a_finite_fit():
    network, table = read_corpus("scotus")
    arrays = LTCM().fit(network).arrays
    assert all(np.isfinite(values).all() for values in arrays.values())
    miranda = np.flatnonzero(table["id"] == "23601")[0]
    assert arrays["ltcm_fitness"][miranda] > np.quantile(arrays["ltcm_fitness"], 0.99)
