"""The time and peak memory of each step of an analysis in memory. Linux only.

    python -m benchmarks.in_memory scotus|hepth|NUMBER    a number is a generated corpus's size
    python -m benchmarks.in_memory communities            merging down, against plain Louvain

Each step includes the imports that it is the first to need.
"""

import argparse
import re
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any
from unittest import mock

import citedyn

HORIZON = 5
LOYALTIES, SEEDS = (0.7, 0.6, 0.5), (11, 12, 13)


def step(name: str, work: Callable[[], Any]) -> Any:
    Path("/proc/self/clear_refs").write_text("5")  # starts the peak afresh
    cpu, wall = time.process_time(), time.perf_counter()
    result = work()
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    status = dict(re.findall(r"(Vm\w+):\s+(\d+)", Path("/proc/self/status").read_text()))
    peak, held = (int(status[key]) / 1e6 for key in ("VmHWM", "VmRSS"))
    print(f"{name:10} {cpu:6.1f} CPU s {wall:6.1f} s   peak {peak:.2f} GB, then {held:.2f}")
    return result


def files_of(subject: str, folder: Path) -> tuple[Path, ...]:
    from benchmarks.corpora import FILES
    from benchmarks.generated_tables import write_tables

    return FILES[subject] if subject in FILES else write_tables(folder, int(subject))


def steps(subject: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        with ProcessPoolExecutor(1) as apart:  # whose imports and memory then do not count
            files = apart.submit(files_of, subject, Path(folder)).result()
        corpus = step("read", lambda: citedyn.read(*files))
    step("stats", lambda: citedyn.stats(corpus))
    step("topics", lambda: (citedyn.topics(corpus), citedyn.trends(corpus)))
    step("fit", lambda: citedyn.fit(corpus))
    step("forecast", lambda: citedyn.prospects(corpus, years=HORIZON))


def planted_communities() -> None:
    """Twelve subjects among 80,000 works, of whose citations the `loyalty` stay in a subject."""
    from sklearn.metrics import normalized_mutual_info_score

    from benchmarks.planted import Planting
    from citedyn.platform.stats import communities
    from citedyn.platform.stats.measures.structure import find_structure

    for loyalty, seed in zip(LOYALTIES, SEEDS, strict=True):
        corpus, _ = Planting(publications=80_000, loyalty=loyalty).grow(seed)
        subjects = corpus.column("field").to_pylist()
        for name, most in (("plain", 10**12), ("merged down", communities.MOST_PLAIN_LINKS)):
            with mock.patch.object(communities, "MOST_PLAIN_LINKS", most):
                found = find_structure(corpus)
            agreement = normalized_mutual_info_score(subjects, found.community)
            print(f"{loyalty=} {name:12} modularity {found.modularity:.3f}, NMI {agreement:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("subject")
    warnings.simplefilter("ignore")
    if (subject := parser.parse_args().subject) == "communities":
        planted_communities()
    else:
        steps(subject)
