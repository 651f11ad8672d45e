"""Seconds and peak memory of every feature, through the command line, the API and Cypher.

    python -m benchmarks.pipeline [scotus hepth 200000 2000000] [--main-job] [--keep FOLDER]

A number stands for a generated corpus of that many publications. Each corpus gets an empty store.
The long jobs are repeated through the API on the real corpora only; the difference is start-up.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

import citedyn
from benchmarks import browsing, movement
from benchmarks.corpora import FILES
from benchmarks.features import Feature, analyses, lookups, main_job
from benchmarks.generated_tables import write_tables
from benchmarks.harness import scratch_store, seconds
from citedyn.cypher import cypher
from citedyn.files import write_table
from citedyn.platform.graph.store import connect

HORIZONS = {"hepth": 3, "vis": 5}
HORIZON = 10
# Linux's VmHWM starts afresh in a child, whereas getrusage would include this process's peak.
_PEAK = """
import atexit, sys
peak = lambda: open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
atexit.register(lambda: print(peak(), file=sys.stderr))
from citedyn.cli.main import run
run()
"""


def through_cli(feature: Feature) -> dict[str, float]:
    started = time.perf_counter()
    command = [sys.executable, "-c", _PEAK, *feature.command]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"citedyn {' '.join(feature.command)} failed:\n{done.stderr}")
    return {"cli": time.perf_counter() - started, "peak GB": int(done.stderr.split()[-1]) / 1e6}


def through_api(feature: Feature, repeats: int = 1) -> float:
    function, options = getattr(citedyn, feature.function), dict(feature.options)
    if feature.function == "forecast":
        out = options.pop("out")
        return seconds(lambda: write_table(function(*feature.arguments, **options), out))
    return seconds(lambda: function(*feature.arguments, **options), repeats)


def through_cypher(corpus: str, name: str, parameters: dict[str, Any]) -> float:
    """The library's file as it is, as a user of Neo4j Browser would run it."""
    store = connect()
    return seconds(lambda: store.rows(cypher(name), corpus=corpus, **parameters), 3)


def measure(
    subject: str, folder: Path, everything: bool, authors: bool
) -> Iterator[dict[str, Any]]:
    real = subject in FILES
    files = FILES[subject] if real else write_tables(folder, int(subject), authors)
    horizon = HORIZONS.get(subject, HORIZON)

    def jobs(corpus: str) -> Iterator[Feature]:
        yield from main_job(corpus, files, folder, horizon)
        if everything:
            last = int(citedyn.corpora().set_index("name").at[corpus, "last_year"]) - 1
            yield from analyses(corpus, folder, horizon, last)

    yield {"feature": "db start", "api": seconds(citedyn.db_start)}
    for feature in jobs(subject):
        yield {"feature": feature.name, **through_cli(feature)}
    for feature in jobs("copy") if real else ():
        yield {"feature": feature.name, "api": through_api(feature)}

    typical = citedyn.top(subject, limit=1000).iloc[-1]
    word = max(typical["title"].split(), key=len) if pd.notna(typical["title"]) else typical["id"]
    for feature in lookups(subject, typical["id"], word):
        times = {"api": through_api(feature, 3), **through_cli(feature)}
        yield {"feature": feature.name, **times, "cypher": through_cypher(subject, *feature.cypher)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", nargs="*", default=["scotus", "hepth", "200000", "2000000"])
    parser.add_argument("--main-job", action="store_true", help="skip the other long analyses")
    parser.add_argument("--authors", action="store_true", help="generate those, and outside works")
    parser.add_argument("--keep", type=Path, help="leave the stores and outputs in this folder")
    arguments = parser.parse_args()
    rows = []
    for subject in arguments.subjects:
        with scratch_store(arguments.keep and arguments.keep / subject) as folder:
            for row in measure(subject, folder, not arguments.main_job, arguments.authors):
                print(subject, row, file=sys.stderr, flush=True)
                rows.append({"corpus": subject, **row})
            if subject not in FILES and not arguments.main_job:
                movement.report(subject)
                if all(map(os.path.exists, FILES["scotus"])):
                    for feature in main_job("scotus", FILES["scotus"], folder, HORIZON)[:-1]:
                        through_api(feature)
                    browsing.compare("scotus", subject)
    table = pd.DataFrame(rows).groupby(["corpus", "feature"], sort=False).first()
    print(table.round(3).to_string(na_rep=""))
    if {"200000", "2000000"} <= set(arguments.subjects):
        growth = table.loc["2000000", "cli"] / table.loc["200000", "cli"]
        print(f"\nFrom 200,000 to 2 million (target: at most 13)\n{growth.dropna().round(1)}")


if __name__ == "__main__":
    main()
