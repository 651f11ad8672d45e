"""Storing a traced paper's likeliest sources in a corpus, beside any annotations."""

import re
from typing import Any

import numpy as np
from rapidfuzz.fuzz import partial_ratio

from citedyn.platform.analysis.queries.naming import identified
from citedyn.platform.graph.queries import CypherQueries
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.staged import SYSTEM_LABELS
from citedyn.platform.tracing.pst.release import Record
from citedyn.platform.tracing.tei.document import Document, Entry
from citedyn.platform.tracing.tei.identity import find_work, share_an_author
from citedyn.platform.tracing.tei.matching import work_id

# The best titled entry is always stored, and the next two if they score this much.
LEAST_SCORE = 0.2
MOST_SOURCES = 3
_MOST_TITLE_WORDS = 50
_UNMISTAKABLE_ID = 12
_SAME_TITLE = 80


def store_predictions(
    stored: StoredCorpus, document: Document, scores: np.ndarray, sentences: list[str | None]
) -> tuple[str, dict[int, str]]:
    """Replace the paper's predicted edges. The caller holds the corpus.

    Returns the paper's id, and the id of the source for each position of an entry that was stored.
    """
    name = re.sub(r"(\.grobid)?\.tei$", "", document.name)
    itself = Entry(
        "", document.title, True, document.authors, document.year, "", document.identifiers
    )
    if _is_named_for_itself(stored, name, document.title):
        paper = _publication(name, itself)
    else:
        paper = _publication(_find(stored, itself, name) or _new_id(document), itself)

    ranked = [int(at) for at in np.argsort(-scores, kind="stable") if document.entries[at].title]
    chosen = ranked[:1] + [at for at in ranked[1:MOST_SOURCES] if scores[at] >= LEAST_SCORE]
    ids: dict[int, str] = {}
    for at in chosen:
        entry = document.entries[at]
        id_ = _find(stored, entry, paper["id"]) or work_id(entry.title)
        if id_ not in (paper["id"], *ids.values()):
            ids[at] = id_
    sources = [
        _publication(id_, document.entries[at])
        | {"score": float(scores[at]), "sentence": sentences[at]}
        for at, id_ in ids.items()
    ]
    kind = SYSTEM_LABELS[stored.record["system"]]
    stored.write("store/predict_sources", paper=paper, sources=sources, kind=kind)
    return paper["id"], ids


def _is_named_for_itself(stored: StoredCorpus, name: str, title: str) -> bool:
    """Whether a file's stem is its id. `1.xml` is seldom the publication with the id 1."""
    for row in stored.rows("show", id=name):
        known = row["publication"].get("title")
        if not (known and title):
            return True
        is_long = len(name) >= _UNMISTAKABLE_ID  # GROBID can misread a title
        return is_long or partial_ratio(known.lower(), title.lower()) >= _SAME_TITLE
    return False


def _new_id(document: Document) -> str:
    return work_id(document.title or " ".join(entry.title for entry in document.entries))


def _publication(id_: str, entry: Entry) -> dict[str, Any]:
    described = {"title": entry.title, "authors": entry.authors, "traced_year": entry.year}
    return {"id": id_, "properties": {key: value for key, value in described.items() if value}}


def _find(stored: StoredCorpus, entry: Entry, citing: str) -> str | None:
    """The id of the publication that the entry describes, preferably one that `citing` cites."""
    for identifier in entry.identifiers:
        named = _works(stored, identified(CypherQueries(stored), identifier))
        # A book's chapters may share its DOI, and GROBID may take one from the next entry.
        if len(named) == 1 and share_an_author(entry.authors, named[0].authors) is not False:
            return named[0].id
    if not (words := re.findall(r"\w+", entry.title.lower())):
        return None
    lucene = " ".join(f'"{word}"' for word in words[:_MOST_TITLE_WORDS])
    ids = [row["id"] for row in stored.rows("source_candidates", lucene=lucene, id=citing)]
    found = find_work(entry, _works(stored, ids))
    return found.id if found else None


def _works(stored: StoredCorpus, ids: list[str]) -> list[Record]:
    names = ["id", "title", "authors", "year", "traced_year"]
    rows = (row["values"] for row in stored.rows("lookup/describe", ids=ids, names=names))
    return [
        Record(id_, title or "", year or traced_year, authors=authors or [])
        for id_, title, authors, year, traced_year in rows
    ]
