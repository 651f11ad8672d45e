"""What release 0.1 stored opens whole, and what its manual shows still works."""

import io
import os
import subprocess
import sys
import tarfile

import pandas as pd
import pytest

import citedyn
from citedyn import CitedynError
from citedyn.platform.graph.catalog import find_corpus
from tests.data import needs_data
from tests.graph.looking import assert_same
from tests.manual import RELEASE, follow, further_blocks, git, released_manual, todays_manual

WITH_THE_RELEASE = """
import os, pandas, citedyn
assert citedyn.__file__.startswith(os.getcwd())
citedyn.load("table", "works.csv", "links.csv", corpus="old")
citedyn.load("table", "strays.csv", "links.csv", corpus="strays")
for corpus in ("old", "strays"):
    citedyn.stats(corpus, exclude=["p00003"])
    citedyn.fit(corpus, "ltcm")
citedyn.fit("old", "ccm")
citedyn.fit("old", "hawkes")
citedyn.fit("old", "pam", until=2005)
citedyn.forecast("old", years=2)
citedyn.breakthroughs("old")
answers = citedyn.export("old"), citedyn.saved_forecast("old", "p00020")
pandas.to_pickle(answers, "answers.pickle")
citedyn.db_dump("old.dump")
"""
# Their definitions have been corrected since.
REDEFINED = ("disruption", "awakening_year", "hawkes_")


@pytest.fixture
def release(tmp_path):
    """A folder with the release's own code."""
    if not (archive := git("archive", RELEASE, "citedyn")):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"release 0.1 comes from git history, and this is no clone with commit {RELEASE}")
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(tmp_path / "release", filter="data")
    return tmp_path / "release"


def store_with(release, files):
    works, links = map(pd.read_csv, files)
    works.loc[len(works)] = ["alone", 2000, "Neither cites nor is cited"]
    links.loc[len(links)] = ["p00199", "late"]
    works["authors"] = "Lee, Ann; Zhu, Bo"
    works.to_csv(release / "works.csv", index=False)
    links.to_csv(release / "links.csv", index=False)
    works.loc[works["id"] == "p00050", "year"] = 2020  # a slip, which 0.1 took for the last year
    works.to_csv(release / "strays.csv", index=False)
    environment = {**os.environ, "PYTHONPATH": str(release)}
    subprocess.run(
        [sys.executable, "-c", WITH_THE_RELEASE], cwd=release, env=environment, check=True
    )
    return pd.read_pickle(release / "answers.pickle")


def assert_opens_whole(table, forecast):
    kept = [name for name in table if not name.startswith(REDEFINED)]
    shown = citedyn.export("old")
    assert [name for name in shown if name != "ccm_placed"] == kept
    assert_same(shown[kept], table[kept])
    assert_same(citedyn.saved_forecast("old", "p00020"), forecast)
    states = dict(citedyn.fits("old")[["model", "state"]].to_numpy())
    assert states == dict.fromkeys(("ccm", "ltcm", "pam"), "complete") | {"hawkes": "outdated"}
    for model in ("ccm", "ltcm"):
        notes = citedyn.forecast("old", "p00020", years=1, model=model).attrs["notes"]
        assert f"your {model} fit" in notes[0]
    with pytest.raises(CitedynError, match="citedyn breakthroughs old"):
        citedyn.breakthroughs("old", saved=True)
    near = set(citedyn.similar("old", "p00020", limit=500)["id"])
    assert len(near) > 190 and "alone" not in near
    assert citedyn.coverage("strays")["last_year"] == 2009
    assert {"beauty", "ltcm_mu"} & set(citedyn.export("strays")) == set()


def test_a_store_a_dump_and_models_of_the_release(release, fresh_server, tables):
    answers = store_with(release, tables(200))
    assert_opens_whole(*answers)
    assert find_corpus("old").record["format"] == 1  # reading has changed nothing

    citedyn.coverage("old", automatic=True)
    assert find_corpus("old").record["format"] == 2
    assert_opens_whole(*answers)

    citedyn.drop("old")
    citedyn.db_restore(release / "old.dump", overwrite=True)
    assert_opens_whole(*answers)
    late = pd.DataFrame({"id": ["late"], "year": [2000]})
    links = pd.DataFrame({"citing": ["p00198"], "cited": ["late"]})
    with pytest.warns(match=r"release 0\.1, which did not keep references .*\(1 at its load\)"):
        assert citedyn.load("table", late, links, corpus="old", add=True)["citations_added"] == 1
    assert "beauty" not in citedyn.export("old")
    citedyn.stats("old")
    assert {"beauty", "disruption", "awakening_year"} <= set(citedyn.export("old"))
    written = "MATCH (a:Author {corpus: 'old'})-[:WROTE]->() RETURN a.name AS name, count(*) AS n"
    assert dict(citedyn.query(written).to_numpy()) == {"Lee, Ann": 201, "Zhu, Bo": 201}


@needs_data
def test_the_releases_tutorial_and_cookbook(release, cli, tmp_path, monkeypatch):
    """While today's tutorial starts with the same commands, this run serves both."""
    then, now = released_manual(), todays_manual()
    if further_blocks() is not None:
        then.cookbook.extend(query for query in now.cookbook if query not in then.cookbook)
    follow(then, cli, tmp_path, monkeypatch)
