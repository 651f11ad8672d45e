"""Reading files or DataFrames, into memory or into the store."""

import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from datetime import date
from functools import partial
from os import PathLike as FilePath
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from citedyn import settings
from citedyn.arguments import Names, Years, as_names, parse_years
from citedyn.errors import CitedynError
from citedyn.files import PathLike, local_path
from citedyn.loaders.disk import store_bytes
from citedyn.loaders.slices import Slice
from citedyn.loaders.staging import loader, recognise, stage
from citedyn.memory import release_freed
from citedyn.platform.analysis.schema import DERIVED
from citedyn.platform.building import covered_report, read_staged, staged_coverage
from citedyn.platform.corpus import Corpus
from citedyn.platform.coverage import Stated
from citedyn.platform.staged import SYSTEM_LABELS, Staged
from citedyn.progress import caveat

Input: TypeAlias = PathLike | pd.DataFrame | pa.Table


def read(
    *inputs: Input,
    format: str = "auto",
    name: str | None = None,
    system: str | None = None,
    covered_from: int | None = None,
    complete_through: int | None = None,
    **options: Any,
) -> Corpus:
    """A `Corpus` in memory, from a release's files, or from publications and then citations.

    Those two may be files or DataFrames. It needs no server and no Java. The `format` is
    recognised unless it is given, and `name` is for messages and the report's heading. The other
    arguments are those of `load`, and the load report is in the corpus's `report`.
    """
    format = format_of(format, inputs, options)
    naming = {"name": name, "system": _system(format, system), "origin": format}
    with _stager(format, inputs, **options)() as staged:
        stated = Stated(covered_from, complete_through)
        corpus = read_staged(staged, stated, date.today().year, **naming)
    release_freed()
    if corpus.coverage.strays or (corpus.coverage.partial_year and complete_through is None):
        caveat(f"{corpus.coverage} To overrule that, give --covered-from or --complete-through.")
    for old, new in corpus.report.get("renamed_columns", {}).items():
        caveat(f"Your column {old!r} is kept as {new!r}.")
    if (heading := corpus.report.get("columns", {}).get("field", "")).lower() == "topic":
        caveat(f"Your column {heading!r} is kept as 'field'. Topics are found from the citations.")
    return corpus


def load(
    format: str,
    *paths: Input,
    corpus: str | None = None,
    system: str | None = None,
    replace: bool = False,
    add: bool = False,
    dry_run: bool = False,
    covered_from: int | None = None,
    complete_through: int | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Load files, compressed or not, as a stored corpus. It appears whole or not at all.

    Args:
        format: auto, table, or the name of an export's or a release's format, such as wos.
        paths: A release's files or their folder. For `table`: publications, then citations, each
            a file or a DataFrame; or one table that lists references.
        corpus: The name to store it under. A dry run needs none.
        system: science, law or patents. The default is the format's own.
        replace: Replace a corpus of that name, once the new one is complete.
        add: Merge new and corrected records into a corpus of that name. Nothing is deleted.
        dry_run: Only read the files, without the server, and add `disk_bytes` (an estimate of
            what the corpus would take) and `free_bytes` to the result.
        covered_from, complete_through: State the first year, and the last one that is whole.
        options: `outside=False` keeps no outside works.
            Slices: `years` keeps "1990-2010", "1990-", or a pair with None for an open end.
            `field` or `jurisdiction`, and `venue` or `court`, keep those by name.
            `table` takes `encoding`, and `id_column`, `year_column`, `title_column`,
            `venue_column`, `field_column`, `citing_column` and `cited_column`.
            `patentsview` takes `category`: examiner, applicant, other or third-party.
            `openalex` takes `query` or `filter` instead of paths, and then asks its live API.

    Returns:
        The load report: `publications`, `citations`, `first_year`, `last_year`, `partial_year`,
        `counts` of what was imperfect, `examples` of each by file and row, and `seconds`. After
        `add` the sizes are the whole corpus's, beside what was added and corrected.
    """
    started, year = time.perf_counter(), date.today().year
    if not isinstance(format, str):
        raise CitedynError("Give the format first, as in load('table', publications, citations).")
    format = format_of(format, paths, options)
    if add and (replace or dry_run):
        raise CitedynError(f"Give --add or {'--replace' if replace else '--dry-run'}, not both.")
    stager, stated = _stager(format, paths, **options), Stated(covered_from, complete_through)
    staging = stager()  # refuses a bad request before the server is started
    outcome: dict[str, Any] = {"name": corpus, "system": _system(format, system)}
    if dry_run:
        with staging as staged:
            outcome |= covered_report(staged, staged_coverage(staged, stated, year))
            outcome["disk_bytes"] = store_bytes(staged)
        outcome["free_bytes"] = shutil.disk_usage(settings.home()).free
    elif corpus is None:
        raise CitedynError("Give the corpus a name with --corpus, or try the files with --dry-run.")
    elif add:
        from citedyn.platform.graph.adding import add_to

        outcome |= add_to(corpus, lambda base: stager(base=base), stated, year)
    else:
        from citedyn.platform.graph.ingest import new_corpus
        from citedyn.platform.graph.transfer import store_staged

        reserving = new_corpus(corpus, system=outcome["system"], origin=format, replace=replace)
        with reserving as reserved, staging as staged:
            outcome |= store_staged(reserved, staged, stated, year)
    return outcome | {"seconds": time.perf_counter() - started}


def format_of(format: str, inputs: Sequence[Input], options: dict[str, Any]) -> str:
    if format != "auto":
        return format
    if not inputs and (options.get("query") or options.get("filter")):
        return "openalex"
    return recognise(_located(inputs))


def _stager(
    format: str,
    inputs: Sequence[Input],
    years: Years | None = None,
    field: Names = None,
    jurisdiction: Names = None,
    venue: Names = None,
    court: Names = None,
    **options: Any,
) -> Callable[..., AbstractContextManager[Staged]]:
    fields, venues = as_names(field) + as_names(jurisdiction), as_names(venue) + as_names(court)
    part = Slice(*parse_years(years), fields, venues)
    options = {name: value for name, value in options.items() if value is not None}
    return partial(stage, format, _located(inputs), part, derived=DERIVED, **options)


def _located(inputs: Sequence[Input]) -> list[Any]:
    return [local_path(one) if isinstance(one, str | FilePath) else one for one in inputs]


def _system(format: str, system: str | None) -> str:
    system = system or loader(format).SYSTEM
    if system not in SYSTEM_LABELS:
        raise CitedynError(f"There is no system {system!r}. Choose {', '.join(SYSTEM_LABELS)}.")
    return system
