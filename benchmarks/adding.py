"""Adding the newest 1% to a stored corpus, against loading all of it again with `replace`.

    python -m benchmarks.adding [--publications N]

Both are whole calls of `citedyn.load`, from CSV files, into a running server that holds the rest.
"""

import argparse
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

import citedyn
from benchmarks.generated import generate
from benchmarks.harness import RUNS, scratch_store, seconds
from benchmarks.releases import describe

CITATIONS_EACH = 7.5
ADDED_SHARE = 0.01
TARGET = 0.2


def write_parts(folder: Path, size: int) -> dict[str, tuple[Path, Path]]:
    """The two files of the whole corpus, of its older part, and of the newer."""
    publications, citations = describe(generate(size, int(size * CITATIONS_EACH)))
    ids, split = publications["id"].combine_chunks(), round(size * (1 - ADDED_SHARE))
    parts = {}
    for name, (start, end) in {"whole": (0, size), "old": (0, split), "new": (split, size)}.items():
        made = citations.filter((pc.field("citing") >= start) & (pc.field("citing") < end))
        parts[name] = files = folder / f"{name}.csv", folder / f"{name}-citations.csv"
        csv.write_csv(publications[start:end], files[0])
        csv.write_csv(pa.table({key: ids.take(made[key]) for key in ("citing", "cited")}), files[1])
    return parts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--publications", type=int, default=200_000)
    size = parser.parse_args().publications
    times: dict[str, list[float]] = {"add": [], "reload": []}
    with scratch_store() as folder:
        parts = write_parts(folder, size)
        load = partial(citedyn.load, "table", corpus="growing")
        for _ in range(RUNS):
            load(*parts["old"], replace=True)
            times["add"].append(seconds(partial(load, *parts["new"], add=True)))
            added = citedyn.corpora()
            times["reload"].append(seconds(partial(load, *parts["whole"], replace=True)))
            if not citedyn.corpora().equals(added):
                raise RuntimeError("The addition and the reload gave different corpora.")
    print(f"{size:,} publications, {added.at[0, 'citations']:,} citations")
    for which, pick in {"first run": lambda runs: runs[0], f"best of {RUNS}": min}.items():
        add, reload = pick(times["add"]), pick(times["reload"])
        print(
            f"{which}: adding {ADDED_SHARE:.0%} takes {add:.1f} s and a reload {reload:.1f} s: "
            f"{add / reload:.2f} of it (target: at most {TARGET})"
        )


if __name__ == "__main__":
    main()
