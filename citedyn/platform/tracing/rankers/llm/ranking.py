"""Scoring a paper's entries from a language model's replies, which are checked and cached."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from citedyn import settings
from citedyn.errors import CitedynError
from citedyn.files import atomic
from citedyn.platform.tracing.evidence import telling_contexts
from citedyn.platform.tracing.rankers.llm.chat import Chat
from citedyn.platform.tracing.rankers.llm.questions import (
    TOP_SCORE,
    BadReply,
    Question,
    question_on,
)
from citedyn.platform.tracing.service import MOST_FAULTS_IN_A_ROW, ServerFault
from citedyn.platform.tracing.tei.document import Document
from citedyn.progress import notify

ENTRIES_A_QUESTION = 10
# Each question may cost money, and a longer list is a book's or a survey's.
MOST_ENTRIES_ALONE = 500


class LanguageModel:
    """Not a `Ranker`: it learns nothing, and no ranker file may say where papers are sent.

    replies, failed, cached: how many replies came, how many of those failed the check, and how
    many questions the cache answered. level: for how many papers all the ratings were equal.
    """

    def __init__(self, chat: Chat, rerank: bool) -> None:
        self.chat, self.rerank = chat, rerank
        self.replies = self.failed = self.cached = self.level = self._faults_in_a_row = 0
        self._can_cache = True

    @property
    def gave_up(self) -> bool:
        return self._faults_in_a_row >= MOST_FAULTS_IN_A_ROW

    @property
    def tally(self) -> str:
        level = f" Papers whose references were all rated alike: {self.level:,}."
        return (
            f"Replies of {self.chat.model}: {self.cached:,} from the cache and {self.replies:,} "
            f"new, of which {self.failed:,} failed the check.{level if self.level else ''}"
        )

    def score(self, document: Document, default: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(entries,) the scores, and the model's own ratings, which are NaN where not asked for.

        default: another ranker's scores. To rerank, its best entries trade them among themselves,
        in the model's order, and keep their own order where the model ties.
        """
        if not self.rerank:
            if len(document.entries) > MOST_ENTRIES_ALONE:
                raise CitedynError(
                    f"{document.name} has more than {MOST_ENTRIES_ALONE} references, the limit for "
                    "a language model alone, and was not sent. Add --rerank."
                )
            ratings = self._rate(document, range(len(document.entries)))
            return ratings, ratings
        best = np.argsort(-default, kind="stable")[:ENTRIES_A_QUESTION]
        ratings, scores = self._rate(document, best.tolist()), default.copy()
        scores[best[np.argsort(-ratings[best], kind="stable")]] = default[best]
        return scores, ratings

    def _rate(self, document: Document, entries: Sequence[int]) -> np.ndarray:
        contexts, ratings = telling_contexts(document), np.full(len(document.entries), np.nan)
        unscored = f"{document.name} was not scored:"
        try:
            for start in range(0, len(entries), ENTRIES_A_QUESTION):
                asked = list(entries[start : start + ENTRIES_A_QUESTION])
                ratings[asked] = self._answer(question_on(document, asked, contexts))
        except BadReply as fault:
            raise CitedynError(
                f"{unscored} two replies of {self.chat.model} failed the check. The last {fault}. "
                "Try a larger model, or a server that enforces a JSON schema."
            ) from None
        except ServerFault as fault:
            self._faults_in_a_row += 1
            raise CitedynError(f"{unscored} the server at {self.chat.address} {fault}") from None
        self.level += len(entries) > 1 and len(set(ratings[list(entries)])) == 1
        return ratings / TOP_SCORE

    def _answer(self, question: Question) -> list[float]:
        asked = json.dumps([self.chat.address, self.chat.model, question.messages])
        file = settings.cache() / "llm" / f"{hashlib.sha256(asked.encode()).hexdigest()}.json"
        with suppress(BadReply, OSError, UnicodeError):
            scores = question.scores_in(file.read_text(encoding="utf-8"))
            self.cached += 1
            return scores
        try:
            scores = self._ask(question)
        except BadReply as fault:
            scores = self._ask(question.after(fault))
        self._keep(file, dict(zip(question.ids, scores, strict=True)))
        return scores

    def _ask(self, question: Question) -> list[float]:
        if self.gave_up:
            raise ServerFault("failed for the last papers, so this one was not sent.")
        try:
            scores = question.scores_in(self.chat.ask(question))
        except BadReply:
            self.replies, self.failed, self._faults_in_a_row = self.replies + 1, self.failed + 1, 0
            raise
        self.replies, self._faults_in_a_row = self.replies + 1, 0
        return scores

    def _keep(self, file: Path, scores: dict[str, float]) -> None:
        """Only checked numbers are kept: no text of the paper or the server, and no key."""
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            with atomic(file) as scratch:
                scratch.write_text(json.dumps(scores), encoding="utf-8")
        except OSError as error:
            if self._can_cache:
                notify(f"Cannot cache in {file.parent}: {error.strerror}. Set CITEDYN_CACHE.")
            self._can_cache = False
