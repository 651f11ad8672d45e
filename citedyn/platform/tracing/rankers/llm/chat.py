"""The chat completions of an OpenAI-compatible server."""

import json
import os
import re
from contextlib import suppress

from citedyn.errors import CitedynError
from citedyn.platform.tracing.rankers.llm.questions import BadReply, Question
from citedyn.platform.tracing.service import (
    Reply,
    ServerFault,
    Service,
    base_url,
    quotation,
    without_password,
)

# Not OPENAI_API_KEY, which would go to any server that the user happens to try.
KEY_VARIABLE = "CITEDYN_LLM_KEY"
_SERVICE = "/chat/completions"
_EXAMPLE = "http://127.0.0.1:8080/v1"
_MOST_BYTES = 1_000_000  # ten scores, and room for a model that reasons aloud
_NOT_UNDERSTOOD = (400, 422)
_NOT_ALLOWED = (401, 403)
_NOT_JSON = (LookupError, RecursionError, TypeError, ValueError)


class Chat:
    """timeout: the seconds to wait for one reply."""

    def __init__(self, url: str | None, model: str | None, timeout: float) -> None:
        if url is None or not model:
            raise CitedynError(
                "--ranker llm needs --llm-url, the address of an OpenAI-compatible server such as "
                f"{_EXAMPLE}, and --llm-model, the name of its model. There are no defaults."
            )
        base = base_url(url, _SERVICE, "--llm-url", _EXAMPLE)
        self.address, self.model = without_password(base), model
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise CitedynError(f"{KEY_VARIABLE} has a character that no key has. Set it again.")
        self._takes_options = True
        self._service = Service(
            url=base + _SERVICE,
            timeout=timeout,
            most_bytes=_MOST_BYTES,
            name=f"The server at {self.address}",
            url_flag="--llm-url",
            timeout_flag="--llm-timeout",
        )

    def ask(self, question: Question) -> str:
        """The model's text, which the caller still has to check."""
        reply = self._post(question, self._takes_options)
        if self._takes_options and reply.status in _NOT_UNDERSTOOD:
            # Some servers take no schema, and some models no temperature.
            reply = self._post(question, with_options=False)
            self._takes_options = reply.status != 200
        if reply.status != 200:
            raise ServerFault(self._refusal(reply))
        try:
            text = json.loads(reply.body)["choices"][0]["message"]["content"]
        except _NOT_JSON:
            raise ServerFault(
                f"sent no chat completion. Check that --llm-url is its API, as in {_EXAMPLE}."
            ) from None
        if not isinstance(text, str):
            raise BadReply("had no text")
        return text

    def _post(self, question: Question, with_options: bool) -> Reply:
        schema = {"name": "scores", "strict": True, "schema": question.schema}
        form = {"type": "json_schema", "json_schema": schema}
        options = {"temperature": 0, "response_format": form} if with_options else {}
        return self._service.post(
            json={"model": self.model, "messages": question.messages, **options},
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
        )

    def _refusal(self, reply: Reply) -> str:
        answered = f"answered HTTP {reply.status}."
        if reply.status in _NOT_ALLOWED:  # not quoted, since these often repeat part of the key
            remedy = "Check the key in" if self._key else "Put its key in"
            return f"{answered} {remedy} the environment variable {KEY_VARIABLE}."
        said = reply.body.decode(errors="replace")
        with suppress(*_NOT_JSON):
            said = str(json.loads(said)["error"]["message"])
        for spelling in (self._key, self._key.replace("/", r"\/")) if self._key else ():
            said = said.replace(spelling, "***")
        remedy = "Check --llm-model, and --llm-url, which usually ends in /v1."
        return f"{answered} {'See its log.' if reply.status >= 500 else remedy}{quotation(said)}"
