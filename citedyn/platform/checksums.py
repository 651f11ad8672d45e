"""Checksums in a Parquet file: one for each row group, so that reading a few rows stays quick.

Parquet's own cover neither the footer nor the page headers. Ours stand just before the footer,
where other readers do not look:

    row groups | CRC-32 of each group | CRC-32 of the footer | footer | its length | PAR1
"""

from __future__ import annotations

import os
import struct
import zlib
from pathlib import Path
from typing import BinaryIO

from citedyn.deferred import parquet

_WORD = struct.Struct("<I")
_ENDING_BYTES = 8  # the footer's length, and PAR1


def add_checksums(path: Path) -> None:
    metadata = parquet.read_metadata(path)
    with path.open("rb+") as file:
        groups = [_group_checksum(file, metadata, at) for at in range(metadata.num_row_groups)]
        file.seek(start := _footer_start(file))
        footer = file.read()
        file.seek(start)
        file.write(b"".join([*groups, _checksum(footer), footer]))


def is_footer_intact(file: BinaryIO) -> bool:
    file.seek(_footer_start(file) - _WORD.size)
    return file.read(_WORD.size) == _checksum(file.read())


def is_group_intact(file: BinaryIO, metadata: parquet.FileMetaData, at: int) -> bool:
    file.seek(_footer_start(file) - _WORD.size * (1 + metadata.num_row_groups - at))
    return file.read(_WORD.size) == _group_checksum(file, metadata, at)


def _footer_start(file: BinaryIO) -> int:
    end = file.seek(-_ENDING_BYTES, os.SEEK_END)
    return end - int(_WORD.unpack(file.read(_WORD.size))[0])


def _group_checksum(file: BinaryIO, metadata: parquet.FileMetaData, at: int) -> bytes:
    group, checksum = metadata.row_group(at), 0
    for column in map(group.column, range(group.num_columns)):
        file.seek(column.dictionary_page_offset or column.data_page_offset)
        checksum = zlib.crc32(file.read(column.total_compressed_size), checksum)
    return _WORD.pack(checksum)


def _checksum(content: bytes) -> bytes:
    return _WORD.pack(zlib.crc32(content))
