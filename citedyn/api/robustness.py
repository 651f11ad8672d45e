"""The robustness experiments of the CCM paper."""

from collections.abc import Iterable
from typing import cast

import pandas as pd

from citedyn.api.access import CorpusOrName, queries_of
from citedyn.arguments import Names, as_names
from citedyn.errors import CitedynError
from citedyn.files import PathLike, check_destination
from citedyn.platform.models.device import choose_device, own_threads
from citedyn.platform.views.report.experiment_findings import all_findings
from citedyn.platform.views.report.experiments import EXPERIMENTS
from citedyn.platform.views.report.page import HTML_SUFFIXES, fill_column, write_page
from citedyn.platform.views.report.robustness import section
from citedyn.platform.views.report.study import Study


def robustness(
    corpus: CorpusOrName,
    figures: int | Iterable[int] = (),
    *,
    report: PathLike | None = None,
    exclude: Names = None,
    seed: int = 0,
    device: str = "auto",
) -> pd.DataFrame:
    """Repeat figures 9 to 17 of the CCM paper, or some of them: other settings, tops and cohorts.

    There is a row for each `figure`, `measure` and `model`, with a mean `value` and its 95%
    interval from `low` to `high`. `against_ccm` says whether that is `better` or `worse` than the
    CCM with its default settings, or a `tie`; for the count of `sleeping_beauties`, which are the
    works with a high coefficient, it says `more` or `fewer`. `attrs["notes"]` has that in words.

    `report` is an HTML file to draw the figures in. Nothing is published.
    """
    names = as_names(cast(Names, figures)) or [*map(str, EXPERIMENTS)]
    if unknown := [name for name in names if name not in map(str, EXPERIMENTS)]:
        raise CitedynError(
            f"Figure {unknown[0]} is no robustness experiment. Choose from {min(EXPERIMENTS)} to "
            f"{max(EXPERIMENTS)}; the earlier figures are in the report."
        )
    numbers = sorted(map(int, names))
    page = None if report is None else check_destination(report, HTML_SUFFIXES)
    with own_threads(choose_device(device)) as pool:
        study = Study(queries_of(corpus), as_names(exclude), pool, seed, device)
        table = all_findings(numbers, study)
        if page:
            sections = [section(numbers)]
            name = study.queries.corpus.name or "corpus"
            write_page(page, [fill_column(name, study, sections)], seed, sections)
    return table
