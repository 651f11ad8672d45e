"""The tables and sparse matrix in which the Community Citation Model's authors released data."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from citedyn.errors import CitedynError
from citedyn.loaders.batches import Batch, with_columns, without_point_zero
from citedyn.loaders.report import Report
from citedyn.loaders.tables.columns import Dialect, Synonyms, read_columns
from citedyn.loaders.tables.opening import explaining_read_errors, find_file, has_file, require_file

SYSTEM = "science"

_PAPERS = {
    "id": ["paper_id"],
    "year": ["year"],
    "date": ["date"],
    "title": ["title"],
    "venue": ["venue"],
}
_PAPER_CATEGORIES = {"key": ["paper_id"], "name": ["main_class_id"], "rank": ["sequence"]}
_CATEGORIES = {"key": ["class_id"], "name": ["title"]}
_BATCH_PAPERS = 50_000


def recognises(files: Sequence[Path]) -> bool:
    return has_file(files, r"citation_net\.npz")


def read(paths: Sequence[Path], report: Report) -> Iterator[Batch]:
    papers = require_file(paths, r"paper_table\.", "paper_table.csv")
    network = require_file(paths, r"citation_net\.npz", "citation_net.npz")

    def rows_of(path: Path, wanted: Synonyms) -> Iterator[pa.Table]:
        for rows in read_columns(
            path, report, wanted, Dialect(), ("date", "title", "venue", "rank")
        ):
            yield without_point_zero(rows, "id", "key", "name", "rank")

    for rows in rows_of(papers, _PAPERS):
        yield Batch("publications", papers, with_columns(rows, field_key=rows["id"]))
    if classed := find_file(paths, r"paper_category_table\."):
        listing = find_file(paths, r"category_table\.")
        titles = pa.concat_tables(rows_of(listing, _CATEGORIES)) if listing else None
        for rows in rows_of(classed, _PAPER_CATEGORIES):
            if titles:
                found = titles["name"].take(
                    pc.index_in(rows["name"], titles["key"].combine_chunks())
                )
                rows = with_columns(rows, name=pc.coalesce(found, rows["name"]))
            if "rank" in rows.column_names:
                rows = with_columns(rows, rank=pc.not_equal(rows["rank"], "0"))
            yield Batch("fields", classed, rows)

    matrix = _matrix(network)
    report.add("duplicate_citations", np.sum(matrix.data[matrix.data > 1] - 1))
    for start in range(0, matrix.shape[0], _BATCH_PAPERS):
        # A paper's id is its row, and its column, in the matrix.
        citing, cited = matrix[start : start + _BATCH_PAPERS].nonzero()
        rows = pa.table({"citing": citing + start, "cited": cited, "row": citing + start + 1})
        yield Batch("citations", network, rows)


def _matrix(path: Path) -> sparse.csr_array:
    with explaining_read_errors(path):
        try:
            matrix = sparse.csr_array(sparse.load_npz(path))
            matrix.check_format()
        except (ValueError, KeyError, TypeError) as error:
            raise CitedynError(
                f"{path} is not a SciPy sparse matrix. Write it with scipy.sparse.save_npz."
            ) from error
    return matrix
