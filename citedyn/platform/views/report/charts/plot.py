"""What a figure consists of: plots, and their marks in the units of the data."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from citedyn.platform.views.report.charts.scales import Axis
from citedyn.platform.views.report.charts.style import WIDTH, Style

Kind = Literal["line", "dots", "area"]
_SIZES = {"line": 1.5, "dots": 3.6, "area": 0.0}
_FEW_DOTS, _LARGE_DOT = 15, 5
_MOST_ROW_HEIGHT = 24


class Mark(NamedTuple):
    """NaN separates the pieces of a line or an area. A `guide` is cut to the other marks' range."""

    kind: Kind
    x: np.ndarray
    y: np.ndarray
    style: Style
    guide: bool = False


class Note(NamedTuple):
    """Text that is centred on a point."""

    x: float
    y: float
    text: str


@dataclass(eq=False)
class Plot:
    """`height` is that of the frame. The ranges of the axes follow from the marks."""

    x: Axis
    y: Axis
    title: str = ""
    height: float = 190
    width: float = WIDTH
    marks: list[Mark] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.y.names:
            self.height = min(self.height, _MOST_ROW_HEIGHT * len(self.y.names))

    def line(self, x: ArrayLike, y: ArrayLike, style: Style, guide: bool = False) -> None:
        """A single point, which no line could show, becomes a dot."""
        if np.size(x) == 1:
            self.dots(x, y, replace(style, size=None))
        else:
            self._add("line", x, y, style, guide)

    def dots(self, x: ArrayLike, y: ArrayLike, style: Style) -> None:
        few = replace(style, size=style.size or _LARGE_DOT)
        self._add("dots", x, y, few if np.size(x) < _FEW_DOTS else style)

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, style: Style) -> None:
        x, low, high = np.broadcast_arrays(*map(_floats, (x, low, high)))
        self._add("area", np.append(x, x[::-1]), np.append(low, high[::-1]), style)

    def segments(self, x: tuple[ArrayLike, ...], y: tuple[ArrayLike, ...], style: Style) -> None:
        """Separate lines, from the first of `x` and `y` to the second."""
        self._add("line", _pieces(*x), _pieces(*y), style)

    def boxes(self, x: tuple[ArrayLike, ...], y: tuple[ArrayLike, ...], style: Style) -> None:
        """Rectangles, from the first of `x` and `y` to the second."""
        (left, right), (bottom, top) = x, y
        corners = _pieces(left, left, right, right), _pieces(bottom, top, top, bottom)
        self._add("area", *corners, style)

    def bars(self, x: ArrayLike, heights: ArrayLike, width: float, style: Style) -> None:
        self.boxes((_floats(x) - width / 2, _floats(x) + width / 2), (0, heights), style)

    def _add(
        self, kind: Kind, x: ArrayLike, y: ArrayLike, style: Style, guide: bool = False
    ) -> None:
        sized = replace(style, size=style.size or _SIZES[kind])
        self.marks.append(Mark(kind, _floats(x), _floats(y), sized, guide))


def legend(plots: list[Plot]) -> list[Mark]:
    """The first mark of each name."""
    named: dict[str, Mark] = {}
    for mark in (mark for plot in plots for mark in plot.marks if mark.style.name):
        named.setdefault(mark.style.name, mark)
    return list(named.values())


def _floats(values: ArrayLike) -> np.ndarray:
    return np.atleast_1d(np.asarray(values, dtype=float))


def _pieces(*corners: ArrayLike) -> np.ndarray:
    """Each piece's corners in turn, and a NaN after them."""
    return np.column_stack(np.broadcast_arrays(*map(_floats, corners), np.nan)).ravel()
