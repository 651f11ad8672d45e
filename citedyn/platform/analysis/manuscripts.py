"""Finding a manuscript's references in a corpus."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import CitedynError
from citedyn.identifiers import id_key
from citedyn.loaders.manuscripts.entries import Entry
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.corpus import Corpus
from citedyn.platform.narrowing import corpus_until
from citedyn.platform.suggesting.index import CitationIndex
from citedyn.platform.suggesting.manuscript import read_manuscript
from citedyn.progress import caveat, progress

_MOST_QUOTED = 10


class Matched(NamedTuple):
    """The works of the entries that were found, and the manuscript's own record if it has one.

    entries: for each, its `place` in the file, its `text`, and the `id` that it has, or None.
    """

    references: list[int]
    itself: list[int]
    entries: list[dict[str, Any]]


def match_manuscript(
    queries: Queries, index: CitationIndex, path: Path, until: int | None
) -> Matched:
    """A stored corpus is pulled only if some entry does not give a work's own id."""
    entries, itself = read_manuscript(path)
    wanted = [*entries, *filter(None, [itself])]
    works = [_first_known(index, [*entry.ids, *map(id_key, entry.ids)]) for entry in wanted]
    if lacking := [at for at, work in enumerate(works) if work is None]:
        with progress("Matching references"):
            found = _matched_ids(queries.corpus, [wanted[at] for at in lacking], until)
        for at, ids in zip(lacking, found, strict=True):
            works[at] = _first_known(index, ids)
    own = [work for work in works[len(entries) :] if work is not None]
    rows = [
        {"place": e.place, "text": e.text, "id": None if work is None else index.ids[work].as_py()}
        for e, work in zip(entries, works, strict=False)
    ]
    _say_what_is_unmatched(rows, path, queries.name + f" up to {until}" * (until is not None))
    return Matched([work for work in works[: len(entries)] if work is not None], own, rows)


def _first_known(index: CitationIndex, ids: Sequence[str]) -> int | None:
    return next((int(work) for work in index.find(ids) if work >= 0), None)


def _matched_ids(corpus: Corpus, entries: Sequence[Entry], until: int | None) -> list[list[str]]:
    from citedyn.loaders.manuscripts.matching import RECORDS, match_entries

    unresolved = corpus.metadata.unresolved()
    if until is not None:  # later records are no rivals, and later citers have no vote
        corpus = corpus_until(corpus, until)
        is_earlier = pc.is_in(unresolved["citing"], corpus.ids.cast(unresolved["citing"].type))
        unresolved = unresolved.filter(pc.or_(is_earlier, unresolved["citing"].is_null()))
    # A column of the user's may have one of these names, and hold something else.
    held = [field.name for field in RECORDS if field in corpus.metadata.schema]
    pages = [RECORDS.empty_table(), *corpus.pages(held)]
    return match_entries(entries, pa.concat_tables(pages, promote_options="default"), unresolved)


def _say_what_is_unmatched(rows: Sequence[dict[str, Any]], path: Path, corpus: str) -> None:
    missing = [f"\n  {row['place']}: {row['text']}" for row in rows if row["id"] is None]
    quoted = "".join(missing[:_MOST_QUOTED])
    if len(missing) > _MOST_QUOTED:
        quoted += f"\n  and {len(missing) - _MOST_QUOTED:,} more"
    if len(missing) == len(rows):
        raise CitedynError(
            f"None of the {len(rows):,} references in {path} is in {corpus} or among the works "
            f"that it cites. Use a corpus of the manuscript's field, or add DOIs.{quoted}"
        )
    if missing:
        caveat(
            f"{len(missing):,} of the {len(rows):,} references are not found in {corpus}:{quoted}"
        )
