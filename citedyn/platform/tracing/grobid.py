"""Converting a PDF to TEI on the GROBID server that the user names, and nowhere else."""

import os
import re
import time
from pathlib import PurePath
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import HTTPError

from citedyn.errors import CitedynError
from citedyn.platform.tracing.tei.parsing import MOST_BYTES
from citedyn.progress import notify

_SERVICE = "/api/processFulltextDocument"
# Unless told not to, GROBID sends each paper's title and authors to Crossref.
_NO_CONSOLIDATION = {f"consolidate{part}": "0" for part in ("Header", "Citations", "Funders")}
# Seconds between tries while the server is busy. GROBID's manual suggests 5 to 10.
_PAUSES = (1, 2, 5, 7, 10, 10, 10)
_BUSY = (429, 503)
_CONNECT_SECONDS = 10
_SLOWEST_UPLOAD = 100_000  # bytes a second
_MOST_FAULTS_IN_A_ROW = 2
_QUOTED_CHARACTERS = 200

_SCANNED = "has no text that GROBID can read, so it is probably a scan. Run OCR on it first."
_ENCRYPTED = "is encrypted, and GROBID could not read it. Save a copy without its password."
_DAMAGED = "could not be opened by GROBID. Check that it opens in a PDF viewer, and save it again."
_TOO_LONG = "is too long for GROBID. Split it, and trace each paper or chapter on its own."
# The codes with which GROBID starts the text of a status 500, from its manual's "Errors handling".
_FAULTS_OF_A_FILE = {
    "NO_BLOCKS": _SCANNED,
    "BAD_INPUT_DATA": _DAMAGED,
    "PDFALTO_CONVERSION_FAILURE": _DAMAGED,
    "PARSING_ERROR": _DAMAGED,
    "TOO_MANY_BLOCKS": _TOO_LONG,
    "TOO_MANY_TOKENS": _TOO_LONG,
    "TIMEOUT": "took GROBID too long. Split it, or raise the time limit in the server's settings.",
}


class _ServerFault(Exception):
    """What the server did and the remedy, when another file would probably fare the same."""


class Grobid:
    """timeout: the seconds to wait for one conversion."""

    def __init__(self, url: str, timeout: float) -> None:
        if not 0 < timeout < float("inf"):
            raise CitedynError("--grobid-timeout must be a number of seconds above 0.")
        self._url, self._timeout, self._faults_in_a_row = _service_url(url), timeout, 0
        self.address = re.sub(r"//[^/]*@", "//", self._url.removesuffix(_SERVICE))

    def convert(self, pdf: bytes, path: PurePath) -> bytes:
        """The server's reply, which the caller still has to check for being TEI."""
        if self._faults_in_a_row >= _MOST_FAULTS_IN_A_ROW:
            raise CitedynError(f"{path} was not sent, since the server failed for the last PDFs.")
        self._faults_in_a_row, earlier = 0, self._faults_in_a_row
        try:
            return _tei_from(*self._post_when_free(pdf), pdf, path)
        except _ServerFault as fault:
            self._faults_in_a_row = earlier + 1
            raise CitedynError(
                f"{path} was not converted: the GROBID server at {self.address} {fault}"
            ) from fault

    def _post_when_free(self, pdf: bytes) -> tuple[int, bytes]:
        waited = 0
        for pause in (*_PAUSES, None):
            status, body = self._post(pdf)
            if status not in _BUSY:
                return status, body
            if pause is None or waited + pause > self._timeout:
                break
            if not waited:
                notify(f"GROBID at {self.address} is busy or still starting. Waiting for it.")
            time.sleep(pause)
            waited += pause
        raise _ServerFault(f"was still busy after {waited} seconds (HTTP {status}). Try it later.")

    def _post(self, pdf: bytes) -> tuple[int, bytes]:
        files = {"input": ("paper.pdf", pdf, "application/pdf")}
        request = requests.Request("POST", self._url, files=files, data=_NO_CONSOLIDATION)
        sending = min(_CONNECT_SECONDS + len(pdf) / _SLOWEST_UPLOAD, self._timeout)
        started = time.monotonic()
        # Unlike a session, a bare adapter follows no redirect and reads no proxy or .netrc.
        adapter = requests.adapters.HTTPAdapter()
        try:
            reply = adapter.send(
                request.prepare(),
                stream=True,
                timeout=(sending, self._timeout),
                verify=os.environ.get("REQUESTS_CA_BUNDLE") or True,
            )
            with reply:
                return reply.status_code, _body(reply, started + self._timeout)
        except (OSError, HTTPError) as error:
            raise _ServerFault(self._silence(error, time.monotonic() - started)) from error
        finally:
            adapter.close()

    def _silence(self, error: Exception, waited: float) -> str:
        if waited >= self._timeout:
            return (
                f"did not finish its reply within {self._timeout:g} seconds. Check the server, "
                "or raise --grobid-timeout."
            )
        if isinstance(error, requests.exceptions.SSLError):
            return "has no HTTPS that can be trusted. Check the address, or set REQUESTS_CA_BUNDLE."
        if re.search("NewConnection|NameResolution|ConnectTimeout", repr(error)):
            return "cannot be reached. Check the address, and that the server has started."
        return "broke off the connection. See its log: GROBID needs about 4 GB of memory."


def _service_url(given: str) -> str:
    url = given.strip() if "://" in given else f"http://{given.strip()}"
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or parts.query or parts.fragment:
            raise ValueError
        base = re.sub(rf"({_SERVICE}|/api)?/*$", "", parts.path, count=1)
        return str(
            requests.Request(url=parts._replace(path=base + _SERVICE).geturl()).prepare().url
        )
    except ValueError:
        raise CitedynError(
            "--grobid takes the http or https address of a server, such as http://127.0.0.1:8070."
        ) from None


def _body(reply: requests.Response, deadline: float) -> bytes:
    """At most a little more than the largest TEI, however much or slowly the server sends."""
    body = bytearray()
    while len(body) <= MOST_BYTES and (part := reply.raw.read1(2**16, decode_content=True)):
        body += part
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(body)


def _tei_from(status: int, body: bytes, pdf: bytes, path: PurePath) -> bytes:
    if status == 200:
        return body
    said = " ".join(body[:_QUOTED_CHARACTERS].decode(errors="replace").split())
    quoted = f" It said: `{said}`" if said and not said.startswith("<") else ""
    code = next((code for code in _FAULTS_OF_A_FILE if f"[{code}]" in said), "")
    if fault := _SCANNED if status == 204 else _FAULTS_OF_A_FILE.get(code):
        # Many encrypted PDFs open without a password, so only a failure shows that it matters.
        is_locked = fault == _DAMAGED and b"/Encrypt" in pdf
        raise CitedynError(f"{path} {_ENCRYPTED if is_locked else fault}{quoted}")
    if status == 413:
        raise CitedynError(
            f"{path} is larger than the server accepts. Save it smaller, or split it."
        )
    if status == 500:
        raise CitedynError(f"GROBID failed on {path} (HTTP 500). See the server's log.{quoted}")
    if 300 <= status < 400:
        raise _ServerFault(
            f"answered with a redirect (HTTP {status}), which citedyn never follows. Give --grobid "
            "the final address."
        )
    remedy = "See its log." if status > 500 else "Check that this is GROBID's address."
    raise _ServerFault(f"answered HTTP {status}. {remedy}{quoted}")
