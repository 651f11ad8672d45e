"""Any column as lists of text, which is how groups read it, and the fingerprint of that."""

import hashlib
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.provenance import digest

TEXTS = pa.list_(pa.string())


def as_texts(cells: pa.Array) -> pa.ListArray:
    """A single value becomes a list of one, and a missing one an empty list.

    >>> as_texts(pa.array([7, None])).to_pylist()
    [['7'], []]
    """
    if pa.types.is_nested(cells.type):
        lengths, items = pc.list_value_length(cells).fill_null(0), cells.flatten()
    else:
        lengths, items = cells.is_valid(), cells.drop_null()
    starts = np.zeros(len(cells) + 1, dtype=np.int32)
    np.cumsum(np.asarray(lengths), out=starts[1:])
    return pa.ListArray.from_arrays(starts, items.cast(pa.string()))


def text_fingerprint(texts: pa.Array) -> str:
    return digest(*_bytes_of(texts))


def column_digests(pages: Iterable[pa.Table]) -> dict[str, str]:
    """For each column of TEXTS. It is the same however the rows are cut into pages."""
    streams: dict[str, list[hashlib._Hash]] = {}
    for page in pages:
        for name in page.column_names:
            lists = page[name].combine_chunks()
            parts = (pc.list_value_length(lists).to_numpy().data, *_bytes_of(lists.flatten()))
            streams.setdefault(name, [hashlib.sha256() for _ in parts])
            for stream, part in zip(streams[name], parts, strict=True):
                stream.update(part)
    return {name: digest(*(one.digest() for one in parts)) for name, parts in streams.items()}


def _bytes_of(texts: pa.Array) -> tuple[memoryview, memoryview]:
    """Their lengths, and the texts end to end."""
    texts = texts.cast(pa.large_string())
    lengths = pc.binary_length(texts).fill_null(-1).to_numpy()
    whole = pa.LargeListArray.from_arrays([0, len(texts)], texts.fill_null(""))
    joined = pc.binary_join(whole, pa.scalar("", pa.large_string()))[0].as_buffer()
    return lengths.data, memoryview(joined)
