"""Backups of the managed store: one tar file with Neo4j's dump and the saved models."""

import shutil
import tarfile
from pathlib import Path

from citedyn.platform.graph.formats import READ_CACHE
from citedyn.platform.graph.managed.dump_file import NEO4J_DUMP, write_dump
from citedyn.platform.graph.managed.server import DATABASE, ManagedServer
from citedyn.scratch import SCRATCH_PREFIX, scratch_folder


def write_backup(server: ManagedServer, path: Path, corpora: list[str]) -> None:
    """Community Edition dumps only a stopped server, so this stops it."""
    with server.exclusive(), scratch_folder(inside=path.parent) as folder:
        server.stop()
        destination = f"--to-path={folder.resolve()}"
        server.installation.admin(server.folder, "database", "dump", DATABASE, destination)
        write_dump(path, {NEO4J_DUMP: folder / NEO4J_DUMP, **_saved_files(server)}, corpora)


def _saved_files(server: ManagedServer) -> dict[str, Path]:
    return {
        name: file
        for file in sorted((server.data / "models").rglob("*"))
        if SCRATCH_PREFIX not in (name := file.relative_to(server.data).as_posix())
        and file.parent.name != READ_CACHE
        and file.is_file()
    }


def restore_backup(server: ManagedServer, path: Path) -> None:
    """Restore a dump that has passed `check_dump`. The store is replaced last, in one step."""
    with server.rebuilding() as spare:
        with tarfile.open(path, "r:") as archive:
            for member in archive:
                if member.isfile():
                    _extract(archive, member, spare)
        server.installation.admin(spare, "database", "load", DATABASE, f"--from-path={spare}")


def _extract(archive: tarfile.TarFile, member: tarfile.TarInfo, spare: Path) -> None:
    parts = Path(member.name).parts
    is_model = parts[0] == "models" and ".." not in parts
    if (is_model or member.name == NEO4J_DUMP) and (content := archive.extractfile(member)):
        target = (spare / "data" if is_model else spare) / member.name
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            shutil.copyfileobj(content, file)
