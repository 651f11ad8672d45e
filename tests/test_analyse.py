"""From files to findings in one command."""

import shlex

import pandas as pd
import pytest

import citedyn
from benchmarks.corpora import DATA
from citedyn import CitedynError
from citedyn.platform.graph.managed.server import ManagedServer
from citedyn.platform.graph.store import connect
from tests.data import needs_data

pytestmark = pytest.mark.server


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "My Tiny Study"
    folder.mkdir()
    (folder / "papers.csv").write_text("id,year,title\na,2000,First\nb,2001,Second\nc,2002,Third\n")
    (folder / "measures.csv").write_text("citing,cited\nb,a\nc,a\nc,b\n")
    return folder / "papers.csv", folder / "measures.csv"


@needs_data
def test_an_export_becomes_findings_a_report_and_a_stored_corpus(cli, tmp_path):
    export = DATA / "exports/wos/bit-pattern.txt.xz"
    printed = cli("analyse", export, "--corpus", "analysed", "--replace", "--out", tmp_path / "out")
    for heading in ("Most cited outside", "Likely to be cited most in 5 years", "Try next:"):
        assert heading in printed
    assert "Skipped" not in printed and "<svg" in (tmp_path / "out/report.html").read_text("utf-8")

    (row,) = citedyn.corpora().query("name == 'analysed'").to_dict("records")
    assert (row["origin"], row["publications"], row["stats"], row["fits"]) == (
        "wos",
        500,
        True,
        ["ccm"],
    )
    measures, forecast = (pd.read_csv(tmp_path / f"out/{n}.csv") for n in ("measures", "forecast"))
    leader = measures["id"][measures["citations"].idxmax()]
    saved = citedyn.saved_forecast("analysed", leader)
    assert list(saved["total_median"]) == list(forecast.query("id == @leader")["total_median"])
    for line in printed.partition("Try next:")[2].strip().splitlines()[1:-1]:
        assert cli(*shlex.split(line)[1:])


def test_a_tiny_corpus_skips_steps_with_reasons_and_replaces_nothing(tiny, cli):
    first = citedyn.analyse(*tiny)
    assert first["corpus"].startswith("my-tiny-study") and first["most_cited"].at[0, "id"] == "a"
    assert set(first["files"]) == {"report", "measures"} and citedyn.fits(first["corpus"]).empty
    assert set(first["skipped"]) == {"fit", "forecast"} and "there are 3" in first["skipped"]["fit"]
    printed = cli("analyse", *tiny)
    assert "Skipped the forecast. It needs 100 citations" in printed
    assert f"{first['corpus']} (" not in printed and "similar" not in printed

    with pytest.raises(CitedynError, match="exists already"):
        citedyn.analyse(*tiny, corpus=first["corpus"])
    with pytest.raises(CitedynError, match=r"would replace .*measures\.csv"):
        citedyn.analyse(*tiny, out=tiny[0].parent)
    assert citedyn.analyse(*tiny, replace=True)["corpus"] == "my-tiny-study"
    assert "\n\nMost cited\n" in printed


def test_a_bad_request_is_refused_before_any_work(tiny, capsys):
    with pytest.raises(CitedynError, match="Give the files to analyse"):
        citedyn.analyse()
    with pytest.raises(CitedynError, match="Give the files to read"):
        citedyn.read()
    with pytest.raises(CitedynError, match=r"papers\.csv is a file"):
        citedyn.analyse(*tiny, out=tiny[0] / "results")
    assert "Reading" not in capsys.readouterr().err


def test_a_late_failure_can_be_run_again_but_later_work_is_kept(tiny, name, monkeypatch):
    def fail(*arguments):
        raise MemoryError

    monkeypatch.setattr("citedyn.api.analysing._write", fail)
    for is_first in (True, False):
        with pytest.raises(MemoryError):
            citedyn.analyse(*tiny, corpus=name, replace=is_first)
    retitle = "MATCH (p:Publication {corpus: $name, id: 'a'}) SET p.title = $title"
    connect().write(retitle, name=name, title="As another client would")
    with pytest.raises(CitedynError, match="exists already"):
        citedyn.analyse(*tiny, corpus=name)
    connect().write(retitle, name=name, title="First")
    citedyn.stats(name)
    with pytest.raises(CitedynError, match="exists already"):
        citedyn.analyse(*tiny, corpus=name)


def test_findings_come_in_steps_and_a_failed_analysis_replaces_nothing(tiny, load_graph, name):
    load_graph(name, {"old": 2000, "older": 1999}, [("old", "older")])

    def fail(found):
        raise MemoryError

    with pytest.raises(MemoryError):
        citedyn.analyse(*tiny, corpus=name, replace=True, on_findings=fail)
    assert list(citedyn.export(name)["id"]) == ["older", "old"]
    states = citedyn.query("MATCH (c:Corpus {name: $name}) RETURN c.state", {"name": name})
    assert states.to_numpy().tolist() == [["ready"]]

    steps = []
    citedyn.analyse(*tiny, corpus=name, replace=True, on_findings=lambda f: steps.append(set(f)))
    assert "most_cited" in steps[0] and steps[1] - steps[0] >= {"prospects"}
    assert list(citedyn.top(name, "pagerank")["id"]) == ["a", "b", "c"]


def test_a_server_whose_start_is_interrupted_is_told_to_stop(tmp_path, monkeypatch):
    server = ManagedServer(tmp_path)
    started = []

    def interrupt(process):
        started.append(process)
        raise KeyboardInterrupt

    monkeypatch.setattr(server, "_await_start", interrupt)
    with pytest.raises(KeyboardInterrupt):
        server.start()
    is_told = not server.installation.run_file.exists()
    server.stop(patience=0)
    started[0].wait()
    assert is_told
