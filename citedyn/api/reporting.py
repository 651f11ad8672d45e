"""The report on one corpus or several."""

from collections.abc import Sequence

import pandas as pd

from citedyn.api.access import CorpusOrName, queries_of
from citedyn.api.fitting import fit
from citedyn.api.statistics import stats
from citedyn.arguments import Names, as_names
from citedyn.errors import CitedynError, NotFoundError
from citedyn.files import PathLike, check_destination
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.analysis.sufficiency import LEAST_CITATIONS
from citedyn.platform.corpus import Corpus
from citedyn.platform.models.device import choose_device, own_threads
from citedyn.platform.selection import Selection
from citedyn.platform.stats.measures import MEASURES
from citedyn.platform.views.report.page import (
    HTML_SUFFIXES,
    SECTIONS,
    contents,
    fill_column,
    write_page,
)
from citedyn.platform.views.report.robustness import section
from citedyn.platform.views.report.study import Study
from citedyn.progress import notify


def report(
    corpora: CorpusOrName | Sequence[CorpusOrName],
    out: PathLike,
    *,
    robustness: bool = False,
    exclude: Names = None,
    seed: int = 0,
    device: str = "auto",
) -> pd.DataFrame:
    """Write one HTML file that opens offline, with the corpora side by side.

    It opens with plain findings, and the papers' figures follow. It first runs `stats`, the CCM's
    `fit` and the forecast on a corpus that lacks them. Each id in `exclude` is left out of the
    report for every corpus that has it, as is what `stats` last excluded. Returns a row for each
    corpus and panel: whether it is `shown`, and its finding or the reason why not.

    `robustness` adds a section with the experiments of `citedyn.robustness`, which take a while.
    """
    out, exclude = check_destination(out, HTML_SUFFIXES), as_names(exclude)
    given = list(dict.fromkeys([corpora] if isinstance(corpora, str | Corpus) else corpora))
    if not given:
        raise CitedynError("Name at least one corpus to report on.")
    processor = choose_device(device)
    opened = [queries_of(corpus) for corpus in given]
    excluded = [queries.known(exclude) for queries in opened]
    if unknown := [id_ for id_ in exclude if not any(id_ in own for own in excluded)]:
        raise NotFoundError(
            f"No publication of {' or '.join(queries.name for queries in opened)} has the id "
            f"{unknown[0]!r}. Find ids with: citedyn search CORPUS TEXT"
        )
    columns, sections = [], [*SECTIONS, *[section()] * robustness]
    for number, (corpus, ids) in enumerate(zip(given, excluded, strict=True), 1):
        queries, ids = _analysed(corpus, ids, device)
        name = queries.corpus.name or ("corpus" if len(given) == 1 else f"corpus {number}")
        with own_threads(processor) as pool:
            columns.append(fill_column(name, Study(queries, ids, pool, seed, device), sections))
    write_page(out, columns, seed, sections)
    return contents(columns, sections)


def _analysed(corpus: CorpusOrName, exclude: list[str], device: str) -> tuple[Queries, list[str]]:
    """The corpus with its statistics and its CCM fit, and all that its report leaves out."""
    queries = queries_of(corpus)
    earlier = queries.results.published.get(("disruption", None))
    left_out = queries.known(list(earlier.excluded) if earlier else [])
    exclude = sorted({*exclude, *left_out})
    has_history = Selection.of(queries.corpus, exclude).network.citation_count >= LEAST_CITATIONS
    needs_stats = not all(map(queries.results.current, MEASURES))
    needs_fit = has_history and not queries.results.current("ccm")
    if needs_stats:
        notify(f"Computing the statistics of {queries.name}.")
        stats(corpus, exclude=left_out, **(earlier.provenance.settings if earlier else {}))
    if needs_fit:
        notify(f"Fitting the CCM to {queries.name}.")
        fit(corpus, "ccm", exclude=exclude, device=device)
    return queries_of(corpus) if needs_stats or needs_fit else queries, exclude
