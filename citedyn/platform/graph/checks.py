"""What a stored corpus held when it was last read. That is remembered in its folder beside the
store's mark, and holds until any transaction is committed."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from citedyn.files import atomic
from citedyn.platform.coverage import Coverage
from citedyn.platform.graph.formats import LAST_CHECK
from citedyn.platform.graph.stored import StoredCorpus


@dataclass(frozen=True)
class Check:
    """results: as the `Corpus` node lists them. columns: the digests that were asked for."""

    mark: str
    fingerprint: str
    publications: int
    citations: int
    outside_works: int
    coverage: Coverage
    results: str
    columns: dict[str, str] = field(default_factory=dict)

    def facts(self) -> dict[str, Any]:
        """As properties of the `Corpus` node."""
        sizes = {
            name: getattr(self, name) for name in ("publications", "citations", "outside_works")
        }
        return {**sizes, **self.coverage.facts(), "fingerprint": self.fingerprint}


def recall(stored: StoredCorpus) -> Check | None:
    """The last check, which still holds if its mark is the store's."""
    try:
        saved = json.loads((stored.folder / LAST_CHECK).read_text(encoding="utf-8"))
        return Check(**saved | {"coverage": Coverage(**saved["coverage"])})
    except (OSError, KeyError, TypeError, ValueError):
        return None


def remember(stored: StoredCorpus, check: Check) -> None:
    with suppress(OSError):  # with a full or read-only home, the next command checks again
        stored.folder.mkdir(parents=True, exist_ok=True)
        with atomic(stored.folder / LAST_CHECK) as scratch:
            scratch.write_text(json.dumps(asdict(check)), encoding="utf-8")
