"""Telling a format from its files."""

from pathlib import Path

import pandas as pd
import pytest

from benchmarks.corpora import DATA, FILES
from citedyn import CitedynError
from citedyn.loaders import FORMATS
from citedyn.loaders.staging import recognise
from tests.data import needs_data
from tests.loaders import releases
from tests.loaders.releases import LAYOUTS, work, write
from tests.loaders.staged import staged


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_is_recognised(layout, tmp_path):
    format, writer, _ = LAYOUTS[layout]
    assert recognise(writer(tmp_path)) == format
    assert recognise(sorted(tmp_path.iterdir())) == format


@needs_data
def test_real_files_are_recognised():
    assert {recognise(paths) for paths in FILES.values()} == {"table"}
    assert recognise([DATA / "pst"]) == "pst"
    for format in ("ccm", "openalex", "patentsview"):
        assert recognise([DATA / "samples" / format]) == format


def test_names_that_anyone_may_use_decide_nothing(tmp_path):
    own = [write(tmp_path / name, "id,year\n") for name in ("metadata.csv", "citations.csv")]
    assert recognise(own) == recognise([pd.DataFrame(), own[1]]) == "table"
    assert (
        recognise([write(tmp_path / f"{name}.jsonl", work(1, 2000)) for name in "ab"]) == "openalex"
    )


def test_none_or_several_formats(tmp_path):
    write(tmp_path / "notes.json", "{}")
    with pytest.raises(CitedynError, match=f"Cannot tell.*{', '.join(FORMATS)}"):
        recognise([tmp_path])
    with pytest.raises(CitedynError, match=r"files of cap and of ccm.*table, "):
        recognise([*releases.cap(tmp_path), *releases.ccm(tmp_path)])
    with pytest.raises(CitedynError, match="no file or folder"):
        recognise([tmp_path / "absent"])


def test_the_documented_format_needs_its_module_and_one_line(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/sources.md").read_text()
    write(tmp_path / "acme_format.py", page.rsplit("```python", 1)[1].split("```")[0])
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(FORMATS, "acme", "acme_format")
    paths = [
        write(tmp_path / "acme_papers.csv", "key,yr,pages\nx,1990,1\ny,1991,2\n"),
        write(tmp_path / "acme_links.csv", "a,b\ny,x\n"),
    ]
    result = staged(recognise(paths), *paths)
    assert (result.report["format"], result.citations) == ("acme", {("y", "x")})
    assert result.report["ignored_columns"] == ["pages"]
