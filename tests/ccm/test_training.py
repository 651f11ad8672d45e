"""Fitting: known values, real corpora, odd corpora, blocks, checkpoints and memory."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import load_npz
from scipy.stats import spearmanr
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.ccm import CASES, Split
from benchmarks.corpora import DATA, read_corpus
from benchmarks.generated import generate
from citedyn import CitedynError
from citedyn.platform.models.ccm import CCM, backup
from citedyn.platform.models.ccm import placement as placing
from citedyn.platform.models.ccm.calibration import Calibration
from citedyn.platform.models.ccm.checkpoint import Checkpoints
from citedyn.platform.models.ccm.plan import GB, Job, Plan
from citedyn.platform.models.ccm.table import Table
from citedyn.platform.models.ccm.tensors import NetworkTensors
from citedyn.platform.models.ranks import ALONE
from citedyn.platform.network import Network, Volumes
from tests.data import needs_data

CPU = torch.device("cpu")
SMALL = generate(1500, 12_000)


def volumes(publications, references, years=20):
    return Volumes(
        np.arange(publications) * years // publications, np.full(publications, references)
    )


def vectors(model):
    return model.arrays["ccm_embedding"]


@pytest.fixture
def no_placement(monkeypatch):
    monkeypatch.setattr(CCM, "fit_placement", lambda self, network: None)


def test_noise_and_exposure_on_paper():
    # Weights c + 2 are (2, 2) in year 1, and (3, 2, 2) in year 2, which makes two citations.
    tensors = NetworkTensors(Network.from_edges([1, 1, 2], [1, 2, 2], [0, 0, 1]), 2, CPU)
    assert tensors.exposure().tolist() == pytest.approx([1 / 2 + 6 / 7, 1 / 2 + 4 / 7, 4 / 7])
    evenly = (torch.arange(7, dtype=torch.float64) + 0.5) / 7
    assert tensors.draw_cited(torch.ones(7, dtype=torch.int64), evenly).bincount().tolist() == [
        3,
        2,
        2,
    ]


def test_a_running_sum_that_falls_by_a_rounding_draws_a_real_citer():
    tensors = NetworkTensors(Network.from_edges([1, 1, 2, 3], [1], [0]), 2, CPU)
    tensors._attention[3] += 1e-16
    assert tensors.draw_citers(torch.tensor([2]), torch.zeros(1, dtype=torch.float64)) < 4


def test_calibration_finds_kappa_from_the_true_positions(device):
    """To 5%, from an eighth of the candidates; with one reference each, eq. 5 holds as it is."""
    true = CCM(dimensions=8, device=device)
    network = true.grow(volumes(16_000, 1), kappa=13, **{"lambda": 10})
    plan = true.plan(network.size, network.citation_count)
    table, tensors = Table(plan, ALONE), NetworkTensors(network, true.c0, plan.store)
    table.rows[: network.size] = torch.as_tensor(vectors(true))
    held = torch.arange(0, network.citation_count, 4, device=device)
    calibration = Calibration(tensors, held, table, plan, np.random.default_rng(0))
    log_fitness = torch.as_tensor(true.arrays["ccm_fitness"], device=device).log()
    assert calibration.score(log_fitness, None, 3).kappa == pytest.approx(13, rel=0.05)


@pytest.mark.parametrize(("dimensions", "concentration"), [(128, 50), (128, 600), (3, 100)])
def test_placement_is_recovered_from_the_true_positions(dimensions, concentration, device):
    """Lambda to 10% and the recency to 25%. The paper's estimator gives 98 for this 50."""
    for placement, name in (("uniform", "lambda"), ("recent", "lambda_recent")):
        model = CCM(dimensions=dimensions, placement=placement, device=device)
        network = model.grow(volumes(1500, 2), recency=3, **{"lambda": concentration})
        model.fit_placement(network)
        assert model.parameters[name] == pytest.approx(concentration, rel=0.1)
    assert model.parameters["recency"] == pytest.approx(3, rel=0.25)


def test_a_fit_recovers_a_simulated_corpus(device):
    """From citations alone: kappa and lambda to 30%, similarities and fitness by correlation."""
    true = CCM(dimensions=8, placement="uniform", device=device)
    network = true.grow(volumes(6000, 20), kappa=7, fitness_sigma=0.5, **{"lambda": 20})
    model = CCM(dimensions=8, steps=30, device=device).fit(network)
    assert model.parameters["kappa"] == pytest.approx(7, rel=0.3)
    assert model.parameters["lambda"] == pytest.approx(20, rel=0.3)
    cosines = [(u[::20] @ u[1::20].T).ravel() for u in map(vectors, (true, model))]
    assert np.corrcoef(cosines)[0, 1] > 0.88
    fitness = [np.log(m.arrays["ccm_fitness"][:3000]) for m in (true, model)]
    assert np.corrcoef(fitness)[0, 1] > 0.78


