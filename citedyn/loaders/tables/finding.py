"""Which of a user's files hold the publications, and which the citations."""

import re
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from citedyn.errors import CitedynError
from citedyn.loaders.report import Report
from citedyn.loaders.tables import exports
from citedyn.loaders.tables.columns import match_columns
from citedyn.loaders.tables.frames import Source
from citedyn.loaders.tables.headers import (
    REFERENCE_LISTS,
    EmptyTableError,
    Expected,
    NoTableError,
    TableKind,
    kind_of,
    match_header,
)
from citedyn.loaders.tables.opening import explaining_read_errors, find_files, members
from citedyn.loaders.tables.user_tables import CellTable, UserTable, open_table
from citedyn.loaders.tables.workbooks import is_workbook

_TABLE_NAME = re.compile(
    r"(?!readme|licen[cs]e)(.*\.(csv|tsv|tab|txt|dat|edges|edgelist|jsonl?|ndjson|parquet|pq|xls[xm]?"
    r"|ods)|[^.]*)(\.(gz|bz2|xz|zip))?",
    re.IGNORECASE,
)

Tables = dict[TableKind, list[UserTable]]


def find_tables(
    paths: Sequence[Source], expected: Mapping[TableKind, Expected], encoding: str, report: Report
) -> Tables:
    """Two paths are the publications and then the citations. Otherwise the headers tell.

    Either table may come in parts, and an addition may lack one.
    """
    is_addition = not expected["publications"].dated
    if len(paths) != 2 or _is_same(*paths):
        paths = paths[:1] if len(paths) == 2 else paths
        files = [file for path in paths for file in _files(path, report)]
        return _by_headers(files, expected, encoding, report)
    tables: Tables = {kind: [] for kind in expected}
    for kind, path in zip(expected, paths, strict=True):
        for file in _files(path, report):
            try:
                tables[kind].append(open_table(file, expected[kind], encoding))
            except EmptyTableError:
                if not is_addition:
                    raise
    return tables


def listed_ends(table: UserTable, expected: Expected) -> dict[str, int]:
    """The columns in which a table of publications lists what they cite, or what cites them."""
    header = table.layout.header
    if expected.chosen:
        stand_ins = dict.fromkeys(expected.needed, str(table.layout.positions["id"] + 1))
        named = match_header(header, Expected("citations", stand_ins | dict(expected.chosen))) or {}
        ends = {end: at for end, at in named.items() if at != table.layout.positions["id"]}
        if ends or not named:
            return ends
    return {} if exports.is_export(header) else match_columns(header, {"cited": REFERENCE_LISTS})


def _is_same(first: Source, second: Source) -> bool:
    both_paths = isinstance(first, Path) and isinstance(second, Path)
    return first.samefile(second) if both_paths else first is second


def _files(source: Source, report: Report) -> Sequence[Source]:
    """The tables in a folder or a zip."""
    if not isinstance(source, Path):
        return [source]
    inside = [table for file in find_files([source], "") for table in _unzipped(file)]
    if inside == [source]:
        return inside
    tables = [file for file in inside if _TABLE_NAME.fullmatch(file.name)]
    if not tables:
        raise CitedynError(f"{source} holds no table. Give the files themselves.")
    _report_unread([file for file in inside if file not in tables], report)
    return tables


def _unzipped(file: Path) -> list[Path]:
    """A zip of one file is read as that file. Members of others are `archive.zip/member`."""
    if file.suffix.lower() != ".zip":
        return [file]
    with explaining_read_errors(file), zipfile.ZipFile(file) as archive:
        names = sorted(members(archive))
    return [file] if len(names) == 1 else [file / name.lstrip("/") for name in names]


def _by_headers(
    files: Sequence[Source], expected: Mapping[TableKind, Expected], encoding: str, report: Report
) -> Tables:
    found: Tables = {kind: [] for kind in expected}
    unnamed: list[UserTable] = []  # edge lists with no header that we know
    errors: dict[TableKind, NoTableError] = {}

    def attempt(source: Source, kind: TableKind) -> UserTable | None:
        try:
            return open_table(source, expected[kind], encoding)
        except NoTableError as error:
            errors.setdefault(kind, error)
            return None

    for source in files:
        works = attempt(source, "publications")
        if works and _are_citations(works, expected):
            works = None
        found["publications"] += [works] if works else []
        if not works or (isinstance(source, Path) and is_workbook(source)):
            links = attempt(source, "citations")
            if links and not (works and _sheet(links) == _sheet(works)):
                is_named = match_header(links.layout.header, expected["citations"])
                (found["citations"] if is_named else unnamed).append(links)
    wanted = expected["publications"]
    if not found["publications"] and (wanted.dated or wanted.chosen):
        raise errors["publications"]
    if not found["citations"] and not any(
        listed_ends(table, expected["citations"]) for table in found["publications"]
    ):
        if len(unnamed) > 1:
            raise CitedynError(
                f"Cannot tell whether {unnamed[0].file} or {unnamed[1].file} holds the citations. "
                "Give the publications and then the citations."
            )
        found["citations"] = unnamed
    used = {table.file for tables in found.values() for table in tables}
    if not used and not isinstance(errors["citations"], EmptyTableError):
        raise errors["citations"]
    _report_unread([f for f in files if isinstance(f, Path) and f not in used], report)
    return found


def _are_citations(table: UserTable, expected: Mapping[TableKind, Expected]) -> bool:
    """An addition needs no year, so its `paper_id, cited_paper_id` would pass for publications."""
    if {"year", "date"} & table.layout.positions.keys() or expected["publications"].chosen:
        return False
    return bool(expected["citations"].chosen) or kind_of(table.layout.header) == "citations"


def _sheet(table: UserTable) -> object:
    return table.sheet if isinstance(table, CellTable) else None


def _report_unread(files: Sequence[Path], report: Report) -> None:
    for file in files:
        report.note("files_not_read", file, None, "not a table of publications or citations")
