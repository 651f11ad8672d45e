"""Turning any format's files into a clean corpus on disk, with its load report."""

import inspect
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from citedyn.errors import CitedynError
from citedyn.loaders.batches import Batch
from citedyn.loaders.cleaning.citations import stage_citations, stage_sources
from citedyn.loaders.cleaning.likely_duplicates import report_likely_duplicates
from citedyn.loaders.cleaning.publications import stage_publications
from citedyn.loaders.cleaning.refusals import reason_to_refuse
from citedyn.loaders.cleaning.spool import Spool
from citedyn.loaders.cleaning.unresolved import (
    count_linked,
    gather_earlier,
    gather_lacking,
    stage_unresolved,
)
from citedyn.loaders.cleaning.workspace import engine
from citedyn.loaders.matching.outside import stage_outside
from citedyn.loaders.matching.references import match_references
from citedyn.loaders.recognition import check_sources
from citedyn.loaders.recognition import loader as loader
from citedyn.loaders.recognition import recognise as recognise
from citedyn.loaders.report import RefusedLoadError, Report
from citedyn.loaders.slices import MEANINGS, WHOLE, Slice
from citedyn.loaders.tables.frames import Source
from citedyn.platform.staged import Base, Staged
from citedyn.progress import progress
from citedyn.scratch import scratch_folder

_FILES = ("publications", "citations", "sources", "unresolved", "outside", "outside_references")
_NOTHING_STORED = Base(pa.array([], pa.string()), np.empty(0, np.int32))


def check_request(
    format: str, paths: Sequence[Source], part: Slice, options: Collection[str]
) -> None:
    """Refuse at once what is sure to fail. Calling `stage` does this too."""
    module = loader(format)
    accepted = inspect.signature(module.read).parameters
    for option in options:
        if option not in accepted:
            flag = "--" + option.replace("_", "-")
            raise CitedynError(f"The {format} format takes no {flag}. Leave it out.")
    is_fetched = any(option in getattr(module, "INSTEAD_OF_FILES", ()) for option in options)
    if is_fetched and paths:
        raise CitedynError("Give files, or --query or --filter, not both.")
    if not is_fetched and not paths:
        raise CitedynError(f"Give the files of the {format} release, or their folder.")
    check_sources(paths)
    if format != "table" and not all(isinstance(path, Path) for path in paths):
        raise CitedynError(f"The {format} format reads files. Load DataFrames as a table.")
    lacks = getattr(module, "lacks", None)
    for column, names in part.names.items():
        if names and lacks and (remedy := lacks(paths).get(column)):
            raise CitedynError(f"These files name no {MEANINGS[column]}. {remedy}")


def stage(
    format: str,
    paths: Sequence[Source],
    part: Slice = WHOLE,
    *,
    derived: Collection[str] = (),
    base: Base | None = None,
    outside: bool = True,
    **options: Any,
) -> AbstractContextManager[Staged]:
    """Read and clean a release, for a `with` block. The staged files last until it ends.

    The request is checked by this call, and the files are read when the block starts.

    derived: the names of the properties that we compute, which a user's columns may not have.
    base: the stored corpus that the files are added to.
    outside: whether to stage the works that several publications cite and the corpus lacks.
    """
    check_request(format, paths, part, options)
    report = Report()
    report.facts = {"format": format, **report.facts}
    read = loader(format).read
    accepted = inspect.signature(read).parameters
    options |= {k: v for k, v in {"derived": derived, "base": base}.items() if k in accepted}
    return stage_batches(read(paths, report, **options), report, part, base, outside)


@contextmanager
def stage_batches(
    batches: Iterable[Batch],
    report: Report,
    part: Slice = WHOLE,
    base: Base | None = None,
    outside: bool = True,
) -> Iterator[Staged]:
    with scratch_folder() as folder:
        publications, citations, sources, unresolved, works, references = (
            folder / f"{name}.parquet" for name in _FILES
        )
        with engine(folder) as db:
            spool = Spool(db, folder, report)
            spool.fill(batches)
            with progress("Merging publications"):
                years = stage_publications(spool, part, base or _NOTHING_STORED, publications)
                report_likely_duplicates(spool)
            with progress("Matching citations"):
                earlier = gather_earlier(spool, base.unresolved if base else None)
                described = match_references(spool, earlier, bool(part))
                matches = stage_citations(spool, years.by_ordinal, citations, sliced=bool(part))
            dated = years.staged[years.staged > 0]
            report.facts |= {
                "publications": len(years.staged),
                "citations": matches.kept,
                "first_year": int(dated[0]) if len(dated) else None,
                "last_year": int(dated[-1]) if len(dated) else None,
                "unresolved": 0,
                "keeps_outside": outside,
                "outside_works": 0,
                "outside_references": 0,
                "most_cited_outside": [],
            }
            if base:
                report.facts["linked_earlier_references"] = count_linked(spool)
            if has_sources := spool.sizes["sources"] > 0:
                report.facts["sources"] = stage_sources(spool, sources)
            if reason := reason_to_refuse(spool, years.staged, matches, adding=base is not None):
                raise RefusedLoadError(reason, report)
            with progress("Keeping unmatched references"):
                any_lacking = bool(matches.unmatched or (base and base.unresolved))
                gather_lacking(spool, bool(part), any_lacking)
                report.facts["unresolved"] = stage_unresolved(spool, unresolved, described)
                has_outside = outside and stage_outside(spool, described, works, references) > 0
        for raw in folder.glob("raw_*"):
            raw.unlink()
        yield Staged(
            publications,
            citations,
            sources if has_sources else None,
            report.as_dict(),
            unresolved if unresolved.exists() else None,
            works if has_outside else None,
            references if has_outside else None,
        )
    for tidy_up in report.after_success:
        tidy_up()