def test_the_aging_variant_recovers_its_curve(device, no_placement):
    true = CCM(dimensions=8, aging=True, fitness=False, placement="uniform", device=device)
    network = true.grow(volumes(4000, 12), kappa=5, mu=1.2, sigma=0.8, **{"lambda": 20})
    model = replace(true).fit(network)
    assert model.parameters["mu"] == pytest.approx(1.2, abs=0.05)
    assert model.parameters["sigma"] == pytest.approx(0.8, abs=0.05)
    assert (model.arrays["ccm_fitness"] == 1).all()


@needs_data
def test_the_authors_sample_separates_into_its_true_groups(no_placement):
    table = pd.read_csv(DATA / "samples/ccm/paper_table.csv")
    citing, cited = load_npz(DATA / "samples/ccm/citation_net.npz").nonzero()
    model = CCM().fit(Network.from_edges(table["year"], citing, cited))
    found, groups = vectors(model), table["group"]
    assert (
        KNeighborsClassifier(10).fit(found[::2], groups[::2]).score(found[1::2], groups[1::2])
        > 0.99
    )
    assert RidgeClassifier().fit(found[::2], groups[::2]).score(found[1::2], groups[1::2]) > 0.99
    assert spearmanr(table["eta"], model.arrays["ccm_fitness"]).statistic > 0.4


@needs_data
@pytest.mark.parametrize("name", CASES)
@pytest.mark.slow
def test_held_out_likelihood_on_the_real_corpora(name, device, no_placement):
    cutoff, target = CASES[name]
    split = Split.of(read_corpus(name)[0].until(cutoff))
    assert split.likelihood(CCM(device=device).fit(split.train)) > target


def test_the_reported_likelihood_is_that_of_eq_5(no_placement, monkeypatch):
    held = np.arange(0, SMALL.citation_count, 20)
    monkeypatch.setattr(
        "citedyn.platform.models.ccm.training.hold_out", lambda *_: torch.as_tensor(held)
    )
    model = CCM(aging=True, device="cpu", precision="float32").fit(SMALL)
    plainly = Split(SMALL, SMALL.citing[held], SMALL.cited[held]).likelihood(model)
    assert model.parameters["held_out_likelihood"] == pytest.approx(plainly, abs=0.002)


def test_precision_and_blocks_cost_no_likelihood(device, no_placement):
    split = Split.of(SMALL)
    usual, *others = (
        split.likelihood(CCM(device=device, **choice).fit(split.train))
        for choice in ({"precision": "float32"}, {"precision": "bfloat16"}, {"block_rows": 1})
    )
    assert others == pytest.approx([usual, usual], abs=0.04)


def test_citations_kept_on_the_host_give_the_same_fit(gpu, no_placement):
    size, roomy = (SMALL.size, SMALL.citation_count), CCM(device=gpu, dimensions=16, steps=3)
    tight = replace(roomy, memory=(roomy.plan(*size).job.least_bytes + 1) / GB)
    assert (roomy.plan(*size).store.type, tight.plan(*size).store.type) == ("cuda", "cpu")
    split = Split.of(SMALL)
    start, *fits = (
        split.likelihood(model.fit(SMALL)) for model in (replace(roomy, steps=0), roomy, tight)
    )
    assert fits[1] == pytest.approx(fits[0], abs=0.05) and fits[1] > start + 0.1


@pytest.mark.parametrize("in_memory", [2**30, 1_000])
def test_steps_that_harm_are_undone(no_placement, in_memory, monkeypatch, tmp_path):
    monkeypatch.setenv("CITEDYN_HOME", str(tmp_path))
    monkeypatch.setattr(backup, "MOST_BACKUP_BYTES", in_memory)
    start = CCM(steps=0, device="cpu").fit(SMALL)
    wild = CCM(steps=1, step_length=50, device="cpu").fit(SMALL)
    assert wild.parameters["steps_kept"] == 0
    assert np.array_equal(vectors(wild), vectors(start))
    assert not list(tmp_path.iterdir())


def test_passing_over_far_candidates_leaves_the_placement_as_it_is(monkeypatch):
    model = CCM(steps=0, dimensions=8, device="cpu").fit(SMALL)
    whole = dict(model.parameters)
    monkeypatch.setattr(placing, "_CANDIDATES_AT_ONCE", 64)
    monkeypatch.setattr(placing, "_BUNDLE", 2)
    model.fit_placement(SMALL)
    assert model.parameters == pytest.approx(whole, rel=1e-3)


