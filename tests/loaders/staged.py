"""Staging files and reading the result back, without a server."""

from dataclasses import dataclass

from pyarrow import parquet

from citedyn.loaders.slices import WHOLE
from citedyn.loaders.staging import stage
from citedyn.platform.staged import CITATIONS, PUBLICATIONS


@dataclass
class Result:
    publications: dict
    citations: set
    sources: list
    report: dict
    table: object
    unresolved: list

    @property
    def counts(self):
        return {name: count for name, count in self.report["counts"].items() if count}

    def column(self, name):
        return {id_: row[name] for id_, row in self.publications.items()}

    def rows_of(self, count):
        return [example["row"] for example in self.report["examples"][count]]


def unresolved_pairs(staged):
    rows = parquet.read_table(staged.unresolved).to_pylist() if staged.unresolved else []
    rows = [row for row in rows if row["citing"]]
    assert len(rows) == staged.report["unresolved"]
    return [(row["citing"], row["cited"] or row["text"]) for row in rows]


def read_back(staged):
    publications, citations = map(parquet.read_table, (staged.publications, staged.citations))
    own = publications.column_names[len(PUBLICATIONS) :]
    assert publications.drop_columns(own).schema == PUBLICATIONS
    assert own == list(staged.report["own_columns"])
    assert citations.schema == CITATIONS
    assert publications["ordinal"].to_pylist() == list(range(len(publications)))
    ids = publications["id"].to_pylist()
    pairs = {(ids[row["citing"]], ids[row["cited"]]) for row in citations.to_pylist()}
    assert len(pairs) == len(citations) == staged.report["citations"]
    assert len(set(ids)) == len(ids) == staged.report["publications"]
    sources = parquet.read_table(staged.sources).to_pylist() if staged.sources else []
    return Result(
        dict(zip(ids, publications.to_pylist(), strict=True)),
        pairs,
        [(ids[row["paper"]], ids[row["source"]], row["origin"], row["score"]) for row in sources],
        staged.report,
        publications,
        unresolved_pairs(staged),
    )


def staged(format, *paths, part=WHOLE, **options):
    with stage(format, paths, part, **options) as result:
        return read_back(result)
