import json
import shutil
from dataclasses import replace
from functools import partial

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics import average_precision_score

import citedyn
from citedyn.platform.tracing.evaluation import held_out_scores, labelled_papers
from citedyn.platform.tracing.labels import average_precision, complete_labels, official_vector
from citedyn.platform.tracing.pst.release import Release
from citedyn.platform.tracing.rankers import RANKER_NAMES, factorisation, ranker_class
from citedyn.platform.tracing.rankers.base import assign_folds
from citedyn.platform.tracing.rankers.listwise import fit_listwise
from citedyn.platform.tracing.rankers.storage import load_ranker, save_ranker, shipped_ranker
from citedyn.platform.tracing.rankers.trees import grow_trees, leaf_values
from tests.data import needs_data
from tests.tracing.papers import ARCHIVE, BODY, ENTRIES, parsed, write_json, write_release


@pytest.fixture(scope="module")
def text_model(tmp_path_factory):
    """A tiny BERT in a folder, so that the test needs no download."""
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("bert")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "inspired", "others", "@", "1", "4"]
    (folder / "vocab.txt").write_text("\n".join(words))
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes)
    transformers.set_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(
    params=[pytest.param(n, marks=pytest.mark.slow) if n == "encoder" else n for n in RANKER_NAMES]
)
def new_ranker(request):
    settings = {}
    if request.param == "encoder":
        folder = request.getfixturevalue("text_model")
        settings = {"text_model": folder, "learning_rate": 0.02, "epochs": 4, "tokens": 32}
    return partial(ranker_class(request.param), device="cpu", **settings)


def test_scrambling_the_labels_of_the_scored_papers_changes_no_score(new_ranker, release, tmp_path):
    documents, labels = labelled_papers(Release([release]))
    scored = np.flatnonzero(assign_folds(len(documents), 2, seed=0) == 0)
    names = {documents[at].name for at in scored}

    copy = shutil.copytree(release, tmp_path / "PST")
    records = json.loads((copy / "paper_source_trace_train_ans.json").read_text())
    for record in (record for record in records if record["_id"] in names):
        document = next(d for d in documents if d.name == record["_id"])
        wrong = next(e for e in document.entries if e.title != record["refs_trace"][0]["title"])
        record["refs_trace"] = [{"_id": "x", "title": wrong.title, "referenced_serial_number": 0}]
        record |= {"notes": wrong.title, "references": ["x"]}
    write_json(copy, "paper_source_trace_train_ans", records)
    again, scrambled = labelled_papers(Release([copy]))

    before = held_out_scores(new_ranker, documents, labels, folds=2)
    after = held_out_scores(new_ranker, again, scrambled, folds=2)
    for at in scored:
        assert (labels[at] != scrambled[at]).any()
        np.testing.assert_array_equal(before[at], after[at])


def test_a_saved_ranker_gives_the_same_scores_from_0_to_1(new_ranker, release, tmp_path):
    documents, labels = labelled_papers(Release([release]))
    ranker = new_ranker().fit(documents[:24], labels[:24])
    save_ranker(ranker, tmp_path / "ranker.npz")
    scores = ranker.score(documents[24:])
    np.testing.assert_array_equal(
        scores, load_ranker(tmp_path / "ranker.npz").score(documents[24:])
    )
    assert np.shape(scores) == (6, 8)
    assert 0 <= np.min(scores) < np.max(scores) <= 1
    if ranker.name not in ("line", "prone", "netsmf", "ccm"):  # the planted signal is in the text
        assert np.mean(list(map(average_precision, labels[24:], scores))) == 1


@pytest.mark.parametrize("method", [factorisation.line, factorisation.netsmf, factorisation.prone])
def test_embeddings_recover_planted_communities(method):
    graph = nx.planted_partition_graph(3, 40, 0.4, 0.01, seed=0)
    vectors = method(nx.to_scipy_sparse_array(graph, dtype=np.float32), 3, 0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    nearest = np.argmax(vectors @ vectors.T - 2 * np.eye(120), axis=1)
    assert np.mean(nearest // 40 == np.arange(120) // 40) > 0.95


def test_the_listwise_model_recovers_known_weights():
    random = np.random.default_rng(0)
    design, weights = random.normal(size=(3000, 5, 2)), np.array([1.5, -0.5])
    chosen = np.argmax(design @ weights + random.gumbel(size=(3000, 5)), axis=1)
    truth, paper = (np.arange(5) == chosen[:, None]).ravel(), np.repeat(np.arange(3000), 5)
    fitted = fit_listwise(csr_array(design.reshape(-1, 2)), truth, paper, np.ones(2))
    np.testing.assert_allclose(fitted, weights, atol=0.08)


def test_trees_as_arrays_predict_what_lightgbm_does():
    import lightgbm

    table = np.random.default_rng(0).normal(size=(300, 4))
    truth, settings = table[:, 0] * table[:, 1] > 0, {"objective": "binary", "verbose": -1}
    booster = lightgbm.train(settings | {"num_threads": 1}, lightgbm.Dataset(table, truth), 10)
    ours = leaf_values(grow_trees(table, truth, 10, 0, **settings), table).sum(axis=1)
    np.testing.assert_allclose(ours, booster.predict(table, raw_score=True))


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 4)), max_size=12))
def test_average_precision_is_scikit_learns(rows):
    labels, scores = map(np.array, zip((True, 2), (False, 2), *rows, strict=True))
    assert average_precision(labels, scores) == pytest.approx(
        average_precision_score(labels, scores)
    )


