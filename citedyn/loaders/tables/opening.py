"""Finding a release's files, and reading them as they were downloaded."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from citedyn.errors import CitedynError
from citedyn.progress import Advance, progress

BLOCK_BYTES = 8 << 20
LONGEST_ROW_BYTES = 64 << 20

DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException)
_DAMAGE_REMEDY = "If it is cut short or damaged, download or save it again."
_ENCODING_REMEDY = (
    "Save it as UTF-8 or, for a table, name its encoding: --encoding cp1252, --encoding utf-16, ..."
)


def is_hidden(name: str) -> bool:
    """Whether a relative path is one that an operating system or archiver leaves behind."""
    return any(part.startswith((".", "__MACOSX")) for part in Path(name).parts)


def find_files(paths: Sequence[Path], pattern: str) -> list[Path]:
    """The files among the paths, and anywhere under them, whose names start with the pattern."""
    found: dict[Path, Path] = {}
    for path in paths:
        inside = (file for file in path.rglob("*") if not is_hidden(str(file.relative_to(path))))
        for file in sorted(inside) if path.is_dir() else [path]:
            if re.match(pattern, file.name, re.IGNORECASE) and file.is_file():
                found.setdefault(file.resolve(), file)
    return list(found.values())


def has_file(files: Sequence[Path], pattern: str) -> bool:
    return any(re.match(pattern, file.name, re.IGNORECASE) for file in files)


def first_line_has(path: Path, pattern: bytes) -> bool:
    """Whether the pattern is found in the file's first line."""
    with open_bytes(path) as stream:
        return re.search(pattern, stream.readline(BLOCK_BYTES)) is not None


def find_file(paths: Sequence[Path], pattern: str) -> Path | None:
    """The one file whose name starts with the pattern, if there is one.

    Copies in deeper folders, such as a release's own subsets, are passed over.
    """
    found = []
    for path in paths:
        inside = find_files([path], pattern)
        found += [file for file in inside if len(file.parts) == min(len(f.parts) for f in inside)]
    found = find_files(found, pattern)
    if len(found) > 1:
        raise CitedynError(
            f"{found[0]} and {found[1]} are the same part of a release. "
            "Name the files to load, with one of the two."
        )
    return found[0] if found else None


def require_file(paths: Sequence[Path], pattern: str, usual_name: str) -> Path:
    found = find_file(paths, pattern)
    if found is None:
        raise CitedynError(
            f"There is no {usual_name} in {', '.join(map(str, paths))}. "
            "Give that file too, or its folder, under the name that it was published with."
        )
    return found


@contextmanager
def explaining_read_errors(path: Path) -> Iterator[None]:
    """Turn a failure to decode the file into a message about it."""
    try:
        yield
    except UnicodeError as error:
        near = ""
        if isinstance(error, UnicodeDecodeError):
            near = f" near {error.object[max(error.start - 20, 0) : error.start + 20]!r}"
        raise CitedynError(f"Cannot read {path} as text{near}. {_ENCODING_REMEDY}") from error
    except (PermissionError, IsADirectoryError) as error:
        raise CitedynError(
            f"Cannot read {path}: {error.strerror}. Give a readable file."
        ) from error
    except _DAMAGE as error:
        cause = str(error)[:200].rstrip(".")
        if cause.startswith("straddling object"):
            cause = "a row runs on for megabytes, as it does after an unclosed quote"
        remedy = _ENCODING_REMEDY if "UTF8" in cause else _DAMAGE_REMEDY
        raise CitedynError(f"Cannot read {path}: {cause}. {remedy}") from error


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The file's content, decompressed according to its extension, with a progress bar."""
    file = _zip_around(path) or path
    with explaining_read_errors(path), ExitStack() as stack:
        advance = stack.enter_context(progress(f"Reading {path.name}", file.stat().st_size))
        stream: IO[bytes] = stack.enter_context(
            io.BufferedReader(_FileWithProgress(file, advance), 1 << 16)
        )
        if file != path:
            archive = stack.enter_context(zipfile.ZipFile(stream))
            name = next(name for name in members(archive) if file / name.lstrip("/") == path)
            stream = stack.enter_context(open_member(archive, name, file))
        suffix = path.suffix.lower()
        if suffix == ".zip":
            archive = stack.enter_context(zipfile.ZipFile(stream))
            names = members(archive)
            names = [name for name in names if name.lower().endswith((".csv", ".tsv"))] or names
            if len(names) != 1:
                raise CitedynError(f"{path} holds {len(names)} files. Unzip it and give the one.")
            stream = stack.enter_context(open_member(archive, names[0], path))
        elif suffix in DECOMPRESSORS:
            stream = stack.enter_context(DECOMPRESSORS[suffix](stream))
        yield stream


def _zip_around(path: Path) -> Path | None:
    """The archive, if the path is of the form `archive.zip/member`."""
    return next((p for p in path.parents if p.suffix.lower() == ".zip" and p.is_file()), None)


def require_unzipped(path: Path) -> None:
    """Workbooks and Parquet files are not read from start to end."""
    if archive := _zip_around(path):
        raise CitedynError(f"Cannot read {path.name} inside {archive}. Unzip it first.")


def checked_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError as error:
        raise CitedynError(f"There is no encoding {encoding!r}. Try cp1252 or utf-16.") from error
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def marked_encoding(start: bytes, otherwise: str) -> str:
    """Some exports, and Excel's "Unicode text", are UTF-16 and begin with a mark that says so."""
    is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return "utf-16" if is_wide else checked_encoding(otherwise)


def encoding_of(path: Path, otherwise: str) -> str:
    with open_bytes(path) as stream:
        return marked_encoding(stream.read(2), otherwise)


def members(archive: zipfile.ZipFile) -> list[str]:
    return [name for name in archive.namelist() if not name.endswith("/") and not is_hidden(name)]


def open_member(archive: zipfile.ZipFile, name: str, path: Path) -> IO[bytes]:
    try:
        return archive.open(name)
    except RuntimeError as error:  # a password, or a compression method such as Deflate64
        raise CitedynError(f"Cannot open {path}: {error}. Unzip it and give the result.") from error


def line_blocks(path: Path) -> Iterator[tuple[int, bytes]]:
    """Blocks of whole lines, each with the number of its first line."""
    number = 1
    with open_bytes(path) as stream:
        while block := stream.read(BLOCK_BYTES).removeprefix(codecs.BOM_UTF8):
            rest = stream.readline(LONGEST_ROW_BYTES)
            lines = block.count(b"\n")
            if len(rest) == LONGEST_ROW_BYTES:
                raise CitedynError(
                    f"{path}, line {number + lines} is longer than {LONGEST_ROW_BYTES >> 20} MB. "
                    "Check that this is the right file."
                )
            yield number, block + rest
            number += lines + 1


class _FileWithProgress(io.FileIO):
    def __init__(self, path: Path, advance: Advance) -> None:
        super().__init__(path)
        self._advance = advance

    def readinto(self, buffer: Any) -> int | None:
        count = super().readinto(buffer)
        self._advance(count or 0)
        return count
