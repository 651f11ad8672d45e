"""A saved table of a corpus in memory. Most of a large one is held compressed."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

_MOST_PLAIN_BYTES = 64 << 20
_PACKING = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)


class HeldTable:
    def __init__(self, pages: Iterable[pa.Table]) -> None:
        self._pages: list[pa.Table | pa.Buffer] = []
        size = 0
        for page in pages:
            size += page.nbytes
            self._pages.append(_packed(page) if size > _MOST_PLAIN_BYTES else page)

    def pages(self) -> Iterator[pa.Table]:
        for page in self._pages:
            yield page if isinstance(page, pa.Table) else pa.ipc.open_stream(page).read_all()


def _packed(page: pa.Table) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, page.schema, options=_PACKING) as writer:
        writer.write_table(page)
    return pa.py_buffer(sink.getvalue().to_pybytes())  # a copy, without the sink's spare room
