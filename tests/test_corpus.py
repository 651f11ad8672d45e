"""The public Corpus: its frames, its users' columns, and work without a server."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from pyarrow import csv

import citedyn
from citedyn import CitedynError
from citedyn.files import write_table
from citedyn.loaders.tables.exports import without_apostrophes
from tests.tables import in_memory

# The ids are numbers that differ from the rows', which are in the order 2, 0, 1.
ROWS = [
    {"id": 0, "year": 2001, "title": "<b>Second</b>", "pages": 4},
    {"id": 1, "year": 2002, "title": "Third", "pages": 5},
    {"id": 2, "year": 2000, "title": "First", "pages": 6},
]
EDGES = [(0, 2), (1, 2), (1, 0)]


@pytest.fixture
def corpus():
    return in_memory(ROWS, EDGES, name="<three>")


def column(corpus, name):
    values = corpus.publications.set_index("id")[name].dropna()
    return values.to_dict()


def test_its_frames_are_copies(corpus):
    frame = corpus.publications
    frame["pages"] = 0
    assert column(corpus, "pages") == {"0": 4, "1": 5, "2": 6}
    assert sorted(corpus.citations.to_numpy().tolist()) == [["0", "2"], ["1", "0"], ["1", "2"]]


def test_an_id_may_be_asked_for_twice(corpus):
    assert corpus.find(["1", "none", "1", "2"]).tolist() == [2, -1, 2, 0]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"1": "b", 2: "c"}, {"1": "b", "2": "c"}),
        (pd.Series({"0": 0.5, "2": np.nan}), {"0": 0.5}),
        (pd.Series([7, 8, 9]).rename_axis("id"), {"0": 7, "1": 8, "2": 9}),
        (pd.Series([7, 8, 9]), {"2": 7, "0": 8, "1": 9}),  # as a column of `publications` is
        (pd.Series({"1": "x"}, dtype="category"), {"1": "x"}),
        (np.array([True, False, True]), {"2": True, "0": False, "1": True}),
        ("all", {"0": "all", "1": "all", "2": "all"}),
        ({}, {}),
    ],
)
def test_assign_matches_values_to_works(corpus, values, expected):
    assert column(corpus.assign(mine=values), "mine") == expected
    assert "mine" not in corpus.publications


def test_an_assigned_column_works_as_a_loaded_one_and_results_carry_over(corpus):
    citedyn.stats(corpus, window=1)
    changed = corpus.assign(pages={"0": 1.5, "1": 0.5}, tags=[["a"], ["a", "b"], []])
    assert list(changed.publications)[-2:] == ["pages", "tags"]
    assert citedyn.top(changed, "pages")["id"].tolist() == ["0", "1"]
    assert citedyn.export(changed, where="tags=b")["disruption"].tolist() == [-1]
    citedyn.stats(changed, window=2)
    assert citedyn.export(corpus)["disruption"].count() == 1
    assert citedyn.export(changed)["disruption"].count() == 0


def test_an_assigned_column_is_saved(server, corpus, name):
    changed = corpus.assign(score={"1": 2.0}, tags=[["a"], ["a", "b"], None])
    citedyn.save(changed, name, replace=True)
    assert_frame_equal(citedyn.export(name), citedyn.export(changed))


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"year": 1}, "Use 'user_year'"),
        ({"Beauty": 1}, "Use 'user_Beauty'"),
        ({"PAGES": 1}, "Cannot name a column 'PAGES'"),
        ({"x": [1, 2]}, "2 values of x for 3 publications"),
        ({"x": {"9": 1}}, "no publication with the id '9'"),
        ({"x": {1: 1, "1": 2}}, "the id '1' twice"),
        ({"x": pd.Series([5], [1])}, "may be ids or rows"),
        ({"x": [1, "a", 2]}, "values of one type"),
    ],
)
def test_assign_refuses_what_it_would_have_to_guess(corpus, columns, message):
    with pytest.raises(CitedynError, match=message):
        corpus.assign(**columns)


def test_a_notebook_shows_its_sizes_results_and_first_rows_as_text(corpus):
    citedyn.top(corpus, "beauty")
    shown = corpus._repr_html_()
    assert "&lt;three&gt;: 3 publications and 3 citations" in shown and "Computed: beauty." in shown
    assert "&lt;b&gt;Second" in shown and "<b>" not in shown and "venue" not in shown


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_an_export_loads_again_unchanged(corpus, tmp_path, suffix):
    corpus = corpus.assign(
        whole=[1.0, None, -3.0], huge=[1e300, 2.0, np.inf], text=["'=1", "=1", "''-a"], tis="'tis"
    )
    files = tmp_path / f"works{suffix}", tmp_path / f"links{suffix}"
    citedyn.export(corpus, files[0])
    citedyn.export(corpus, files[1], citations=True)
    assert_frame_equal(citedyn.read(*files).publications, corpus.publications)


@given(st.text("'=+-@a", min_size=1, max_size=4))
def test_no_exported_text_is_a_formula_and_all_comes_back(tmp_path_factory, text):

    path = tmp_path_factory.mktemp("text") / "one.csv"
    write_table(pd.DataFrame({"text": [text]}), path)
    written = csv.read_csv(path)["text"]
    assert written[0].as_py()[0] not in "=+-@"
    assert without_apostrophes(written).to_pylist() == [text]


_START = """
import sys
import pandas as pd
import citedyn
from benchmarks.generated import generate
network = generate(300, 2000)
works = pd.DataFrame({"id": range(300), "year": network.years, "title": "A work", "venue": "V"})
corpus = citedyn.read(works, pd.DataFrame({"citing": network.citing, "cited": network.cited}))
"""

_EVERY_ANALYSIS = """
citedyn.stats(corpus), citedyn.fit(corpus), citedyn.fits(corpus), citedyn.coverage(corpus)
for of_one in "show history neighbours similar cocited coupled sources search".split():
    getattr(citedyn, of_one)(corpus, "250")
