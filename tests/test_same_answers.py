"""A corpus in memory and a stored one give the same answers, and so Python and Cypher do."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pytest

import citedyn
from benchmarks.corpora import FILES
from benchmarks.generated import generate
from citedyn.cypher import FOLDER, cypher
from citedyn.platform.analysis.patterns import PATTERNS
from citedyn.platform.graph.catalog import find_corpus
from citedyn.platform.graph.store import Store
from tests.graph.looking import by_driver

pytestmark = pytest.mark.server

# GDS counts rounds otherwise, and the rest are times.
_MAY_DIFFER = {"pagerank_iterations", "seconds", "fitted_at", "notes"}


def assert_same(ours, theirs, place):
    if isinstance(ours, pd.DataFrame):
        assert (list(ours), len(ours)) == (list(theirs), len(theirs)), place
        assert_same(ours.attrs, theirs.attrs, place)
        for name in set(ours) - _MAY_DIFFER:
            assert_same(ours[name].tolist(), theirs[name].tolist(), f"{place}.{name}")
    elif isinstance(ours, Mapping):
        assert set(ours) == set(theirs), place
        for key in set(ours) - _MAY_DIFFER:
            assert_same(ours[key], theirs[key], f"{place}.{key}")
    elif isinstance(ours, np.ndarray) and ours.dtype.kind == "f":
        np.testing.assert_allclose(ours, theirs, atol=1e-5, err_msg=place)
    elif pd.api.types.is_list_like(ours):
        assert len(ours) == len(theirs), place
        for one, other in zip(ours, theirs, strict=True):
            assert_same(one, other, place)
    elif pd.isna(ours) or pd.isna(theirs):
        assert pd.isna(ours) and pd.isna(theirs), place
    elif isinstance(ours, float):
        assert abs(ours - theirs) <= 1e-5 * max(1, abs(ours)) or ours == theirs, place
    else:
        assert ours == theirs, place


def ask(function, *arguments, **options):
    return function, arguments, options


def compare(memory, stored, questions):
    differences = []
    for function, arguments, options in questions:
        answers = [getattr(citedyn, function)(c, *arguments, **options) for c in (memory, stored)]
        try:
            assert_same(*answers, f"{function}{arguments}{options}")
        except AssertionError as difference:
            differences.append(str(difference)[:400])
    assert not differences, "\n".join(differences)


def lookups(ids):
    for id_ in ids:
        for function in ("show", "history", "cocited", "coupled"):
            yield ask(function, id_)
        for direction in ("in", "out", "both"):
            yield ask("neighbours", id_, direction=direction, hops=2, limit=70)
        yield ask("neighbours", id_, since=2005, until=2012)


def test_every_analysis_of_vis(real_data):
    memory = citedyn.read(*FILES["vis"], name="same_vis")
    citedyn.load("table", *FILES["vis"], corpus="same_vis", replace=True)
    hub, other = citedyn.top(memory, since=2005, limit=2)["id"]
    ranked = ("citations", "pagerank", "beauty", "disruption", "c5", "ccm_fitness", "year")
    questions = [
        *(ask("top"), ask("coverage"), ask("measures", window=3, exclude=other)),
        *(ask("fit", model) for model in ("pam", "ltcm", "hawkes", "ccm")),
        *(ask("stats"), ask("fits"), ask("export"), ask("export", citations=True)),
        *(ask("export", network=name, top=200) for name in ("cocitation", "coupling")),
        *(ask("pattern", name) for name in PATTERNS),
        *(ask("top", by, until=2012, exclude=hub) for by in ranked),
        *lookups([hub, other]),
        *(ask("similar", hub), ask("search", hub), ask("beauties"), ask("main_path")),
        *(ask("cocited"), ask("coupled"), ask("sources", hub)),
        *(ask("forecast", years=2), ask("saved_forecast", hub), ask("prospects", years=2)),
        ask("forecast", years=2, by="venue", model="recent"),
        ask("backtest", until=2010, years=2, models=["recent", "hawkes"]),
        *(ask("breakthroughs"), ask("breakthroughs", saved=True), ask("impact_factor")),
        *(ask("same_fitness", hub, other), ask("timeliness", by="venue")),
        *(ask("hawkes_figure", "1a"), ask("hawkes_figure", "4", by="venue")),
        *(ask("groups", "venue"), ask("group", "InfoVis"), ask("groups", "year", sort="name")),
        *(ask("trends", "venue"), ask("trends", "work")),
    ]
    compare(memory, "same_vis", questions)
    for text in ("parallel coordinates", "treemap", "volume rendering GPU", "radv", "tremap"):
        found = (set(citedyn.search(c, text, limit=999)["id"]) for c in (memory, "same_vis"))
        assert next(found) == next(found) != set(), text


def awkward_corpus():
    """With undated works, strays, citations of later works, users' columns and ref-sources."""
    network, rng = generate(300, 2_000), np.random.default_rng(0)
    years = [*network.years, None, None, 1900, 2090]
    works = pd.DataFrame({"id": range(len(years)), "year": pd.array(years, "Int64")})
    works = works.assign(
        title=[f"Über topic{n % 9} and more" if n % 50 else None for n in works["id"]],
        authors=[[f"Ann O'Hara{n % 4}", "Bo Li"] for n in works["id"]],
        venue=rng.choice(["A", "B", None], len(works)),
        field=rng.choice(["x", "y", None], len(works)),
        score=rng.random(len(works)),
        open=works["id"] % 2 == 0,
        source_citations=(works["id"] * 7 % 23).astype("Int64").mask(works["id"] % 5 == 0),
    )
    links = [*zip(network.citing, network.cited, strict=True), *rng.integers(304, size=(150, 2))]
    links += [(300, 5), (5, 301), (303, 5), (250, 302), *((n, 12) for n in range(270, 300))]
    return works, pd.DataFrame(links, columns=["citing", "cited"])


