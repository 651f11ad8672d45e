"""Finding a Java that can run Neo4j."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from citedyn import settings
from citedyn.errors import CitedynError
from citedyn.progress import notify

OLDEST_JAVA = 17
SUPPORTED_JAVAS = (17, 21)  # by Neo4j 5.26
# Where installers put Java on Linux, macOS and Windows: a folder, and the pattern of `bin` in it.
_USUAL_PLACES = (
    ("/usr/lib/jvm", "*/bin"),
    ("/Library/Java/JavaVirtualMachines", "*/Contents/Home/bin"),
    ("C:/Program Files", "*/j[dr][ke]*/bin"),
)
_REMEDY = (
    "Install Java 17 or 21 and put it on PATH or in JAVA_HOME, "
    "or set CITEDYN_NEO4J_URI to a Neo4j server of your own."
)


def find_java() -> str:
    """CITEDYN_JAVA if it is set; else the machine's first supported Java; else its first newer one;
    else a JRE fetched into the cache.
    """
    if chosen := os.environ.get("CITEDYN_JAVA"):
        if _major_version(chosen) < OLDEST_JAVA:
            raise CitedynError(
                f"CITEDYN_JAVA={chosen} is not Java {OLDEST_JAVA} or later. "
                "Point it at such a `java` program, or unset it."
            )
        return chosen
    newer = None
    for java in _installed():
        version = _major_version(java)
        if version in SUPPORTED_JAVAS:
            return java
        if version >= OLDEST_JAVA:
            newer = newer or java
    return newer or _fetch_java()


def _installed() -> Iterator[str]:
    home = [f"{os.environ['JAVA_HOME']}/bin"] if os.environ.get("JAVA_HOME") else []
    roots = ((Path(root), pattern) for root, pattern in _USUAL_PLACES if Path(root).is_absolute())
    usual = (str(folder) for root, pattern in roots for folder in sorted(root.glob(pattern)))
    seen = set()
    for folder in chain(home, os.get_exec_path(), usual):
        if (java := shutil.which("java", path=folder)) and Path(java).resolve() not in seen:
            seen.add(Path(java).resolve())
            yield java


def _major_version(java: str) -> int:
    """0 for a program that does not run or is not Java."""
    try:
        banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    except OSError:
        return 0
    found = re.search(r'version "(\d+)', banner)
    return int(found[1]) if found else 0


def _fetch_java() -> str:
    import cjdk

    notify(f"Found no Java {OLDEST_JAVA} or later, so using a private copy.")
    try:
        home = cjdk.java_home(vendor="temurin-jre", version="21", cache_dir=settings.cache())
    except (cjdk.CjdkError, OSError) as error:
        raise CitedynError(
            f"There is no usable Java, and none could be downloaded. {_REMEDY}"
        ) from error
    return str(home / "bin" / "java")