for of_all in "top beauties measures export main_path breakthroughs impact_factor".split():
    getattr(citedyn, of_all)(corpus)
citedyn.pattern(corpus, "radius"), citedyn.same_fitness(corpus, "100", "101")
citedyn.timeliness(corpus, by="venue"), citedyn.simulate(corpus, "pam")
citedyn.forecast(corpus, years=2), citedyn.prospects(corpus, years=2)
citedyn.report(corpus, sys.argv[1])
graph = ("neo4j", "graphdatascience", "cjdk", "jgo", "citedyn.platform.graph")
assert not [module for module in sys.modules if module.startswith(graph)]
assert not [command for command in started if "java" in command], started
"""

_WATCH_PROCESSES = """
import sys
started = []
sys.addaudithook(lambda event, args: event == "subprocess.Popen" and started.append(str(args[1])))
"""


def run(script, *arguments, **options):
    command = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
def test_in_memory_nothing_imports_the_driver_or_starts_java(tmp_path):
    run(_WATCH_PROCESSES + _START + _EVERY_ANALYSIS, tmp_path / "report.html")


_NEW_MEASURE = """
import pyarrow as pa
from citedyn.platform.properties import Property
from citedyn.platform.stats.measures.base import Measure

MEASURE = Measure(
    [Property("peak", pa.int64(), "The most citations in one year")],
    lambda measuring: {"peak": measuring.yearly.peak_count},
)
"""

_USES_OF_IT = """
if sys.argv[1:]:
    citedyn.save(corpus, corpus := sys.argv[1], replace=True)
assert "peak" in citedyn.stats(corpus)["written"]
(best,) = citedyn.top(corpus, "peak", limit=1).itertuples()
assert best.peak == citedyn.history(corpus, best.id)["citations"].max() > 1
assert citedyn.show(corpus, best.id)["peak"][0] == citedyn.measures(corpus)["peak"].max()
assert best.id in set(citedyn.export(corpus, where=f"peak>={best.peak}")["id"])
"""


@pytest.mark.parametrize(
    "stored",
    [pytest.param([], marks=pytest.mark.slow), pytest.param(["peaks"], marks=pytest.mark.server)],
)
def test_a_new_measure_needs_its_module_and_one_line(tmp_path, stored):
    root = Path(__file__).parents[1]
    for package in ("citedyn", "benchmarks"):
        shutil.copytree(root / package, tmp_path / package)
    folder = tmp_path / "citedyn/platform/stats/measures"
    (folder / "peak.py").write_text(_NEW_MEASURE)
    listing = folder / "__init__.py"
    listing.write_text(listing.read_text().replace("_MODULES = (", '_MODULES = ("peak", '))
    run(_START + _USES_OF_IT + "if sys.argv[1:]: citedyn.drop(corpus)", *stored, cwd=tmp_path)
