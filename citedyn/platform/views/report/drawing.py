"""One look for all figures, and their way to SVG."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

INK, GREY, PALE = "#1f2933", "#7b8794", "#cbd2d9"
# The first six are Okabe and Ito's, which colour-blind readers can tell apart.
BLUE, RED, GREEN, ORANGE, PINK, SKY = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#e69f00",
    "#cc79a7",
    "#56b4e9",
)
PURPLE, OLIVE = "#6a3d9a", "#9bb522"
PALETTE = (BLUE, RED, GREEN, ORANGE, PINK, SKY, PURPLE, "#8c564b", OLIVE, "#17365d")
Style = dict[str, Any]
NETWORKS: dict[str, Style] = {
    "Real": {"color": INK, "linewidth": 2.6},
    "CCM": {"color": RED},
    "CCM, new places": {"color": ORANGE, "linestyle": "-."},
    "LTCM": {"color": BLUE, "linestyle": "--"},
    "PAM": {"color": GREEN, "linestyle": ":"},
}

_STYLE = {
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10.5,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "grid.color": "#edf0f2",
    "legend.edgecolor": "none",
    "legend.fontsize": 9.5,
    "lines.linewidth": 1.8,
    "svg.fonttype": "none",
    "svg.hashsalt": "citedyn",
    "text.color": INK,
    "text.parse_math": False,  # a title may hold dollar signs
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


@contextmanager
def house_style() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # Text stays text in the SVG, so the reader's own fonts supply every glyph.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def new_figure(width: float = 5.2, height: float = 3.6) -> Figure:
    return Figure((width, height), layout="constrained")


def new_plot(x: str, y: str, log: str = "") -> tuple[Figure, Axes]:
    """A figure of one plot with these labels. `log` names the logarithmic axes: x, y or xy."""
    figure = new_figure()
    return figure, label(figure.add_subplot(), x, y, log)


def label(axes: Axes, x: str, y: str, log: str = "") -> Axes:
    for name, axis, text in (("x", axes.xaxis, x), ("y", axes.yaxis, y)):
        axis.set_label_text(f"{text} (log scale)" if name in log else text)
        if name in log:
            getattr(axes, f"set_{name}scale")("log", nonpositive="mask")
            axis.set_major_locator(_Decades())
            axis.set_major_formatter(FuncFormatter(_tick))
            axis.set_minor_locator(NullLocator())
        elif name == "x":
            axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    return axes


def dots(**changes: Any) -> Style:
    """How measured points are drawn."""
    return {"linestyle": "", "marker": "o", "markersize": 3.5, "color": BLUE} | changes


def short(text: object, width: int) -> str:
    """Users' text, fit for a figure."""
    line = " ".join(_NOT_IN_XML.sub(" ", str(text)).split())
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def to_svg(figure: Figure) -> str:
    text = io.StringIO()
    metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    figure.savefig(text, format="svg", dpi=200, metadata=metadata)
    return text.getvalue()[text.getvalue().index("<svg") :]


class _Decades(LogLocator):
    """Powers of ten, with steps between them where an axis is too short to show enough."""

    def tick_values(self, vmin: float, vmax: float) -> Any:
        decades = np.log10(vmax / vmin)
        self.set_params(
            subs=(1,) if decades > 2.2 else (1, 2, 5) if decades > 0.8 else range(1, 10)
        )
        return super().tick_values(vmin, vmax)


def _tick(value: float, _position: int) -> str:
    if 1e-4 <= value < 1e6:
        return f"{value:,g}"
    digit, power = f"{value:.0e}".split("e")
    return f"{digit}·10".removeprefix("1·") + str(int(power)).translate(_SUPERSCRIPTS)
