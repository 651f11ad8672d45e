import gzip
import json
import socket

import pytest
from typer.testing import CliRunner

import citedyn
from citedyn.cli.main import app
from citedyn.platform.tracing import grobid as client
from citedyn.platform.tracing import papers, service
from tests.tracing.grobid_stand_in import TEI, hang, hang_up, serving, trickle
from tests.tracing.papers import tei

PDF = b"%PDF-1.5\r\n\xe2\xe3\x00 a paper\n%%EOF\n"
UNREADABLE = (500, b"[BAD_INPUT_DATA] PDF to XML conversion failed with error code: 1")


@pytest.fixture
def grobid(monkeypatch):
    monkeypatch.setattr(service, "_PAUSES", (0.01,) * 3)
    with serving() as server:
        yield server


@pytest.fixture
def pdf(tmp_path):
    (path := tmp_path / "my paper.pdf").write_bytes(PDF)
    return path


def refusal(path, url=None):
    with pytest.raises(citedyn.CitedynError) as caught:
        citedyn.trace(path, grobid=url)
    return str(caught.value)


def test_a_pdf_is_traced_as_its_tei_is(grobid, pdf, tmp_path, cli):
    rows = cli("trace", pdf, "--grobid", grobid.url, "--keep-tei", tmp_path / "tei", "--json")
    assert (rows[0]["paper"], rows[0]["entry"]) == ("my paper", "b1")
    unconsolidated = {f"consolidate{part}": "0" for part in ("Header", "Citations", "Funders")}
    assert grobid.received == [{"input": ("paper.pdf", PDF), **unconsolidated}]
    assert (tmp_path / "tei" / "my paper.tei.xml").read_bytes() == TEI
    again = cli("trace", tmp_path / "tei", "--json")
    assert [row["score"] for row in again] == [row["score"] for row in rows]


@pytest.mark.parametrize("form", ["{}", "http://{}/", "http://{}/api/processFulltextDocument"])
def test_the_spellings_of_an_address(form, grobid, pdf):
    grobid.replies = [(200, gzip.compress(TEI), {"Content-Encoding": "gzip"})]
    assert len(citedyn.trace(pdf, grobid=form.format(f"127.0.0.1:{grobid.server_port}"))) == 3


@pytest.mark.parametrize("url", ["", "http://", "ftp://127.0.0.1", "http://127.0.0.1:port"])
def test_what_is_no_address(url):
    with pytest.raises(citedyn.CitedynError, match="takes the http or https address"):
        client.Grobid(url, 1)


def test_no_proxy_is_used_and_no_redirect_followed(grobid, pdf, monkeypatch):
    with serving() as other:
        for name in ("http_proxy", "all_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        grobid.replies = [(307, b"", {"Location": f"{other.url}/api/processFulltextDocument"})]
        assert "never follows" in refusal(pdf, grobid.url)
    assert (len(grobid.received), other.received) == (1, [])


def test_a_busy_server_is_asked_again(grobid, pdf, capsys):
    grobid.replies = [(503, b""), (503, b""), (200, TEI)]
    assert len(citedyn.trace(pdf, grobid=grobid.url)) == 3
    assert [form["input"][1] for form in grobid.received] == [PDF] * 3
    assert capsys.readouterr().err.count("busy") == 1


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((503, b""), "still busy"),
        ((204, b""), "probably a scan"),
        ((500, b"[NO_BLOCKS] PDF parsing resulted in empty content"), "probably a scan"),
        ((200, tei("", [])), "no bibliography.*If it is a scan"),
        ((500, b"[TOO_MANY_TOKENS] The document has 2000000 tokens"), "too long for GROBID"),
        (UNREADABLE, "could not be opened.*error code: 1"),
        ((500, b"[GENERAL] \x1b[2J"), r"GROBID failed.*\[GENERAL\] \\u001b"),
        ((413, b""), "larger than the server accepts"),
        ((404, b"<html/>"), "HTTP 404. Check that this is GROBID's address.$"),
        ((200, b"<html/>"), "not complete TEI"),
        ((200, TEI[:300]), "not complete TEI"),
        ((200, b""), "not complete TEI"),
        ((200, TEI[:300], {"Content-Length": len(TEI)}), "broke off"),
        (hang_up, "broke off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_failure_has_its_message(reply, message, grobid, pdf):
    grobid.replies = [reply]
    with pytest.raises(citedyn.CitedynError, match=rf"(?=.*my paper\.pdf).*{message}"):
        citedyn.trace(pdf, grobid=grobid.url)


@pytest.mark.parametrize("reply", [hang, trickle])
def test_a_server_that_never_finishes(reply, grobid, pdf):
    grobid.replies = [reply]
    with pytest.raises(citedyn.CitedynError, match=r"within 0\.2 seconds"):
        citedyn.trace(pdf, grobid=grobid.url, grobid_timeout=0.2)


def test_an_absent_server_is_named_without_its_password(pdf):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        said = refusal(pdf, f"http://me:secret@{address}")
    assert f"at http://{address} cannot be reached" in said


def test_encryption_is_blamed_only_for_a_failure(grobid, pdf):
    pdf.write_bytes(PDF + b"trailer << /Encrypt 5 0 R >>")
    grobid.replies = [(200, TEI), UNREADABLE]
    assert len(citedyn.trace(pdf, grobid=grobid.url)) == 3
    assert "is encrypted" in refusal(pdf, grobid.url)


def test_what_is_never_sent(grobid, pdf, paper, monkeypatch):
    assert len(citedyn.trace(paper, grobid=grobid.url)) == 3
    paper.unlink()
    for path in (pdf, pdf.parent):
        assert "is a PDF, which a GROBID server has to convert" in refusal(path)
    monkeypatch.setattr(papers, "MOST_PDF_BYTES", 10)
    assert "more than 10 bytes" in refusal(pdf, grobid.url)
    pdf.write_bytes(b"<html>Please log in</html>")
    assert "is not a PDF" in refusal(pdf, grobid.url)
    assert grobid.received == []


def test_a_batch_outlasts_bad_files_but_not_a_bad_server(grobid, paper):
    for name in ("a.pdf", "b.PDF", "c.pdf", "d.pdf", "e.pdf", "f.pdf"):
        paper.with_name(name).write_bytes(PDF)
    paper.with_name("c.tei.xml").write_bytes(TEI)
    with pytest.warns(match="Left out 5 PDFs"):
        assert set(citedyn.trace(paper.parent)["paper"]) == {"c.tei", "sparse"}

    grobid.replies = [(204, b""), UNREADABLE, (200, TEI), (502, b"")]
    result = CliRunner().invoke(app, ["trace", str(paper.parent), "--grobid", grobid.url, "--json"])
    assert {row["paper"] for row in json.loads(result.stdout)} == {"c", "sparse"}
    assert (result.exit_code, len(grobid.received)) == (1, 5)
    assert "f.pdf was not sent" in result.stderr
