"""The managed server's life, backups, and a server of the user's own."""

import errno
import json
import os
import socket
import subprocess
import sys
import tarfile

import pandas as pd
import psutil
import pytest
from neo4j.exceptions import ServiceUnavailable

import citedyn
from citedyn import CitedynError
from citedyn.platform.graph import bulk_import, failures
from citedyn.platform.graph.catalog import find_corpus
from citedyn.platform.graph.formats import READ_CACHE
from citedyn.platform.graph.managed import server
from citedyn.platform.graph.managed.installation import Installation
from tests.graph.looking import by_driver

GROUPS = """
MATCH (p:Publication {corpus: $corpus})-[link]-(g:Author|Venue|Topic {corpus: $corpus})
RETURN p.id AS work, type(link) AS kind, startNode(link) = p AS outgoing,
       coalesce(link.position, 0) AS position, g {.*, corpus: 0} AS group
ORDER BY work, kind, g.id
"""


def test_first_start_then_bulk_import_then_restore(fresh_server, tables, tmp_path, monkeypatch):
    """One test, since every step costs a start of the server."""
    # The last run's port is taken, and its pid now belongs to another program.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        stale = {"pid": os.getpid(), "bolt_port": taken.getsockname()[1], "http_port": 0}
        (fresh_server.folder / "server.json").write_text(json.dumps(stale))
        (fresh_server.folder / "server.lock").touch()
        command = [sys.executable, "-m", "citedyn", "db", "start", "--json"]
        racers = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
        first, second = (json.loads(racer.communicate()[0]) for racer in racers)
    assert first == second and first["gds"]
    listening = [c for c in psutil.Process(first["pid"]).net_connections() if c.status == "LISTEN"]
    assert {c.laddr.ip.removeprefix("::ffff:") for c in listening} == {"127.0.0.1"}
    assert fresh_server.password_file.stat().st_mode & 0o077 == 0

    monkeypatch.setattr(bulk_import, "BULK_CITATIONS", 1)
    files = tables(200)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Installation, "admin", interrupt)
        citedyn.load("table", *files, corpus="first")
    works = pd.read_csv(files[0])
    works["authors"] = [f'Lee, Ann; "Zhu", Bo{number % 7}' for number in works.index]
    measured = citedyn.read(works.assign(venue=works.index % 3), files[1])
    citedyn.stats(measured)
    assert citedyn.save(measured, "first")["method"] == "bulk import"
    with monkeypatch.context() as patch:
        patch.setattr(server, "LARGE_RELATIONSHIPS", len(measured.citing))
        assert fresh_server.is_too_light_for(len(measured.citing))
        assert citedyn.save(measured, "second")["method"] == "batched Cypher"
        assert not fresh_server.is_too_light_for(len(measured.citing))
    for citations in (False, True):
        imported, batched = (citedyn.export(c, citations=citations) for c in ("first", "second"))
        assert sorted(map(str, imported.to_numpy())) == sorted(map(str, batched.to_numpy()))

    imported, batched = (citedyn.query(GROUPS, {"corpus": c}) for c in ("first", "second"))
    assert {"WROTE", "PUBLISHED_IN", "ABOUT"} <= set(imported["kind"])
    assert imported.to_dict("records") == batched.to_dict("records")
    assert citedyn.groups("first").equals(citedyn.groups("second"))
    assert len(citedyn.query("SHOW INDEXES WHERE name = 'citedyn_Author'")) == 1

    citedyn.fit("first", "ccm")
    before, similar = citedyn.export("first"), citedyn.similar("first", "p00050")
    backup = tmp_path / "my backup.dump"
    with monkeypatch.context() as patch:
        patch.setattr(psutil.Process, "terminate", psutil.Process.kill)  # as on Windows
        citedyn.db_dump(backup)
    assert backup.stat().st_mode & 0o077 == 0
    with tarfile.open(backup) as dump:
        assert not any(READ_CACHE in name for name in dump.getnames())
    citedyn.drop("first")
    with pytest.raises(CitedynError, match="--overwrite"):
        citedyn.db_restore(backup)
    citedyn.db_restore(backup, overwrite=True)
    assert citedyn.export("first")["ccm_fitness"].equals(before["ccm_fitness"])
    assert citedyn.similar("first", "p00050")["id"].equals(similar["id"])
    assert list(find_corpus("first").folder.glob("ccm-*.npz"))
    assert not citedyn.db_stop()["running"]


def test_a_store_that_holds_as_much_as_the_corpus_is_not_bulk_imported(tables, name, monkeypatch):
    monkeypatch.setattr(bulk_import, "BULK_CITATIONS", 1)
    monkeypatch.setattr(bulk_import, "SLOW_IN_BATCHES", 1)
    monkeypatch.setattr(bulk_import, "notify", (said := []).append)
    by_driver("MERGE (:Diary)")
    assert citedyn.load("table", *tables(40), corpus=name, replace=True)["method"] != "bulk import"
    assert "set CITEDYN_HOME to a new folder" in said[0]
    assert len(by_driver("MATCH (d:Diary) DELETE d RETURN 1")) == 1


