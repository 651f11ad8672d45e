"""Loading generated releases, against Neo4j's bare import and against pandas with UNWIND.

python -m benchmarks.loading [--layout cap] [--publications N] [--folder KEPT] [--only load|dry-run]
"""

import argparse
import csv
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
import psutil

from benchmarks.generated import generate
from benchmarks.releases import describe, write_cap, write_patentsview
from citedyn.loaders.staging import loader, stage
from citedyn.platform.coverage import NOTHING_STATED
from citedyn.platform.graph.bulk_import import unmeasured, write_import_files
from citedyn.platform.graph.catalog import settle
from citedyn.platform.graph.ingest import _describe
from citedyn.platform.graph.managed.server import ManagedServer
from citedyn.platform.graph.store import Store, connect

WRITERS = {"cap": write_cap, "patentsview": write_patentsview}
CITATIONS_EACH = 7.5
UNWIND_ROWS = 10_000


def release(folder: Path, layout: str, publications: int, times: int = 1) -> Path:
    """The folder of a generated release, which is written once."""
    citations = int(publications * CITATIONS_EACH * times)
    target = folder / f"{layout}-{publications}-{citations}"
    if not target.exists():
        scratch = Path(tempfile.mkdtemp(dir=folder))
        WRITERS[layout](scratch, *describe(generate(publications, citations)))
        scratch.rename(target)
    return target


@contextmanager
def empty_store(folder: Path) -> Iterator[Store]:
    """A managed server of its own, already running."""
    with tempfile.TemporaryDirectory(dir=folder) as home:
        os.environ["CITEDYN_HOME"] = home
        try:
            yield connect()
        finally:
            ManagedServer(Path(home).resolve()).stop()


def load(layout: str, files: Path, *options: str) -> dict:
    """The whole command's report, with its wall time and the peak memory of its Python process."""
    command = [sys.executable, "-m", "citedyn", "load", layout, str(files), "--json", *options]
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.PIPE)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    seconds = time.perf_counter() - started
    return json.load(process.stdout) | {"seconds": seconds, "gigabytes": peak / 1e9}


def bare_import(store: Store, layout: str, files: Path) -> dict[str, float]:
    """The same import and indexes as a load, timed from CSV files that are ready."""
    with stage(layout, [files]) as staged, store.server.rebuilding() as spare:
        record = {"name": "bare", "system": loader(layout).SYSTEM, "origin": layout}
        record |= _describe(staged, NOTHING_STATED, None)
        arguments = write_import_files(spare, staged, record, unmeasured())
        started = time.perf_counter()
        store.server.installation.admin(spare, *arguments)
        imported = time.perf_counter() - started
    started = time.perf_counter()
    store = connect()
    running = time.perf_counter()
    settle(store, "bare")
    return {
        "import": imported,
        "start": running - started,
        "indexes": time.perf_counter() - running,
    }


