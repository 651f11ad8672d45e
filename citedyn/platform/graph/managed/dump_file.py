"""A dump's tar file, whose manifest lists every other member with its checksum."""

import hashlib
import io
import json
import os
import tarfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from citedyn.errors import CitedynError
from citedyn.files import atomic
from citedyn.platform.graph.formats import STORE_FORMAT
from citedyn.platform.graph.managed.server import DATABASE

DUMP_FORMAT = 2
NEO4J_DUMP = f"{DATABASE}.dump"
_FORMAT_WITHOUT_CHECKSUMS = 1  # its number was the store's too
_MANIFEST = "citedyn.json"
_END_MARKER_BYTES = 2 * tarfile.BLOCKSIZE


def write_dump(path: Path, files: Mapping[str, Path], corpora: list[str]) -> None:
    """`files` are by their names in the dump. Only its owner can read the result."""
    checksums = {}
    with atomic(path, private=True) as scratch, tarfile.open(scratch, "w") as archive:
        for name, source in files.items():
            with source.open("rb") as file:
                checksums[name] = _checksum(file)
                _add(archive, name, file)
        manifest = {
            "format": DUMP_FORMAT,
            "store_format": STORE_FORMAT,
            "corpora": corpora,
            "files": checksums,
        }
        text = json.dumps(manifest | {"sha256": _own_checksum(manifest)})
        _add(archive, _MANIFEST, io.BytesIO(text.encode()))


def check_dump(path: Path) -> list[str]:
    """Read a dump through, and return its corpora. Raises unless it is whole and can be used."""
    try:
        with path.open("rb") as file, tarfile.open(fileobj=file, mode="r:") as archive:
            _check_end(archive.getmembers()[-1], file)
            archive.getmember(NEO4J_DUMP)
            manifest = json.load(_content(archive, _MANIFEST))
            _refuse_newer(path, "dump", manifest["format"], DUMP_FORMAT)
            if manifest["format"] != _FORMAT_WITHOUT_CHECKSUMS or "files" in manifest:
                _check_members(archive, manifest)
                _refuse_newer(path, "store", manifest["store_format"], STORE_FORMAT)
            return list(manifest["corpora"])
    except FileNotFoundError:
        raise CitedynError(f"There is no file {path}. Check the path.") from None
    except (tarfile.TarError, LookupError, TypeError, ValueError) as error:
        raise CitedynError(
            f"{path} is damaged, or was not written by `citedyn db dump` ({error}). "
            "Nothing was changed. Restore another copy."
        ) from error


def _check_end(last: tarfile.TarInfo, file: IO[bytes]) -> None:
    """tarfile takes a cut, or a header with a wrong checksum, for the end of the archive."""
    end = _rounded_up(last.offset_data + last.size, tarfile.BLOCKSIZE)
    padding = _rounded_up(end + _END_MARKER_BYTES, tarfile.RECORDSIZE) - end
    file.seek(end)
    if file.read(padding + 1) != bytes(padding):
        raise ValueError(f"it is cut short or unreadable after {last.name}")


def _check_members(archive: tarfile.TarFile, manifest: dict[str, Any]) -> None:
    if manifest.pop("sha256") != _own_checksum(manifest):
        raise ValueError(f"{_MANIFEST} does not match its checksum")
    if sorted(archive.getnames()) != sorted([*manifest["files"], _MANIFEST]):
        raise ValueError(f"its files are not those that {_MANIFEST} lists")
    for name, checksum in manifest["files"].items():
        if _checksum(_content(archive, name)) != checksum:
            raise ValueError(f"{name} does not match its checksum")


def _refuse_newer(path: Path, what: str, found: int, known: int) -> None:
    if found > known:
        raise CitedynError(
            f"{path} has {what} format {found}, and this citedyn reads up to {known}. "
            "Upgrade citedyn. Nothing was changed."
        )


def _add(archive: tarfile.TarFile, name: str, content: IO[bytes]) -> None:
    member = tarfile.TarInfo(name)
    member.size, member.mode = content.seek(0, os.SEEK_END), 0o600
    content.seek(0)
    archive.addfile(member, content)


def _content(archive: tarfile.TarFile, name: str) -> IO[bytes]:
    return archive.extractfile(name) or io.BytesIO()


def _checksum(content: Any) -> str:
    return hashlib.file_digest(content, "sha256").hexdigest()


def _own_checksum(manifest: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(manifest, sort_keys=True).encode()).hexdigest()


def _rounded_up(size: int, unit: int) -> int:
    return size + -size % unit
