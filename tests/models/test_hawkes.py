from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given

from benchmarks.corpora import read_corpus
from citedyn.platform.models.hawkes import Hawkes, sample, triangles
from citedyn.platform.models.hawkes.drift import fit_drift
from citedyn.platform.models.hawkes.dynamics import Dynamics
from citedyn.platform.models.hawkes.fitness import AveragePublication
from citedyn.platform.models.hawkes.indirect import fit_indirect
from citedyn.platform.models.hawkes.process import Moments, Process, Rates
from citedyn.platform.models.hawkes.sample import Sample
from citedyn.platform.models.histories import Histories
from citedyn.platform.network import Network, Volumes
from tests.data import needs_data
from tests.models.graphs import corpus_of, small_corpora, volumes


def test_triangles_worked_out_on_paper():
    # 3 cites 0 and both its earlier citers. 4 cites 0 and 3, a citer of its own year.
    edges = [(1, 0), (2, 0), (3, 0), (3, 1), (3, 2), (4, 0), (4, 3)]
    found = triangles.find_triangles(corpus_of([2000, 2001, 2002, 2003, 2003], edges))
    assert found.indirect.tolist() == [edge == (3, 0) for edge in edges]
    assert found.paths.tolist() == [0, 1, 1, 0]
    assert found.copies.tolist() == [0, 0.5, 0.5, 0]


@given(small_corpora())
def test_triangles_match_their_definition_across_blocks(network):
    edges, years = list(zip(network.citing, network.cited, strict=True)), network.years
    expected = [
        any(a == i and years[p] < years[i] and (p, j) in edges for a, p in edges) for i, j in edges
    ]
    with patch.object(triangles, "_PATHS_AT_ONCE", 5):
        found = triangles.find_triangles(network)
    assert found.indirect.tolist() == expected
    assert found.copies.sum() == pytest.approx(sum(expected))


def test_aging_and_volume_worked_out_on_paper():
    # Cohorts of 1,000 to 4,000, with aging 0.1, 0.4, 0.3, 0.2 and volumes of 2, 2, 1 and 3.
    published, aging, volume = [1000, 2000, 3000, 4000], [0.1, 0.4, 0.3, 0.2], [2, 2, 1, 3]
    cells = [(year, age) for year in range(4) for age in range(year + 1)]
    counts = [round(published[year - age] * aging[age] * volume[year]) for year, age in cells]
    found = AveragePublication.of(np.array(published), *np.repeat(cells, counts, axis=0).T)
    assert found.aging[1:] / found.aging[1] == pytest.approx([1, 0.75, 0.5], rel=0.01)
    assert found.volume[1:] / found.volume[2] == pytest.approx([2, 1, 3], rel=0.01)
    early = [0.2 + 0.8 + 0.3, 0.2 + 0.4 + 0.9, 0.1 + 1.2, 0.3, 0]
    assert found.earned(np.arange(5), 3) == pytest.approx(early, rel=0.01)


def without_years_before(network, year):
    start = network.size_by(year - 1)
    kept = network.cited >= start
    edges = network.citing[kept] - start, network.cited[kept] - start
    return Network.from_edges(network.years[start:], *edges)


def cohort_means(network, fitness):
    cohort = network.years - network.first_year
    return np.bincount(cohort, fitness) / np.bincount(cohort)


@pytest.mark.parametrize(("growth", "boom"), [(0, 1), (0.08, 1), (0, 3)])
def test_fitness_is_comparable_when_early_years_are_cut_off(growth, boom):
    plan, truth = volumes(years=24, each=500, references=12, growth=growth), Hawkes()
    # In a boom, two years cite three times as much as the others.
    lengths = plan.references * np.where(np.isin(plan.years, [2007, 2008]), boom, 1)
    network = without_years_before(truth.grow(Volumes(plan.years, lengths)), 2002)
    fitness = Hawkes().fit(network).arrays["hawkes_fitness"]
    assert cohort_means(network, fitness) == pytest.approx(1, abs=0.13)
    assert np.corrcoef(fitness, truth.arrays["hawkes_fitness"][-network.size :])[0, 1] > 0.65


def test_a_fitter_cohort_keeps_most_of_its_lead():
    truth = Hawkes()
    network = truth.grow(volumes(years=20, each=400, references=12))
    truth.arrays["hawkes_fitness"][network.years == 2002] *= 2
    network = truth.regrow(network)
    means = cohort_means(network, Hawkes().fit(network).arrays["hawkes_fitness"])
    assert 1.5 < means[12] / np.median(means) < 2.2


