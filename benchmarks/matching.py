"""How well and how fast Web of Science's references are matched.

python -m benchmarks.matching accuracy    # with DOIs, and with them removed from the references
python -m benchmarks.matching speed       # against metaknowledge
python -m benchmarks.matching scale       # one, and ten times the archaeology export
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
import pandas as pd
from pyarrow import parquet

from benchmarks.corpora import DATA
from benchmarks.peers import run_beside
from citedyn.loaders.downloads.walking import downloads
from citedyn.loaders.staging import stage

ARCHAEOLOGY = DATA / "exports/wos/archaeology.tar.xz"
BIT_PATTERN = DATA / "exports/wos/bit-pattern.txt.xz"
_YEARS_APART = 50  # the export spans as many, so copies do not cite each other

_TIMED = """
import json, resource, sys, time
{imports}
cpu, wall = time.process_time(), time.perf_counter()
{work}
print(json.dumps({{
    "citations": citations,
    "cpu_s": time.process_time() - cpu,
    "wall_s": time.perf_counter() - wall,
    "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
}}))
"""
OURS = _TIMED.format(
    imports="from pathlib import Path; from citedyn.loaders.staging import stage",
    work='with stage("wos", [Path(sys.argv[1])]) as s: citations = s.report["citations"]',
)
PEER = _TIMED.format(
    # metaknowledge still looks for these where Python 3.9 had them.
    imports="import collections.abc; vars(collections).update({name: getattr(collections.abc, "
    "name) for name in collections.abc.__all__}); import metaknowledge as mk",
    work="records = mk.RecordCollection(sys.argv[1])\n"
    "citations = records.networkCitation(coreOnly=True).number_of_edges()",
)


def unpack(export: Path, folder: Path, change: Callable[[str], str] = str) -> Path:
    folder.mkdir(parents=True)
    for number, file in enumerate(downloads([export])):
        text = file.start(-1).decode()
        (folder / f"{number:02}.txt").write_text(change(text), "utf-8", newline="")
    return folder


def without_dois(text: str) -> str:
    return re.sub(r", DOI .*", "", text)


def another_copy(number: int, text: str) -> str:
    """The same records with other ids, authors, DOIs and years."""
    text = text.replace("WOS:", f"WOS:{number}")
    text = re.sub(r"\b10\.(?=\d{4,5}/)", f"10.{number}", text)
    text = re.sub(r"\n(A[UF]|CR|  ) (?=\w)", rf"\n\1 {chr(ord('A') + number)}", text)
    years = r"(?<=\nPY )\d{4}|(?<=\nEA \w{3} )\d{4}|(?<=, )[12]\d{3}(?=,)"
    return re.sub(years, lambda year: str(int(year[0]) - number * _YEARS_APART), text)


def citations(path: Path) -> pd.DataFrame:
    with stage("wos", [path], outside=False) as staged:
        ids = parquet.read_table(staged.publications)["id"].to_numpy()
        return pd.read_parquet(staged.citations).apply(lambda ends: ids[ends])


def accuracy(folder: Path) -> pd.DataFrame:
    """The rules were developed on bit-pattern, and on the citers whose id has an even hash."""
    rows = []
    for name, export in (("archaeology", ARCHAEOLOGY), ("bit-pattern", BIT_PATTERN)):
        truth, found = citations(export), citations(unpack(export, folder / name, without_dois))
        both = duckdb.from_df(truth.merge(found, how="outer", indicator="side"))
        halves = "if(hash(citing) % 2 = 0, 'developed on', 'held out')"
        scores = f"""
            '{name}' AS export, {halves if export == ARCHAEOLOGY else "'developed on'"} AS part,
            count_if(side != 'right_only') AS citations,
            count_if(side = 'both') / citations AS recall,
            count_if(side = 'both') / count_if(side != 'left_only') AS precision
        """
        rows.append(both.aggregate(scores).df())
    return pd.concat(rows)


def ours(folder: Path) -> dict[str, float]:
    command = [sys.executable, "-c", OURS, str(folder)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def speed(folder: Path) -> pd.DataFrame:
    files = unpack(ARCHAEOLOGY, folder / "files")
    runs = {"citedyn": ours(files), "metaknowledge": run_beside("metaknowledge", PEER, files)}
    return pd.DataFrame(runs).T


def scale(folder: Path) -> pd.DataFrame:
    for number in range(10):
        unpack(ARCHAEOLOGY, folder / str(number), partial(another_copy, number))
    return pd.DataFrame({"once": ours(folder / "0"), "ten times": ours(folder)}).T


def main() -> None:
    measures = {measure.__name__: measure for measure in (accuracy, speed, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    chosen = measures[parser.parse_args().measure]
    with tempfile.TemporaryDirectory() as folder:
        print(chosen(Path(folder)).round(4).to_string())


if __name__ == "__main__":
    main()