@settings(max_examples=25)
@given(
    years=st.lists(st.sampled_from([-40, 1990, 1991, 2020]), min_size=2, max_size=12),
    pairs=st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=30),
    aging=st.booleans(),
)
def test_any_tiny_corpus_gets_unit_vectors_and_finite_values(years, pairs, aging):
    network = Network.from_edges(sorted(years), *(np.array([(1, 0), *pairs]).T % len(years)))
    model = CCM(dimensions=3, steps=3, aging=aging).fit(network)
    assert np.linalg.norm(vectors(model), axis=1) == pytest.approx(1, abs=1e-5)
    assert np.isfinite(np.log(model.arrays["ccm_fitness"])).all()
    assert np.isfinite([value for value in model.parameters.values() if value is not None]).all()
    assert np.array_equal(model.regrow(network).references, network.references)


def test_a_corpus_in_which_all_cite_each_other_is_fitted(device):
    network = Network.from_edges([2000] * 16, *np.indices((16, 16)).reshape(2, -1))
    model = CCM(dimensions=3, device=device).fit(network)
    assert np.linalg.norm(vectors(model), axis=1) == pytest.approx(1, abs=1e-5)


def interrupted(folder, monkeypatch, **choices):
    """Fit until the first checkpoint is written."""
    save = Checkpoints.save

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoints, "save", save_and_stop)
        CCM(checkpoints=folder, checkpoint_seconds=0, device="cpu", **choices).fit(SMALL)


@pytest.mark.parametrize("aging", [False, True])
def test_a_resumed_fit_equals_an_unbroken_one(aging, tmp_path, monkeypatch, capsys, no_placement):
    interrupted(tmp_path, monkeypatch, aging=aging)
    resumed = CCM(checkpoints=tmp_path, device="cpu", aging=aging).fit(SMALL)
    assert "Resuming" in capsys.readouterr().err and not list(tmp_path.iterdir())
    unbroken = CCM(device="cpu", aging=aging).fit(SMALL)
    assert np.array_equal(vectors(resumed), vectors(unbroken))
    assert resumed.parameters == unbroken.parameters


def test_foreign_and_damaged_checkpoints_are_not_used(tmp_path, monkeypatch, capsys, no_placement):
    interrupted(tmp_path, monkeypatch)
    CCM(checkpoints=tmp_path, device="cpu", seed=1).fit(SMALL)
    CCM(checkpoints=tmp_path, device="cpu").fit(SMALL.until(2020))
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:999])
    CCM(checkpoints=tmp_path, device="cpu").fit(SMALL)
    notices = capsys.readouterr().err
    assert "Resuming" not in notices and f"{path} is damaged" in notices


def test_a_job_that_cannot_fit_is_refused_with_a_setting_that_does():
    size = 2_000_000, 15_000_000
    with pytest.raises(CitedynError, match=r"needs \d\.\d\d GB on cpu, and 2.00 GB") as refusal:
        CCM(device="cpu", memory=2).plan(*size)
    dimensions = int(re.search(r"--dimensions (\d+)", str(refusal.value))[1])
    CCM(device="cpu", memory=2, dimensions=dimensions).plan(*size)
    with pytest.raises(CitedynError, match="needs"):
        CCM(device="cpu", memory=2, dimensions=dimensions + 1).plan(*size)
    with pytest.raises(CitedynError, match="Free some memory"):
        CCM(memory=0.001).fit(SMALL)
    with pytest.raises(CitedynError, match="Simulating 100 publications"):
        CCM(memory=0.001).grow(volumes(100, 2))


def test_a_small_gpu_keeps_the_citations_on_the_host():
    gpu, patents = torch.device("cuda"), Job(7_400_000, 97_000_000, 128, device_type="cuda")
    assert Plan.of(patents, gpu, "float32", 16 * GB, 64 * GB).store == gpu
    assert Plan.of(patents, gpu, "float32", 8 * GB, 64 * GB).store == CPU
    with pytest.raises(CitedynError, match="of the host's memory"):
        Plan.of(patents, gpu, "float32", 8 * GB, 4 * GB)


@pytest.mark.parametrize(
    "wrong",
    [{"dimensions": 2}, {"c0": 0}, {"c0": float("nan")}, {"steps": -1}, {"precision": "half"}],
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(CitedynError, match=f"{next(iter(wrong))} of ccm must be"):
        CCM(**wrong)
