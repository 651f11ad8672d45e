"""Loading by query, from a server on loopback."""

import json
import os
import threading
import time

import pytest
from typer.testing import CliRunner

import citedyn
from citedyn import CitedynError
from citedyn.cli.main import app
from citedyn.loaders.formats import openalex_api
from citedyn.loaders.staging import stage
from tests.loaders.openalex_server import Api

KEY = "a-key-for-tests"
SECOND, THIRD, LAST = "+100==", "+200==", "+250=="
SPENT = (429, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "5400"}, "{}")


@pytest.fixture(autouse=True)
def api(monkeypatch, tmp_path):
    with Api() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("CITEDYN_OPENALEX_URL", server.address)
        monkeypatch.setenv("OPENALEX_API_KEY", KEY)
        monkeypatch.setenv("CITEDYN_HOME", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(openalex_api, "RETRY_SECONDS", (0, 0, 0, 0))
        yield server
        server.shutdown()


def sizes(**request):
    report = citedyn.read(format="openalex", **(request or {"query": "moss"})).report
    return report["publications"], report["citations"]


def interrupted(api):
    api.faults[THIRD] = [SPENT]
    with pytest.raises(CitedynError, match=r"spent.* 1\.5 hours.*Nothing was stored.* 200 works"):
        sizes()
    api.requests.clear()


def test_a_search_is_fetched_whole(api, tmp_path, capsys):
    filter = "publication_year:>1999,type:article|book"
    assert sizes(query="moss & peat", filter=filter) == (250, 249)
    assert "250 works match" in capsys.readouterr().err
    assert api.cursors == ["*", SECOND, THIRD, LAST]
    for asked, headers in api.requests:
        assert (asked["search"], asked["filter"]) == ("moss & peat", filter)
        assert "referenced_works" in asked["select"].split(",")
        assert headers["Authorization"] == f"Bearer {KEY}"
        assert KEY not in str(asked)
    assert not list(tmp_path.rglob("*.gz"))


def test_there_is_no_limit_of_ten_thousand_and_no_need_of_a_key(api, monkeypatch):
    monkeypatch.delenv("OPENALEX_API_KEY")
    api.works = 10_050
    with stage("openalex", [], filter="type:article") as staged:
        assert staged.report["publications"] == 10_050
    assert "Authorization" not in api.requests[0][1]


def test_the_command_line(api):
    run = CliRunner().invoke(app, ["load", "openalex", "--query", "moss", "--dry-run", "--json"])
    assert json.loads(run.stdout)["publications"] == 250
    assert KEY not in run.output


def test_passing_faults_are_retried(api):
    too_fast = (429, {"X-RateLimit-Remaining": "812"}, "{}")
    cut_short = (200, {"Content-Length": 999}, '{"meta"')
    api.faults[SECOND] = [too_fast, (503, {}, "<html>"), cut_short, (200, {}, '{"results": []}')]
    assert sizes() == (250, 249)
    api.faults[SECOND] = [(500, {}, "")] * 5
    with pytest.raises(CitedynError, match=r"error 500, 5 times.*resume"):
        sizes()


def test_a_spent_budget_is_resumed_from_private_pages(api, tmp_path):
    interrupted(api)
    pages = sorted(tmp_path.rglob("*.gz"))
    assert [path.stat().st_mode & 0o077 for path in (*pages, pages[0].parent)] == [0, 0, 0]
    pages[1].write_bytes(pages[1].read_bytes()[:-5])  # as if killed while writing
    assert sizes() == (250, 249)
    assert api.cursors == [SECOND, THIRD, LAST]


def test_pages_outlast_a_load_that_fails_later(api):
    with pytest.raises(KeyboardInterrupt), stage("openalex", [], query="moss"):
        raise KeyboardInterrupt
    api.requests.clear()
    assert (sizes(), api.cursors) == ((250, 249), [])


@pytest.mark.parametrize("change", ["age", "count", "query"])
def test_stale_pages_are_not_reused(change, api, tmp_path):
    interrupted(api)
    if change == "age":
        for page in tmp_path.rglob("*.gz"):
            os.utime(page, (time.time() - 8 * 24 * 3600,) * 2)
    api.works += 10 * (change == "count")
    assert sizes(query="peat" if change == "query" else "moss")[0] == api.works
    assert api.cursors[0] == "*"


def test_a_part_is_never_taken_for_the_whole(api):
    api.sent = 249
    with pytest.raises(CitedynError, match="only 249 of the 250"):
        sizes()
    api.sent = None
    api.faults[THIRD] = [(200, {}, api.page({"cursor": SECOND, "per_page": 100}))]
    with pytest.raises(CitedynError, match="only 200 of the 250"):
        sizes()
    api.faults[THIRD] = [(400, {}, '{"message": "Invalid cursor"}')]
    with pytest.raises(CitedynError, match="start afresh"):
        sizes()
    assert sizes() == (250, 249)


def test_refusals_give_the_reason_but_not_the_key(api, monkeypatch):
    api.faults["*"] = [
        (401, {}, json.dumps({"error": f"Invalid API key {KEY}"})),
        (400, {}, json.dumps({"message": "colour is not a valid field"})),
        (302, {"Location": f"{api.address}/elsewhere"}, ""),
    ]
    for message in (r"key \.\.\.'.*OPENALEX_API_KEY", "not a valid field", r"\(302\)"):
        with pytest.raises(CitedynError, match=message):
            sizes()
    monkeypatch.setenv("OPENALEX_API_KEY", f"{KEY}\nmore")
    with pytest.raises(CitedynError, match=r"^OPENALEX_API_KEY has characters"):
        sizes()
    assert len(api.requests) == 3


def test_requests_that_cannot_work(api, tmp_path):
    for request, message in [({"query": " "}, "words"), ({"filter": "2020"}, "NAME:VALUE")]:
        with pytest.raises(CitedynError, match=message):
            sizes(**request)
    with pytest.raises(CitedynError, match="not both"):
        citedyn.read(tmp_path, format="openalex", query="moss")
    api.works = 0
    with pytest.raises(CitedynError, match="No work in OpenAlex matches"):
        sizes()
