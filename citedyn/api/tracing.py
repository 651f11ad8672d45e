"""Tracing the sources of any paper, from its TEI file or its PDF."""

from collections import Counter
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
import pandas as pd

from citedyn.errors import CitedynError
from citedyn.files import PathLike, local_path
from citedyn.platform.tracing.evidence import supporting_sentences
from citedyn.platform.tracing.papers import find_papers, make_tei_folder, read_paper
from citedyn.platform.tracing.rankers import LLM
from citedyn.platform.tracing.rankers.llm import language_model
from citedyn.platform.tracing.rankers.storage import load_ranker, shipped_ranker
from citedyn.platform.tracing.tei.document import Document
from citedyn.progress import caveat, notify, progress


def trace(
    *paths: PathLike,
    corpus: str | None = None,
    model: PathLike | None = None,
    device: str = "auto",
    grobid: str | None = None,
    grobid_timeout: float = 180,
    keep_tei: PathLike | None = None,
    ranker: str = "default",
    llm_url: str | None = None,
    llm_model: str | None = None,
    llm_timeout: float = 180,
    rerank: bool = False,
) -> pd.DataFrame:
    """Score every reference of each paper for being what the paper builds on.

    Args:
        paths: TEI files made by GROBID, PDFs, or folders of them.
        corpus: Also store each paper's likeliest sources there, as HAS_SOURCE edges with origin
            `predicted`. Without it no database is used; the scores are the same either way.
        model: A file from `train_tracer`, in place of the shipped ranker.
        grobid: The address of the GROBID server that converts the PDFs. Nothing is sent elsewhere.
        grobid_timeout: Seconds to wait for each conversion. GROBID itself gives up on reading a
            PDF after 120.
        keep_tei: A folder in which to keep the TEI of each PDF, as `NAME.tei.xml`.
        ranker: default, or llm to ask a language model.
        llm_url: The address of its OpenAI-compatible API, to which parts of each paper are sent.
            A key is read from the environment variable CITEDYN_LLM_KEY.
        llm_model: The model's name on that server.
        llm_timeout: Seconds to wait for each reply.
        rerank: Ask it only to reorder the best ten of the shipped ranker, or of `model`.

    Returns:
        A row for each bibliography entry, the best of each paper first: `paper` (the file's stem,
        after its folder if several share it), `entry`, `rank`, `score`, `title`, `year`,
        `mentions` and the supporting `sentence`. `llm_score` is a language model's own rating.
        With a corpus, `paper_id` and `stored_as` are the ids at the ends of each stored edge.
        `attrs["failures"]` has a message for each file that could not be traced. If no file
        could be, the error is raised instead.
    """
    if ranker not in ("default", LLM):
        raise CitedynError(
            f"--ranker takes default or llm here, not {ranker!r}. For another, give --model a file "
            "from: citedyn tracer train"
        )
    llm = language_model(ranker == LLM, llm_url, llm_model, llm_timeout, rerank)
    if llm and model is not None and not rerank:
        raise CitedynError("A language model alone uses no --model. Leave it out, or add --rerank.")
    server = None
    if grobid is not None:
        from citedyn.platform.tracing.grobid import Grobid

        server = Grobid(grobid, grobid_timeout)
    elif keep_tei is not None:
        raise CitedynError("--keep-tei keeps what GROBID makes of a PDF. Give --grobid too.")
    tei_folder = None if keep_tei is None else make_tei_folder(keep_tei)
    files = find_papers(paths, with_pdfs=server is not None)
    trained = shipped_ranker() if model is None else load_ranker(local_path(model), device)
    rows: list[dict[str, Any]] = []
    failures = []
    with _holding(corpus) as stored, progress("Tracing", len(files)) as advance:
        for file, name in files.items():
            advance(1)
            try:
                document = read_paper(file, name, server, tei_folder)
                (scores,), ratings = trained.score([document]), None
                if llm:
                    scores, ratings = llm.score(document, scores)
            except CitedynError as error:
                failures.append(str(error))
                continue
            rows += _rows(document, scores, ratings, stored)
    if llm:
        notify(llm.tally)
    if not rows:
        raise CitedynError("\n".join(failures) or "Give a TEI file, a PDF or a folder of them.")
    if failures:
        caveat(f"{len(failures):,} of the {len(files):,} files could not be traced.")
    frame = pd.DataFrame(rows).astype({"year": "Int64"})
    frame.attrs["failures"] = failures
    return frame


def _holding(corpus: str | None) -> AbstractContextManager[Any]:
    if corpus is None:
        return nullcontext()
    from citedyn.api.access import stored_name
    from citedyn.platform.graph.catalog import hold_corpus

    return hold_corpus(stored_name(corpus))


def _rows(
    document: Document, scores: np.ndarray, ratings: np.ndarray | None, stored: Any
) -> list[dict[str, Any]]:
    sentences = supporting_sentences(document)
    mentions = Counter(mention.entry for mention in document.mentions)
    rows = [
        {
            "paper": document.name,
            "entry": entry.key,
            "rank": 0,
            "score": float(scores[at]),
            **({} if ratings is None else {"llm_score": float(ratings[at])}),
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
