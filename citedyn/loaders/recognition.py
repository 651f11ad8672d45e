"""Telling the format of whatever a user points at: files, folders, archives or DataFrames."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType

from citedyn.errors import CitedynError
from citedyn.loaders import FORMATS
from citedyn.loaders.downloads.citation_tables import ANY_ENCODING, holds_citations
from citedyn.loaders.downloads.survey import Survey
from citedyn.loaders.report import Report
from citedyn.loaders.tables.finding import find_tables
from citedyn.loaders.tables.frames import Source
from citedyn.loaders.tables.headers import Expected, NoTableError, TableKind
from citedyn.loaders.tables.opening import find_files

_TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".parquet", ".xlsx", ".xls", ".jsonl", ".json", ".zip"}


def loader(format: str) -> ModuleType:
    if format not in FORMATS:
        raise CitedynError(f"There is no format {format!r}. Choose one of: {', '.join(FORMATS)}.")
    return import_module(FORMATS[format])


def check_sources(paths: Sequence[Source]) -> None:
    for path in paths:
        if not isinstance(path, Source):
            raise CitedynError(f"Cannot load a {type(path).__name__}. Give a path or a DataFrame.")
        if isinstance(path, Path) and not path.exists():
            raise CitedynError(f"There is no file or folder {path}. Check the path.")
        if isinstance(path, Path) and not path.is_dir() and not path.is_file():
            raise CitedynError(f"{path} is a pipe or a device. Save its content as a file first.")


def recognise(paths: Sequence[Source]) -> str:
    """The format's name. What is no site's export and no publisher's release is a `table`."""
    if not paths:
        raise CitedynError("Give the files to read, or their folder.")
    check_sources(paths)
    given = [path for path in paths if isinstance(path, Path)]
    if len(given) < len(paths):
        return "table"
    files = find_files(given, "")
    survey = Survey(files)
    formats = [name for name in FORMATS if name in survey.exports or _is_release(name, files)]
    if len(formats) > 1:
        raise _mixed(given, formats, survey.exports)
    named = given if all(path.is_file() for path in given) else []
    # OpenAlex's CSV can serve as the publications of `table`, and its reader takes no other table.
    if formats == ["openalex"] and len(named) == 2 and any(map(holds_citations, named)):
        return "table"
    if formats and (survey.can_be_loaded or not survey.exports):
        return formats[0]
    if _are_own_tables(given, survey):
        return "table"
    if len(named) == 2 and named[1] not in survey.known and holds_citations(named[1]):
        return "table"
    if refusal := survey.refusal():
        raise refusal
    if len(named) == 2 or (len(named) == 1 and _TABLE_SUFFIXES & set(named[0].suffixes)):
        return "table"  # whose columns the user may yet name
    raise CitedynError(
        f"Cannot tell the format of {_listed(given)}. Give one site's exports, one release as it "
        "was published, or a table of publications and then one of citations, or name the "
        f"format: {', '.join(FORMATS)}."
    )


def _is_release(format: str, files: Sequence[Path]) -> bool:
    recognises = getattr(loader(format), "recognises", None)
    return bool(recognises and recognises(files))


def _are_own_tables(paths: Sequence[Path], survey: Survey) -> bool:
    """An export without references serves as the publications, if citations come with it."""
    kinds: tuple[TableKind, ...] = ("publications", "citations")
    try:
        found = find_tables(paths, {k: Expected(k) for k in kinds}, ANY_ENCODING, Report())
    except NoTableError:
        return False
    except CitedynError:  # loading will say what is wrong with them
        return not survey.refusal()
    files = (table.file for tables in found.values() for table in tables)
    return any(survey.known.isdisjoint((file, *file.parents)) for file in files)


def _mixed(given: Sequence[Path], formats: Sequence[str], exports: dict[str, Path]) -> CitedynError:
    names = (f"{name} ({exports[name].name})" if name in exports else name for name in formats)
    return CitedynError(
        f"There are files of {' and of '.join(names)} in {_listed(given)}. Each gives its works "
        "ids of its own, so they cannot make one corpus. Give the files of one of them."
    )


def _listed(paths: Sequence[Path]) -> str:
    more = f" and {len(paths) - 3:,} more" if len(paths) > 3 else ""
    return ", ".join(map(str, paths[:3])) + more
