"""Turning any format's files into a clean corpus on disk, with its load report."""

import inspect
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from citedyn.errors import CitedynError
from citedyn.loaders import FORMATS
from citedyn.loaders.batches import Batch
from citedyn.loaders.citations import Directions, stage_citations, stage_sources
from citedyn.loaders.publications import stage_publications
from citedyn.loaders.report import RefusedLoadError, Report
from citedyn.loaders.slices import MEANINGS, WHOLE, Slice
from citedyn.loaders.spool import Spool
from citedyn.loaders.workspace import engine
from citedyn.platform.staged import Staged
from citedyn.progress import progress
from citedyn.scratch import scratch_folder

# With this many citations to later years, outnumbering those to earlier ones, the columns are
# swapped even if most citations stay within a year.
_TELLING_LATER_CITATIONS = 20


def loader(format: str) -> ModuleType:
    if format not in FORMATS:
        raise CitedynError(f"There is no format {format!r}. Choose one of: {', '.join(FORMATS)}.")
    return import_module(f"citedyn.loaders.{format}")


def check_request(format: str, paths: Sequence[Path], part: Slice, options: Iterable[str]) -> None:
    """Refuse at once what is sure to fail."""
    accepted = inspect.signature(loader(format).read).parameters
    for option in options:
        if option not in accepted:
            flag = "--" + option.replace("_", "-")
            raise CitedynError(f"The {format} format takes no {flag}. Leave it out.")
    if not paths:
        raise CitedynError(f"Give the files of the {format} release, or their folder.")
    for path in paths:
        if not path.exists():
            raise CitedynError(f"There is no file or folder {path}. Check the path.")
        if not path.is_dir() and not path.is_file():
            raise CitedynError(f"{path} is a pipe or a device. Save its content as a file first.")
    lacks = getattr(loader(format), "lacks", None)
    for column, names in part.names.items():
        if names and lacks and (remedy := lacks(paths).get(column)):
            raise CitedynError(f"These files name no {MEANINGS[column]}. {remedy}")


@contextmanager
def stage(
    format: str, paths: Sequence[Path], part: Slice = WHOLE, **options: Any
) -> Iterator[Staged]:
    """Read and clean a release. The staged files last until the block ends."""
    check_request(format, paths, part, options)
    report = Report()
    report.facts["format"] = format
    with stage_batches(loader(format).read(paths, report, **options), report, part) as staged:
        yield staged


@contextmanager
def stage_batches(
    batches: Iterable[Batch], report: Report, part: Slice = WHOLE
) -> Iterator[Staged]:
    with scratch_folder() as folder:
        publications, citations, sources = (
            folder / f"{name}.parquet" for name in ("publications", "citations", "sources")
        )
        with engine(folder) as db:
            spool = Spool(db, folder, report)
            spool.fill(batches)
            with progress("Merging publications"):
                years = stage_publications(spool, part, publications)
            with progress("Matching citations"):
                directions = stage_citations(spool, years, citations, sliced=bool(part))
            dated = years[years > 0]
            report.facts |= {
                "publications": len(years),
                "citations": directions.kept,
                "first_year": int(dated[0]) if len(dated) else None,
                "last_year": int(dated[-1]) if len(dated) else None,
            }
            if has_sources := spool.sizes["sources"] > 0:
                report.facts["sources"] = stage_sources(spool, sources)
            if fault := _fault(spool, years, directions):
                raise RefusedLoadError(fault, report)
        for raw in folder.glob("raw_*"):
            raw.unlink()
        yield Staged(publications, citations, sources if has_sources else None, report.as_dict())


def _fault(spool: Spool, years: np.ndarray, directions: Directions) -> str | None:
    """Why the result cannot be what the user meant, if it cannot."""
    report, (kept, earlier, later) = spool.report, directions
    malformed = report.counts["malformed_rows"]
    unread = f" {malformed:,} rows are malformed.{report.first('malformed_rows')}" * bool(malformed)
    for kind in ("publications", "citations"):
        if not spool.sizes[kind]:
            return f"The files hold no {kind}.{unread} Check that they are the right ones."
    if not len(years):
        [(first, last)] = spool.db.execute("SELECT min(year), max(year) FROM records").fetchall()
        span = f"run from {first} to {last}" if first else "have no years"
        return f"No publication lies in the slice: widen it. The publications {span}."
    if not years.any():
        return (
            f"No publication has a year that can be read.{report.first('undated_publications')} "
            "Years need four digits, as in 2008 or 2008-06-13. For a table, check --year-column."
        )
    if not kept:
        return f"No citation joins two of the {len(years):,} publications. {_why_unmatched(spool)}"
    if later > earlier and (later > kept / 2 or later >= _TELLING_LATER_CITATIONS):
        return (
            f"{later:,} of {kept:,} citations point to a later year, so the citing and cited "
            f"columns look swapped.{report.first('citations_to_later_year')} For a table, name "
            "them with --citing-column and --cited-column, by header or as 2 and 1."
        )
    if malformed > spool.sizes["publications"] + spool.sizes["citations"]:
        return f"Most of the input cannot be read.{unread} Check the format and the files."
    return None


def _why_unmatched(spool: Spool) -> str:
    report = spool.report
    if report.counts.get("citations_outside_slice"):
        return "Every citation has an end outside the slice: widen it."
    if not report.counts["citations_with_unknown_ids"]:
        return "Each is from a publication to itself: check the citing and cited columns."
    ids = spool.db.execute("SELECT id FROM staged LIMIT 2").fetchall()
    return (
        f"Their ids look like {' and '.join(repr(id_) for (id_,) in ids)}, and the citations name "
        f"others.{report.first('citations_with_unknown_ids')} Either the citations all lead "
        "outside these files, or the two use different ids: look for lost leading zeros and, for a "
        "table, check --id-column."
    )
