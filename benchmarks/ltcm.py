"""The LTCM's fit beside pySciSci's, on the same publications: python -m benchmarks.ltcm [COUNT]

pySciSci needs half an hour for a whole corpus, so by default both fit a sample of it. Ours then
still pays in full for learning its priors. Each side runs once, from data in memory. The estimators
differ: pySciSci fits each case alone, without priors.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.corpora import read_corpus
from benchmarks.harness import seconds
from benchmarks.peers import run_pyscisci
from citedyn.platform.models.histories import Histories
from citedyn.platform.models.ltcm import LTCM

PEER = """
import json, sys, time, warnings
import pandas as pd
from pyscisci.methods.longtermimpact import longterm_impact

warnings.simplefilter("ignore")
citations = pd.read_parquet(sys.argv[1])
started = time.perf_counter()
longterm_impact(citations, show_progress=False)
print(json.dumps(time.perf_counter() - started))
"""
# pySciSci drops each publication's first year of citations, and fails with fewer than 3 left.
FEWEST_LATER_CITATIONS = 3


def main(count: int) -> None:
    whole, _ = read_corpus("scotus")
    corpus = whole.until(whole.last_complete_year)
    edges = pd.DataFrame({"CitedPublicationId": corpus.cited, "CitingYear": corpus.citation_years})
    first = edges.groupby("CitedPublicationId")["CitingYear"].transform("min")
    later = np.bincount(corpus.cited[edges["CitingYear"] > first])
    usable = np.flatnonzero(later >= FEWEST_LATER_CITATIONS)
    rows = np.sort(np.random.default_rng(0).permutation(usable)[:count])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "citations.parquet")
        edges[np.isin(corpus.cited, rows)].to_parquet(path)
        theirs = run_pyscisci(PEER, path)

    model, histories = LTCM(), Histories.of(corpus)
    sample = Histories(histories.counts[rows], histories.ages[rows])
    ours = seconds(lambda: model.fit_histories(sample))
    print(
        f"{len(rows):,} cases: pySciSci {theirs:.1f} s, LTCM {ours:.2f} s, "
        f"{theirs / ours:.0f} times faster (target 50)"
    )
    everything = seconds(lambda: model.fit(whole))
    faulty = sum(int((~np.isfinite(values)).sum()) for values in model.arrays.values())
    print(
        f"All {whole.size:,} cases: {everything:.2f} s, {faulty} infinite or NaN values (target 0)"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=1000)
    main(parser.parse_args().count)
