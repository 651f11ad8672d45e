"""Going through downloaded files, wherever they lie: in folders, in zips or in tar archives."""

import re
import shutil
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from citedyn.errors import CitedynError
from citedyn.loaders.tables.opening import (
    DECOMPRESSORS,
    explaining_read_errors,
    find_files,
    is_hidden,
    open_member,
)
from citedyn.scratch import scratch_folder

_MOST_PADDING = 1 << 20  # a tar archive ends in zeros, usually 10 kB at most


@dataclass(frozen=True)
class Download:
    """A file, or a member of an archive, whose `name` is then a path through the archive.

    A member can be opened only until the next one is asked for.
    """

    name: Path
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    is_member: bool = False

    @classmethod
    def of(cls, file: Path) -> "Download":
        return cls(file, file.stat().st_size, lambda: file.open("rb"))

    def start(self, size: int) -> bytes:
        """The first bytes of the content, decompressed."""
        decompressed = DECOMPRESSORS.get(self.name.suffix.lower(), nullcontext)
        with explaining_read_errors(self.name), self.open() as raw, decompressed(raw) as stream:
            return bytes(stream.read(size))

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """A path to the content. Errors in the block name the member, and not its copy."""
        if not self.is_member:
            yield self.name
            return
        with scratch_folder() as folder:
            if self.size > shutil.disk_usage(folder).free:
                raise CitedynError(f"The disk has no room to unpack {self.name}. Free some space.")
            copy = folder / self.name.name
            with explaining_read_errors(self.name), self.open() as member, copy.open("wb") as file:
                shutil.copyfileobj(member, file)
            try:
                yield copy
            except CitedynError as error:
                raise CitedynError(error.args[0].replace(str(copy), str(self.name))) from error


def is_tar(file: Path) -> bool:
    return re.search(r"\.(tar(\.(gz|bz2|xz))?|tgz)$", file.name, re.IGNORECASE) is not None


def is_archive(file: Path) -> bool:
    return file.suffix.lower() == ".zip" or is_tar(file)


def downloads(paths: Sequence[Path]) -> Iterator[Download]:
    """Every file among the paths and under them, with archives replaced by their members."""
    for file in find_files(paths, ""):
        yield from contents(file)


def contents(file: Path) -> Iterator[Download]:
    if not is_archive(file):
        yield Download.of(file)
        return
    members = _tarred(file) if is_tar(file) else _zipped(file)
    with explaining_read_errors(file):
        try:
            for name, size, opener in members:
                if not is_hidden(name):
                    yield Download(file / name.lstrip("/"), size, opener, is_member=True)
        except (tarfile.TarError, NotImplementedError) as error:
            raise _damaged(file) from error


_Member = tuple[str, int, Callable[[], AbstractContextManager[IO[bytes]]]]


def _zipped(file: Path) -> Iterator[_Member]:
    with zipfile.ZipFile(file) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.is_dir():
                name = member.filename
                yield name, member.file_size, partial(open_member, archive, name, file)


def _tarred(file: Path) -> Iterator[_Member]:
    @contextmanager
    def opened(member: tarfile.TarInfo) -> Iterator[Any]:
        try:
            yield archive.extractfile(member)
        except tarfile.TarError as error:
            raise _damaged(file) from error

    with tarfile.open(file) as archive:
        for member in archive:
            if member.isfile():
                yield member.name, member.size, partial(opened, member)
        # tarfile takes a cut or a damaged header for the end, and stops short of the checksum.
        rest = archive.fileobj.read(_MOST_PADDING) if archive.fileobj else b""
        if not rest or any(rest):
            raise _damaged(file)


def _damaged(file: Path) -> CitedynError:
    return CitedynError(f"Cannot read {file}: it is cut short or damaged. Download it again.")
