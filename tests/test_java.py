"""Choosing a Java, and the launcher through which the managed server is stopped."""

import os
import shutil
import subprocess
import sys

import pytest

from citedyn.platform.graph.managed import java
from citedyn.platform.graph.managed.installation import LAUNCHER


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins for Java are shell scripts")
@pytest.mark.parametrize(
    ("java_home", "on_path", "elsewhere", "chosen"),
    [(21, [17], [], 21), (25, [11, 24, 17], [21], 17), (25, [8], [21], 21), (11, [24, 25], [], 24)],
)
def test_a_supported_java_is_preferred(
    java_home, on_path, elsewhere, chosen, tmp_path, monkeypatch
):
    def install(folder, version):
        (program := tmp_path / folder / str(version) / "bin" / "java").parent.mkdir(parents=True)
        program.write_text(f"#!/bin/sh\necho 'openjdk version \"{version}.0.1\"' >&2\n")
        program.chmod(0o700)
        return program.parent

    monkeypatch.delenv("CITEDYN_JAVA", raising=False)
    monkeypatch.setenv("JAVA_HOME", str(install("home", java_home).parent))
    monkeypatch.setenv("PATH", os.pathsep.join(str(install("path", n)) for n in on_path))
    monkeypatch.setattr(java, "_USUAL_PLACES", [(tmp_path / "usual", "*/bin")])
    for version in elsewhere:
        install("usual", version)
    assert java.find_java().endswith(f"/{chosen}/bin/java")


def test_the_launcher_is_what_its_source_compiles_to(tmp_path):
    javac = shutil.which("javac")
    if not javac or b"javac 17" not in subprocess.check_output([javac, "-version"]):
        pytest.skip("the launcher is compiled with javac 17")
    options = ["--release", "17", "-g:none", "-d", tmp_path]
    subprocess.run([javac, *options, LAUNCHER.with_suffix(".java")], check=True)
    assert (tmp_path / LAUNCHER.name).read_bytes() == LAUNCHER.read_bytes()
