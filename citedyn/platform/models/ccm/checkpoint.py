"""Checkpoints of a fit: one file for each process, without pickle."""

import json
import zlib
from functools import cached_property
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np

from citedyn.archives import Archive, read_archive, write_archive
from citedyn.errors import DamagedFileError
from citedyn.platform.models.ranks import Ranks
from citedyn.platform.network import Network
from citedyn.progress import notify

CHECKPOINT_FORMAT = 1


class Checkpoints:
    """A file is named for its corpus, settings, process and step, so no other fit reads it.

    An old checkpoint goes only when every process has written the new one.
    """

    def __init__(
        self,
        folder: Path,
        interval: float,
        network: Network,
        settings: dict[str, Any],
        ranks: Ranks,
    ) -> None:
        self.folder, self.interval, self.ranks = folder, interval, ranks
        self.network, self.settings = network, settings
        self.last_saved = monotonic()

    def due(self) -> bool:
        return self.ranks.least(monotonic() - self.last_saved) >= self.interval

    def save(self, step: int, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        old = self._files()
        write_archive(self.folder / f"{self._stem}.{step}.npz", header, arrays)
        self.ranks.least(step)  # waits for the others
        for path in (path for saved, path in old.items() if saved != step):
            path.unlink(missing_ok=True)
        self.last_saved = monotonic()

    def load(self) -> Archive | None:
        """The latest checkpoint that every process can read."""
        files = self._files()
        step = int(self.ranks.least(max(files, default=0)))
        saved = _read(files[step]) if step in files else None
        if not self.ranks.least(saved is not None):
            return None
        if self.ranks.leads:
            notify(f"Resuming from the checkpoint at step {step}.")
        return saved

    def clear(self) -> None:
        for path in self._files().values():
            path.unlink(missing_ok=True)

    def _files(self) -> dict[int, Path]:
        paths = self.folder.glob(f"{self._stem}.*.npz")
        return {int(path.stem.rpartition(".")[2]): path for path in paths}

    @cached_property
    def _stem(self) -> str:
        digest = zlib.crc32(json.dumps(self.settings, sort_keys=True).encode())
        for values in (self.network.years, self.network.citing, self.network.cited):
            digest = zlib.crc32(np.ascontiguousarray(values).data, digest)
        return f"ccm{CHECKPOINT_FORMAT}-{digest:08x}-{self.ranks.rank}of{self.ranks.count}"


def _read(path: Path) -> Archive | None:
    try:
        return read_archive(path)
    except DamagedFileError:
        notify(f"The checkpoint {path} is damaged, and is not used.")
        return None
