"""Scratch space is private, and does not outlast its command for long."""

import subprocess
import sys

import pytest

from citedyn.files import atomic
from citedyn.loaders.staging import stage
from citedyn.scratch import clear_abandoned, scratch_folder
from tests.loaders import releases

HALF_DONE = """
import sys
from citedyn.files import atomic
from citedyn.scratch import scratch_folder
with scratch_folder() as folder, atomic(sys.argv[1]) as scratch:
    (folder / "rows").write_text("half")
    scratch.write_text("half")
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir(mode=0o755)
    monkeypatch.setenv("CITEDYN_HOME", str(tmp_path / "home"))


def test_any_later_command_clears_what_a_killed_one_left(tmp_path):
    def left():
        return sorted(path.name for path in tmp_path.rglob("*") if path.is_file())

    (tmp_path / "out.csv").write_text("old")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": tmp_path}
    with subprocess.Popen([sys.executable, "-c", HALF_DONE, "out.csv"], **pipes) as writer:
        writer.stdout.readline()
        clear_abandoned()
        assert left().count("out.csv") == 2 and "rows" in left()
        writer.kill()
    subprocess.run([sys.executable, "-m", "citedyn", "--help"], check=True, capture_output=True)
    assert left() == ["out.csv"] and (tmp_path / "out.csv").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "out.csv"]


def test_staged_and_half_written_files_are_private_in_a_public_home(tmp_path):
    with stage("table", releases.table(tmp_path)) as staged, atomic(tmp_path / "out") as scratch:
        scratch.touch()
        assert staged.citations.parent.stat().st_mode & 0o077 == 0
        assert scratch.parent.stat().st_mode & 0o077 == 0
    (tmp_path / "usual").touch()
    assert (tmp_path / "out").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_a_failure_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), scratch_folder(inside=tmp_path) as folder:
        (folder / "rows").touch()
        raise KeyboardInterrupt
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["home", "staging"]


def test_a_file_is_written_though_the_home_cannot_be(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CITEDYN_HOME", str(tmp_path / "file/home"))
    with atomic(tmp_path / "out") as scratch:
        scratch.write_text("new")
    assert (tmp_path / "out").read_text() == "new"
