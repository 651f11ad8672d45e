"""A corpus appears whole or not at all, and nobody else's data is touched."""

import signal
import subprocess
import sys

import numpy as np
import pytest

import citedyn
from citedyn import CitedynError
from citedyn.platform.graph.catalog import find_corpus, hold_corpus
from citedyn.platform.graph.pull import unpack
from citedyn.platform.selection import Selection
from tests.graph.faults import after_query, kill_server, signalled
from tests.graph.looking import by_driver


def visible(name):
    """The nodes and edges that a user's own Cypher sees."""
    text = """MATCH (p:Publication {corpus: $name})
              RETURN count(p) AS nodes, sum(COUNT { (p)-[:CITES]->() }) AS edges"""
    return tuple(citedyn.query(text, {"name": name}).iloc[0])


def strays():
    text = """MATCH (n:!Publication) WHERE any(l IN labels(n) WHERE l STARTS WITH 'Corpus_')
              RETURN count(n) AS n"""
    return citedyn.query(text).at[0, "n"]


OLD, NEW = (40, 90), (60, 150)


@pytest.mark.parametrize(
    ("query", "stop", "expected"),
    [
        ("store/create_publications", "SIGKILL", OLD),
        ("store/create_citations", "SIGINT", OLD),
        ("store/swap", "SIGKILL", NEW),
        ("store/hide", "SIGKILL", NEW),
        ("store/reveal", "SIGINT", NEW),
        ("store/ready", "SIGKILL", NEW),
    ],
)
def test_a_killed_replace_leaves_one_whole_corpus(tables, name, query, stop, expected):
    citedyn.load("table", *tables(40), corpus=name, replace=True)
    done = signalled(query, stop, "load", "table", *tables(60), "--corpus", name, "--replace")
    assert done.returncode != 0 and "Traceback" not in done.stderr
    assert stop == "SIGKILL" or "Interrupted" in done.stderr
    assert (visible(name), strays()) == (expected, 0)
    assert find_corpus(name).record["publications"] == expected[0]


def test_a_killed_first_load_shows_nothing_and_can_be_repeated(tables, name):
    signalled("store/create_citations", "SIGKILL", "load", "table", *tables(40), "--corpus", name)
    assert name not in set(citedyn.corpora()["name"])
    citedyn.load("table", *tables(40), corpus=name)
    assert visible(name) == OLD
    citedyn.drop(name)
    assert (visible(name), strays()) == ((0, 0), 0)


def test_a_killed_server_loses_no_corpus(tables, name):
    citedyn.load("table", *tables(40), corpus=name, replace=True)
    with (
        after_query("store/create_publications", kill_server),
        pytest.raises(CitedynError, match="run the same command again"),
    ):
        citedyn.load("table", *tables(60), corpus=name, replace=True)
    assert visible(name) == OLD
    citedyn.load("table", *tables(60), corpus=name, replace=True)
    assert (visible(name), strays()) == (NEW, 0)


def test_a_load_in_progress_is_invisible(tables, name):
    citedyn.load("table", *tables(40), corpus=name, replace=True)
    command = [sys.executable, "-m", "citedyn", "query", "--json"]
    seen = []

    def look():
        text = f"MATCH (p:Publication {{corpus: '{name}'}}) RETURN count(p) AS n"
        seen.append(subprocess.check_output([*command, text], text=True))

    with after_query("store/create_citations", look):
        citedyn.load("table", *tables(60), corpus=name, replace=True)
    assert (seen, visible(name)) == (['[{"n": 40}]\n'], NEW)


def test_an_existing_name_needs_replace(tables, name):
    citedyn.load("table", *tables(40), corpus=name, replace=True)
    with pytest.raises(CitedynError, match="--replace"):
        citedyn.load("table", *tables(60), corpus=name)
    assert visible(name) == OLD


def test_a_second_writer_waits_for_the_first(tables, name):
    citedyn.load("table", *tables(40), corpus=name, replace=True)
    arguments = ["load", "table", *tables(60), "--corpus", name, "--replace"]
    with hold_corpus(name):
        second = subprocess.Popen(
            [sys.executable, "-m", "citedyn", *arguments], stderr=subprocess.PIPE, text=True
        )
        assert "Waiting for another citedyn command" in second.stderr.readline()
        assert visible(name) == OLD
    second.communicate()
    assert (second.returncode, visible(name)) == (0, NEW)


