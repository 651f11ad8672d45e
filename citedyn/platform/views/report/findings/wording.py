"""The words of science, law and patents."""

from collections.abc import Mapping
from typing import Any

from citedyn.platform.staged import SYSTEM_LABELS
from citedyn.platform.views.report.panel import named
from citedyn.platform.views.report.study import Study

_GROUPS = {("law", "venue"): "court", ("patents", "author"): "inventor"}
LONGEST_NAME = 72  # two lines of a list

Row = Mapping[Any, Any]


def noun(study: Study, kind: str = "") -> str:
    """What the corpus calls a publication, or a group of some kind."""
    system = study.selection.corpus.system
    return _GROUPS.get((system, kind), kind) if kind else SYSTEM_LABELS[system].lower()


def titled(study: Study, work: Row) -> str:
    """A bare id says what it is the id of."""
    kind = "" if isinstance(work["title"], str) else f"{noun(study).capitalize()} "
    return kind + named(work, LONGEST_NAME)


def counted(count: float, thing: str) -> str:
    """
    >>> counted(1, "case"), counted(1200, "case")
    ('1 case', '1,200 cases')
    """
    return f"{count:,.0f} {thing}{'s' * (round(count) != 1)}"


def percent(share: float) -> str:
    """
    >>> percent(0.52), percent(0.034), percent(0.0002), percent(0)
    ('52%', '3.4%', '0.02%', '0%')
    """
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%"