@needs_data
def test_the_fittest_of_hepth_come_from_many_years():
    network, table = read_corpus("hepth")
    fitness = Hawkes().fit(network).arrays["hawkes_fitness"]
    fittest = table.iloc[np.argsort(-fitness)]
    assert "9711200" in fittest["id"][:3].tolist()
    assert fittest["year"][:20].value_counts().max() <= 6
    # The last complete year has only its first months to show, which spread the widest.
    assert (fittest["year"][:200] == 2002).sum() < 30
    assert cohort_means(network, fitness) == pytest.approx(1, abs=0.25)


def test_a_nonlinear_year_worked_out_on_paper():
    # 20 citations so far excite 4, which a gain of 0.5 and a boost of 1 + ln(20) / 2 turn into 5.
    process = Process(np.array([0, 0.2]), nonlinearity=0.5, burstiness=2, burst_power=1)
    rates = Rates(np.array([[3.0]]), np.array([[0.5]]), np.array([[4.0]]), np.array([20]))
    mean = 3 + 2 * (1 + np.log(20) / 2)
    assert np.ravel(process.moments(rates, 9)) == pytest.approx([mean, *[3 * mean + 1] * 2])


def test_drift_worked_out_on_paper():
    # The first step moves both years' 2 + 3 citations, and the second only the 3.
    drifting = Moments(np.array([[2.0, 3]]), np.zeros((1, 2)), np.zeros((1, 2))).drifting(0.1)
    assert drifting.variance[0] == pytest.approx([0.1 * 4, 0.2 * 9])
    assert drifting.total_variance[0] == pytest.approx([0.1 * 4, 0.1 * (25 + 9)])


@pytest.mark.parametrize(("nonlinear", "error"), [((0, 0, 1), 0.03), ((0.3, 0.8, 1.5), 0.1)])
def test_moments_match_simulation(nonlinear, error):
    rng, runs = np.random.default_rng(0), 100_000
    process = Process(np.array([0, 0.4, 0.2, 0.1]), *nonlinear)
    rates = Rates(
        *np.array([[[3.0, 2, 1, 1]], [[1, 1, 0.8, 0.6]], [[1, 0.5, 0, 0]]]), np.array([3])
    )
    _, counts = process.draw(
        rates._replace(direct=rng.gamma(4, 1 / 4, (runs, 1)) * rates.direct), rng
    )
    drawn = counts.mean(0), counts.var(0), counts.cumsum(1).var(0)
    assert np.vstack(process.moments(rates, 4)) == pytest.approx(np.vstack(drawn), rel=error)


def test_a_supercritical_process_stays_within_its_bounds():
    process = Process(np.array([0, 5.0, 5]), 3, 1, 1.5, most_cited=1000, most_citing=200)
    rates = Rates(np.ones((50, 60)), np.ones((50, 60)), np.zeros((50, 60)), np.zeros(50))
    moments = process.moments(rates, 2)
    assert moments.mean.max() == pytest.approx(201) and np.isfinite(moments).all()
    assert process.draw(rates, np.random.default_rng(0))[1][:, 20:].mean() < 210


def test_the_indirect_rate_is_recovered_from_counts():
    rng, size, ages = np.random.default_rng(0), 8000, np.arange(12)
    kernel, aging = 0.3 * 0.6**ages * (ages > 0), 1 / (1 + 0.1 * ages)
    cohort = rng.integers(12, size=size)
    age = ages - cohort[:, None]
    direct = rng.gamma(0.7, 6, (size, 1)) * 0.7**age * (age >= 0)
    gain = aging[age.clip(0)] * np.where(ages == 9, 2, 1)
    rates = Rates(direct, gain, np.zeros_like(direct), np.zeros(size))
    direct, counts = Process(kernel, 0.4).draw(rates, rng)
    found = fit_indirect(Sample(counts, direct, cohort, np.ones(size)))
    assert found.nonlinearity == pytest.approx(0.4, rel=0.15) and found.burstiness < 0.02
    assert found.kernel[2] / found.kernel[1] == pytest.approx(0.6, rel=0.1)
    assert found.aging[6] / found.aging[2] == pytest.approx(aging[6] / aging[2], rel=0.1)
    assert found.volume[9] / found.volume[8] == pytest.approx(2, rel=0.05)


