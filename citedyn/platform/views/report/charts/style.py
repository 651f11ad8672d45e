"""One look for all figures."""

import re
from dataclasses import dataclass
from unicodedata import east_asian_width

INK, GREY, PALE, GRID = "#1f2933", "#7b8794", "#cbd2d9", "#edf0f2"
# The first six are Okabe and Ito's, which colour-blind readers can tell apart.
BLUE, RED, GREEN, ORANGE = "#0072b2", "#d55e00", "#009e73", "#e69f00"
PINK, SKY, PURPLE, OLIVE = "#cc79a7", "#56b4e9", "#6a3d9a", "#9bb522"
PALETTE = (BLUE, RED, GREEN, ORANGE, PINK, SKY, PURPLE, "#8c564b", OLIVE, "#17365d")
VIRIDIS = ("#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#e8d21d")
DASHED, DOTTED, DASH_DOT = "5 3", "1.2 2.4", "6 2 1.2 2"

# A plot is as wide as a panel on a phone of 390 px, so its units are pixels there.
WIDTH, FONT = 340, 12
_LETTER, _CAPITAL, _IDEOGRAPH = 0.64, 0.75, 1.0  # generous widths, in units of the font's size
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


@dataclass(frozen=True)
class Style:
    """`size` is a line's width or a dot's diameter. A mark with a `name` is in the legend."""

    colour: str = BLUE
    name: str = ""
    size: float | None = None
    dash: str = ""
    opacity: float = 1.0
    hollow: bool = False


NETWORKS = {
    style.name: style
    for style in (
        Style(INK, "Real", 2.2),
        Style(RED, "CCM"),
        Style(ORANGE, "CCM, new places", dash=DASH_DOT),
        Style(BLUE, "LTCM", dash=DASHED),
        Style(GREEN, "PAM", dash=DOTTED),
    )
}


def short(text: object, length: int) -> str:
    """Users' text on one line, cut after a word if that loses little.

    >>> short("Time  perspectives and palimpsests", 22), short("Archaeometallurgy", 8)
    ('Time perspectives and…', 'Archaeo…')
    """
    line = " ".join(_NOT_IN_XML.sub(" ", str(text)).split())
    if len(line) <= length:
        return line
    end = line.rfind(" ", length * 3 // 4, length)
    return line[: end if end > 0 else length - 1].rstrip(" ,") + "…"


def text_width(text: str) -> float:
    return FONT * sum(
        _IDEOGRAPH if east_asian_width(c) in "WF" else _CAPITAL if c.isupper() else _LETTER
        for c in text
    )
