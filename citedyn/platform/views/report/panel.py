"""What a section, a panel and its content for one corpus consist of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from citedyn.platform.views.report.charts.plot import Plot
from citedyn.platform.views.report.charts.style import short
from citedyn.platform.views.report.study import Study

_LONGEST_TITLE = 300


class Entry(NamedTuple):
    """A line of a list. Its bar is as long as `size`, against the list's greatest."""

    name: str
    value: str
    size: float
    detail: str = ""
    tone: str = ""


@dataclass(frozen=True, eq=False)
class Content:
    """`data` is offered as CSV. The page shows the `plots`, a table or a list of `entries`."""

    data: pd.DataFrame
    finding: str
    plots: list[Plot] = field(default_factory=list)
    shown: pd.DataFrame | None = None
    entries: Sequence[Entry] = ()


@dataclass(frozen=True)
class Panel:
    """`make` raises UnsupportedError for a corpus that cannot fill it. `after` names a figure.

    One that is `simulated` is filled last, when the simulations have had time.
    """

    key: str
    title: str
    explanation: str
    make: Callable[[Study], Content]
    after: str = ""
    wide: bool = False
    simulated: bool = False


@dataclass(frozen=True)
class Section:
    """A section that `applies` to none of the corpora is not mentioned.

    In a `plain` one, the finding comes first and the explanation last.
    """

    key: str
    title: str
    introduction: str
    panels: Sequence[Panel]
    applies: Callable[[Study], bool] = lambda study: True
    plain: bool = False


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def named(work: Mapping[Any, Any], length: int = _LONGEST_TITLE) -> str:
    """A publication's title, or else its id, with its year."""
    name = short(work["title"] if isinstance(work["title"], str) else work["id"], length)
    return name if pd.isna(work["year"]) else f"{name} ({work['year']})"
