"""Beauty and disruption for every publication, against pySciSci on the same graph.

Beauty is the Cypher pass of `stats`, which also gives degrees, yearly counts and awakening years.
Disruption has a five-year window on both sides. Neither side writes results back. pySciSci starts
from tables in memory, as our disruption does from the pulled edges; the time with the pull is
printed too. Both sides run equally often: first is set against first, and best against best.
"""

import argparse

import pandas as pd
from citedyn.platform.stats.census import take_census
from citedyn.platform.stats.disruption import disruption

import citedyn
from benchmarks.corpora import FILES
from benchmarks.harness import RUNS, scratch_store, timings
from benchmarks.peers import run_pyscisci
from citedyn.platform.graph.catalog import hold_corpus
from citedyn.platform.graph.pull import pull

TARGET = 10
PEER = """
import gc, json, sys, timeit, warnings
import pandas as pd
from pyscisci.methods.disruption import disruption_index
from pyscisci.methods.sleepingbeauty import compute_sleepingbeauty

warnings.simplefilter("ignore")
edges = pd.read_parquet(sys.argv[1])
yearly = edges.groupby(["CitedPublicationId", "CitingYear"]).size().reset_index(name="Count")
jobs = {
    "beauty": lambda: compute_sleepingbeauty(yearly, "CitedPublicationId", "Count", "CitingYear"),
    "disruption": lambda: disruption_index(edges, cite_window=[0, 5]),
}
runs = {"repeat": int(sys.argv[2]), "number": 1, "setup": "gc.enable()", "globals": {"gc": gc}}
print(json.dumps({name: timeit.repeat(job, **runs) for name, job in jobs.items()}))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", choices=FILES, default="scotus")
    name = parser.parse_args().corpus
    with scratch_store() as folder:
        citedyn.load("table", *FILES[name], corpus=name)
        with hold_corpus(name) as stored:
            pulled = pull(stored)
            corpus = pulled.corpus
            ours = {
                "beauty": timings(lambda: take_census(pulled), RUNS),
                "disruption": timings(lambda: disruption(corpus), RUNS),
            }
            with_pull = timings(lambda: disruption(pull(stored).corpus), RUNS)
        edges = {
            "CitingPublicationId": corpus.citing,
            "CitedPublicationId": corpus.cited,
            "CitingYear": corpus.citation_years,
            "CitedYear": corpus.years[corpus.cited],
        }
        pd.DataFrame(edges).to_parquet(folder / "edges.parquet")
        theirs = run_pyscisci(PEER, folder / "edges.parquet", RUNS)

    print(f"{name}: {corpus.size:,} publications, {corpus.citation_count:,} citations")
    for measure, own in ours.items():
        peer = theirs[measure]
        pairs = {"first run": (own[0], peer[0]), f"best of {RUNS}": (min(own), min(peer))}
        for which, (time, peer_time) in pairs.items():
            print(
                f"{measure}, {which}: {time:.3f} s, pySciSci {peer_time:.1f} s: "
                f"{peer_time / time:.0f} times faster (target: {TARGET})"
            )
    print(f"disruption with the pull, best of {RUNS}: {min(with_pull):.2f} s")


if __name__ == "__main__":
    main()
