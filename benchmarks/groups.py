"""The measures of groups: authors' h-indexes against pySciSci, and their cost by size.

python -m benchmarks.groups peer      archaeology; both sides are given the same authorships
python -m benchmarks.groups scale     generated corpora, with and without 5,000-author papers
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

import citedyn
from benchmarks.corpora import DATA
from benchmarks.generated import generate
from benchmarks.harness import RUNS, timings
from benchmarks.peers import run_pyscisci
from citedyn.platform.building import simulated_corpus
from citedyn.platform.corpus import Corpus
from citedyn.platform.groups.kinds import find_groups
from citedyn.platform.metadata import ExtendedMetadata
from citedyn.platform.stats.indicators import h_index

TARGET = 10
SIZES = (20_000, 200_000, 2_000_000)
LARGE_TEAM, LARGE_TEAMS = 5_000, 20
PEER = """
import json, sys, timeit, warnings
import pandas as pd
from pyscisci.methods.hindex import compute_hindex

warnings.simplefilter("ignore")
works = pd.read_parquet(sys.argv[1])
job = lambda: compute_hindex(works, colgroupby="AuthorId", colcountby="Ctotal")
times = timeit.repeat(job, repeat=int(sys.argv[2]), number=1)
print(json.dumps([times, job().sort_values("AuthorId").iloc[:, 1].tolist()]))
"""


def against_peer() -> None:
    corpus = citedyn.read(DATA / "exports/wos/archaeology.tar.xz")
    whole = timings(lambda: citedyn.groups(replace(corpus)), RUNS)
    authors = find_groups(corpus, "author")
    citations = corpus.citation_counts[authors.publication]
    ours = timings(lambda: h_index(authors.group, citations, len(authors)), RUNS)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "authorships.parquet")
        pd.DataFrame({"AuthorId": authors.group, "Ctotal": citations}).to_parquet(file)
        theirs, found = run_pyscisci(PEER, file, RUNS)
    same = np.mean(found == h_index(authors.group, citations, len(authors)))
    print(
        f"{len(authors):,} authors, best of {RUNS}: {min(ours):.4f} s against {min(theirs):.2f} s, "
        f"{min(theirs) / min(ours):,.0f} times (target {TARGET}); {same:.2%} of the values agree.\n"
        f"All of `groups`, with merging names and the intervals, takes {min(whole):.2f} s."
    )


def with_authors(size: int, large_teams: int = 0) -> Corpus:
    """Three authors a work, each active for a short time. Large teams go to the most cited."""
    corpus = simulated_corpus(generate(size, int(7.5 * size)), None)
    rng = np.random.default_rng(0)
    teams = rng.integers(1, 6, size)
    teams[np.argsort(-corpus.citation_counts)[:large_teams]] = LARGE_TEAM
    owners = np.repeat(np.arange(size), teams)
    people = owners // 2 + rng.integers(2 * LARGE_TEAM, size=len(owners))
    starts, ids = np.append(0, np.cumsum(teams)), pa.array(people).cast(pa.string())
    columns = {
        "authors": pa.ListArray.from_arrays(
            starts, pc.binary_join_element_wise("Author", ids, " ")
        ),
        "author_ids": pa.ListArray.from_arrays(starts, ids),
        "field": pa.array(rng.integers(20, size=size)).cast(pa.string()),
    }
    return replace(corpus, metadata=ExtendedMetadata(corpus.metadata, columns))


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def by_size() -> None:
    for size, large in [*((size, 0) for size in SIZES), (SIZES[1], LARGE_TEAMS)]:
        corpus = with_authors(size, large)
        table = cpu_seconds(lambda corpus=corpus: citedyn.groups(corpus))
        own = cpu_seconds(lambda corpus=corpus: citedyn.top(corpus, "self_citations"))
        print(
            f"{size:,} publications, {large} of {LARGE_TEAM:,} authors: all authors' rows "
            f"{table:.2f} CPU seconds, and self-citations {own:.2f} more"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parts = {"peer": against_peer, "scale": by_size}
    parser.add_argument("part", nargs="?", choices=parts)
    for name, part in parts.items():
        if parser.parse_args().part in (name, None):
            part()
