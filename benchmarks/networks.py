"""Exporting networks against NetworkX's writers, and the cost of hubs and of large teams.

python -m benchmarks.networks [archaeology]
"""

import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import citedyn
from benchmarks.corpora import DATA, FILES

WRITERS = {".graphml": nx.write_graphml, ".gexf": nx.write_gexf, ".net": nx.write_pajek}
REFERENCES = 5  # drawn at random for each work, beside the hub


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def against_networkx(corpus: citedyn.Corpus, network: str, folder: Path) -> None:
    """NetworkX is given the finished graph, while our time includes finding the edges."""
    graph = corpus.to_networkx(network)
    print(f"{network}: {len(graph):,} nodes, {graph.number_of_edges():,} edges")
    for suffix, write in WRITERS.items():
        path = folder / f"network{suffix}"
        ours = cpu_seconds(partial(citedyn.export, corpus, path, network=network))
        theirs = cpu_seconds(partial(write, graph, path))
        print(f"  {suffix}: {ours:.2f} s, NetworkX {theirs:.2f} s, ratio {theirs / ours:.1f}")


def with_hub(size: int) -> citedyn.Corpus:
    """Every work cites the first, and a tenth as many people as there are works wrote it."""
    works = np.arange(size)
    authors = [[f"Name{n}, A"] for n in works]
    authors[0] = [f"Name{n}, A" for n in range(size // 10)]
    citing = np.repeat(works[1:], REFERENCES + 1)
    cited = (np.random.default_rng(0).random(len(citing)) * citing).astype(int)
    cited[:: REFERENCES + 1] = 0
    return citedyn.read(
        pd.DataFrame({"id": works, "year": 1980 + 40 * works // size, "authors": authors}),
        pd.DataFrame({"citing": citing, "cited": cited}),
    )


def growth(folder: Path) -> None:
    corpora = [with_hub(size) for size in (5_000, 50_000, 500_000)]
    jobs = {"coupled": citedyn.coupled} | {
        network: partial(citedyn.export, out=folder / "edges.parquet", network=network)
        for network in ("coupling", "coauthorship")
    }
    print("With a hub, for", ", ".join(f"{len(corpus):,}" for corpus in corpora), "works")
    for name, job in jobs.items():
        job(corpora[0])  # imports
        times = [cpu_seconds(partial(job, corpus)) for corpus in corpora]
        ratios = ", ".join(f"{ratio:.1f}" for ratio in np.divide(times[1:], times[:-1]))
        print(f"  {name}: {', '.join(f'{t:.2f}' for t in times)} s; ratios {ratios}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        if "archaeology" in sys.argv:
            archaeology = citedyn.read(DATA / "exports/wos/archaeology.tar.xz")
            against_networkx(archaeology, "cocitation", Path(scratch))
        else:
            against_networkx(citedyn.read(*FILES["scotus"]), "citation", Path(scratch))
            growth(Path(scratch))
