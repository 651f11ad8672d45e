"""Java's class-data archive, which spares the server the parsing of 20,000 classes at each start.

Making one takes half a minute. So a server without one notes the classes that it loads, and this
module runs as a process of its own, which makes the archive once that list has stopped growing.
"""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from filelock import FileLock

from citedyn.files import atomic
from citedyn.platform.provenance import digest

QUIET_SECONDS = 60
# A server that has planned no query has loaded fewer, and its archive would lack the planner.
FEWEST_CLASSES = 20_000
_LEAST_FREE_BYTES = 2 << 30  # it takes 180 MB, perhaps of the store's disk
_LOWEST_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)
_PATTERN = "classes-{}.jsa"


@dataclass(frozen=True)
class ClassArchive:
    """`command` is `java` with the jars and the heap, for which alone an archive holds."""

    command: list[str]
    jars: Path
    noted: Path

    @property
    def path(self) -> Path:
        files = [Path(self.command[0]), *sorted(self.jars.glob("*/*.jar"))]
        stamps = (str(file.stat().st_mtime_ns) for file in files if file.exists())
        return self.jars / _PATTERN.format(digest(*self.command, *stamps))

    def server_options(self) -> list[str]:
        """Java checks an archive, and does without one that is damaged."""
        if (path := self.path).exists():
            return [f"-XX:SharedArchiveFile={path}", "-XX:+VerifySharedSpaces"]
        return [f"-XX:DumpLoadedClassList={self.noted}"]

    def make_later(self) -> None:
        if not (path := self.path).exists():
            subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, self.noted, path, *self.command],
                cwd=self.jars,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,  # beyond Ctrl-C, and in the session against which it is niced
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )


def make_archive(noted: Path, archive: Path, command: list[str]) -> None:
    """It replaces any archive of another Java. A later start tries again if this makes none."""
    while time.time() - noted.stat().st_mtime < QUIET_SECONDS:
        time.sleep(1)
    classes = class_names(noted.read_text(encoding="utf-8"))
    if len(classes) < FEWEST_CLASSES or shutil.disk_usage(archive.parent).free < _LEAST_FREE_BYTES:
        return
    with FileLock(archive.with_name("classes.lock"), timeout=0):
        if archive.exists():
            return
        for outdated in archive.parent.glob(_PATTERN.format("*")):
            outdated.unlink()
        with atomic(archive) as scratch:
            scratch.with_name("list").write_text("\n".join(classes) + "\n", encoding="utf-8")
            options = [f"-XX:SharedArchiveFile={scratch.name}", "-XX:SharedClassListFile=list"]
            subprocess.run([*command, "-Xshare:dump", *options], cwd=scratch.parent, check=True)
            scratch.chmod(0o644)  # Java leaves it read-only


def class_names(noted: str) -> list[str]:
    """Without the lambdas, which gain nothing, and some of whose lines are too long for Java.

    >>> class_names("# a note\\njava/lang/Object id: 0\\n@lambda-proxy a b\\na/B\\na/Cut")
    ['java/lang/Object', 'a/B']
    """
    lines = noted.split("\n")[:-1]
    return [line.split()[0] for line in lines if line and not line.startswith(("#", "@"))]


if __name__ == "__main__":
    with suppress(psutil.Error):
        psutil.Process(os.getpid()).nice(_LOWEST_PRIORITY)
    make_archive(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