def test_a_preprint_counts_only_under_complete_labels():
    document = parsed(BODY, ENTRIES)
    labels = complete_labels(document, ["ATTENTION NETWORK FOR DOCUMENTS.", "A corpus of old news"])
    assert labels.tolist() == [False, True, True]
    assert official_vector(document, labels).tolist() == [False, False, True]
    assert len(official_vector(parsed(BODY, ENTRIES[:2]), np.ones(2))) == 1


def test_the_default_does_not_see_which_kind_of_title_an_entry_has():
    document = parsed(BODY, ENTRIES)
    flipped = [
        e._replace(analytic=not e.analytic, venue="X" * e.analytic) for e in document.entries
    ]
    first, second = shipped_ranker().score([document, replace(document, entries=flipped)])
    np.testing.assert_allclose(first, second, rtol=1e-12)


def test_train_evaluate_and_submit(cli, release, paper, tmp_path):
    model, out = tmp_path / "forest.npz", tmp_path / "submission.json"
    trained = cli("tracer", "train", release, "--ranker", "forest", "--out", model, "--json")
    assert (trained["papers"], trained["sources"]) == (30, 30)
    assert cli("trace", paper, "--model", model, "--json")[0]["entry"] == "b1"

    (row,) = cli("tracer", "evaluate", release, "--ranker", "rule", "--json")
    assert row["complete"] == row["official"] == 1

    cli("tracer", "submit", release, "--split", "test", "--model", model, "--out", out)
    submission = json.loads(out.read_text())
    assert {name: (len(s), s[2]) for name, s in submission.items()} == {
        "p30": (7, 0),
        "p31": (7, 0),
    }


def test_wrong_requests_name_the_remedy(release, paper, tmp_path):
    with pytest.raises(citedyn.CitedynError, match="Choose from default"):
        citedyn.evaluate_tracer(release, rankers=["bert"])
    with pytest.raises(citedyn.CitedynError, match="--text-model is no setting of default"):
        citedyn.train_tracer(release, out=tmp_path / "x.npz", text_model="bert")
    with pytest.raises(citedyn.CitedynError, match="--split test or train"):
        citedyn.submit_tracer(release, out=tmp_path / "x.json")
    with pytest.raises(citedyn.CitedynError, match="not a ranker"):
        citedyn.trace(paper, model=paper)


@pytest.mark.slow
@needs_data
def test_the_submission_has_the_lengths_of_the_example(tmp_path):
    release = Release([ARCHIVE])
    lengths = release.examples["valid"]
    citedyn.submit_tracer(ARCHIVE, out=tmp_path / "valid.json")
    submission = json.loads((tmp_path / "valid.json").read_text())
    assert {name: len(scores) for name, scores in submission.items()} == lengths
    # They follow from the TEI alone, with no padding or cutting.
    documents = release.documents(lengths, with_text=False)
    assert {d.name: len(official_vector(d, np.ones(len(d.entries)))) for d in documents} == lengths


@pytest.mark.slow
@needs_data
def test_the_shipped_weights_fit_todays_features():
    """A change to the features without new weights would ruin the fit to the training papers."""
    documents, labels = (part[::6] for part in labelled_papers(Release([ARCHIVE])))
    scores = shipped_ranker().score(documents)
    # Held out, these papers get 0.44; weights that have seen them must do better.
    assert np.mean(list(map(average_precision, labels, scores))) > 0.48
    assert np.concatenate(scores).sum() == pytest.approx(np.concatenate(labels).sum(), rel=0.2)


def test_the_planted_features_carry_the_forest(tmp_path, cli):
    """Only mentions and signal words tell a source there, and all papers have eight entries."""
    release = write_release(tmp_path, papers=120)  # enough sources to fill a leaf
    rows = cli("tracer", "features", release, "--folds", 2, "--json")
    rows = {row["feature"]: row for row in rows}
    assert sum(row["weight"] for row in rows.values()) == pytest.approx(1)
    assert (rows["entries"]["weight"], rows["entries"]["loss"]) == (0, 0)
    assert rows["shared_authors"]["weight"] == 0 and rows["citations"]["published"] == 0.48
    planted = ("mentions", "share_of_mentions", "near_signal_words", "in_introduction")
    assert sum(rows[name]["weight"] for name in planted) > 0.9
