"""fit and simulate on stored corpora, alone and under torchrun."""

import json
import subprocess
import sys

import pytest

import citedyn
from citedyn import CitedynError

pytestmark = pytest.mark.server

EDGES = "MATCH (a:Publication {corpus: $corpus})-[:CITES]->(b) RETURN a.id AS a, b.id AS b"


@pytest.fixture(scope="module")
def grown(cli, server):
    options = ("--publications", 600, "--years", 12, "--param", "kappa=15", "--replace", "--json")
    (row,) = cli("simulate", "--save-as", "ccm_grown", *options)
    assert (row["publications"], row["sampling"]) == (600, "exact")
    return row["saved_as"]


def edges(corpus):
    return citedyn.query(EDGES, {"corpus": corpus})


def torchrun(*arguments):
    launch = ("--nproc-per-node=2", "--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0")
    command = [sys.executable, "-m", "torch.distributed.run", *launch, "--local-addr=127.0.0.1"]
    done = subprocess.run(
        [*command, "-m", "citedyn", *map(str, arguments), "--device", "cpu", "--json"],
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_regrown_corpus_keeps_ids_and_reference_counts(grown):
    rows = citedyn.simulate(grown, "pam", runs=2, save_as="ccm_regrown", replace=True)
    assert list(rows["saved_as"]) == ["ccm_regrown-1", "ccm_regrown-2"]
    real, first, second = map(edges, [grown, *rows["saved_as"]])
    assert real.groupby("a").size().equals(first.groupby("a").size())
    assert len(first.merge(second)) < 0.7 * len(first)


def test_counterfactuals_on_the_command_line_keep_the_fit_and_show_the_real_corpus(grown, cli):
    cli("fit", grown, "--dimensions", 8, "--aging", "--exclude", "007")
    changes = ("--no-aging", "--change", "kappa=5", "--change", "growth=2x")
    first, second = cli("simulate", grown, *changes, "--runs", 2, "--json")
    assert (first["seed"], second["seed"], first["real_publications"]) == (0, 1, 599)
    assert "your ccm fit" in first["fit"] and "aging=True" in first["fit"]
    assert first["changes"].startswith("no aging, kappa from")
    table = cli("simulate", grown, *changes, "--save-as", "ccm_changed", "--replace")
    assert [line.split()[0] for line in table.splitlines()[-2:]] == ["real", "ccm"]
    assert len(edges("ccm_changed")) == first["citations"]


def test_a_public_model_takes_a_stored_name_and_its_simulation_can_be_saved(grown):
    before = citedyn.fits(grown)
    simulated = citedyn.Hawkes().fit(grown).simulate(copying=0).corpus
    assert citedyn.fits(grown).equals(before)
    assert citedyn.save(simulated, "ccm_no_copying", replace=True)["citations"] == len(edges(grown))


def test_settings_reach_the_fit_and_then_the_simulation(grown, cli):
    fit = cli("fit", grown, "--dimensions", 8, "--aging", "--no-fitness", "--json")
    assert fit["settings"]["dimensions"] == 8 and fit["sigma"] > 0
    assert set(citedyn.export(grown)["ccm_fitness"]) == {1}
    named = citedyn.simulate(grown, dimensions=8, aging=True, fitness=False, device="cpu")
    assert citedyn.simulate(grown, device="cpu")["mean_age_cited"].equals(named["mean_age_cited"])


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"save_as": "ccm_grown", "replace": True}, "may not replace"),
        ({"corpus": None, "save_as": "ccm_grown"}, "exists already"),
    ],
)
def test_refusals(grown, choice, message):
    with pytest.raises(CitedynError, match=message):
        citedyn.simulate(**{"corpus": grown, **choice})


def test_torchrun_shards_a_fit_and_spreads_runs(grown):
    fit = torchrun("fit", grown, "--seed", 5)
    assert fit["rows_per_process"] < 0.55 * fit["publications"]
    assert len(citedyn.similar(grown, "300")) == 10
    rows = torchrun("simulate", grown, "--runs", 3, "--no-fitness", "--change", "kappa=0.5x")
    spread, changes = [row["mean_age_cited"] for row in rows], {"kappa": "0.5x", "fitness": False}
    alone = citedyn.simulate(grown, runs=3, changes=changes, device="cpu")["mean_age_cited"]
    assert spread == pytest.approx(list(alone), rel=1e-3) and len(set(spread)) == 3
