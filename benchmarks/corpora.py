"""The real corpora as arrays, for benchmarks and tests that need no server."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import citedyn
from citedyn.platform.corpus import Corpus
from citedyn.platform.coverage import decide_coverage
from citedyn.platform.network import Network

DATA = Path(os.environ.get("CITEDYN_DATA") or Path(__file__).parents[2] / "shared" / "data")

# The publications table and the citations table of each corpus.
FILES = {
    "scotus": (DATA / "scotus/judicial.csv", DATA / "scotus/allcites.txt"),
    "hepth": (DATA / "hepth/papers.csv", DATA / "hepth/cit-HepTh.txt.gz"),
    "vis": (DATA / "vis/papers.csv", DATA / "vis/citations.csv"),
}


@cache
def read_corpus(name: str) -> tuple[Network, pd.DataFrame]:
    """A corpus, and its publications table in the same order."""
    publications, citations = FILES[name]
    table = pd.read_csv(publications, dtype={"id": str, "caseid": str})
    table = table.rename(columns={"caseid": "id", "parties": "title"})
    table = table.sort_values(["year", "id"], ignore_index=True)
    layout = {} if name == "vis" else {"sep": r"\s+", "comment": "#", "header": None}
    edges = pd.read_csv(citations, dtype=str, **layout)
    citing, cited = (pd.Index(table["id"]).get_indexer(edges[end]) for end in edges)
    known = (citing >= 0) & (cited >= 0)
    years = np.asarray(table["year"])
    return Network.from_edges(
        years, citing[known], cited[known], decide_coverage(years).partial_year
    ), table


@cache
def read_real(name: str) -> Corpus:
    """One of FILES, or archaeology."""
    return citedyn.read(*FILES.get(name) or [DATA / f"exports/wos/{name}.tar.xz"], name=name)
