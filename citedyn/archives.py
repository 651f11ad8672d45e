"""NumPy archives with a JSON header and no pickle: models, checkpoints and rankers."""

import json
import lzma
import os
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

import numpy as np

from citedyn.errors import DamagedFileError
from citedyn.files import atomic

Archive = tuple[dict[str, Any], dict[str, np.ndarray]]
_HEADER = "header.json"
# The last record of a zip file without a comment, of which we need the count of members.
_END_RECORD = struct.Struct("<10xH10x")
# A damaged directory can name any method of compression, a password, or a place outside the file.
_BAD_ZIP = (BadZipFile, EOFError, OSError, RuntimeError, lzma.LZMAError, zlib.error)


def write_archive(
    path: Path, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray], compress: bool = False
) -> None:
    save = np.savez_compressed if compress else np.savez
    with atomic(path) as scratch, scratch.open("wb") as file:
        save(file, allow_pickle=False, **{_HEADER: np.array(json.dumps(header)), **arrays})


def read_archive(path: Path) -> Archive:
    with path.open("rb") as file:
        try:
            if not _is_whole(file):
                raise DamagedFileError(path)
            file.seek(0)
            with np.load(file, allow_pickle=False) as archive:
                arrays = dict(archive)
            return dict(json.loads(str(arrays.pop(_HEADER)))), arrays
        except (*_BAD_ZIP, KeyError, TypeError, ValueError) as error:
            raise DamagedFileError(path) from error


def _is_whole(file: BinaryIO) -> bool:
    """Whether every member is listed, and matches its CRC.

    Loading checks neither: a damaged entry of the directory can hide those after it, and an array
    whose shape has shrunk is not read to the end, which is where its CRC is compared.
    """
    file.seek(-_END_RECORD.size, os.SEEK_END)
    (members,) = _END_RECORD.unpack(file.read())
    with ZipFile(file) as archive:
        return len(archive.infolist()) == members and archive.testzip() is None
