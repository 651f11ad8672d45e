"""Suggestions and manuscripts' forecasts beside their baselines. Times are CPU times.

python -m benchmarks.suggesting recall     # at 20, with half of each reference list hidden
python -m benchmarks.suggesting speed      # against NetworkX, and at 2 million publications
python -m benchmarks.suggesting forecast   # against the cohort's median, at twelve cutoffs
"""

import sys
import time
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any

import networkx as nx
import numpy as np
from scipy.sparse import diags_array

import citedyn
from benchmarks.corpora import read_real
from benchmarks.generated import generate
from citedyn.platform.building import simulated_corpus
from citedyn.platform.corpus import Corpus
from citedyn.platform.forecast.scoring import coverage, log_error
from citedyn.platform.forecast.task import Task
from citedyn.platform.narrowing import corpus_until
from citedyn.platform.selection import Selection
from citedyn.platform.suggesting.index import CitationIndex
from citedyn.platform.suggesting.prospects import NewWorkModel, citations_until

# The cutoff, and the years after it whose publications are asked about.
CUTOFFS = {"scotus": (1985, 3), "hepth": (1998, 1), "vis": (2012, 3), "archaeology": (2016, 1)}
HORIZONS = {
    "scotus": {1975: 15, 1980: 15, 1985: 15},
    "hepth": {1997: 5, 1998: 4, 1999: 3},
    "vis": {2003: 10, 2005: 10, 2007: 8},
    "archaeology": {2010: 5, 2013: 5, 2016: 5},
}
QUESTIONS, FEWEST_REFERENCES, LIMIT = 1000, 6, 20
RESTART = 0.5


def questions(corpus: Corpus, cutoff: int, years: int, count: int) -> list[tuple[list, list]]:
    """Shown and hidden ids: every other reference, in an order that a hash decides."""

    def hashed(text: str) -> bytes:
        return sha256(text.encode()).digest()

    index, found = CitationIndex.of(corpus), []
    first, end = index.published_by(cutoff), index.published_by(cutoff + years)
    asked = dict(zip(index.ids[first:end].to_pylist(), range(first, end), strict=True))
    for id_ in sorted(asked, key=hashed):
        works = index.references_of(asked[id_])
        cited = index.ids.take(works[index.known_from[works] <= cutoff]).to_pylist()
        if len(cited) >= FEWEST_REFERENCES:
            cited.sort(key=lambda other, id_=id_: hashed(f"{id_}>{other}"))
            found.append((cited[::2], cited[1::2]))
        if len(found) == count:
            break
    return found


def pagerank_suggester(corpus: Corpus) -> Callable[[list[str]], list[str]]:
    index = CitationIndex.of(corpus)
    links = index.reference_matrix + index.citer_matrix
    step = (links @ diags_array(1 / links.sum(axis=0).clip(min=1))).tocsr()

    def suggest(shown: list[str]) -> list[str]:
        start = np.zeros(len(index), dtype=np.float32)
        start[index.find(shown)] = 1
        visits = start
        for _ in range(12):
            visits = RESTART * start + (1 - RESTART) * (step @ visits)
        visits[start > 0] = 0
        return index.ids.take(np.argpartition(-visits, LIMIT)[:LIMIT]).to_pylist()

    return suggest


def mean_and_error(values: np.ndarray) -> str:
    return f"{values.mean():.3f} ± {values.std(ddof=1) / len(values) ** 0.5:.3f}"


def recall() -> None:
    print("corpus | questions | suggest | personalised PageRank | difference (± standard error)")
    for name, (cutoff, years) in CUTOFFS.items():
        asked = questions(read_real(name), cutoff, years, QUESTIONS)
        past = corpus_until(read_real(name), cutoff)
        methods = (
            lambda ids, past=past: citedyn.suggest(past, ids)["id"],
            pagerank_suggester(past),
        )
        ours, theirs = (
            np.array([len({*method(shown)} & {*hidden}) / len(hidden) for shown, hidden in asked])
            for method in methods
        )
        cells = map(mean_and_error, (ours, theirs, ours - theirs))
        print(f"{name} {cutoff}", len(asked), *cells, sep=" | ", flush=True)


def seconds_each(request: Callable[[Any], object], arguments: Sequence) -> float:
    started = time.process_time()
    for argument in arguments:
        request(argument)
    return (time.process_time() - started) / len(arguments)


def timed(corpus: Corpus, lists: list[list[str]]) -> float:
    first = seconds_each(lambda ids: citedyn.suggest(corpus, ids), lists[:1])
    later = seconds_each(lambda ids: citedyn.suggest(corpus, ids), lists)
    print(f"{len(corpus):,} publications: first request {first:.1f} s, then {later * 1e3:.1f} ms")
    return later


def speed() -> None:
    lists = [shown for shown, _ in questions(read_real("scotus"), *CUTOFFS["scotus"], 200)]
    past = corpus_until(read_real("scotus"), CUTOFFS["scotus"][0])
    small, graph = timed(past, lists), nx.from_pandas_edgelist(past.citations, "citing", "cited")
    peer = seconds_each(
        lambda ids: nx.pagerank(graph, 1 - RESTART, dict.fromkeys(ids, 1)), lists[:5]
    )
    print(f"NetworkX, on a graph already built: {peer * 1e3:.0f} ms, {peer / small:.0f} times ours")
    corpus = simulated_corpus(generate(2_000_000, 15_000_000), None)
    cutoff = int(corpus.years[-1]) - 1
    lists = [shown + hidden for shown, hidden in questions(corpus, cutoff, 1, 200)]
    print(f"That is {timed(corpus, lists) / small:.1f} times scotus")


def forecast() -> None:
    """For the next year's publications that cite a known work. The baseline knows their median."""
    print("corpus | works | error | cohort's median | gain (± standard error) | 80% intervals")
    for name, horizons in HORIZONS.items():
        index, network = CitationIndex.of(read_real(name)), Selection.of(read_real(name)).network
        for cutoff, years in horizons.items():
            works = np.arange(index.published_by(cutoff), index.published_by(cutoff + 1))
            works = works[index.reference_matrix[works] @ (index.known_from <= cutoff) > 0]
            actual = citations_until(index, works, cutoff + years)
            model = NewWorkModel.learn(index, Task.of(network, cutoff, years))
            total = model.predict(index.reference_matrix[works], draws=2000).total.last()
            ours = log_error(total.quantiles([0.5])[0], actual)
            naive = log_error(np.median(actual), actual)
            cells = (
                *(len(works), f"{ours.mean():.3f}", f"{naive.mean():.3f}"),
                mean_and_error((naive - ours) / naive.mean()),
                f"{coverage(total, actual, 0.8).mean():.0%}",
            )
            print(f"{name} {cutoff}, {years} years", *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("recall", "speed", "forecast"):
        {"recall": recall, "speed": speed, "forecast": forecast}[part]()
