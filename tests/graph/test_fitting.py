"""Results reach the nodes in full or count as missing."""

import json

import numpy as np
import pytest

import citedyn
from citedyn import CitedynError
from citedyn.api.access import corpus_of
from citedyn.platform.analysis.fitting import fitted
from citedyn.platform.graph.catalog import find_corpus
from citedyn.platform.selection import Selection
from tests.graph.faults import after_query, kill_server, signalled


@pytest.fixture
def corpus(tables, name):
    citedyn.load("table", *tables(200), corpus=name, replace=True)
    return name


def states(corpus):
    return list(citedyn.fits(corpus)["state"])


def test_fit_reports_and_records_itself(corpus, cli):
    result = cli("fit", corpus, "--model", "ccm", "--json")
    assert result["kappa"] > 0 and result["c0"] == 20
    assert set(result["seconds"]) >= {"pull", "train", "placement", "write"}
    text = "MATCH (f:Fit {corpus: $corpus}) RETURN f.kappa AS kappa, f.state AS state"
    assert citedyn.query(text, {"corpus": corpus}).to_numpy().tolist() == [
        [result["kappa"], "complete"]
    ]


def test_a_cutoff_leaves_the_full_fit_alone(corpus):
    citedyn.fit(corpus, "ltcm")
    before = citedyn.export(corpus)
    citedyn.fit(corpus, "ltcm", until=2000)
    assert citedyn.export(corpus).equals(before)
    assert states(corpus) == ["complete", "complete"]


def test_an_excluded_publication_keeps_no_value_of_an_earlier_fit(corpus):
    citedyn.fit(corpus, "ltcm")
    citedyn.fit(corpus, "ltcm", exclude=["p00003"])
    table = citedyn.export(corpus)
    assert list(table["id"][table["ltcm_fitness"].isna()]) == ["p00003"]
    assert len(list(find_corpus(corpus).folder.glob("ltcm-*"))) == 1


@pytest.mark.parametrize(
    ("query", "signal"), [("store/record", "SIGINT"), ("store/write_embeddings", "SIGKILL")]
)
def test_an_interrupted_write_back_resumes_without_training(corpus, query, signal):
    citedyn.fit(corpus, "ccm", seed=1)
    done = signalled(query, signal, "fit", corpus, "--model", "ccm")
    assert done.returncode != 0 and "Traceback" not in done.stderr
    assert states(corpus) == ["writing"]
    assert "ccm_fitness" not in citedyn.export(corpus)
    with pytest.raises(CitedynError, match="no finished"):
        citedyn.similar(corpus, "p00020")
    result = citedyn.fit(corpus, "ccm")
    assert (result["resumed"], result["seconds"]["train"]) == (True, 0)
    assert states(corpus) == ["complete"] and len(citedyn.similar(corpus, "p00020")) == 10


def test_a_server_killed_during_a_fit_or_statistics_leaves_them_unfinished(corpus):
    citedyn.fit(corpus, "ltcm")  # so that the next record is that of a result
    with after_query("store/record", kill_server), pytest.raises(CitedynError, match="again"):
        citedyn.fit(corpus, "ltcm")
    assert states(corpus) == ["writing"]
    with after_query("store/record", kill_server), pytest.raises(CitedynError, match="again"):
        citedyn.stats(corpus)
    assert not {"beauty", "ltcm_mu"} & set(citedyn.export(corpus))
    assert citedyn.fit(corpus, "ltcm")["resumed"]
    citedyn.stats(corpus)
    assert {"beauty", "ltcm_mu"} <= set(citedyn.export(corpus))


def test_interrupted_statistics_count_as_missing(corpus):
    citedyn.stats(corpus)
    assert "Interrupted" in signalled("store/record", "SIGINT", "stats", corpus).stderr
    with pytest.raises(CitedynError, match="citedyn stats"):
        citedyn.top(corpus, "beauty")


def test_a_replaced_corpus_shows_no_older_fit(corpus, tables):
    citedyn.fit(corpus, "ltcm")
    folder = find_corpus(corpus).folder
    citedyn.load("table", *tables(60), corpus=corpus, replace=True)
    assert citedyn.fits(corpus).empty and not folder.exists()
    assert "ltcm_mu" not in citedyn.show(corpus, "p00001")


def test_a_damaged_model_file_is_fitted_again_and_a_newer_one_is_kept(corpus):
    citedyn.fit(corpus, "ltcm")
    pulled = Selection.of(corpus_of(corpus))
    original = fitted(pulled, "ltcm").model
    (path,) = find_corpus(corpus).folder.glob("ltcm-*")
    path.write_bytes(path.read_bytes()[:500])
    with pytest.warns(match=f"{path.name} is damaged"):
        again = fitted(pulled, "ltcm").model
    assert np.array_equal(again.arrays["ltcm_mu"], original.arrays["ltcm_mu"])

    np.savez(path, **{"header.json": np.array(json.dumps({"format": 99}))})
    with pytest.raises(CitedynError, match="Upgrade citedyn"):
        fitted(pulled, "ltcm")


def test_a_cutoff_before_any_citation_is_explained(corpus):
    with pytest.raises(CitedynError, match="no citations"):
        citedyn.fit(corpus, "pam", until=1900)


def test_an_edit_outdates_results(corpus):
    citedyn.fit(corpus, "ltcm")
    edit = "MATCH (p:Publication {corpus: $corpus, id: 'p00003'}) DETACH DELETE p"
    citedyn.query(edit, {"corpus": corpus}, write=True)
    assert (states(corpus), find_corpus(corpus).record["publications"]) == (["outdated"], 199)
    assert "ltcm_mu" not in citedyn.export(corpus)
