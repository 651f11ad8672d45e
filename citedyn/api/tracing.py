"""Tracing the sources of any paper, from its TEI file."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from citedyn.errors import CitedynError
from citedyn.files import PathLike
from citedyn.loaders.naming import distinct_names
from citedyn.platform.tracing.evidence import supporting_sentences
from citedyn.platform.tracing.rankers.storage import load_ranker, shipped_ranker
from citedyn.platform.tracing.tei.document import Document
from citedyn.platform.tracing.tei.parsing import read_tei
from citedyn.progress import notify, progress


def trace(
    *paths: PathLike, corpus: str | None = None, model: PathLike | None = None, device: str = "auto"
) -> pd.DataFrame:
    """Score every reference of each paper for being what the paper builds on.

    Args:
        paths: TEI files made by GROBID, or folders of them.
        corpus: Also store each paper's likeliest sources there, as HAS_SOURCE edges with origin
            `predicted`. Without it no database is used; the scores are the same either way.
        model: A file from `train_tracer`, in place of the shipped ranker.

    Returns:
        A row for each bibliography entry, the best of each paper first: `paper` (the file's stem,
        after its folder if several share it), `entry`, `rank`, `score`, `title`, `year`,
        `mentions` and the supporting `sentence`.
        With a corpus, `paper_id` and `stored_as` are the ids at the ends of each stored edge.
        `attrs["failures"]` has a message for each file that could not be traced. If no file
        could be, the error is raised instead.
    """
    files = _paper_names(_files(paths))
    ranker = shipped_ranker() if model is None else load_ranker(Path(model), device)
    rows: list[dict[str, Any]] = []
    failures = []
    with _holding(corpus) as stored, progress("Tracing", len(files)) as advance:
        for file, name in files.items():
            advance(1)
            try:
                document = _read(file)
            except CitedynError as error:
                failures.append(str(error))
                continue
            document.name = name
            (scores,) = ranker.score([document])
            rows += _rows(document, scores, stored)
    if not rows:
        raise CitedynError("\n".join(failures) or "Give a TEI file, or a folder with .xml files.")
    frame = pd.DataFrame(rows).astype({"year": "Int64"})
    frame.attrs["failures"] = failures
    return frame


def _files(paths: tuple[PathLike, ...]) -> Iterator[Path]:
    for path in (Path(path).expanduser() for path in paths):
        yield from (sorted(path.glob("*.xml")) if path.is_dir() else []) or [path]


def _paper_names(files: Iterable[Path]) -> dict[Path, str]:
    """Each file's stem, with its folders or its extension where the stem alone is ambiguous."""
    names = distinct_names(files)
    stems = {file: name.removesuffix(file.suffix) for file, name in names.items()}
    uses = Counter(stems.values())
    return {file: stem if uses[stem] == 1 else names[file] for file, stem in stems.items()}


def _holding(corpus: str | None) -> AbstractContextManager[Any]:
    if corpus is None:
        return nullcontext()
    from citedyn.api.access import stored_name
    from citedyn.platform.graph.catalog import hold_corpus

    return hold_corpus(stored_name(corpus))


def _read(path: Path) -> Document:
    document = read_tei(path)
    if not document.entries:
        raise CitedynError(
            f"{path} has no bibliography, so there is no reference to rank. Check that the PDF "
            "lists its references as text, and convert it with GROBID's processFulltextDocument."
        )
    if not document.mentions:
        notify(f"{path}: no citation in the text points to an entry, so the ranking is rough.")
    elif document.unresolved > len(document.mentions) / 4:
        notify(f"{path}: {document.unresolved} citations point to no entry and were left out.")
    return document


def _rows(document: Document, scores: np.ndarray, stored: Any) -> list[dict[str, Any]]:
    sentences = supporting_sentences(document)
    mentions = Counter(mention.entry for mention in document.mentions)
    rows = [
        {
            "paper": document.name,
            "entry": entry.key,
            "rank": 0,
            "score": float(scores[at]),
            "title": entry.title or None,
            "year": entry.year,
            "mentions": mentions[at],
            "sentence": sentences[at],
        }
        for at, entry in enumerate(document.entries)
    ]
    if stored is not None:
        from citedyn.platform.graph.predictions import store_predictions

        paper, ids = store_predictions(stored, document, scores, sentences)
        rows = [row | {"paper_id": paper, "stored_as": ids.get(at)} for at, row in enumerate(rows)]
    order = np.argsort(-scores, kind="stable")
    return [rows[at] | {"rank": rank} for rank, at in enumerate(order, 1)]
