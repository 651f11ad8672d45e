"""What follows from the robustness experiments, in sentences."""

from collections.abc import Sequence

import pandas as pd

from citedyn.errors import CitedynError
from citedyn.platform.stats.comparison import REAL
from citedyn.platform.views.report.experiments import (
    CCM,
    CURVES,
    EXPERIMENTS,
    HIGH_BEAUTY,
    TIE,
    Experiment,
)
from citedyn.platform.views.report.panel import sentences
from citedyn.platform.views.report.prediction import who_was_scored
from citedyn.platform.views.report.reasons import UnsupportedError, refusals_as_reasons, require
from citedyn.platform.views.report.study import Study
from citedyn.platform.views.report.verdicts import listed
from citedyn.progress import caveat, progress

MEASURES = {
    "attachment": "distance for attachment",
    "aging": "distance for aging",
    "beauty": "distance for beauty",
    HIGH_BEAUTY: "count of works with a high B",
    "error": "yearly error",
    "top_error": "error for the top {}%",
    "precision": "precision for the top {}%",
}
_LEAST_CITATIONS = 100  # below this, a curve has hardly a point and every variant ties
# What is said of one model and of several.
_VERBS = {
    "better": ("does better", "do better"),
    "worse": ("does worse", "do worse"),
    "fewer": ("gives fewer", "give fewer"),
    "more": ("gives more", "give more"),
    TIE: ("ties with it", "tie with it"),
}


def all_findings(numbers: Sequence[int], study: Study) -> pd.DataFrame:
    """One table, with the sentences as its notes. A figure that cannot be had is said."""
    tables, notes, reasons = {}, [], {}
    with progress("Robustness experiments", len(numbers)) as advance:
        for number in numbers:
            experiment = EXPERIMENTS[number]
            try:
                tables[number], finding = findings(experiment, study)
                notes.append(f"Figure {number}. {experiment.title}. {finding}")
            except UnsupportedError as reason:
                reasons[number] = str(reason)
            advance(1)
    if not tables:
        raise CitedynError(
            f"No experiment can be run. {sentences(*dict.fromkeys(reasons.values()))}"
        )
    for number, why in reasons.items():
        caveat(f"Figure {number} is left out. {why}")
    frame = pd.concat(tables, names=["figure"]).reset_index("figure").reset_index(drop=True)
    frame.attrs["notes"] = notes
    return frame


def findings(experiment: Experiment, study: Study) -> tuple[pd.DataFrame, str]:
    """The experiment's table, and what follows from it."""
    scored, experiments = "", study.experiments
    is_enough = experiments.selection.network.citation_count >= _LEAST_CITATIONS
    require(is_enough, f"Fewer than {_LEAST_CITATIONS} citations cannot tell the variants apart.")
    with refusals_as_reasons():
        if experiment.forecasts:
            scored = who_was_scored(experiments.yearly(experiment))
        table = experiments.table(experiment)
    require(table["measure"].isin([*CURVES, "error"]).any(), "There is too little data to compare.")
    said = [compared(rows, experiment.percent) for _, rows in table.groupby("measure", sort=False)]
    return table, sentences(scored, *said, study.for_experiments.bound)


def compared(rows: pd.DataFrame, percent: int) -> str:
    """`rows` are those of one measure."""
    measure, rows = rows["measure"].iloc[0], rows.set_index("model")
    values = rows["value"].map(("{:,.0f}" if measure == HIGH_BEAUTY else "{:.2f}").format)
    if CCM not in values:
        return ""
    clauses = [
        f"{listed([f'{name} ({values[name]})' for name in names])} {verbs[len(names) > 1]}"
        for verdict, verbs in _VERBS.items()
        if (names := list(rows.index[rows["against_ccm"] == verdict]))
    ]
    real = f", where the real one is {values[REAL]}" if REAL in values else ""
    usual = f"The CCM's {MEASURES[measure].format(percent)} is {values[CCM]}{real}"
    return "; ".join([usual, *clauses]) + "."
