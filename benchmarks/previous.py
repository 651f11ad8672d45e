"""The wait for an answer, today against release 0.1, which is installed from git history.

    python -m benchmarks.previous [scotus large beside demo] [--size 2000000] [--keep FOLDER]

Each side starts from an empty store, and they run in turn. With --keep, a side that has its
figures in that folder is not run again.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import pandas as pd
import psutil

from benchmarks.corpora import FILES
from benchmarks.generated_tables import write_tables
from benchmarks.harness import AWAIT_INDEXES, WITH_PEAK
from benchmarks.peers import RELEASE, ROOT, interpreter
from citedyn.platform.graph.managed.class_archive import QUIET_SECONDS
from citedyn.platform.graph.managed.installation import Installation

HORIZON, MIRANDA, LOOK_UP_RUNS = 5, "23601", 7
FOUR_COMMANDS = ("load", "stats", "fit", "forecast")
FIVE_COMMANDS = (*FOUR_COMMANDS, "report")
LOOK_UPS = {"show": [MIRANDA], "search": ["miranda arizona"], "similar": [MIRANDA], "top": []}
IN_MEMORY = f"""
import sys, citedyn
corpus = citedyn.read(*sys.argv[1:])
citedyn.measures(corpus), citedyn.CCM().fit(corpus), citedyn.forecast(corpus, years={HORIZON})
"""
RANKINGS = """
import json, statistics, timeit, citedyn
def times(rank):
    first, *later = timeit.repeat(lambda: rank("first"), number=1, repeat=6)
    return {rank.__name__: statistics.median(later), f"{rank.__name__}, first call": first}
