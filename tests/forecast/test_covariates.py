"""The default forecaster's other inputs, and that nothing after a cutoff reaches it."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

import citedyn
from citedyn.platform.analysis.covariates import read_covariates
from citedyn.platform.analysis.cutoffs import respelt_until
from citedyn.platform.forecast.covariates import Covariates, incidence
from citedyn.platform.forecast.features import CITATION_FEATURES
from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.forecast.records import TraitRecord
from citedyn.platform.forecast.scoring import coverage, log_error
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.timeline import Timeline, cut_short
from citedyn.platform.forecast.unfinished import updated
from citedyn.platform.models.distributions import Forecast, NegativeBinomial, PartlySeen
from citedyn.platform.models.prediction import new_citations
from citedyn.platform.narrowing import corpus_until
from citedyn.platform.network import Network
from citedyn.platform.selection import Selection
from tests.loaders.wos_exports import plain, record
from tests.tables import in_memory

pytestmark = pytest.mark.filterwarnings("ignore::citedyn.CitedynWarning")
FIRST, CUTOFF, KINDS = 2000, 2007, 30


@cache
def world(each, years=12):
    """A network whose fitness is mostly that of each work's kind, and (N,) those kinds."""
    rng, size = np.random.default_rng(0), each * years
    time, kind = (np.arange(size) + 0.5) / each, rng.integers(KINDS, size=size)
    fitness = rng.lognormal(0, 0.8, KINDS)[kind] * rng.lognormal(0, 0.3, size)
    citing, cited = np.arange(each // 2, size).repeat(6), []
    for work in citing[::6]:
        age = time[work] - time[:work]
        rate = np.cumsum(fitness[:work] * age * np.exp(-age / 2))
        cited.extend(np.searchsorted(rate, rate[-1] * rng.random(6)))
    return Network.from_edges(FIRST + time.astype(int), citing, cited), kind


def word(number):
    return "".join(chr(ord("a") + int(digit)) for digit in f"{number:04}") + "on"


def tables(each=40):
    network, kind = world(each)
    works = pd.DataFrame({"id": [f"p{n:04}" for n in range(network.size)], "year": network.years})
    works["title"] = [f"On {word(k)} and {word(100 + n % 7)}" for n, k in enumerate(kind)]
    works["authors"] = [f"{word(k)}, A.; {word(200 + n % 50)}, B." for n, k in enumerate(kind)]
    works["venue"] = [f"Journal of {word(k % 4)}" for k in kind]
    ids = works["id"].to_numpy()
    inside = pd.DataFrame({"citing": ids[network.citing], "cited": ids[network.cited]})
    outside = pd.DataFrame({"citing": ids, "cited": [f"x{k}" for k in kind]})
    return works, pd.concat([inside, outside], ignore_index=True)


def answers(corpus):
    yield citedyn.forecast(corpus, years=2, until=CUTOFF)
    yield citedyn.forecast(corpus, years=2, until=CUTOFF, by="author")


def test_scrambling_what_follows_the_cutoff_in_tables_changes_no_forecast(tmp_path):
    (works, links), rng = tables(), np.random.default_rng(1)
    # Two works cite one before it appears, and one cites what only later works cite too.
    early = [("p0300", "p0400"), ("p0301", "p0400"), ("p0302", "book"), ("p0401", "book")]
    links = pd.concat([links, pd.DataFrame(early, columns=links.columns)], ignore_index=True)
    # A trickle that is too much of the corpus at the cutoff to be strays, and later is not.
    works.loc[:19, "year"] = np.arange(1940, 1980, 2, dtype=np.int32)
    is_later = works["year"] > CUTOFF

    def read(works, links):
        size = len(works)
        works = works.assign(source_citations=rng.integers(99, size=size), prize=rng.random(size))
        works.to_csv(tmp_path / "works.csv", index=False)
        links.to_csv(tmp_path / "links.csv", index=False)
        return citedyn.read(tmp_path / "works.csv", tmp_path / "links.csv")

    later = pd.DataFrame({name: rng.choice(works[name], 70) for name in works})
    later = later.assign(id=[f"q{n}" for n in range(70)], year=rng.integers(2008, 2010, 70))
    later["authors"] = later["authors"].str.replace("A.", "Anne").str.upper()
    noise = {"citing": rng.choice(later["id"], 900), "cited": rng.choice(links["cited"], 900)}
    kept = links[links["citing"].isin(works["id"][~is_later])]
    whole = read(works, links)
    scrambled = read(pd.concat([works[~is_later], later]), pd.concat([kept, pd.DataFrame(noise)]))
    assert whole.coverage.first_year != scrambled.coverage.first_year
    assert "source_citations" in whole.publications
    for one, other in zip(answers(whole), answers(scrambled), strict=True):
        assert one.equals(other) and one.attrs == other.attrs


def test_later_citers_do_not_merge_or_date_an_exports_outside_works(tmp_path):
    network, kind = world(40)

    def reference(n):
        return f"{word(n)} A, {network.years[n]}, J MOSS, V{n + 1}, P7"

    def export(later_reference, seed):
        rng, records = np.random.default_rng(seed), []
        for n, year in enumerate(network.years):
            cited = [reference(c) for c in network.cited[network.citing == n]]
            label, doi = (
                f"{word(kind[n])} Z, 1970, NATURE, V3, P{kind[n] + 1}",
                f"10.1000/k{kind[n]}",
            )
            cited.append(label if n % 2 else f"Anon, 1970, DOI {doi}")
            if year > CUTOFF:
                cited = [*map(reference, rng.integers(n, size=5)), later_reference(label, doi)]
            tags = {"VL": str(n + 1), "BP": "7", "TC": str(rng.integers(99))}
            records.append(record(f"{n:04}", f"{word(n)}, A", year, *cited, **tags))
        (tmp_path / "savedrecs.txt").write_text(plain(records))
        return citedyn.read(tmp_path / "savedrecs.txt")

    joining = export(lambda label, doi: f"{label}, DOI {doi}", seed=1)
    silent = export(lambda label, doi: "Later A, 2008, SCIENCE, V1, P1", seed=2)
    assert len(corpus_until(joining, CUTOFF).outside) < len(corpus_until(silent, CUTOFF).outside)
    assert respelt_until(joining, CUTOFF).outside_works.equals(
        respelt_until(silent, CUTOFF).outside_works
    )
    one, other = (citedyn.forecast(each, years=2, until=CUTOFF) for each in (joining, silent))
    assert one.equals(other)


def test_a_work_that_was_cited_before_it_appeared_was_an_outside_work():
    years = {"a": 2000, "b": 2000, "c": 2001, "d": 2001}
    links = [("b", "a"), ("a", "c"), ("b", "c"), ("a", "d"), ("a", "x"), ("c", "x")]
    links += [("c", "a"), ("c", "b"), ("d", "a"), ("d", "b"), ("d", "c")]
    works = corpus_until(in_memory(years, links), 2000).outside_works
    assert works[["id", "citations"]].to_numpy().tolist() == [["c", 2]]
    assert works[["year", "title"]].isna().all(axis=None)


def test_covariates_worked_out_on_paper():
    team = ";".join(f"{word(n)}, A." for n in range(500))
    rows = [
        {"id": "a", "title": "The Histories of moss", "authors": team, "date": "2000-01-15"},
        {"id": "b", "title": "A history: of ferns", "authors": team, "keywords": "Moss"},
        {"id": "c", "title": "Of ferns", "date": "2000-12"},
        {"id": "d"},
    ]
    corpus = in_memory([row | {"year": 2000} for row in rows], [("b", "a")])
    found = read_covariates(Selection.of(corpus), None)
    words = found.traits["word"]
    assert (words @ words.T).toarray()[:3, :3].tolist() == [[2, 2, 0], [2, 3, 1], [0, 1, 1]]
    assert found.traits["author"].sum(axis=1).tolist() == [10, 10, 0, 0]
    assert set(found.traits) == {"word", "author"}
    assert found.season * 12 == pytest.approx([0.5, np.nan, 11.5, np.nan], nan_ok=True)


def task_with(kinds, name="word"):
    network, _ = world(100)
    covariates = Covariates({name: incidence(network.size, np.arange(network.size), kinds)})
    return replace(Task.of(network, CUTOFF, 4, reader=lambda: covariates), effort=0.3)


def test_a_planted_record_is_found_and_an_idle_one_is_left_out():
    network, kind = world(100)
    newest = np.flatnonzero(network.years == CUTOFF)
    came = new_citations(network, CUTOFF, 4)[newest].sum(axis=1)

    def error(task):
        median = FORECASTERS["default"](task)(newest).total.last().summary(0.8)[1]
        return log_error(median, came).mean()

    plain = error(replace(task_with(kind), reader=None))
    assert error(task_with(kind, "author")) < 0.9 * plain
    assert error(task_with(np.random.default_rng(0).permutation(kind))) == plain
    assert error(task_with(np.zeros_like(kind))) == plain


def test_a_record_leaves_out_the_publication_itself():
    """Each pair shares a word, so one's record is its partner's and owes nothing to its own."""
    timeline = Timeline.of(task_with(np.arange(1200) // 2))
    today = timeline.today()
    features = timeline.describe(today)
    assert features.shape[1] == CITATION_FEATURES + len(TraitRecord._fields) + 4
    cohort = np.flatnonzero(today.network.years == 2003)
    record, cited = features[cohort, CITATION_FEATURES], np.log1p(today.network.citations)
    assert np.corrcoef(record, cited[cohort ^ 1])[0, 1] > 0.9
    assert np.corrcoef(record, cited[cohort])[0, 1] < 0.5


def begun(network, year, share):
    start = network.size_by(year - 1)
    newcomers = np.arange(start, start + int(share * (network.size_by(year) - start)))
    return replace(cut_short(network.until(year), start, newcomers), partial_year=year)


def test_a_year_cut_short_is_forecast_without_bias_and_better():
    (network, _), year, share = world(400, years=20), 2017, 0.5
    task = replace(Task.of(begun(network, year, share), None, 3), effort=0.4)
    lead = network.citation_years - year
    came = np.column_stack(
        [np.bincount(network.cited[lead == h], minlength=network.size) for h in range(3)]
    )
    old, own = np.arange(task.past.size), np.arange(task.past.size, task.known.size)
    predict = FORECASTERS["default"](task)
    for rows, tolerance in ((old, 0.06), (own, 0.2)):
        yearly, total = predict(rows)
        assert yearly.mean.sum(axis=0) == pytest.approx(came[rows].sum(axis=0), rel=tolerance)
        assert 0.72 < coverage(total.last(), came[rows].sum(axis=1), 0.8).mean() < 0.88
    blind = FORECASTERS["default"](replace(task, unfinished=None))(old).yearly
    seeing, ignoring = (
        log_error(each.summary(0.8)[1], came[old])[:, 0].mean()
        for each in (predict(old).yearly, blind)
    )
    assert seeing < (1 - share / 3) * ignoring


def test_the_unfinished_year_counts_only_without_a_cutoff():
    works, links = tables()
    works = works[:370]  # 10 of the 40 of 2009
    corpus = citedyn.read(works, links[links["citing"].isin(works["id"])])
    made = corpus.citations.query("citing >= 'p0360'")["cited"].value_counts()
    first = citedyn.forecast(corpus, years=2).query("year == 2009").set_index("id")
    assert len(first) == 370 and (first["low"][made.index] >= made).all()
    assert len(citedyn.forecast(corpus, years=2, until=2008)) == 2 * 360
    assert len(citedyn.saved_forecast(corpus, "p0365")) == 2
    assert citedyn.saved_forecast(corpus.assign(prize=1), "p0365") is not None
    assert citedyn.saved_forecast(corpus.assign(keywords="moss"), "p0365") is None


def test_the_fallback_updates_by_bayes_rule():
    """A rate of 2 a year with shape 4, and 3 citations in half a year, becomes 2 * 7 / 5."""
    years = np.repeat([2000, 2001, 2002], [1000, 1000, 500])
    network = Network.from_edges(years, [1000, 2000, 2001, 2002], [0, 0, 0, 0], partial_year=2002)

    def predict(rows):
        mean, size = np.full((len(rows), 2), 2.0), np.full((len(rows), 2), 4.0)
        return Forecast(NegativeBinomial(mean, size), NegativeBinomial(mean.cumsum(1), size))

    task = Task(network.until(2001), 2001, 2, unfinished=network)
    yearly, total = updated(predict, task)(np.array([0, 2400]))
    assert yearly.mean == pytest.approx(np.array([[3 + 1.4, 2.8], [0, 2]]), abs=0.01)
    assert isinstance(total, PartlySeen) and total.at_least(np.full((2, 2), 3))[0].tolist() == [
        1,
        1,
    ]