def test_a_damaged_backup_changes_nothing(tmp_path):
    (tmp_path / "bad.dump").write_bytes(b"not a backup" * 100)
    with pytest.raises(CitedynError, match=r"bad\.dump is damaged"):
        citedyn.db_restore(tmp_path / "bad.dump", overwrite=True)


@pytest.fixture
def small_disk(fresh_server):
    home = fresh_server.folder.parent
    mount = ["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", str(home)]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode != 0:
        pytest.skip("a small disk is made by mounting a tmpfs, which needs root on Linux")
    fresh_server.folder.mkdir()
    yield home
    fresh_server.stop()
    subprocess.run(["umount", "--lazy", str(home)], check=True)


@pytest.mark.parametrize(("full_bytes", "message"), [(16 << 20, "is full"), (0, "was stopped")])
def test_a_full_disk_loses_no_corpus(full_bytes, message, small_disk, tables, monkeypatch):
    """In the second case the disk seems to have room, as it does when a quota is used up."""
    from tests.graph.faults import after_query

    monkeypatch.setattr(failures, "_FULL_DISK_BYTES", full_bytes)

    def fill():
        with pytest.raises(OSError) as raised, (small_disk / "filler").open("wb") as filler:
            while True:
                filler.write(bytes(1 << 20))
        assert raised.value.errno == errno.ENOSPC

    citedyn.load("table", *tables(40), corpus="kept")
    with (
        after_query("store/create_publications", fill),
        pytest.raises(CitedynError, match=message),
    ):
        citedyn.load("table", *tables(5000), corpus="large")
    (small_disk / "filler").unlink()
    assert citedyn.corpora()[["name", "citations"]].to_numpy().tolist() == [["kept", 90]]
    assert citedyn.load("table", *tables(5000), corpus="large")["publications"] == 5000


@pytest.mark.parametrize("words", ["No space", "critical error", "TransactionLogError"])
def test_the_words_in_an_error_do_not_stop_the_server(words):
    pid = citedyn.db_start()["pid"]
    with pytest.raises(CitedynError, match=f"could not run the query.*{words}"):
        citedyn.query(f"DROP INDEX `{words}`", write=True)
    assert citedyn.db_status()["pid"] == pid


def test_a_wrong_password_is_explained(refusal):
    uri = citedyn.db_start()["uri"]
    message = refusal("corpora", CITEDYN_NEO4J_URI=uri, CITEDYN_NEO4J_PASSWORD="wrong")
    assert "CITEDYN_NEO4J_PASSWORD" in message and "wrong" not in message


def test_an_unreachable_server_is_explained(refusal):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        uri = f"bolt://127.0.0.1:{closed.getsockname()[1]}"
        assert f"Cannot reach Neo4j at {uri}" in refusal("corpora", CITEDYN_NEO4J_URI=uri)
    assert "bolt://" in refusal("corpora", CITEDYN_NEO4J_URI="not an address")


def test_an_unusable_java_is_explained(refusal, tmp_path):
    message = refusal("db", "start", CITEDYN_HOME=tmp_path, CITEDYN_JAVA=sys.executable)
    assert "is not Java 17 or later" in message


def test_the_main_job_on_a_users_own_server_without_gds(fresh_server, tables, monkeypatch):
    """The server is a managed one without its plugins, reached as any other would be."""
    configure, command = Installation.configure, Installation._java_command

    def configure_without_plugins(self, home, *ports):
        configure(self, home, *ports)
        file = home / "conf" / "neo4j.conf"
        lines = file.read_text().splitlines(keepends=True)
        file.write_text("".join(line for line in lines if "plugins" not in line))

    monkeypatch.setattr(Installation, "configure", configure_without_plugins)
    monkeypatch.setattr(Installation, "_java_command", lambda self, *_: command(self, "lib"))
    monkeypatch.setenv("CITEDYN_NEO4J_URI", fresh_server.start().uri)
    monkeypatch.setenv("CITEDYN_NEO4J_PASSWORD", fresh_server.password)

    assert citedyn.db_status()["gds"] is None
    citedyn.load("table", *tables(200), corpus="theirs")
    citedyn.stats("theirs")
    citedyn.fit("theirs", "ccm")
    columns = set(citedyn.export("theirs"))
    assert {"beauty", "disruption", "ccm_fitness", "pagerank", "community"} <= columns
    assert len(citedyn.similar("theirs", "p00050")) == 10
    with pytest.raises(CitedynError, match="does not stop your own server"):
        citedyn.db_stop()


def test_a_query_that_another_thread_cut_off_is_told_why(tmp_path, monkeypatch):
    managed, lost = server.ManagedServer(tmp_path), ServiceUnavailable("No data")
    for is_broken in (True, False):  # a stopped server cannot be asked any more
        monkeypatch.setattr(failures, "_refuses_every_query", lambda *_, answer=is_broken: answer)
        assert "Check that its disk has room" in failures.explain(lost, "", managed)
