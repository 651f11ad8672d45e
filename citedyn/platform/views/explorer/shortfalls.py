"""Why a corpus is too small for a fit or a forecast, which a page says in place of the command."""

from flask import g

from citedyn.platform.analysis.sufficiency import LEAST_CITATIONS, SHORTEST_HISTORY
from citedyn.platform.graph.checks import Check

_STEPS = {"fit": "a fit, which the map, similar works and fitness need", "forecast": "a forecast"}


def shortfall(command: str) -> str:
    """Empty if the command may be advised for the request's corpus."""
    step = command.split()[1]
    if step in _STEPS and (need := unmet_need(g.corpus.check, step)):
        return f"{g.name} is too small for {_STEPS[step]}. That takes {need}."
    return ""


def unmet_need(check: Check, step: str) -> str:
    """The bounds are those of `analyse`. The counts are the remembered ones, so nothing is read.

    They are never below its own, so a step that it would take is always advised.
    """
    citations, coverage = check.citations, check.coverage
    if citations < LEAST_CITATIONS:
        return (
            f"{LEAST_CITATIONS} citations between dated publications, and it has {citations} in all"
        )
    years = sum(year <= (coverage.complete_through or 0) for year in coverage.years)
    if step == "forecast" and years < SHORTEST_HISTORY:
        return f"{SHORTEST_HISTORY} complete years of citations, and it covers {years}"
    return ""
