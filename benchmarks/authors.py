"""How well authors are told apart when their ids are hidden, and what it costs.

python -m benchmarks.authors accuracy [CORPUS...]
python -m benchmarks.authors scale [PUBLICATIONS...]
"""

import re
import resource
import sys
import time
import warnings
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

import citedyn
from benchmarks.corpora import DATA
from citedyn.platform.groups.authors import find_authors
from citedyn.platform.groups.kinds import KINDS
from citedyn.platform.groups.spellings import folded, listed

EXPORTS = {
    "scopus-2023": "scopus/2023.csv.xz",  # the one that the constants were tuned on
    "scopus-2025": "scopus/2025.csv.xz",
    "archaeology": "wos/archaeology.tar.xz",
}
_TEAM, _LABORATORY, _LABORATORIES_IN_INSTITUTION = 4, 10, 20
_VISITORS, _INITIALS_ONLY = 0.15, 0.3  # shares of the generated mentions


def pairwise(found: pa.Array, true: pa.Array) -> tuple[float, float]:
    """Precision and recall over the pairs of mentions that both have a true id."""
    table = pd.DataFrame({"found": found.to_pandas(), "true": true.to_pandas()}).dropna()
    both, ours, theirs = (
        int((sizes * (sizes - 1)).sum())
        for sizes in (table.groupby(by).size() for by in (["found", "true"], "found", "true"))
    )
    return both / ours, both / theirs


def shortened(authors: pa.Array) -> pa.Array:
    """With "Lee A.B." for "Lee, Ann Beth", as Scopus's column of short names has it."""

    def short(name: str) -> str:
        surname, _, given = name.partition(", ")
        words = re.findall(r"\w+", given)
        initials = (letter for word in words for letter in (word if word.isupper() else word[0]))
        return f"{surname} {''.join(f'{letter.upper()}.' for letter in initials)}".strip()

    return pa.array([names and list(map(short, names)) for names in authors.to_pylist()])


def score(label: str, columns: Mapping[str, pa.Array]) -> None:
    """Beside the baseline that takes each spelling for one author."""
    started = time.process_time()
    found = find_authors({name: cells for name, cells in columns.items() if name != "author_ids"})
    seconds = time.process_time() - started
    truth = listed(columns["authors"], columns["author_ids"])
    true = truth.id.filter(pc.is_in(truth.spelling, found.spelling))  # less the anonymous
    ours, baseline = pairwise(found.id, true), pairwise(folded(found.spelling), true)
    print(
        f"{label:28} {len(true):9,} mentions {seconds:6.2f} CPU s   "
        "precision and recall {:.3f} {:.3f}   by spelling {:.3f} {:.3f}".format(*ours, *baseline),
        flush=True,
    )


def accuracy(names: Sequence[str]) -> None:
    for name in names or EXPORTS:
        with warnings.catch_warnings(action="ignore"):  # about the years covered
            corpus = citedyn.read(DATA / "exports" / EXPORTS[name])
        columns = {column: corpus.column(column) for column in KINDS["author"].columns}
        score(name, columns)
        score(f"{name}, short names", columns | {"authors": shortened(columns["authors"])})


def generated(publications: int, team: int = _TEAM, seed: int = 0) -> dict[str, pa.Array]:
    """Teams from laboratories, with visitors. One person in 15 has the commonest surname."""
    random = np.random.default_rng(seed)
    size = max(_LABORATORY, 2 * team)
    people = max(publications * _TEAM // 5 // size, 1) * size

    def names(kinds: int) -> pa.Array:
        rank = (kinds ** random.random(people)).astype(int)  # Zipf's law
        initials = pa.array(list("JMASDYCRLHKTPXEGWBNFZIVOQU"))
        digits = pa.array(rank).cast(pa.string())
        return pc.binary_join_element_wise(initials.take(rank % len(initials)), digits, "a")

    surname, given = names(100_000), names(20_000)
    spellings = pa.concat_arrays(
        pc.binary_join_element_wise(surname, part, ", ")
        for part in (given, pc.utf8_slice_codeunits(given, 0, 1))
    )
    laboratory = random.integers(people // size, size=publications)
    member = random.random((publications, size), np.float32).argsort(axis=1)[:, :team]
    person = (laboratory[:, None] * size + member).ravel()
    is_visitor = random.random(len(person)) < _VISITORS
    person[is_visitor] = random.integers(people, size=is_visitor.sum())
    written = person + people * (random.random(len(person)) < _INITIALS_ONLY)
    starts = np.arange(publications + 1, dtype=np.int32) * team
    return {
        "authors": pa.ListArray.from_arrays(starts, spellings.take(written)),
        "author_ids": pa.ListArray.from_arrays(starts, pa.array(person).cast(pa.string())),
        "institutions": pa.array(laboratory // _LABORATORIES_IN_INSTITUTION).cast(pa.string()),
    }


def scale(sizes: Sequence[str]) -> None:
    score("100 papers of 5,000 authors", generated(100, team=5000))
    for size in map(int, sizes or (20_000, 200_000, 2_000_000)):
        score(f"{size:,} publications", generated(size))
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB")


if __name__ == "__main__":
    {"accuracy": accuracy, "scale": scale}[sys.argv[1]](sys.argv[2:])