def test_bursts_are_recovered_from_counts():
    rng, size = np.random.default_rng(0), 20_000
    # Direct citations come in the first year only, so that the later bursts are all indirect.
    direct = rng.lognormal(2, 1, (size, 1)) * (np.arange(5) == 0)
    rates = Rates(direct, np.ones((size, 5)), np.zeros((size, 5)), np.zeros(size))
    direct, counts = Process(np.array([0, 0.5, 0.2, 0.1, 0.1]), 0, 0.8, 1.5).draw(rates, rng)
    found = fit_indirect(Sample(counts, direct, np.zeros(size, int), np.ones(size)))
    assert (found.burstiness, found.burst_power) == pytest.approx((0.8, 1.5), rel=0.05)
    assert found.nonlinearity < 0.03


@pytest.mark.parametrize("drift", [0, 0.05])
def test_drift_is_recovered_from_earlier_forecasts(drift):
    # One cohort at a steady rate, which starts to wander in the year after the only origin.
    rng, size, years = np.random.default_rng(0), 3000, 3
    steps = rng.gamma(1 / drift, drift, (size, 1)) if drift else 1
    rates = rng.gamma(2, 1 / 2, (size, 1)) * np.where(np.arange(years) < 2, 1, steps) * 50
    counts, flat = rng.poisson(rates).astype(float), np.ones(years)
    dynamics = Dynamics(
        AveragePublication(flat, 50 * flat, 50 * flat), flat, flat, Process(0 * flat)
    )
    sample = Sample(counts, counts, np.zeros(size, int), np.ones(size))
    assert fit_drift(dynamics, sample, 2, 0) == pytest.approx(drift, rel=0.2, abs=0.002)


def test_a_sample_stands_for_the_corpus(grown):
    network = grown[0]
    with patch.object(sample, "_MOST_HISTORIES", 2000):
        drawn = Sample.of(network, triangles.find_triangles(network).indirect, 0)
    assert len(drawn.weights) == pytest.approx(2000, rel=0.06)
    assert drawn.weights @ drawn.counts.sum(axis=1) == pytest.approx(
        network.citation_count, rel=0.06
    )


@pytest.mark.parametrize(
    "true",
    [
        {"copying": 0.08, "obsolescence": 0.3, "fitness_shape": 2, "mu": 1.3},
        {"copying": 0.05, "obsolescence": 0.1, "fitness_shape": 1, "mu": 0.8, "nonlinearity": 0.4},
    ],
)
def test_recovers_its_own_parameters(true):
    truth = Hawkes()
    network = truth.grow(volumes(years=25, each=1500, references=10), **true)
    model = Hawkes().fit(network)
    for name in ("copying", "obsolescence", "fitness_shape"):
        assert model.parameters[name] == pytest.approx(true[name], rel=0.12)
    # Triangles that close by accident favour the much cited too.
    assert 0 <= model.parameters["nonlinearity"] - truth.parameters["nonlinearity"] < 0.25
    assert abs(model.arrays["aging"] - truth.arrays["aging"]).sum() / 2 < 0.08
    middle = (network.years >= 2000) & (network.years <= 2010)
    fitness = [m.arrays["hawkes_fitness"][middle] for m in (model, truth)]
    assert np.corrcoef(fitness)[0, 1] > 0.7


@pytest.fixture(scope="module")
def grown():
    network = Hawkes().grow(volumes(years=30, each=400))
    return network, Hawkes().fit(network.until(2014))


def test_forecasts_its_own_simulation(grown):
    network, model = grown
    past = network.until(2014)
    rows = np.flatnonzero(past.years >= 2008)
    expected = model.future_moments(Histories.of(past), rows, np.arange(1, 6)).mean.sum()
    assert expected == pytest.approx(
        (network.citations[rows] - past.citations[rows]).sum(), rel=0.1
    )


def test_outcomes_at_equal_fitness_narrow_as_fitness_rises(grown):
    spread = grown[1].spread_of_outcomes().set_index("expected")
    assert spread["mean"].to_numpy() == pytest.approx(spread.index.to_numpy(), rel=0.04)
    assert (spread["std"] / spread["mean"]).is_monotonic_decreasing
    # The paper has about 3 to 20 for an expected 10.
    assert 2 <= spread.loc[10, "low"] <= 5 and 15 <= spread.loc[10, "high"] <= 21
