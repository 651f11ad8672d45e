"""What can be checked of docker/ without an engine."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

import citedyn
from citedyn.platform.graph.managed import installation
from citedyn.platform.graph.managed.procedures import ALLOWLIST, ALLOWLIST_SETTING
from citedyn.platform.graph.managed.server import ManagedServer
from citedyn.platform.graph.store import connect

FILE = Path(__file__).parents[2] / "docker" / "compose.yaml"
SERVICES = yaml.safe_load(FILE.read_text())["services"]


def neo4j_settings():
    """The environment as the image's entry point turns it into neo4j.conf, with our defaults."""
    return {
        re.sub("__?", lambda found: "_" if found[0] == "__" else ".", name[len("NEO4J_") :]): (
            re.sub(r"\$\{\w+:-(.*)\}", r"\1", value)
        )
        for name, value in SERVICES["neo4j"]["environment"].items()
        if name not in ("NEO4J_AUTH", "NEO4J_PLUGINS")
    }


def compose_config(**environment):
    for client in (["docker-compose"], ["docker", "compose"]):
        if (
            shutil.which(client[0])
            and not subprocess.run([*client, "version"], capture_output=True).returncode
        ):
            options = ["--file", FILE, "--env-file", os.devnull, "--profile", "*"]
            return subprocess.run(
                [*client, *options, "config", "--format", "json"],
                env={**os.environ, **environment},
                capture_output=True,
                text=True,
            )
    pytest.skip("no Docker Compose client is installed")


def test_compose_accepts_the_file_only_with_a_password():
    refused = compose_config()
    assert refused.returncode != 0
    assert "CITEDYN_NEO4J_PASSWORD" in refused.stderr

    services = json.loads(compose_config(CITEDYN_NEO4J_PASSWORD="for this test").stdout)["services"]
    assert services["neo4j"]["environment"]["NEO4J_AUTH"] == "neo4j/for this test"
    (device,) = services["citedyn-gpu"]["deploy"]["resources"]["reservations"]["devices"]
    assert device["capabilities"] == ["gpu"]
    assert services["grobid"]["profiles"] == ["grobid"]


def test_ports_are_published_on_loopback_only():
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert ports
    assert all(port.startswith("127.0.0.1:") for port in ports)


def test_the_container_loads_the_same_procedures_as_the_managed_server():
    assert neo4j_settings()[ALLOWLIST_SETTING] == ALLOWLIST


def test_the_service_command_is_one_that_citedyn_takes(cli, monkeypatch):
    calls = []
    monkeypatch.setattr(citedyn, "browse", lambda **options: calls.append(options))
    cli(*SERVICES["citedyn"]["command"])
    published = int(SERVICES["citedyn"]["ports"][0].split(":")[-1])
    assert calls == [
        {"port": published, "open_browser": False, "in_container": True, "corpus": None}
    ]


def test_a_server_with_these_settings_is_healthy_and_serves_citedyn(
    tmp_path, monkeypatch, load_graph, view
):
    chosen = neo4j_settings()
    monkeypatch.setattr(installation, "SETTINGS", chosen)
    monkeypatch.delenv("CITEDYN_PAGE_CACHE", raising=False)
    server = ManagedServer(tmp_path)
    try:
        monkeypatch.setenv("CITEDYN_NEO4J_URI", server.start().uri)
        monkeypatch.setenv("CITEDYN_NEO4J_PASSWORD", server.password)
        monkeypatch.setenv("CITEDYN_HOME", str(tmp_path / "state"))
        health_check = re.search(r'"(RETURN .*)"$', SERVICES["neo4j"]["healthcheck"]["test"][1])[1]
        assert connect().rows(health_check)[0][0].startswith("2.")
        in_force = dict(connect().rows("SHOW SETTINGS YIELD name, value"))
        assert set(chosen) <= set(in_force)
        assert in_force["dbms.usage_report.enabled"] == "false"
        assert in_force["client.allow_telemetry"] == "false"

        load_graph("contained", {"a": 2000, "b": 2001}, [("b", "a")])
        assert len(view("contained", "publication", id="a").select(".node")) == 2
    finally:
        server.stop()
