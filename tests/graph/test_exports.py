"""A read-only query writes no database and no file, on any server."""

import pytest

import citedyn
from citedyn import CitedynError
from citedyn.platform.graph.managed import installation
from citedyn.platform.graph.managed.procedures import ALLOWLIST_SETTING

EXPORT = r"CALL gds.graph.\u0065xport('g', {dbName: 'stray'})"
DISGUISES = [
    EXPORT,
    f"/* a */ CYPHER runtime=slotted PROFILE {EXPORT}",
    f"RETURN [x IN [1] | COLLECT {{ {EXPORT} YIELD dbName RETURN dbName }}]",
    "CALL gds.graph.`export`.csv('g', {exportName: 'stray'})",
    "CALL gds.beta.graph.export.csv('g', {exportName: 'stray'})",
]
PROJECT = "CALL gds.graph.generate('g', 3, 1)"
IN_A_STRING = "CALL gds.graph.project.cypher('h', $nodes, 'RETURN 0 AS source, 0 AS target')"
NODES = {"nodes": f"{EXPORT} YIELD nodeCount RETURN 0 AS id"}


def offered():
    return {
        name
        for kind in ("PROCEDURES", "FUNCTIONS")
        for name in citedyn.query(f"SHOW {kind} YIELD name")["name"]
    }


@pytest.mark.parametrize("write", [False, True])
@pytest.mark.parametrize("text", DISGUISES)
def test_the_managed_server_has_no_export(text, write):
    with pytest.raises(CitedynError, match="does not run GDS's exports"):
        citedyn.query(text, write=write)


def test_a_server_that_has_exports_is_asked_for_its_plan(request, monkeypatch):
    """First as a managed server that release 0.1 started, then as one of the user's own."""
    allowed = offered()
    server = request.getfixturevalue("fresh_server")
    monkeypatch.delitem(installation.SETTINGS, ALLOWLIST_SETTING)
    exports = {f"gds.graph.export{form}" for form in ("", ".csv", ".csv.estimate")}
    assert offered() - allowed == exports
    citedyn.query(PROJECT)
    for own in ("", server.running().uri):
        monkeypatch.setenv("CITEDYN_NEO4J_URI", own)
        monkeypatch.setenv("CITEDYN_NEO4J_PASSWORD", server.password)
        for text in [*DISGUISES, IN_A_STRING]:
            with pytest.raises(CitedynError, match="add --write"):
                citedyn.query(text, NODES)
        for start in ("", "// why\nprofile ", "CYPHER 5 "):
            harmless = f"{start}RETURN 'gds.graph.export(' AS profile"
            assert citedyn.query(harmless)["profile"][0] == "gds.graph.export("
    assert not list(server.folder.rglob("stray"))
