"""A saved table of a corpus in memory. Most of a large one is held compressed."""

from collections.abc import Iterable, Iterator
from math import inf

import pyarrow as pa

_MOST_PLAIN_BYTES = 64 << 20
_PACKING = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)


class HeldTable:
    """Pages that come as a list are in memory anyway, and perhaps in use, so they stay plain."""

    def __init__(self, schema: pa.Schema, pages: Iterable[pa.Table]) -> None:
        self._pages: list[pa.Table | pa.Buffer] = [schema.empty_table()]
        room = inf if isinstance(pages, list) else _MOST_PLAIN_BYTES
        for page in pages:
            room -= page.nbytes
            self._pages.append(page if room >= 0 else _packed(page))

    def pages(self) -> Iterator[pa.Table]:
        for page in self._pages:
            yield page if isinstance(page, pa.Table) else pa.ipc.open_stream(page).read_all()


def _packed(page: pa.Table) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, page.schema, options=_PACKING) as writer:
        writer.write_table(page)
    return pa.py_buffer(sink.getvalue().to_pybytes())  # a copy, without the sink's spare room
