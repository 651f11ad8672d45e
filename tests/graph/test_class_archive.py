"""Java's class-data archive, made here of a few classes."""

import subprocess

import pytest

from citedyn.platform.graph.managed import class_archive
from citedyn.platform.graph.managed.class_archive import ClassArchive, make_archive
from citedyn.platform.graph.managed.java import find_java

NOTED = f"# A note\njava/lang/Object id: 0\n@lambda-proxy {'a' * 5000}\njava/lang/String\njava/la"


@pytest.fixture
def archive(tmp_path, monkeypatch):
    monkeypatch.setattr(class_archive, "QUIET_SECONDS", 0)
    (jars := tmp_path / "a cäche" / "lib").mkdir(parents=True)
    (noted := tmp_path / "classes.txt").write_text(NOTED)
    return ClassArchive([find_java(), "-XX:+UseSerialGC"], jars.parent, noted)


def starts(archive, *options):
    command = [*archive.command, *archive.server_options(), *options, "-version"]
    return subprocess.run(command, capture_output=True).returncode == 0


def test_an_archive_is_used_once_it_is_made_and_passed_over_if_damaged(archive, monkeypatch):
    monkeypatch.setattr(class_archive, "FEWEST_CLASSES", 2)
    (outdated := archive.jars / "classes-of-another-java.jsa").touch()
    assert archive.server_options() == [f"-XX:DumpLoadedClassList={archive.noted}"]
    make_archive(archive.noted, archive.path, archive.command)
    assert starts(archive, "-Xshare:on") and not outdated.exists()

    content = bytearray(archive.path.read_bytes())
    content[20_000:120_000] = bytes(100_000)
    archive.path.write_bytes(content)
    assert starts(archive) and not starts(archive, "-Xshare:on")


def test_a_server_that_has_done_little_leaves_no_archive(archive):
    make_archive(archive.noted, archive.path, archive.command)
    assert not archive.path.exists()


def test_a_jar_that_was_fetched_again_calls_for_another_archive(archive):
    before = archive.path
    (archive.jars / "lib" / "new.jar").touch()
    assert archive.path != before