print(json.dumps(times(citedyn.top) | times(citedyn.beauties)))
"""


class Side:
    """One release with an empty store of its own. `figures` has its seconds and peaks."""

    def __init__(self, python: Path, folder: Path) -> None:
        self.python, self.folder, self.figures = python, folder, dict[str, float]()
        unset = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "CITEDYN_NEO4J_URI")
        self.environment = {k: v for k, v in os.environ.items() if k not in unset}
        self.environment["CITEDYN_HOME"] = str(folder / "home")
        if python == Path(sys.executable):
            self.environment["PYTHONPATH"] = str(ROOT)

    def run(self, name: str, *command: object) -> str:
        started, printed = time.perf_counter(), []
        with psutil.Popen(
            list(map(str, command)),
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            for line in process.stdout:
                printed.append(line)
                if line.startswith("Most cited") and name == "analyse":
                    self.figures.setdefault("first findings", time.perf_counter() - started)
                if line.startswith("VmHWM"):
                    self.figures[f"{name}, GB"] = int(line.split()[1]) / 1e6
        if process.returncode:
            raise RuntimeError(f"{name} failed")
        self.figures[name] = time.perf_counter() - started
        peak = self.figures.get(f"{name}, GB", "?")
        print(f"{name}: {self.figures[name]:.2f} s, {peak} GB", file=sys.stderr)
        return "".join(printed)

    def cli(self, name: str, *arguments: object) -> None:
        self.run(name, self.python, "-c", WITH_PEAK, *arguments)

    def five_commands(self, corpus: str, files: tuple[Path, Path]) -> None:
        self.cli("load", "load", "table", *files, "--corpus", corpus)
        self.cli("stats", "stats", corpus)
        self.cli("fit", "fit", corpus)
        self.cli("forecast", "forecast", corpus, "--years", HORIZON, "--out", "forecast.csv")
        self.cli("report", "report", corpus, "--out", "report.html")
        self.figures["four commands"] = sum(self.figures[name] for name in FOUR_COMMANDS)
        self.figures["five commands"] = sum(self.figures[name] for name in FIVE_COMMANDS)

    def whole_job(self, way: str, files: tuple[Path, Path]) -> None:
        if way == "analyse":
            self.cli("analyse", "analyse", *files, "--corpus", "first", "--horizon", HORIZON)
        else:
            self.five_commands("first", files)
        self.cli("vector index, afterwards", "query", AWAIT_INDEXES)


def on_scotus(side: Side, way: str, files: tuple[Path, Path]) -> None:
    side.whole_job(way, files)
    if way == "analyse":
        side.run("in memory", side.python, "-c", IN_MEMORY, *files)
    for name, arguments in LOOK_UPS.items():
        times = []
        for _ in range(LOOK_UP_RUNS):
            side.cli(name, name, "first", *arguments)
            times.append(side.figures[name])
        side.figures |= {name: median(times), f"{name}, first run": times[0]}


def on_large(side: Side, way: str, files: tuple[Path, Path]) -> None:
    side.whole_job(way, files)
    if way != "commands":
        side.figures |= json.loads(side.run("rankings", side.python, "-c", RANKINGS))
        print(side.figures, file=sys.stderr)
        side.cli("second load", "load", "table", *files, "--corpus", "second")


def on_small_store(side: Side, way: str, files: tuple[Path, Path]) -> None:
    side.cli("load", "load", "table", *FILES["scotus"], "--corpus", "first")
    for step in ("stats", "fit"):
        side.cli(step, step, "first")
    side.cli("vector index, afterwards", "query", AWAIT_INDEXES)
    side.cli("second load", "load", "table", *files, "--corpus", "second")


def on_fresh_clone(side: Side, way: str, files: tuple[Path, Path]) -> None:
    clone, caches = side.folder / "clone", side.folder / "caches"
    subprocess.run(["git", "clone", "-q", ROOT, clone], check=True)
    if way == "0.1":
        subprocess.run(["git", "-C", clone, "checkout", "-q", RELEASE], check=True)
    side.environment.pop("PYTHONPATH", None)
    for name in ("XDG_CACHE_HOME", "CITEDYN_CACHE", "UV_CACHE_DIR", "PIP_CACHE_DIR"):
        side.environment[name] = str(caches / name)
    side.run("demo", clone / "run", "citedyn", "demo")


PARTS: dict[str, tuple[Callable[[Side, str, tuple[Path, Path]], None], tuple[str, ...]]] = {
    "scotus": (on_scotus, ("0.1", "analyse", "commands")),
    "large": (on_large, ("0.1", "analyse", "commands")),
    "beside": (on_small_store, ("0.1", "analyse")),
    "demo": (on_fresh_clone, ("0.1", "analyse")),
}
# The part, release 0.1's figure, today's, and the least ratio that is aimed at.
RATIOS = [
    ("scotus", "five commands", "analyse", 2.5),
    ("scotus", "four commands", "in memory", 8),
    *(("scotus", name, name, 2) for name in LOOK_UPS),
    ("large", "five commands", "analyse", 2),
    *((part, "second load", "second load", 2.5) for part in ("large", "beside")),
    *(("large", name, name, 20) for name in ("top", "beauties")),
    ("demo", "demo", "demo", 1.5),
]


@contextmanager
def empty_side(way: str, folder: Path) -> Iterator[Side]:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    side = Side(interpreter("0.1") if way == "0.1" else Path(sys.executable), folder)
    try:
        yield side
    finally:
        stop = [side.python, "-m", "citedyn", "db", "stop"]
        subprocess.run(stop, cwd=folder, env=side.environment, stdout=subprocess.DEVNULL)


def fill_cache(folder: Path) -> None:
    """With the jars and the class archive, so that neither side pays for a first use."""
    archive = Installation(folder).class_archive.path
    if not archive.exists():
        with empty_side("analyse", folder) as side:
            side.cli("first use", "demo")
        deadline = time.monotonic() + 10 * QUIET_SECONDS
        while not archive.exists() and time.monotonic() < deadline:
            time.sleep(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--ways", nargs="+", help="only some of: 0.1, analyse, commands")
    parser.add_argument("--size", type=int, default=2_000_000, help="of the large corpus")
    parser.add_argument("--keep", type=Path, help="leave the stores and figures in this folder")
    arguments = parser.parse_args()
    found: dict[tuple[str, str], dict[str, float]] = {}
    with tempfile.TemporaryDirectory(prefix="citedyn-benchmark-") as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        fill_cache(folder / "first use")
        for part in arguments.parts:
            work, ways = PARTS[part]
            is_large = part in ("large", "beside")
            files = write_tables(folder, arguments.size) if is_large else FILES["scotus"]
            for way in (way for way in ways if way in (arguments.ways or ways)):
                if not (saved := folder / f"{part}-{way}.json").exists():
                    with empty_side(way, folder / f"{part}-{way}") as side:
                        work(side, way, files)
                    saved.write_text(json.dumps(side.figures))
                found[part, way] = json.loads(saved.read_text())
    print(pd.DataFrame(found).round(3).to_string(na_rep=""))
    for part, old, new, least in RATIOS:
        if {(part, "0.1"), (part, "analyse")} <= found.keys():
            ratio = found[part, "0.1"][old] / found[part, "analyse"][new]
            print(f"{part}, {new} against {old}: {ratio:.2f} times (target {least})")


if __name__ == "__main__":
    main()
