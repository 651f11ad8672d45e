"""Telling a format from its files."""

import pandas as pd
import pytest

from benchmarks.corpora import DATA, FILES
from citedyn import CitedynError
from citedyn.loaders import FORMATS
from citedyn.loaders.staging import recognise
from tests.data import needs_data
from tests.loaders import releases
from tests.loaders.releases import LAYOUTS, work, write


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
