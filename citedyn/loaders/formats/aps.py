"""The American Physical Society's data sets: a JSON file for each article, and one of citations."""

import json
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from citedyn.errors import CitedynError
from citedyn.loaders.batches import Batch
from citedyn.loaders.naming import distinct_names
from citedyn.loaders.report import Report
from citedyn.loaders.tables.columns import Dialect, read_columns
from citedyn.loaders.tables.opening import (
    BLOCK_BYTES,
    explaining_read_errors,
    find_files,
    members,
    open_member,
)
from citedyn.progress import progress

SYSTEM = "science"

_CITATIONS = {"citing": ["citing_doi"], "cited": ["cited_doi"]}
_BATCH_ARTICLES = 10_000


def recognises(files: Sequence[Path]) -> bool:
    return any(part.startswith("aps-dataset") for file in files for part in file.parts)


def lacks(paths: Sequence[Path]) -> dict[str, str]:
    return {"field": "Slice by --years, or by --venue with a journal's id such as PRL."}


def read(paths: Sequence[Path], report: Report) -> Iterator[Batch]:
    loose = find_files(paths, r".*\.json$")
    tables, archives = find_files(paths, r".*\.csv(\.(gz|bz2|xz))?$"), []
    for path in find_files(paths, r".*\.zip$"):
        with explaining_read_errors(path), zipfile.ZipFile(path) as archive:
            suffixes = {Path(name).suffix.lower() for name in members(archive)}
        archives += [path] * (".json" in suffixes)
        tables += [path] * (".csv" in suffixes)
    if not tables or not (loose or archives):
        part = "metadata (a JSON file for each article)" if tables else "citations (a CSV file)"
        raise CitedynError(
            f"The {part} are not in {', '.join(map(str, paths))}. Give both, zipped or not."
        )
    for path in archives:
        with explaining_read_errors(path):
            yield from _batches(path, _zipped(path), report)
    yield from _batches(Path("articles"), _unzipped(loose), report)
    for path in tables:
        for rows in read_columns(path, report, _CITATIONS, Dialect()):
            yield Batch("citations", path, rows)


def _zipped(path: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in members(archive) if name.lower().endswith(".json")]
        with progress(f"Reading {path.name}", len(names)) as advance:
            for name in names:
                with open_member(archive, name, path) as member:
                    yield name, member.read(BLOCK_BYTES)
                advance(1)


def _unzipped(paths: Sequence[Path]) -> Iterator[tuple[str, bytes]]:
    with progress("Reading articles", len(paths)) as advance:
        for path, name in distinct_names(paths).items():
            with explaining_read_errors(path), path.open("rb") as file:
                yield name, file.read(BLOCK_BYTES)
            advance(1)


def _batches(file: Path, articles: Iterator[tuple[str, bytes]], report: Report) -> Iterator[Batch]:
    """An article's row is its place among the JSON files."""

    def records() -> Iterator[dict[str, Any]]:
        for row, (name, content) in enumerate(articles, 1):
            try:
                record = _record(json.loads(content))
            except (ValueError, RecursionError):
                record = {}
            if record.get("id"):
                yield record | {"row": row}
            else:
                report.note("malformed_rows", file, row, name)

    remaining = records()
    while some := list(islice(remaining, _BATCH_ARTICLES)):
        yield Batch.of("publications", file, some)


def _record(article: Any) -> dict[str, Any]:
    authors = article.get("authors") if isinstance(article, dict) else None
    names = [_text(author, "name") for author in authors] if isinstance(authors, list) else []
    doi = _text(article, "id") or _text(article, "identifiers", "doi")
    return {
        "id": doi,
        "doi": doi,
        "date": _text(article, "date"),
        "title": _text(article, "title", "value"),
        "venue": _text(article, "journal", "id"),
        "authors": [name for name in names if name] or None,
    }


def _text(value: Any, *keys: str) -> str | None:
    """Any key may be missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    # JSON can spell half of a surrogate pair, which is no text.
    return value.encode(errors="replace").decode() if isinstance(value, str) else None
