"""Which publications a forecast is of, and a word on those that it leaves out."""

import numpy as np

from citedyn.arguments import Years, parse_years
from citedyn.errors import CitedynError
from citedyn.platform.forecast.task import Task
from citedyn.platform.selection import Selection
from citedyn.progress import caveat


def chosen_rows(
    selection: Selection,
    task: Task,
    latest: int,
    ids: list[str],
    published: Years | None,
    listed: np.ndarray,
) -> np.ndarray:
    """Those of these ids, or of all up to `latest`, that are of those years and `listed`."""
    offered = selection.until(latest)
    network = offered.network
    rows = offered.rows(ids) if ids else np.arange(network.size)
    first, last = parse_years(published)
    years = network.years[rows]
    rows = rows[(years >= (first or 0)) & (years <= (last or latest))]
    if len(rows) == 0:
        raise CitedynError(
            f"Nothing to forecast was published in {published}. "
            f"Give --published within {network.first_year}-{latest}."
        )
    rows = rows[listed[offered.positions[rows]]]
    if len(rows) == 0:
        raise CitedynError("Nothing to forecast meets the conditions. Widen --where.")
    _say_what_is_left_out(
        selection, task, latest, everything=not ids and (last is None or last > latest)
    )
    return rows


def _say_what_is_left_out(selection: Selection, task: Task, latest: int, everything: bool) -> None:
    corpus, network = selection.corpus, selection.network
    if corpus.coverage.partial_year == task.cutoff + 1:
        is_judged = corpus.stated.complete_through is None
        remedy = " If it is complete, say so with --complete-through." if is_judged else ""
        seen = ", with the citations that it has so far" if latest > task.cutoff else ""
        caveat(
            f"{corpus.coverage.reason} So the forecast starts with {task.cutoff + 1}, "
            f"as a whole year{seen}.{remedy}"
        )
    counts = {
        f"publications after {latest}": network.size - network.size_by(latest),
        "undated, stray or excluded publications": len(corpus) - network.size,
    }
    left_out = [f"{count:,} {kind}" for kind, count in counts.items() if count]
    if everything and left_out:
        caveat(f"No forecast for {', nor for '.join(left_out)}.")
