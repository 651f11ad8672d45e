"""How often are trends false, and how many planted ones are found? See docs/evaluation.md.

python -m benchmarks.trends [errors] [shuffled] [scale]
"""

import argparse
import time
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.stats import false_discovery_control

import citedyn
from benchmarks.corpora import FILES
from benchmarks.generated import generate
from benchmarks.planted import Planting
from citedyn.platform.analysis.grouping import unnamed_topics
from citedyn.platform.analysis.trends import Window, topic_trends, work_trends
from citedyn.platform.building import simulated_corpus
from citedyn.platform.corpus import Corpus
from citedyn.platform.groups.base import Groups
from citedyn.platform.groups.spellings import by_value
from citedyn.platform.stats.trends import counting
from citedyn.platform.stats.trends.counting import membership
from citedyn.platform.stats.trends.shares import Shares
from citedyn.platform.stats.trends.significance import find_trends

SIGNS = {"rising": 1, "fading": -1, "steady": 0}
FIRST_SEED = 3000  # the method was developed on lower seeds
PLANTED = Planting(changing_works=0.03)
STEADY = Planting(changes=(0,) * 12)
ROUGH = {"noise": 0.15, "bursts": 0.03}
SCENARIOS = {
    "planted": PLANTED,
    "planted, noise and bursts": replace(PLANTED, **ROUGH),
    "planted, 2 references": replace(PLANTED, references=2),
    "steady": STEADY,
    "steady, noise and bursts": replace(STEADY, **ROUGH),
    "steady, 3 subjects, short memory": replace(STEADY, changes=(0, 0, 0), memory=3),
    "steady, 1 reference": replace(STEADY, references=1),
}


def verdicts(planting: Planting, corpus: Corpus, work_changes: np.ndarray, by: str) -> pd.DataFrame:
    """The signs that were found, and those planted. A topic is the subject of most of its works."""
    found, changes = citedyn.trends(corpus, by), np.array(planting.changes)
    sizes = found.get("publications")
    if by == "work":
        truth = work_changes[corpus.locate(found["id"])]
        sizes = found["cited_earlier"] + found["cited_later"]
    elif by == "field":
        truth = changes[found["id"].astype(int)]
    else:
        topics, subject = unnamed_topics(corpus), corpus.publications["field"].astype(int)
        most = pd.crosstab(topics.ids.take(topics.group), subject[topics.publication].to_numpy())
        truth = changes[most.idxmax(axis=1)[found["id"]]]
    return pd.DataFrame(
        {"found": found["trend"].map(SIGNS), "truth": np.sign(truth), "size": sizes}
    )


def errors(runs: int) -> None:
    """Works are judged without planted subjects, which would truly raise their works."""
    results = []
    for name, planting in SCENARIOS.items():
        of_works = replace(planting, changes=(0,) * len(planting.changes))
        of_groups = replace(planting, changing_works=0)
        for seed in range(FIRST_SEED, FIRST_SEED + runs):
            grown = {one: one.grow(seed) for one in {of_works, of_groups}}
            for by, one in {"field": of_groups, "topic": of_groups, "work": of_works}.items():
                signs = verdicts(one, *grown[one], by).eval("right = found == truth")
                marked, planted = signs.query("found != 0"), signs.query("truth != 0")
                rate = (~marked["right"]).sum() / max(len(marked), 1)
                powers = (rows["right"].mean() for rows in (planted, planted.query("size >= 50")))
                results.append((name, by, len(signs), rate, *powers))
    columns = ["corpus", "by", "tested", "false discovery rate", "power", "power from 50"]
    table = pd.DataFrame(results, columns=columns)
    print(table.groupby(["corpus", "by"], sort=False).mean().round(2).to_string())


def shuffled(runs: int) -> None:
    """Real counts with each one's years shuffled: real bursts, and no trends."""
    rng = np.random.default_rng(FIRST_SEED)
    for name, files in FILES.items():
        corpus = citedyn.read(*files)
        window = Window.of(corpus)
        network, members = window.past.network, membership(window.past, unnamed_topics(corpus))
        kinds = {
            "topics": counting.among_groups(
                members, counting.yearly_publications(network, window.years)
            ),
            "works": counting.among_peers(network, window.years),
        }
        for kind, (_, shares) in kinds.items():
            marked = []
            for _ in range(runs):
                order = rng.random(shares.counts.shape).argsort(axis=1)
                mixed = (np.take_along_axis(x, order, 1) for x in (shares.counts, shares.totals))
                marked.append(
                    (false_discovery_control(find_trends(Shares(*mixed)).luck) <= 0.05).sum()
                )
            print(
                f"{name}, {len(shares)} {kind}: {np.mean(marked):.2f} marked in a run, and any in "
                f"{np.count_nonzero(marked)} of {runs} runs"
            )


def scale(runs: int) -> None:
    for size in (200_000, 2_000_000):
        corpus = simulated_corpus(generate(size, 10 * size), None)
        topics = Groups.of(by_value(pa.array(np.arange(size) % 500)))
        started = time.process_time()
        window = Window.of(corpus)
        topic_trends(window, topics)
        between = time.process_time()
        tested = len(work_trends(window))
        print(
            f"{size:,} publications: 500 topics in {between - started:.1f} s, "
            f"{tested:,} works in {time.process_time() - between:.1f} s"
        )


def main() -> None:
    parts = {part.__name__: part for part in (errors, shuffled, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--runs", type=int, default=40)
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options.runs)


if __name__ == "__main__":
    main()
