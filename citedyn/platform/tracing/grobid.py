"""Converting a PDF to TEI on the GROBID server that the user names, and nowhere else."""

from pathlib import PurePath

from citedyn.errors import CitedynError
from citedyn.platform.tracing.service import (
    MOST_FAULTS_IN_A_ROW,
    ServerFault,
    Service,
    base_url,
    quotation,
    without_password,
)
from citedyn.platform.tracing.tei.parsing import MOST_BYTES

_SERVICE = "/api/processFulltextDocument"
# Unless told not to, GROBID sends each paper's title and authors to Crossref.
_NO_CONSOLIDATION = {f"consolidate{part}": "0" for part in ("Header", "Citations", "Funders")}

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


class Grobid:
    """timeout: the seconds to wait for one conversion."""

    def __init__(self, url: str, timeout: float) -> None:
        base = base_url(url, f"{_SERVICE}|/api", "--grobid", "http://127.0.0.1:8070")
        self.address, self._faults_in_a_row = without_password(base), 0
        self._service = Service(
            url=base + _SERVICE,
            timeout=timeout,
            most_bytes=MOST_BYTES,
            name=f"GROBID at {self.address}",
            url_flag="--grobid",
            timeout_flag="--grobid-timeout",
            after_a_crash="See its log: GROBID needs about 4 GB of memory.",
        )

    def convert(self, pdf: bytes, path: PurePath) -> bytes:
        """The server's reply, which the caller still has to check for being TEI."""
        if self._faults_in_a_row >= MOST_FAULTS_IN_A_ROW:
            raise CitedynError(f"{path} was not sent, since the server failed for the last PDFs.")
        self._faults_in_a_row, earlier = 0, self._faults_in_a_row
        files = {"input": ("paper.pdf", pdf, "application/pdf")}
        try:
            reply = self._service.post(files=files, data=_NO_CONSOLIDATION)
            return _tei_from(reply.status, reply.body, pdf, path)
        except ServerFault as fault:
            self._faults_in_a_row = earlier + 1
            raise CitedynError(
                f"{path} was not converted: the GROBID server at {self.address} {fault}"
            ) from fault


def _tei_from(status: int, body: bytes, pdf: bytes, path: PurePath) -> bytes:
    if status == 200:
        return body
    quoted = quotation(body.decode(errors="replace"))
    code = next((code for code in _FAULTS_OF_A_FILE if f"[{code}]" in quoted), "")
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
    remedy = "See its log." if status > 500 else "Check that this is GROBID's address."
    raise ServerFault(f"answered HTTP {status}. {remedy}{quoted}")
