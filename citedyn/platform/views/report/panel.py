"""What a section, a panel and its content for one corpus consist of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd
from matplotlib.figure import Figure

from citedyn.platform.views.report.study import Study


@dataclass(frozen=True, eq=False)
class Content:
    """`data` is offered as CSV. `shown` is a table for the page, under the figure if any."""

    data: pd.DataFrame
    finding: str
    figure: Figure | None = None
    shown: pd.DataFrame | None = None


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
    """A section that `applies` to none of the corpora is not mentioned."""

    key: str
    title: str
    introduction: str
    panels: Sequence[Panel]
    applies: Callable[[Study], bool] = lambda study: True


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
