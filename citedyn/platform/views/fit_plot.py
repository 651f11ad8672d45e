"""One publication's citations, a model's fitted curve, and its forecast."""

from io import BytesIO

import matplotlib.style
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from citedyn.platform.views.report.charts.style import BLUE, GREY, GRID, INK, PALE, short

_SIZE = (7.5, 3.8)
_TITLE_WIDTH = 85
_STYLE = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10.5,
    "grid.color": GRID,
    "legend.edgecolor": "none",
    "text.parse_math": False,  # a title may hold dollar signs
}


class NotebookFigure(Figure):
    """A notebook shows a plain Figure only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        image = BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def plot_fit(
    curve: pd.DataFrame, forecast: pd.DataFrame | None, level: float, title: str, model: str
) -> Figure:
    with matplotlib.style.context(["default", _STYLE]):
        figure = NotebookFigure(_SIZE, layout="constrained")
        axes = figure.add_subplot(xlabel="Year", ylabel="Citations in the year")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.bar(curve["year"], curve["citations"], color=PALE, label="Real")
        axes.plot(curve["year"], curve["fitted"], ".-", color=INK, label=f"Fitted by {model}")
        if forecast is not None:
            years, low, high = (forecast[name] for name in ("year", "low", "high"))
            axes.plot(years, forecast["median"], ".--", color=BLUE, label="Median forecast")
            axes.bar(
                years, high - low, 1, low, color=BLUE, alpha=0.18, label=f"{level:.0%} interval"
            )
        axes.set_ylim(bottom=0)
        axes.set_title(short(title, _TITLE_WIDTH), loc="left")
        figure.legend(loc="outside lower center", ncols=4)
    return figure
