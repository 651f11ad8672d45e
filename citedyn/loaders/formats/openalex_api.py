"""Asking the OpenAlex API for one page of works.

pyalex composes and signs each request. We send it, since pyalex sets no timeout, knows only one
address, and would retry a spent budget like any other 429.
"""

import os
import re
import time
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import pyalex
import requests
from pyalex.api import AlexConfig, OpenAlexAuth

from citedyn.errors import CitedynError
from citedyn.loaders.formats.openalex_works import WORK
from citedyn.progress import notify

KEY_VARIABLE, ADDRESS_VARIABLE = "OPENALEX_API_KEY", "CITEDYN_OPENALEX_URL"
PAGE_WORKS = 100  # the most that the API gives
FIRST_CURSOR = "*"
RETRY_SECONDS = (1, 2, 4, 8, 16, 32)
_TIMEOUT_SECONDS = 60
_LONGEST_MESSAGE = 300  # a refused filter is answered with every valid one
_REMAINING = "X-RateLimit-Remaining"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# The API no longer has `host_venue`, leaves out `is_xpac` works, and has topics for concepts.
_SELECTED = [name for name in WORK.names if name not in ("host_venue", "is_xpac", "concepts")]


class RefusedRequestError(CitedynError):
    """The API calls the request wrong, so sending it again is of no use."""


class Page(NamedTuple):
    matching: int
    next_cursor: str | None
    results: list[Any]


class Search:
    def __init__(self, query: str | None, filter: str | None, session: requests.Session) -> None:
        self._parameters: dict[str, Any] = {"search": query, "filter": _filter(filter)}
        if query is not None and not (isinstance(query, str) and query.strip()):
            raise CitedynError("Give --query the words to search for.")
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        self._address = (os.environ.get(ADDRESS_VARIABLE) or pyalex.config.openalex_url).rstrip("/")
        _check_access(self._address, self._key)
        self._session = session
        session.auth = OpenAlexAuth(AlexConfig(api_key=self._key, email=None, user_agent="citedyn"))

    def url(self, cursor: str, works: int = PAGE_WORKS) -> str:
        paging = {"select": _SELECTED, "per_page": works, "cursor": cursor}
        composed = urlsplit(pyalex.Works(self._parameters | paging).url)
        return f"{self._address}{composed.path}?{composed.query}"

    def count(self) -> int:
        return self.page(FIRST_CURSOR, works=1).matching

    def page(self, cursor: str, works: int = PAGE_WORKS) -> Page:
        for seconds in RETRY_SECONDS:
            if isinstance(outcome := self._attempt(self.url(cursor, works)), Page):
                return outcome
            notify(f"OpenAlex {outcome}. Trying again in {seconds} s.")
            time.sleep(seconds)
        if isinstance(outcome := self._attempt(self.url(cursor, works)), Page):
            return outcome
        raise CitedynError(
            f"OpenAlex {outcome}, {len(RETRY_SECONDS) + 1} times in a row. "
            f"Check the connection to {urlsplit(self._address).hostname}, or try later."
        )

    def _attempt(self, url: str) -> Page | str:
        """The page, or a fault that may pass."""
        try:
            answer = self._session.get(url, timeout=_TIMEOUT_SECONDS, allow_redirects=False)
        except requests.RequestException as error:
            return f"gave no whole answer ({type(error).__name__})"
        status = answer.status_code
        if status == 200:
            return _as_page(_body(answer)) or "answered with something other than a page of works"
        if status == 429 and re.fullmatch(r"0[.0]*|-.+", answer.headers.get(_REMAINING, "")):
            raise CitedynError(self._spent(answer.headers.get("X-RateLimit-Reset", "")))
        if status in (408, 429) or status >= 500:
            return "asks us to slow down" if status == 429 else f"answered with error {status}"
        body = _body(answer)
        reason = str(body.get("message") or body.get("error") or "no reason given")
        reason = reason.replace(self._key, "...") if self._key else reason
        refusal = f"OpenAlex refused the request ({status}): {reason[:_LONGEST_MESSAGE]!r}."
        if status == 400:
            raise RefusedRequestError(f"{refusal} Check --query and --filter.")
        variable = KEY_VARIABLE if status in (401, 403) else ADDRESS_VARIABLE
        raise CitedynError(f"{refusal} Check {variable}.")

    def _spent(self, reset: str) -> str:
        """`reset` is in seconds from now."""
        is_known = re.fullmatch(r"[0-9]{1,5}", reset)
        renewal = f"in {int(reset) / 3600:.1f} hours" if is_known else "at midnight UTC"
        larger = "" if self._key else f" A free key in {KEY_VARIABLE} has a larger one."
        return f"Today's OpenAlex budget is spent, and is renewed {renewal}.{larger}"


def _filter(text: str | None) -> dict[str, str] | None:
    """pyalex takes names and values. All that follows the first name can pass as its value."""
    if text is None:
        return None
    found = re.fullmatch(r"([\w.]+):(.+)", text.strip()) if isinstance(text, str) else None
    if not found:
        raise CitedynError(
            f"Cannot read --filter {text!r}. Write NAME:VALUE, and join several with commas, "
            "as in publication_year:2020,type:article."
        )
    return {found[1]: found[2]}


def _check_access(address: str, key: str) -> None:
    found = re.fullmatch(r"(https?)://([\w.-]+|\[([\da-f:]+)\])(:\d+)?(/[^?#\s]*)?", address)
    if not found:
        raise CitedynError(
            f"Set {ADDRESS_VARIABLE} to an address such as https://api.openalex.org."
        )
    if not re.fullmatch(r"[!-~]*", key):
        raise CitedynError(f"{KEY_VARIABLE} has characters that no key has. Copy the key again.")
    if key and found[1] == "http" and (found[3] or found[2]) not in _LOOPBACK:
        raise CitedynError(f"The key would travel unencrypted. Use https in {ADDRESS_VARIABLE}.")


def _body(answer: requests.Response) -> dict[str, Any]:
    try:
        body = answer.json()
    except (ValueError, RecursionError):
        return {}
    return body if isinstance(body, dict) else {}


def _as_page(body: dict[str, Any]) -> Page | None:
    match body:
        case {"meta": {"count": int(count), "next_cursor": str() | None as cursor}}:
            results = body.get("results")
            return Page(count, cursor, results) if isinstance(results, list) else None
    return None
