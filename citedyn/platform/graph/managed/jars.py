"""Fetching Neo4j and GDS. Both are GPL-3, so they are downloaded and never shipped."""

from __future__ import annotations

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from citedyn import settings
from citedyn.errors import CitedynError
from citedyn.files import atomic
from citedyn.progress import notify, progress

if TYPE_CHECKING:
    from requests import Session

PINS = Path(__file__).with_name("jars.txt")
_THREADS = 8
_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Jar:
    """`coordinates` is group:artifact:version, with :classifier where there is one."""

    coordinates: str
    sha256: str

    @property
    def repository_path(self) -> str:
        group, artifact, version, *classifier = self.coordinates.split(":")
        name = "-".join([artifact, version, *classifier])
        return f"{group.replace('.', '/')}/{artifact}/{version}/{name}.jar"

    @property
    def local_path(self) -> Path:
        folder = "plugins" if self.coordinates.startswith("org.neo4j.gds:") else "lib"
        # The group is part of the name because some artifact names exist in two groups.
        return Path(folder, f"{self.coordinates.replace(':', '-')}.jar")

    def is_intact(self, folder: Path) -> bool:
        path = folder / self.local_path
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


def pinned_jars() -> list[Jar]:
    return [Jar(*line.split()) for line in PINS.read_text().splitlines()]


def install_jars(jars: list[Jar]) -> Path:
    """The folder that holds `lib` and `plugins`. Missing and damaged jars are fetched."""
    release = hashlib.sha256("".join(jar.sha256 for jar in jars).encode()).hexdigest()[:12]
    folder = settings.cache() / f"neo4j-{release}"
    for part in ("lib", "plugins"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "download.lock"):
        if missing := [jar for jar in jars if not jar.is_intact(folder)]:
            _download(missing, folder)
    return folder


def _download(jars: list[Jar], folder: Path) -> None:
    import requests
    from jgo.constants import MAVEN_CENTRAL_URL

    repository = (os.environ.get("CITEDYN_MAVEN_MIRROR") or MAVEN_CENTRAL_URL).rstrip("/")
    notify(f"Downloading {len(jars)} files of Neo4j and GDS to {folder}")
    with (
        requests.Session() as session,
        ThreadPoolExecutor(_THREADS) as pool,
        progress("Downloading Neo4j", len(jars)) as advance,
    ):
        retry = requests.adapters.Retry(2, backoff_factor=0.5, status_forcelist=(429, 502, 503))
        session.mount(repository, requests.adapters.HTTPAdapter(max_retries=retry))
        try:
            for _ in pool.map(lambda jar: _fetch(session, repository, jar, folder), jars):
                advance(1)
        except requests.RequestException as error:
            cause = type(error).__name__ if error.response is None else error.response.reason
            raise CitedynError(
                f"Could not download Neo4j ({cause}). The first start needs the network: check "
                "the connection, set CITEDYN_MAVEN_MIRROR to a Maven mirror, or set "
                "CITEDYN_NEO4J_URI to a server of your own. What was fetched is kept."
            ) from error


def _fetch(session: Session, repository: str, jar: Jar, folder: Path) -> None:
    response = session.get(f"{repository}/{jar.repository_path}", timeout=_TIMEOUT_SECONDS)
    response.raise_for_status()
    if hashlib.sha256(response.content).hexdigest() != jar.sha256:
        raise CitedynError(
            f"The download of {jar.coordinates} does not match its pinned checksum, and was "
            "discarded. Try again; if it recurs, check your proxy or CITEDYN_MAVEN_MIRROR."
        )
    with atomic(folder / jar.local_path) as scratch:
        scratch.write_bytes(response.content)
