"""Posting to a server that the user names, and nowhere else: no redirect, proxy or .netrc."""

import os
import re
import time
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import HTTPError

from citedyn.errors import CitedynError
from citedyn.progress import notify

MOST_FAULTS_IN_A_ROW = 2
# Seconds between tries while the server is busy. GROBID's manual suggests 5 to 10.
_PAUSES = (1, 2, 5, 7, 10, 10, 10)
_BUSY = (429, 503)
_CONNECT_SECONDS = 10
_SLOWEST_UPLOAD = 100_000  # bytes a second
_QUOTED_CHARACTERS = 200


class ServerFault(Exception):
    """What the server did and the remedy, when another paper would probably fare the same."""


class Reply(NamedTuple):
    """wait: the seconds that its Retry-After asks for, or 0."""

    status: int
    body: bytes
    wait: int


@dataclass(frozen=True, kw_only=True)
class Service:
    """timeout: the seconds to wait for one reply. most_bytes: how much of it is worth reading.

    For messages: the server's `name`, the flags that gave its address and its timeout, and what
    to do if it breaks off.
    """

    url: str
    timeout: float
    most_bytes: int
    name: str
    url_flag: str
    timeout_flag: str
    after_a_crash: str = "See its log."

    def __post_init__(self) -> None:
        if not 0 < self.timeout < float("inf"):
            raise CitedynError(f"{self.timeout_flag} must be a number of seconds above 0.")

    def post(self, **content: Any) -> Reply:
        """The first reply that does not say busy. content: as for `requests.Request`."""
        request, waited = requests.Request("POST", self.url, **content).prepare(), 0
        for pause in (*_PAUSES, None):
            reply = self._send(request)
            if 300 <= reply.status < 400:
                raise ServerFault(
                    f"answered with a redirect (HTTP {reply.status}), which citedyn never follows. "
                    f"Give {self.url_flag} the final address."
                )
            if reply.status not in _BUSY:
                return reply
            if pause is None or waited + (pause := max(pause, reply.wait)) > self.timeout:
                break
            if not waited:
                notify(f"{self.name} is busy or still starting. Waiting for it.")
            time.sleep(pause)
            waited += pause
        raise ServerFault(
            f"was still busy after {waited} seconds (HTTP {reply.status}). Try it later."
        )

    def _send(self, request: requests.PreparedRequest) -> Reply:
        size = int(request.headers["Content-Length"])
        sending = min(_CONNECT_SECONDS + size / _SLOWEST_UPLOAD, self.timeout)
        started = time.monotonic()
        # Unlike a session, a bare adapter follows no redirect and reads no proxy or .netrc.
        adapter = requests.adapters.HTTPAdapter()
        try:
            reply = adapter.send(
                request,
                stream=True,
                timeout=(sending, self.timeout),
                verify=os.environ.get("REQUESTS_CA_BUNDLE") or True,
            )
            with reply:
                wait = reply.headers.get("Retry-After", "")[:9]
                body = self._body(reply, started + self.timeout)
                return Reply(reply.status_code, body, int(wait) if wait.isdecimal() else 0)
        except (OSError, HTTPError) as error:
            # The cause is dropped, since it may quote a server that echoes a key.
            raise ServerFault(self._silence(error, time.monotonic() - started)) from None
        finally:
            adapter.close()

    def _body(self, reply: requests.Response, deadline: float) -> bytes:
        """At most a little more than `most_bytes`, however much or slowly the server sends."""
        body = bytearray()
        while len(body) <= self.most_bytes and (
            part := reply.raw.read1(2**16, decode_content=True)
        ):
            body += part
            if time.monotonic() > deadline:
                raise TimeoutError
        return bytes(body)

    def _silence(self, error: Exception, waited: float) -> str:
        if waited >= self.timeout:
            return (
                f"did not finish its reply within {self.timeout:g} seconds. Check the server, "
                f"or raise {self.timeout_flag}."
            )
        if isinstance(error, requests.exceptions.SSLError):
            return "has no HTTPS that can be trusted. Check the address, or set REQUESTS_CA_BUNDLE."
        if re.search("NewConnection|NameResolution|ConnectTimeout", repr(error)):
            return "cannot be reached. Check the address, and that the server has started."
        return f"broke off the connection. {self.after_a_crash}"


def base_url(given: str, ending: str, flag: str, example: str) -> str:
    """The address that was given, without the pattern `ending` or a final slash."""
    url = given.strip() if "://" in given else f"http://{given.strip()}"
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or parts.query or parts.fragment:
            raise ValueError
        path = re.sub(rf"({ending})?/*$", "", parts.path, count=1)
        request = requests.Request(url=parts._replace(path=path).geturl())
        return str(request.prepare().url).rstrip("/")
    except ValueError:
        raise CitedynError(
            f"{flag} takes the http or https address of a server, such as {example}."
        ) from None


def without_password(url: str) -> str:
    return re.sub(r"//[^/]*@", "//", url)


def quotation(text: str) -> str:
    """The start of a server's own message, to end one of ours. A web page is left out."""
    said = " ".join(text[:_QUOTED_CHARACTERS].split())
    return f" It said: `{said}`" if said and not said.startswith("<") else ""
