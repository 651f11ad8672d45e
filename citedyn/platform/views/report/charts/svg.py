"""Plots as SVG: each on its own for the page to arrange, and all in one file to download."""

from html import escape
from typing import NamedTuple, Self

import numpy as np

from citedyn.platform.views.report.charts.plot import Mark, Plot, legend
from citedyn.platform.views.report.charts.scales import Scale, scale_of
from citedyn.platform.views.report.charts.style import (
    FONT,
    GREY,
    GRID,
    INK,
    WIDTH,
    Style,
    text_width,
)

_LINE, _GAP = 1.5 * FONT, 5
_RIGHT = 16  # room for half of the last tick's label
_KEY_WIDTH, _KEY_DOT = 24, 8
_ROUNDING = 1e-9


class Picture(NamedTuple):
    """`body` is SVG markup, in which users' text is escaped. `title` is plain text."""

    title: str
    width: float
    height: float
    body: str


class Drawing(NamedTuple):
    """The pictures of a figure's plots, and those of its legend's keys."""

    plots: list[Picture]
    keys: list[Picture]

    @classmethod
    def of(cls, plots: list[Plot]) -> Self:
        return cls([_picture(plot) for plot in plots], [_key(mark) for mark in legend(plots)])

    def file(self) -> str:
        """The plots in a row, above the legend."""
        parts, left = [], 0.0
        top = _LINE * any(plot.title for plot in self.plots)
        for plot in self.plots:
            parts += [_text(left, FONT, plot.title), _moved(left, top, plot.body)]
            left += plot.width + _LINE
        top += max(plot.height for plot in self.plots) + _GAP
        for key in self.keys:
            parts += [_moved(0, top, key.body), _text(key.width + _GAP, top + FONT - 2, key.title)]
            left, top = max(left, key.width + _GAP + text_width(key.title)), top + _LINE
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{left:.0f}" height="{top:.0f}" '
            f'font-family="sans-serif" font-size="{FONT}">{"".join(parts)}</svg>'
        )


class _Frame(NamedTuple):
    x: Scale
    y: Scale
    left: float
    top: float
    width: float
    height: float

    def across(self, values: np.ndarray) -> np.ndarray:
        return self.left + self.width * self.x.shares(values)

    def down(self, values: np.ndarray) -> np.ndarray:
        return self.top + self.height * (1 - self.y.shares(values))


def _picture(plot: Plot) -> Picture:
    leading = (np.stack([mark.x, mark.y]) for mark in plot.marks if not mark.guide)
    points = np.hstack([np.empty((2, 0)), *leading])
    points = points[:, plot.x.can_show(points[0]) & plot.y.can_show(points[1])]
    x, y = scale_of(plot.x, points[0], enclosing=False), scale_of(plot.y, points[1], enclosing=True)
    if plot.y.names:  # the first is at the top
        y = y._replace(low=y.high, high=y.low)
    if plot.x.reach:
        frame, axes, height = _Frame(x, y, 0, 0, plot.width, plot.height), "", plot.height
    else:
        left = max(map(text_width, y.ticks.values())) + _GAP
        top = FONT / 2 + (_LINE + 2) * bool(plot.y.label)
        frame = _Frame(x, y, left, top, plot.width - left - _RIGHT, plot.height)
        height = top + plot.height + _LINE * (1 + bool(plot.x.label)) + _GAP
        axes = _axes(plot, frame)
    notes = [
        _text(
            frame.across(np.array(a)).item(),
            frame.down(np.array(b)).item() + FONT / 3,
            text,
            "middle",
        )
        for a, b, text in plot.notes
    ]
    marks = [_mark(mark, frame) for mark in plot.marks]
    return Picture(plot.title, plot.width, round(height), "".join([axes, *marks, *notes]))


def _axes(plot: Plot, frame: _Frame) -> str:
    left, bottom, right = frame.left, frame.top + frame.height, frame.left + frame.width
    xs, ys = frame.across(np.array([*frame.x.ticks])), frame.down(np.array([*frame.y.ticks]))
    grid = [f"M{x:.1f} {frame.top}V{bottom}" for x in xs if not plot.x.names]
    grid += [f"M{left:.1f} {y:.1f}H{right:.1f}" for y in ys]
    parts = [
        f'<path d="{"".join(grid)}" stroke="{GRID}" fill="none"/>',
        f'<path d="M{left:.1f} {bottom}H{right:.1f}" stroke="{GREY}" stroke-width="0.8"/>',
        _text(0, FONT, plot.y.caption, role="y-label"),
        _text(WIDTH / 2, bottom + 2 * _LINE - 2, plot.x.caption, "middle", role="x-label"),
    ]
    for x, name in zip(xs, frame.x.ticks.values(), strict=True):
        parts.append(_text(x, bottom + FONT + 3, name, "middle", role="x-tick"))
    for y, name in zip(ys, frame.y.ticks.values(), strict=True):
        parts.append(_text(left - _GAP, y + FONT / 3, name, "end", role="y-tick"))
    return "".join(parts)


def _mark(mark: Mark, frame: _Frame) -> str:
    x, y = frame.across(mark.x), frame.down(mark.y)
    if mark.guide:
        y[np.abs(frame.y.shares(mark.y) - 0.5) > 0.5 + _ROUNDING] = np.nan
        x[np.abs(frame.x.shares(mark.x) - 0.5) > 0.5 + _ROUNDING] = np.nan
    known = np.isfinite(x + y)
    points = zip(x[known].tolist(), y[known].tolist(), strict=True)
    if mark.kind == "dots":  # a stroke of no length with round ends is a dot, in few letters
        return _path(mark.kind, "".join(f"M{a:.1f} {b:.1f}h.01" for a, b in points), mark.style)
    joined = np.append(False, known[:-1])[known]
    steps = (f"{'ML'[j]}{a:.1f} {b:.1f}" for j, (a, b) in zip(joined.tolist(), points, strict=True))
    return _path(mark.kind, "".join(steps), mark.style)


def _path(kind: str, steps: str, style: Style) -> str:
    if not steps:
        return ""
    start = f'<path class="{kind}" d="{steps}" opacity="{style.opacity:g}"'
    if kind == "area":
        return f'{start} fill="{style.colour}"/>'
    ends = f'stroke-dasharray="{style.dash}"' if style.dash and kind == "line" else ""
    ends = ends or 'stroke-linecap="round"'
    start += f' fill="none" stroke-linejoin="round" {ends}'
    hole = f'{start} stroke="white" stroke-width="{0.6 * (style.size or 0):.2f}"/>' * style.hollow
    return f'{start} stroke="{style.colour}" stroke-width="{style.size:.2f}"/>{hole}'


def _key(mark: Mark) -> Picture:
    middle, style, width = FONT / 2, mark.style, _KEY_WIDTH if mark.kind == "line" else FONT
    steps = {
        "line": f"M1 {middle}H{width - 1}",
        "dots": f"M{middle} {middle}h.01",
        "area": f"M0 0H{width}V{FONT}H0",
    }
    if mark.kind == "dots":
        style = Style(style.colour, style.name, _KEY_DOT, hollow=style.hollow)
    return Picture(style.name, width, FONT, _path(mark.kind, steps[mark.kind], style))


def _text(x: float, y: float, text: str, anchor: str = "start", role: str = "note") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text class="{role}" {place} fill="{INK}">{escape(text)}</text>' if text else ""


def _moved(x: float, y: float, body: str) -> str:
    return f'<g transform="translate({x:g} {y:g})">{body}</g>'
