"""Beauty and disruption for every publication, against pySciSci on the same graph.

Both sides start from the citations in memory, and count them by year for beauty. Disruption has a
five-year window on both sides. Neither side writes results back. Our time with the pull from the
store is printed too. Both run equally often: first is set against first, and best against best.
"""

import argparse

import pandas as pd

import citedyn
from benchmarks.corpora import FILES
from benchmarks.harness import RUNS, scratch_store, timings
from benchmarks.peers import run_pyscisci
from citedyn.api.access import corpus_of
from citedyn.platform.corpus import Corpus
from citedyn.platform.network import Network
from citedyn.platform.selection import Selection
from citedyn.platform.stats.measures.beauty import beauty
from citedyn.platform.stats.measures.disruption import disruption
from citedyn.platform.stats.yearly import YearlyCitations

TARGET = 10
PEER = """
import gc, json, sys, timeit, warnings
import pandas as pd
from pyscisci.methods.disruption import disruption_index
from pyscisci.methods.sleepingbeauty import compute_sleepingbeauty

warnings.simplefilter("ignore")
edges = pd.read_parquet(sys.argv[1])
yearly = lambda: edges.groupby(["CitedPublicationId", "CitingYear"]).size().reset_index(name="N")
jobs = {
    "beauty": lambda: compute_sleepingbeauty(yearly(), "CitedPublicationId", "N", "CitingYear"),
    "disruption": lambda: disruption_index(edges, cite_window=[0, 5]),
}
runs = {"repeat": int(sys.argv[2]), "number": 1, "setup": "gc.enable()", "globals": {"gc": gc}}
print(json.dumps({name: timeit.repeat(job, **runs) for name, job in jobs.items()}))
"""


def _network(corpus: Corpus) -> Network:
    return Selection.of(corpus).network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", choices=FILES, default="scotus")
    name = parser.parse_args().corpus
    with scratch_store() as folder:
        citedyn.load("table", *FILES[name], corpus=name)
        whole = corpus_of(name)
        # Each run has a network of its own, so none finds what an earlier one has cached.
        ours = {
            "beauty": timings(lambda: beauty(YearlyCitations.of(_network(whole))), RUNS),
            "disruption": timings(lambda: disruption(_network(whole)), RUNS),
        }
        with_pull = timings(lambda: disruption(_network(corpus_of(name))), RUNS)
        corpus = _network(whole)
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