def test_a_users_own_nodes_are_never_shown_or_changed(tables, name):
    citedyn.load("table", *tables(40), corpus=name, replace=True)
    theirs = """
        MATCH (ours:Publication {corpus: $name, id: 'p00001'})
        CREATE (p:Publication:Paper {corpus: $name, id: 'p00001', year: 2000, mine: true}),
               (p)-[:CITES]->(ours), (ours)-[:CITES]->(p),
               (:Corpus {name: $name, state: 'loading', mine: true}),
               (:Fit {corpus: $name, mine: true})"""
    snapshot = "MATCH (n {mine: true}) RETURN labels(n) AS labels, n ORDER BY labels"
    before = citedyn.show(name, "p00001")
    citedyn.query(theirs, {"name": name}, write=True)
    try:
        original = citedyn.query(snapshot)
        assert citedyn.show(name, "p00001").equals(before)
        assert len(citedyn.export(name, citations=True)) == 90
        citedyn.stats(name)
        assert citedyn.show(name, "p00001").at[0, "citations"] == before.at[0, "citations"]
        assert citedyn.export(name)["citations"].sum() == 90
        citedyn.fit(name, "ltcm")
        citedyn.load("table", *tables(60), corpus=name, replace=True)
        citedyn.drop(name)
        assert len(original) == 3 and citedyn.query(snapshot).equals(original)
    finally:
        by_driver("MATCH (n {mine: true}) DETACH DELETE n")


def test_a_newer_store_format_is_refused(tables, name):
    citedyn.load("table", *tables(40), corpus=name, replace=True)
    store = find_corpus(name).store
    change = "MATCH (c:Citedyn:Corpus {name: $name}) SET c.format = c.format + $step"
    store.write(change, name=name, step=1)
    try:
        with pytest.raises(CitedynError, match="Upgrade citedyn"):
            citedyn.drop(name)
    finally:
        store.write(change, name=name, step=-1)
    assert visible(name) == OLD


def test_pull_orders_by_time_and_leaves_out_what_has_no_place_in_it(load_graph, name):
    years = {"late": 2001, "b": 2000, "a": 2000, "undated": None, "artefact": 1999}
    edges = [("late", "b"), ("b", "a"), ("a", "late"), ("undated", "a"), ("late", "artefact")]
    pulled = Selection.of(citedyn.pull(load_graph(name, years, edges)), exclude=["artefact"])
    assert list(pulled.describe()["id"]) == ["a", "b", "late"]
    assert (list(pulled.network.citing), list(pulled.network.cited)) == ([1, 2], [0, 1])
    assert len(pulled.corpus) == 5


def test_edge_packing_is_exact_for_large_ids():
    packed = citedyn.query("RETURN 19999 * 1099511627776 + 34359738367 AS pair")["pair"]
    assert [int(part[0]) for part in unpack(np.asarray(packed))] == [19_999, 2**35 - 1]


def test_a_users_constraint_stops_only_a_load_that_would_break_it(tables, name):
    citedyn.query("CREATE CONSTRAINT theirs FOR (p:Patent) REQUIRE p.id IS UNIQUE", write=True)
    try:
        for size in (60, 40):
            citedyn.load("table", *tables(size), corpus=name, system="patents", replace=True)
        with pytest.raises(CitedynError, match=r"constraint of this database \(theirs\)"):
            citedyn.load("table", *tables(40), corpus="clash", system="patents")
        assert (visible(name), strays()) == (OLD, 0)
    finally:
        by_driver("DROP CONSTRAINT theirs")


def test_ctrl_c_does_not_wait_for_the_server(tables, name):
    citedyn.load("table", *tables(40), corpus=name, replace=True)
    with hold_corpus(name):
        waiting = subprocess.Popen(
            [sys.executable, "-m", "citedyn", "drop", name, "--yes"],
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        waiting.stderr.readline()
        queued = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status"
        while citedyn.query(queued).empty:
            assert waiting.poll() is None
        waiting.send_signal(signal.SIGINT)
        assert waiting.communicate(timeout=60)[1].startswith("Interrupted")
    assert visible(name) == OLD