_ADD_SOURCES = """
MATCH (a:Publication {corpus: $corpus})-[:CITES]->(b)
WITH a, b, toInteger(a.id) + 3 * toInteger(b.id) AS n
UNWIND [['annotated', 7], ['rule', 17], ['predicted', 11]] AS kind
WITH a, b, n, kind WHERE n % kind[1] = 0
CREATE (a)-[link:HAS_SOURCE {origin: kind[0]}]->(b)
SET link.score = CASE kind[0] WHEN 'predicted' THEN n / 2e3 END
"""


def test_every_cypher_file_agrees_with_python_on_an_awkward_corpus(monkeypatch):
    stored = "same_awkward"
    citedyn.load("table", *awkward_corpus(), corpus=stored, replace=True)
    by_driver(_ADD_SOURCES, stored)
    memory, ran = citedyn.pull(stored), set()
    assert memory.coverage.strays == 2 and memory.sources["origin"].nunique() == 3
    for method in ("rows", "table", "run", "write"):
        monkeypatch.setattr(Store, method, recording(getattr(Store, method), ran))

    ids = ["5", "12", "250", "299", "300", "301", "302", "303"]
    papers = memory.sources["paper"].value_counts().index[:4]
    questions = [
        *(ask("top", by, limit=400) for by in ("citations", "references", "score", "title")),
        *(ask("fit", "ccm"), ask("stats"), ask("export"), ask("coverage"), *lookups(ids)),
        *(ask("top", by, limit=400, until=2100) for by in ("beauty", "disruption", "year")),
        *(ask("beauties"), ask("beauties", exclude=["12", "280"]), ask("similar", "250")),
        *(ask("cocited", "5", exclude=["5", "300"]), ask("coupled", "299", exclude="12")),
        *(ask("search", text, limit=400) for text in ("299", "uber topic3", "topi", "nothing")),
        *(ask("sources", id_, depth=depth) for id_ in papers for depth in (1, 2, None)),
        *(ask("sources", "5", inspired=True, depth=None, origins=o) for o in (None, ["rule"])),
        ask("stats", exclude="5", window=2),
    ]
    compare(memory, stored, questions)
    for id_ in papers:  # of several shortest chains, either may come
        goal = citedyn.sources(memory, id_, depth=None, limit=999)["id"].iloc[-1]
        chains = [citedyn.sources(c, goal, to=id_) for c in (memory, stored)]
        assert len(chains[0]) == len(chains[1]) > 0 and chains[0]["via"][0] == chains[1]["via"][0]

    measures = citedyn.measures(memory).set_index("id")
    for id_ in [*ids, *map(str, range(0, 300, 20))]:
        given = {"corpus": stored, "id": id_, "window": 5}
        assert_same(citedyn.history(memory, id_), citedyn.query(cypher("history"), given), id_)
        expected = measures.loc[id_, [*(f"disruption_{n}" for n in "ijk"), "disruption"]]
        assert_same(list(expected), list(citedyn.query(cypher("disruption"), given).iloc[0]), id_)
    asked = {"corpus": stored, "text": "", "lucene": "topic3", "pool": 400, "limit": 400}
    exact = citedyn.search(memory, "topic3", limit=400)["id"]
    assert set(citedyn.query(cypher("search"), asked)["id"]) == set(exact)
    fits = citedyn.query(cypher("fits"), {"corpus": stored})["fit"]
    assert [fit["model"] for fit in fits] == citedyn.fits(memory)["model"].tolist()

    label = find_corpus(stored).label
    files = {path.stem for path in FOLDER.glob("*.cypher")}
    unchecked = {name for name in files if cypher(name, label) not in ran}
    # The first four ran just above, and tests/graph/test_groups.py runs the next three. The last
    # serves `trace`, and has no counterpart in Python.
    groups = {"groups", "group_works", "coauthors"}
    assert unchecked == {"history", "disruption", "search", "fits", *groups, "source_candidates"}


def recording(method, ran):
    def recorded(store, query, /, **parameters):
        ran.add(query)
        return method(store, query, **parameters)

    return recorded
