"""What a corpus has beside its years and citations, as arrays."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Covariates:
    """traits: by kind, (N, T) which authors, venue, words or outside works each row has."""

    traits: dict[str, csr_array]
