"""Ranking by a language model behind an OpenAI-compatible endpoint that the user names."""

from __future__ import annotations

from typing import TYPE_CHECKING

from citedyn.errors import CitedynError

if TYPE_CHECKING:
    from citedyn.platform.tracing.rankers.llm.ranking import LanguageModel


def language_model(
    wanted: bool, url: str | None, model: str | None, timeout: float, rerank: bool
) -> LanguageModel | None:
    """wanted: whether the user chose this ranker. Its client is imported only then."""
    if not wanted:
        if url is not None or model is not None or rerank:
            raise CitedynError("--llm-url, --llm-model and --rerank need --ranker llm.")
        return None
    from citedyn.platform.tracing.rankers.llm.chat import Chat
    from citedyn.platform.tracing.rankers.llm.ranking import LanguageModel

    return LanguageModel(Chat(url, model, timeout), rerank)
