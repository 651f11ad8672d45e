"""`--where` with each type of column and on each list, and ranking by a user's column."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import citedyn
from benchmarks.generated import generate
from citedyn import CitedynError

NETWORK = generate(400, 2_500)
_N = np.arange(NETWORK.size)
WORKS = pd.DataFrame(
    {
        "id": [f"w{n:03}" for n in _N],
        "year": NETWORK.years,
        "title": [f"A work on topic {n % 7}" for n in _N],
        "venue": [("Nature", "Science", None)[n % 3] for n in _N],
        "authors": [[f"Author {n % 5}", f"Author {n % 4}"] for n in _N],
        "pages": pd.array([n if n % 10 else None for n in _N], "Int64"),
        "value": (_N * 37 % 400) / 8,
        "open": _N % 2 == 0,
        "my tags": [[n % 3, 9] if n % 6 else [] for n in _N],
        "decided": [date(2000, 1 + n % 12, 1) for n in _N],
        "seen": pd.Timestamp("2020-01-01", tz="UTC") + pd.to_timedelta(_N, "h"),
    }
)
LINKS = pd.DataFrame({end: WORKS["id"][getattr(NETWORK, end)].array for end in ("citing", "cited")})
# A sleeper that is open and one that is not, woken by the same late works.
LINKS = pd.concat(
    [LINKS, *(pd.DataFrame({"citing": WORKS["id"][-30:], "cited": f"w00{n}"}) for n in (4, 5))]
)
HUB = LINKS["cited"].mode()[0]


@pytest.fixture(scope="module", params=["memory", pytest.param("stored", marks=pytest.mark.server)])
def corpus(request):
    corpus = citedyn.read(WORKS, LINKS)
    if request.param == "memory":
        return corpus
    citedyn.stats(corpus)
    citedyn.fit(corpus)
    citedyn.save(corpus, "where", replace=True)
    return "where"


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("venue=nature", _N % 3 == 0),
        ("venue!=Nature", _N % 3 != 0),
        ("venue=", _N % 3 == 2),
        (["venue=Nature", "venue = Science"], _N % 3 != 2),
        ({"venue": ["Nature", None], "open": True}, (_N % 3 != 1) & (_N % 2 == 0)),
        ("id=w007", _N == 7),
        ("id=W007", _N < 0),
        ("author=author 4", _N % 5 == 4),
        (["pages>=15", "pages<25.5"], (_N >= 15) & (_N <= 25) & (_N != 20)),
        ("pages==7", _N == 7),
        ("pages!=", _N % 10 != 0),
        ("value<=0.125", WORKS["value"] <= 0.125),
        ("open=false", _N % 2 == 1),
        ("my tags=2", _N % 3 == 2),
        ("my tags=", _N % 6 == 0),
        ("decided>2000-10-15", _N % 12 >= 10),
        ({"decided": date(2000, 1, 1)}, _N % 12 == 0),
        ("seen<2020-01-02", _N < 24),
        ("seen<2020-01-02T00:00+02:00", _N < 22),
        (f"year={NETWORK.years[200]}", NETWORK.years == NETWORK.years[200]),
        ("citations>3", WORKS["id"].map(LINKS.drop_duplicates()["cited"].value_counts()) > 3),
    ],
    ids=lambda value: str(value) if isinstance(value, str | list | dict) else "",
)
def test_each_type_of_column(corpus, where, kept):
    ids = set(WORKS["id"][kept])
    assert set(citedyn.export(corpus, where=where)["id"]) == ids
    among = LINKS[LINKS.isin(ids).all(axis=1)].drop_duplicates()
    assert len(citedyn.export(corpus, citations=True, where=where)) == len(among)


@pytest.mark.parametrize(
    ("function", "arguments", "options"),
    [
        ("top", ["pagerank"], {"limit": 999}),
        ("search", ["topic"], {"limit": 999}),
        ("neighbours", [HUB], {"limit": 999}),
        ("similar", [HUB], {"limit": 999}),
        ("cocited", [HUB], {"limit": 999}),
        ("coupled", ["w399"], {"limit": 999}),
        ("beauties", [], {"limit": 999}),
        ("breakthroughs", [], {"limit": 999}),
        ("prospects", [], {"limit": 999, "years": 2, "model": "recent"}),
        ("forecast", [], {"years": 2, "model": "recent"}),
        ("measures", [], {}),
        ("export", [], {"embeddings": False}),
    ],
)
def test_each_list_is_the_whole_list_less_the_others(corpus, function, arguments, options):
    def listed(**more):
        return getattr(citedyn, function)(corpus, *arguments, **options | more)

    whole = listed()
    expected = whole[whole["id"].isin(WORKS["id"][WORKS["open"]])].reset_index(drop=True)
    assert 0 < len(expected) < len(whole)
    assert_frame_equal(listed(where="open=true"), expected, check_dtype=False, atol=1e-5)
    if "limit" in options:
        assert listed(where="open=true", limit=2)["id"].tolist() == expected["id"][:2].tolist()
    if "years" in options:
        with pytest.raises(CitedynError, match="Widen --where"):
            listed(where="venue=none such")
    else:
        assert listed(where="venue=none such").empty


@pytest.mark.parametrize("function", [citedyn.cocited, citedyn.coupled])
def test_both_works_of_a_pair_meet_the_condition(corpus, function):
    pairs = function(corpus, where="open=true")
    assert len(pairs) == 20 and {*pairs["id"], *pairs["other_id"]} <= {*WORKS["id"][::2]}


def test_saved_breakthroughs_are_narrowed_and_never_computed():
    corpus = citedyn.read(WORKS, LINKS)
    with pytest.raises(CitedynError, match="has not been searched"):
        citedyn.breakthroughs(corpus, saved=True, where="open=true")
    found = citedyn.breakthroughs(corpus, where="open=true")
    assert_frame_equal(citedyn.breakthroughs(corpus, saved=True, where="open=true"), found)


@pytest.mark.parametrize("by", ["pages", "value", "seen"])
def test_top_by_a_column_of_the_user(corpus, by):
    expected = WORKS.query("open").dropna(subset=by).nlargest(5, by)
    found = citedyn.top(corpus, by, where="open=true", limit=5)
    assert found[["id", by]].to_numpy().tolist() == expected[["id", by]].to_numpy().tolist()
    assert citedyn.top(corpus, by, limit=1)[by][0] == WORKS[by].max()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "venue"}, "Cannot read the condition"),
        ({"where": "venue>"}, "Cannot read the condition"),
        ({"where": {"venue": []}}, "is empty"),
        ({"where": "colour=red"}, "no column 'colour'.*pages"),
        ({"where": "pages>many"}, "write a value like 1"),
        ({"where": "decided=May"}, "like 2000-01-01"),
        ({"by": "my tags"}, "holds lists"),
        ({"by": "colour"}, "no column 'colour'"),
    ],
)
def test_refusals(corpus, options, message):
    with pytest.raises(CitedynError, match=message):
        citedyn.top(corpus, **options)


@pytest.mark.parametrize(
    "corpus", [pytest.param("stored", marks=pytest.mark.server)], indirect=True
)
def test_every_listing_command_takes_conditions(corpus, cli, tmp_path):
    where, allowed = ("--where", "open=true", "--where", "pages>1"), {*WORKS["id"][2::2]}
    for command in (
        "top --by value",
        "search topic",
        f"neighbours {HUB}",
        f"similar {HUB}",
        f"cocited {HUB}",
        "coupled",
        "beauties",
        "breakthroughs",
        "measures",
        "prospects --years 2 --model recent",
        "forecast --years 2 --model recent",
    ):
        name, *rest = command.split()
        ids = {row["id"] for row in cli(name, corpus, *rest, *where, "--json")}
        assert ids and ids <= allowed, command
    cli("export", corpus, *where, "--out", tmp_path / "some.csv")
    assert set(pd.read_csv(tmp_path / "some.csv")["id"]) == allowed - {*WORKS["id"][::10]}
