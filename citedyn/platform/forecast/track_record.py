"""A forecaster's track record on a corpus: how it did at earlier cutoffs, in one line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import NamedTuple, Self

from citedyn.deferred import np, pd

TOP = 30  # prospects, about what a reader looks at


class Trial(NamedTuple):
    """The scores at one earlier cutoff. The arrays are (B,), but for that of the top prospects."""

    cutoff: int
    years: int
    error: np.ndarray
    naive_error: np.ndarray
    covered: np.ndarray
    top_covered: np.ndarray | tuple[()] = ()


@dataclass(frozen=True)
class Record:
    """`scored` counts each of the `subjects` once at each of the `cutoffs`, of which there may be
    none. The errors are a backtest's total errors."""

    subjects: str
    level: float
    cutoffs: list[int] = field(default_factory=list)
    years: int = 0
    scored: int = 0
    error: float | None = None
    naive_error: float | None = None
    coverage: float | None = None
    top_coverage: float | None = None
    naive_rule: str = "the recent rate"

    @classmethod
    def of(cls, trials: Sequence[Trial], subjects: str, level: float) -> Self:
        trials = [trial for trial in trials if len(trial.error)]
        if not trials:
            return cls(subjects, level)
        cutoffs, years, *scores = zip(*trials, strict=True)
        pooled = [np.concatenate(parts) for parts in scores]
        error, naive, held, top = (float(each.mean()) if len(each) else None for each in pooled)
        return cls(
            subjects, level, list(cutoffs), years[0], len(pooled[0]), error, naive, held, top
        )

    def __str__(self) -> str:
        if not self.cutoffs:
            return (
                "No record on this corpus: its history is too short or too sparse to test a "
                f"forecast of {self.subjects} at an earlier cutoff."
            )
        *earlier, latest = map(str, self.cutoffs)
        cutoffs = f"{', '.join(earlier)} and {latest}" if earlier else latest
        top = "" if self.top_coverage is None else f" ({self.top_coverage:.0%} for the top {TOP})"
        return (
            f"Record on this corpus, {self.years} year{'s' * (self.years > 1)} ahead from "
            f"{cutoffs}: error {self.error:.2f} against {self.naive_error:.2f} for repeating "
            f"{self.naive_rule}; {self.level * 100:g}% intervals held {self.coverage:.0%} of "
            f"{self.scored:,} outcomes for {self.subjects}{top}."
        )


def with_notes(frame: pd.DataFrame, notes: Sequence[str], record: Record | None) -> pd.DataFrame:
    """The record is the last of the notes, and its numbers are in `attrs` too."""
    frame.attrs["notes"] = list(dict.fromkeys(notes))
    if record:
        frame.attrs["notes"].append(str(record))
        frame.attrs["record"] = asdict(record)
    return frame
