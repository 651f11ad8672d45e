"""How a network is narrowed: by the user's choices, and by the limits on its size."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from scipy.sparse import csr_array

from citedyn.errors import CitedynError
from citedyn.platform.stats.overlaps import Pairs, TooManyPairsError, pairs_sharing
from citedyn.progress import caveat

DEFAULT_PAIRS = 2_000_000  # some 200 MB as GraphML; the Supreme Court's networks fit whole
MOST_PAIRS = 30_000_000  # finding this many takes about 1.5 GB
# One team of this size makes 124,750 pairs. Larger ones are consortia that sign as a whole.
DEFAULT_TEAM = 500


@dataclass(frozen=True)
class Choices:
    """The arguments of `citedyn.export` that shape a network."""

    min_weight: int | None = None
    top: int | None = None
    by: str | None = None
    isolates: bool = True
    outside: bool | None = None
    fractional: bool = False
    max_team: int | None = None

    def __post_init__(self) -> None:
        for name in ("min_weight", "top", "max_team"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and int(value) >= 1):
                raise CitedynError(f"{_flag(name)} takes a whole number of 1 or more, not {value}.")
        if self.by is not None and self.top is None:
            raise CitedynError("--by ranks the nodes for --top. Give --top too.")

    def refuse(self, what: str, *names: str) -> None:
        """Raise if any of these choices, or without `names` any at all, was made."""
        for name in names or vars(self):
            if (value := getattr(self, name)) != getattr(Choices, name):
                flag = _flag(name) + (" turned off" if value is False else "")
                raise CitedynError(
                    f"{flag} does not apply to {what}. Leave it out, or choose a --network "
                    "that takes it."
                )

    def leading(
        self, candidates: np.ndarray, rankings: Mapping[str, Callable[[], np.ndarray]]
    ) -> np.ndarray:
        """A mask of the `top` candidates. The first ranking is the default."""
        if self.top is None:
            return candidates
        by = self.by or next(iter(rankings))
        if by not in rankings:
            raise CitedynError(
                f"Cannot rank these nodes by {by!r}. Choose {' or '.join(rankings)}."
            )
        positions = np.flatnonzero(candidates)
        best = positions[np.argsort(-rankings[by]()[positions], kind="stable")[: self.top]]
        return np.isin(np.arange(len(candidates)), best)

    def pairs(self, links: csr_array) -> tuple[Pairs, int]:
        """The edges among the rows, and their minimum weight."""
        asked = self.min_weight
        try:
            pairs, least = pairs_sharing(links, asked, MOST_PAIRS if asked else DEFAULT_PAIRS)
        except TooManyPairsError:
            raise CitedynError(
                f"More than {MOST_PAIRS:,} pairs have a weight of {asked} or more. Raise "
                "--min-weight or leave it out, or narrow the network with --top or --where."
            ) from None
        if not asked and least > 1:
            total = int(strengths(links).sum()) // 2
            caveat(
                f"The whole network has more than {DEFAULT_PAIRS:,} pairs, so it keeps the "
                f"{len(pairs.shared):,} with a weight of {least} or more. The pairs left out hold "
                f"{total - int(pairs.shared.sum()):,} of the total weight of {total:,}. "
                "Choose otherwise with --min-weight, --top or --where."
            )
        return pairs, least


def strengths(links: csr_array) -> np.ndarray:
    """The total weight of each row's pairs, without listing them."""
    return np.asarray(links @ (np.bincount(links.indices, minlength=links.shape[1]) - 1))


def degrees(source: np.ndarray, target: np.ndarray, size: int) -> np.ndarray:
    return np.bincount(source, minlength=size) + np.bincount(target, minlength=size)


def renumbered(kept: np.ndarray, *ends: np.ndarray) -> list[np.ndarray]:
    """The ends of edges as positions among the nodes of a mask."""
    number = np.cumsum(kept, dtype=np.int32) - 1
    return [number[end] for end in ends]


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