def read_with_pandas(layout: str, files: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    if layout == "cap":
        names = {
            "decision_date_original": "date",
            "name_abbreviation": "title",
            "court__name_abbreviation": "venue",
            "jurisdiction__name": "field",
        }
        nodes = pd.read_csv(files / "metadata.csv.gz", dtype=str, usecols=["id", *names])
        with gzip.open(files / "citations.csv.gz", "rt") as text:
            pairs = [(row[0], cited) for row in csv.reader(text) for cited in row[1:]]
        edges = pd.DataFrame(pairs)
    else:
        names = {"patent_id": "id", "patent_date": "date", "patent_title": "title"}
        nodes = pd.read_csv(files / "g_patent.tsv.zip", sep="\t", dtype=str, usecols=[*names])
        ends = ["patent_id", "citation_patent_id"]
        edges = pd.read_csv(
            files / "g_us_patent_citation.tsv.zip", sep="\t", dtype=str, usecols=ends
        )
    nodes = nodes.rename(columns=names).drop_duplicates("id")
    edges = edges.set_axis(["citing", "cited"], axis=1).drop_duplicates()
    return nodes.assign(year=nodes["date"].str[:4].astype(int)), edges


def pandas_unwind(store: Store, layout: str, files: Path) -> float:
    """The usual script: a map for each row, in batches, with ends matched by an indexed id."""
    started = time.perf_counter()
    store.run("CREATE CONSTRAINT FOR (p:Usual) REQUIRE p.id IS UNIQUE")
    queries = (
        "UNWIND $rows AS row CREATE (p:Usual) SET p = row",
        "UNWIND $rows AS row MATCH (a:Usual {id: row.citing}) MATCH (b:Usual {id: row.cited}) "
        "CREATE (a)-[:CITES]->(b)",
    )
    for query, frame in zip(queries, read_with_pandas(layout, files), strict=True):
        for start in range(0, len(frame), UNWIND_ROWS):
            store.write(query, rows=frame[start : start + UNWIND_ROWS].to_dict("records"))
    store.run("CREATE FULLTEXT INDEX FOR (p:Usual) ON EACH [p.title]")
    store.run("CALL db.awaitIndexes(3600)")
    return time.perf_counter() - started


def compare(folder: Path, layout: str, publications: int) -> None:
    whole, tenth = (release(folder, layout, size) for size in (publications, publications // 10))
    with empty_store(folder) as store:
        bare = bare_import(store, layout, whole)
    with empty_store(folder) as store:
        first = load(layout, whole, "--corpus", "first")
        stored = sum(f.stat().st_size for f in (store.server.data / "databases").rglob("*"))
        second = load(layout, tenth, "--corpus", "second")
        usual = pandas_unwind(connect(), layout, tenth)
    parts = ", ".join(f"{name} {seconds:.1f} s" for name, seconds in bare.items())
    work = bare["import"] + bare["indexes"]
    lines = (
        f"first load, by {first['method']}: {first['seconds']:.1f} s, {stored / 1e9:.2f} GB stored",
        f"Python's peak memory: {first['gigabytes']:.2f} GB (target: under 2)",
        f"bare: {parts}",
        f"load / (bare import + indexes): {first['seconds'] / work:.2f} (target: at most 1.5)",
        f"the same, with the server's start: {first['seconds'] / sum(bare.values()):.2f}",
        f"pandas and UNWIND, on a tenth: {usual:.1f} s",
        f"ten times that / load: {10 * usual / first['seconds']:.1f} (target: at least 3)",
        f"second corpus, a tenth, by {second['method']}: {second['seconds']:.1f} s, "
        f"{second['citations'] / second['seconds']:,.0f} citations a second",
    )
    sizes = f"{first['publications']:,} publications, {first['citations']:,} citations"
    print(f"{layout}: {sizes}", *lines, sep="\n  ", flush=True)


def dry_run(folder: Path, layout: str, publications: int) -> None:
    files = release(folder, layout, publications, times=5)
    os.environ["CITEDYN_HOME"] = str(folder / "dry")
    run = load(layout, files, "--dry-run")
    print(
        f"{layout}: dry run of {run['citations']:,} citations: {run['seconds']:.1f} s, "
        f"{run['gigabytes']:.2f} GB of memory (target: under 4)",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layout", choices=WRITERS, action="append")
    parser.add_argument("--publications", type=int, default=2_000_000)
    parser.add_argument("--folder", type=Path, help="keep the generated files here")
    parser.add_argument("--only", choices=("load", "dry-run"))
    arguments = parser.parse_args()
    os.environ.pop("CITEDYN_NEO4J_URI", None)
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        folder.mkdir(exist_ok=True)
        for name, measure in (("load", compare), ("dry-run", dry_run)):
            for layout in arguments.layout or WRITERS:
                if arguments.only in (None, name):
                    measure(folder, layout, arguments.publications)


if __name__ == "__main__":
    main()
