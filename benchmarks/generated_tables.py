"""A generated corpus of any size, as the two CSV files that a user would bring."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchmarks.generated import generate, generate_authors, generate_outside
from benchmarks.releases import describe
from citedyn.platform.network import Network

HUB_CITATIONS = 50_000


def write_tables(folder: Path, size: int, authors: bool = False) -> tuple[Path, Path]:
    """7.5 citations a publication, and more to the most cited until it has 50,000."""
    plain = generate(size, size * 15 // 2)
    hub = int(plain.citations.argmax())
    others = np.setdiff1d(np.arange(hub + 1, size), plain.citing[plain.cited == hub])
    extra = np.random.default_rng(0).permutation(others)
    extra = extra[: max(0, HUB_CITATIONS - plain.citations[hub])]
    citing, cited = np.append(plain.citing, extra), np.append(plain.cited, np.full_like(extra, hub))
    publications, citations = describe(Network.from_edges(plain.years, citing, cited))
    ids = publications["id"].combine_chunks()
    files = folder / "publications.csv", folder / "citations.csv"
    citations = pa.table({end: ids.take(citations[end]) for end in ("citing", "cited")})
    if authors:
        publications = publications.append_column("authors", generate_authors(size))
        citations = pa.concat_tables([citations, generate_outside(ids)])
    csv.write_csv(publications, files[0])
    csv.write_csv(citations, files[1])
    return files
