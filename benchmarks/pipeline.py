"""Seconds and peak memory of every feature, through the command line, the API and Cypher.

    python -m benchmarks.pipeline [500 scotus 200000 2000000] [--parts ...] [--keep FOLDER]

A number stands for a generated corpus of that many publications, with authors, venues, outside
works and a hub. Each corpus gets an empty store, or with --keep the one that it had.

first: the command, the first time. again: once more, with whatever it saved. api: the function,
in a process that has called it before. The main job and the analyses are run once.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd

import citedyn
from benchmarks.corpora import FILES
from benchmarks.features import Examples, Feature, analyses, look_ups, main_job, readings
from benchmarks.generated_tables import write_tables
from benchmarks.harness import AWAIT_INDEXES, WITH_PEAK, scratch_store, seconds
from citedyn.cypher import cypher
from citedyn.platform.graph.store import connect

PARTS = ("main-job", "look-ups", "readings", "analyses")
HORIZON = 5
MOST_GROWTH = 13  # on ten times the corpus
Row = dict[str, Any]
_MOST_CITED = """
MATCH (c:Corpus {name: $corpus}), (p:Publication {corpus: $corpus})
WITH c, p, COUNT { (p)<-[:CITES]-() } AS cited ORDER BY cited DESC, p.id LIMIT 200
WITH c, collect(p) AS works
WITH c, works[0] AS hub, [p IN works WHERE EXISTS { (p)-[:CITES]->() }][-1] AS work
RETURN work.id AS work, coalesce(work.title, work.id) AS title, hub.id AS hub, c.last_year AS last
"""


def through_cli(feature: Feature) -> Row:
    started = time.perf_counter()
    command = [sys.executable, "-c", WITH_PEAK, *feature.command]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:  # a small corpus is refused some analyses
        return {"refused": done.stderr.splitlines()[-1][:60]}
    peak = int(done.stdout.rpartition("VmHWM:")[2].split()[0]) / 1e6
    return {"first": time.perf_counter() - started, "peak GB": peak}


def through_api(feature: Feature) -> float:
    function = getattr(citedyn, feature.function)
    return seconds(lambda: function(*feature.arguments, **feature.options), repeats=2)


def through_cypher(corpus: str, name: str, parameters: dict[str, Any]) -> float:
    """The library's file as it is, as a user of Neo4j Browser would run it."""
    store = connect()
    return seconds(lambda: store.rows(cypher(name), corpus=corpus, **parameters), repeats=2)


def examples_of(corpus: str) -> Examples:
    """By Cypher, so that the first look-up still has to check the corpus."""
    (found,) = citedyn.query(_MOST_CITED, {"corpus": corpus}).itertuples()
    word = max(found.title.split(), key=len)
    return Examples(found.work, word, found.hub, found.last - 1 - HORIZON)


def measure(corpus: str, folder: Path, parts: list[str]) -> Iterator[tuple[str, Row]]:
    yield "db start", {"api": seconds(citedyn.db_start)}
    if "main-job" in parts:
        files = FILES.get(corpus) or write_tables(folder, int(corpus), authors=True)
        for feature in main_job(corpus, files, folder, HORIZON):
            yield feature.name, through_cli(feature)
            citedyn.query(AWAIT_INDEXES)
    examples = examples_of(corpus)
    kinds = ["topic"] if corpus in FILES else ["topic", "venue", "author"]
    for feature in look_ups(corpus, examples) * ("look-ups" in parts):
        row = through_cli(feature) | {"again": through_cli(feature)["first"]}
        row |= {"cypher": through_cypher(corpus, *feature.cypher)} if feature.cypher else {}
        yield feature.name, row | {"api": through_api(feature)}
    for feature in readings(corpus, examples, folder, kinds) * ("readings" in parts):
        yield feature.name, through_cli(feature) | {"again": through_cli(feature).get("first")}
    for feature in analyses(corpus, examples, HORIZON, kinds) * ("analyses" in parts):
        yield feature.name, through_cli(feature)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=["500", "scotus", "200000", "2000000"])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--keep", type=Path, help="leave the stores and outputs in this folder")
    arguments, rows = parser.parse_args(), {}
    for corpus in arguments.corpora:
        with scratch_store(arguments.keep and arguments.keep / corpus) as folder:
            for name, row in measure(corpus, folder, arguments.parts):
                print(corpus, name, row, file=sys.stderr, flush=True)
                rows[corpus, name] = row
    table = pd.DataFrame.from_dict(rows, orient="index")
    print(table.round(3).to_string(na_rep=""))
    for small, large in pairwise(arguments.corpora):
        if large == f"{small}0":
            growth = (table.loc[large, "first"] / table.loc[small, "first"]).dropna()
            print(f"\nFrom {small} to {large} (target: at most {MOST_GROWTH})")
            print(growth.sort_values().round(1).to_string())


if __name__ == "__main__":
    main()
