"""The copy of the table that a round of training returns to if it did not help."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

import torch
from torch import Tensor

from citedyn import settings
from citedyn.errors import CitedynError
from citedyn.platform.models.ccm.plan import MOST_BACKUP_BYTES, Plan


class _OnDevice(NamedTuple):
    rows: Tensor
    copy: Tensor

    def save(self) -> None:
        self.copy.copy_(self.rows)

    def restore(self) -> None:
        self.rows.copy_(self.copy)


class _InFile(NamedTuple):
    blocks: tuple[Tensor, ...]
    file: IO[bytes]

    def save(self) -> None:
        self.file.seek(0)
        try:
            for block in self.blocks:
                self.file.write(block.cpu().numpy().data)
        except OSError as error:
            raise CitedynError(
                f"There is no room in {settings.home_path()} for a copy of the positions while "
                f"ccm is fitted: {error.strerror}. Free some disk space, or set CITEDYN_HOME to a "
                "folder on a larger disk."
            ) from error

    def restore(self) -> None:
        self.file.seek(0)
        for block in self.blocks:
            saved = bytearray(self.file.read(block.nbytes))
            block.copy_(torch.frombuffer(saved, dtype=block.dtype).view_as(block))


@contextmanager
def backup_of(rows: Tensor, plan: Plan) -> Iterator[_OnDevice | _InFile]:
    """On a GPU that has room. On the host, a large one goes to a file that has no name."""
    if plan.store.type != "cpu":
        yield _OnDevice(rows, torch.empty_like(rows))
        return
    folder = str(settings.home()) if rows.nbytes > MOST_BACKUP_BYTES else None
    with SpooledTemporaryFile(MOST_BACKUP_BYTES, dir=folder) as file:
        yield _InFile(rows.split(plan.job.block_rows), file)
