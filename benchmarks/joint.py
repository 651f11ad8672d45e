"""Whether the intervals of groups and of the top prospects hold, and what they and a record cost.

python -m benchmarks.joint [groups] [prospects] [simulated] [cost] [scale] [--development]

All that is forecast at one cutoff shares its luck, so standard errors are between cutoffs.
"""

import argparse
import resource
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd

import citedyn
from benchmarks.covariates import DEVELOPMENT, SCORED, Cutoffs, selection_of
from benchmarks.generated import generate
from benchmarks.shocked import shocked_corpus
from citedyn.platform.analysis.backtesting import score_groups, score_publications
from citedyn.platform.analysis.forecasting import Outlook
from citedyn.platform.building import simulated_corpus
from citedyn.platform.forecast.backtest import PROTOCOLS
from citedyn.platform.forecast.joint import LEAST_WORKS
from citedyn.platform.results import Results
from citedyn.platform.selection import Selection

# The yearly steps of the volume, the topics and the authors.
WORLDS = {"no shocks": (0, 0, 0), "shocks": (0.1, 0.15, 0.15)}
SEEDS = range(10)


def show(rows: pd.DataFrame, by: str) -> None:
    rows = rows.filter(regex="(?<!_low)(?<!_high)$").drop(columns=["crps", "behind_best"])
    print(f"\n{rows.round(3).to_string(index=False)}")
    measures = [*rows.filter(regex="error|coverage")]
    pooled = rows.groupby([by, "forecaster"])[measures].agg(["mean", "sem"])
    print(pooled.round(3).T.to_string())


def of_groups(outlook: Outlook, kinds: list[str], models: list[str]) -> pd.DataFrame:
    tables = (score_groups(outlook, models, by, LEAST_WORKS, 0).assign(by=by) for by in kinds)
    return pd.concat(tables).assign(until=outlook.until)


def groups(cutoffs: Cutoffs) -> None:
    outlooks = (Outlook(selection_of("archaeology"), *each) for each in cutoffs["archaeology"])
    kinds, models = ["author", "venue", "topic"], ["default", "recent"]
    show(pd.concat(of_groups(outlook, kinds, models) for outlook in outlooks), "by")


def prospects(cutoffs: Cutoffs) -> None:
    tables = [
        score_publications(
            Outlook(selection_of(name), until, years), ["default"], PROTOCOLS["standard"]
        ).assign(corpus=name, until=until)
        for name in cutoffs
        for until, years in cutoffs[name]
    ]
    rows = pd.concat(tables).set_index(["corpus", "until"]).filter(regex="coverage$")
    print(f"\n{rows.round(3).to_string()}\n{rows.agg(['mean', 'sem']).round(3).to_string()}")


def simulated(_: Cutoffs) -> None:
    for name, steps in WORLDS.items():
        corpora = (Selection.of(shocked_corpus(*steps, each=200, seed=seed)) for seed in SEEDS)
        kinds = ["author", "topic", "lot"]
        tables = (of_groups(Outlook(each, 2005, 4), kinds, ["default"]) for each in corpora)
        print(f"\n{name}")
        show(pd.concat(tables), "by")


def cost(_: Cutoffs) -> None:
    for name in ("archaeology", "scotus", "hepth"):
        corpus = replace(selection_of(name).corpus, results=Results())
        outlook, times = Outlook(Selection.of(corpus), None, 5), [process_time()]
        outlook.pages("default", outlook.past.rows(corpus.ids[-5000:-4999].to_pylist()))
        times.append(process_time())
        outlook.record("default")
        alone, whole = times[1] - times[0], process_time() - times[0]
        print(f"{name}: {alone:.1f} CPU s, and {whole / alone:.1f} times that with its record")


def scale(_: Cutoffs, size: int = 2_000_000) -> None:
    """On citations alone, with 2,000 groups. A peak includes the corpus, and needs Linux."""
    corpus = simulated_corpus(generate(size, size * 15 // 2), None)
    corpus = corpus.assign(lot=np.arange(size) % 2_000)
    with tempfile.TemporaryDirectory() as folder:
        for by in (None, "lot"):
            Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
            start = process_time()
            written = citedyn.forecast(corpus, years=10, by=by, out=Path(folder) / "all.parquet")
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
            print(
                f"{size:,} publications, by {by or 'publication'}: {written.at[0, 'rows']:,} rows "
                f"in {process_time() - start:.0f} CPU s, peak {peak:.1f} GB"
            )


if __name__ == "__main__":
    warnings.simplefilter("ignore", citedyn.CitedynWarning)
    parts = {part.__name__: part for part in (groups, prospects, simulated, cost, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; default: all but scale")
    parser.add_argument("--development", action="store_true", help="not the scored cutoffs")
    arguments = parser.parse_args()
    for name in arguments.parts or list(parts)[:-1]:
        parts[name](DEVELOPMENT if arguments.development else SCORED)
