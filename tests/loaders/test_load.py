"""`citedyn load`, from the files to the graph."""

import pytest

import citedyn
from tests.loaders import releases
from tests.loaders.releases import AWKWARD, IDS, LAYOUTS, write


@pytest.mark.server
def test_one_graph_in_every_format_has_the_same_statistics(tmp_path):
    tables = {}
    for layout, (format, writer, id_at) in LAYOUTS.items():
        if layout in ("sciscinet 1", "patentsview older"):
            continue  # these stage the same rows as their newer layouts
        (folder := tmp_path / layout).mkdir()
        citedyn.load(format, *writer(folder), corpus=layout, replace=True)
        rows = citedyn.measures(citedyn.pull(layout))
        rows = rows[["id", "year", "citations", "references", "beauty", "c5", "pagerank"]]
        rows = rows.set_index("id").loc[[id_at(at) for at in range(len(IDS))]]
        tables[layout] = rows.reset_index(drop=True).round(6)
    assert list(tables["table"]["citations"]) == [5, 1, 1, 1, 1, 0, 0]
    assert [layout for layout, rows in tables.items() if not rows.equals(tables["table"])] == []


@pytest.mark.server
def test_the_command_loads_a_slice(tmp_path, cli, name):
    options = ("--corpus", name, "--replace", "--court", "U.S.", "--years", "-1981", "--json")
    report = cli("load", "cap", *releases.cap(tmp_path), *options)
    assert (report["system"], report["publications"], report["citations"]) == ("law", 3, 3)
    case = cli("show", name, IDS[0], "--json")
    assert (case["title"], case["venue"], case["date"]) == (AWKWARD, "U.S.", "1980-06-13")


def test_a_dry_run_reports_and_writes_nothing(tmp_path, cli, monkeypatch):
    monkeypatch.setenv("CITEDYN_HOME", str(home := tmp_path / "home"))
    paths = releases.table(tmp_path)
    write(paths[1], paths[1].read_text() + "[bold]x,y\n")
    text = cli("load", "table", *paths, "--dry-run")
    assert "7 publications and 9 citations" in text
    assert "c.csv row 11: [bold]x -> y" in text
    assert "disk needed" in text
    assert [path for path in home.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize(
    ("format", "options", "message"),
    [
        ("csv", {}, "Choose one of: table"),
        ("table", {}, "--corpus"),
        ("table", {"system": "art"}, "no system 'art'"),
        ("patentsview", {"court": "scotus"}, "name no venue or court"),
    ],
)
def test_bad_requests(tmp_path, format, options, message):
    with pytest.raises(citedyn.CitedynError, match=message):
        citedyn.load(format, *releases.table(tmp_path), **options)


def test_a_missing_file_is_named(tmp_path, refusal):
    message = refusal("load", "table", tmp_path / "a.csv", tmp_path / "b.csv", "--corpus", "x")
    assert "no file or folder" in message
    assert "a.csv" in message
