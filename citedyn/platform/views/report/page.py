"""Filling the panels for each corpus, and setting them side by side in one page."""

from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from citedyn.files import atomic, write_table
from citedyn.memory import release_freed
from citedyn.platform.views.report import (
    bounds,
    findings,
    fitness,
    growth,
    models,
    patterns,
    prediction,
    sources,
    space,
)
from citedyn.platform.views.report.charts.style import WIDTH
from citedyn.platform.views.report.charts.svg import Drawing
from citedyn.platform.views.report.findings.wording import counted, noun
from citedyn.platform.views.report.panel import Entry, Panel, Section, sentences
from citedyn.platform.views.report.reasons import UnsupportedError, refusals_as_reasons
from citedyn.platform.views.report.study import Study
from citedyn.progress import progress
from citedyn.scratch import scratch_folder

_PARTS = (findings, growth, patterns, models, space, prediction, fitness, sources)
SECTIONS = tuple(part.SECTION for part in _PARTS)
HTML_SUFFIXES = (".html", ".htm")


@dataclass(frozen=True, eq=False)
class Cell:
    """One panel of one corpus. Without `csv` it is left out, and `text` says why."""

    text: str
    csv: bytes | None = None
    drawing: Drawing | None = None
    table: pd.DataFrame | None = None
    entries: Sequence[Entry] = ()


@dataclass(frozen=True, eq=False)
class Column:
    """All that the page holds of a corpus, so that its arrays can be freed before the next."""

    name: str
    outline: str
    facts: dict[str, str]
    sections: list[str]
    cells: dict[str, Cell] = field(default_factory=dict)


def fill_column(name: str, study: Study, sections: Sequence[Section]) -> Column:
    applying = [section.key for section in sections if section.applies(study)]
    column = Column(name, _outline(study), _facts(study), applying)
    panels = [panel for section in sections for panel in section.panels]
    with progress(f"Drawing {column.name}", len(panels)) as advance:
        if any(panel.simulated for panel in panels):
            with suppress(UnsupportedError):  # those panels will say why
                study.simulations  # noqa: B018
        # Later panels have more work for the pool, so they go before those that only wait for it.
        simulated = [panel for panel in reversed(panels) if panel.simulated]
        for panel in (*(panel for panel in panels if not panel.simulated), *simulated):
            column.cells[panel.key] = _fill(panel, study)
            if len(study.selection.corpus) > bounds.MOST_PUBLICATIONS:
                release_freed()
            advance(1)
    if study.fits:
        column.facts["Models"] = "; ".join(fit.origin for fit in study.fits.values())
    return column


def write_page(
    out: Path, columns: Sequence[Column], seed: int, sections: Sequence[Section]
) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"base64": _base64, "cell": _table_cell}
    environment.globals["usual_width"] = WIDTH
    sections = [s for s in sections if any(s.key in column.sections for column in columns)]
    template = environment.get_template("report.html")
    page = template.render(columns=columns, sections=sections, seed=seed, today=date.today())
    with atomic(out) as scratch:
        scratch.write_text(page, encoding="utf-8")


def contents(columns: Sequence[Column], sections: Sequence[Section]) -> pd.DataFrame:
    rows = [
        (column.name, panel.key, cell.csv is not None, cell.text)
        for column in columns
        for section in sections
        if section.key in column.sections
        for panel in section.panels
        for cell in [column.cells[panel.key]]
    ]
    return pd.DataFrame(rows, columns=["corpus", "panel", "shown", "text"])


def _fill(panel: Panel, study: Study) -> Cell:
    try:
        with refusals_as_reasons():
            content = panel.make(study)
    except UnsupportedError as reason:
        return Cell(str(reason))
    data = content.data.copy()
    data.attrs = {}
    with scratch_folder() as folder:
        write_table(data, path := folder / "data.csv")
        csv = path.read_bytes()
    drawing = Drawing.of(content.plots) if content.plots else None
    return Cell(content.finding, csv, drawing, content.shown, content.entries)


def _outline(study: Study) -> str:
    corpus, coverage = study.selection.corpus, study.selection.corpus.coverage
    years = f" of {coverage.first_year} to {coverage.last_year}" if coverage.first_year else ""
    undated = int((~coverage.covers(corpus.years)).sum())
    return sentences(
        f"{counted(len(corpus), noun(study))}{years}, with "
        f"{counted(len(corpus.citing), 'citation')} among them.",
        f"The corpus is complete only up to {coverage.complete_through}."
        * bool(coverage.partial_year),
        f"{counted(undated, noun(study))} without a usable year {'is' if undated == 1 else 'are'} "
        "in no trend, forecast or curve." * bool(undated),
        "The corpus is simulated." * corpus.origin.startswith("simulated"),
        f"Excluded: {', '.join(study.exclude)}." if study.exclude else "",
    )


def _facts(study: Study) -> dict[str, str]:
    corpus, network = study.selection.corpus, study.selection.network
    facts = {"Years": str(corpus.coverage), "Origin": f"{corpus.origin}, {corpus.system}"}
    lost = len(corpus) - network.size, len(corpus.citing) - network.citation_count
    if max(lost) > 0:
        facts["Not in the curves"] = (
            f"{lost[0]:,} publications and {lost[1]:,} citations: undated, stray, excluded, or "
            "citing a later year"
        )
    return facts


def _base64(content: str | bytes) -> str:
    return b64encode(content.encode() if isinstance(content, str) else content).decode()


def _table_cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if pd.isna(value) else f"{value:.2f}" if isinstance(value, float) else f"{value:,}"
