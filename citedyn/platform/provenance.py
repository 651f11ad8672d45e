"""The one rule of freshness: a result is shown only while what it was made from still holds."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Provenance:
    """A fingerprint of a result's inputs, its settings as JSON values, and its method's version."""

    inputs: str
    settings: Mapping[str, Any]
    version: int

    def holds(self, inputs: str, version: int, settings: Mapping[str, Any] | None = None) -> bool:
        """Whether today's method would give this result. None accepts any settings."""
        return self == Provenance(inputs, self.settings if settings is None else settings, version)

    @property
    def key(self) -> str:
        """For the name of a file that holds exactly this result."""
        return digest(json.dumps(asdict(self), sort_keys=True))


def digest(*parts: str | bytes | memoryview) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part.encode() if isinstance(part, str) else part)
    return hashed.hexdigest()[:16]


def with_digests(fingerprint: str, thesaurus: Mapping[str, str], digests: Sequence[str]) -> str:
    """A corpus's fingerprint with those of some columns, whose names the thesaurus corrects."""
    corrections = json.dumps(sorted(thesaurus.items()))
    return digest(fingerprint, corrections, *digests) if digests else fingerprint
