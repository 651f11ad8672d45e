"""Reading a release of PST-Bench, from its folders or archives, without unpacking anything."""

import json
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from citedyn.errors import CitedynError
from citedyn.files import PathLike, local_path
from citedyn.platform.tracing.tei.document import Document
from citedyn.platform.tracing.tei.parsing import MOST_BYTES, parse_tei

MOST_JSON_BYTES = 200_000_000
_PAPERS, _RULES, _EXAMPLE = "paper_source_trace_", "paper_source_gen_by_rule", "submission_example_"

Filter = Callable[[PurePath], bool]


@dataclass
class Record:
    """What the release says of a paper. Its `notes` give the answer away, and are never read.

    sources: the annotated ref-sources; empty for a paper of the validation or test split.
    """

    id: str
    title: str
    year: int | None = None
    venue: str = ""
    topic: str = ""
    authors: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    sources: list["Record"] = field(default_factory=list)


class Release:
    """The JSON files of a release, and its TEI files on demand.

    splits: the papers of `train`, `valid` and `test`.
    rule_sources: for each rule-labelled paper, the titles of its sources by entry number.
    examples: for each split, the length of each paper's vector in the example submission.
    malformed, unreadable: a message for each record, and each TEI file, that was left out.
    """

    def __init__(self, paths: Iterable[PathLike]) -> None:
        self.paths = [local_path(path) for path in paths]
        self.splits: dict[str, list[Record]] = {}
        self.rule_sources: dict[str, dict[int, str]] = {}
        self.examples: dict[str, dict[str, int]] = {}
        self.malformed: list[str] = []
        self.unreadable: list[str] = []
        for path, content in self._files(_is_release_json, MOST_JSON_BYTES):
            self._read_json(path, content)
        if not self.splits:
            raise CitedynError(
                f"There is no {_PAPERS}*.json with papers in {', '.join(map(str, self.paths))}. "
                "Give the folder or archive of PST-Bench (github.com/THUDM/paper-source-trace)."
            )

    @property
    def papers(self) -> list[Record]:
        return [paper for split in sorted(self.splits) for paper in self.splits[split]]

    def documents(self, ids: Collection[str], with_text: bool = True) -> Iterator[Document]:
        """The readable TEI files of these papers, once each, in the order of storage."""
        wanted = set(ids)

        def is_wanted(path: PurePath) -> bool:
            return path.suffix == ".xml" and path.stem in wanted

        for path, content in self._files(is_wanted, MOST_BYTES):
            wanted.remove(path.stem)
            try:
                yield parse_tei(content, path, with_text)
            except CitedynError as error:
                self.unreadable.append(str(error))
        self.unreadable += [f"paper-xml/{name}.xml is missing." for name in sorted(wanted)]

    def _files(self, keep: Filter, limit: int) -> Iterator[tuple[PurePath, bytes]]:
        """Each file is read to one byte past the limit, which shows that it is too large."""
        for path in self.paths:
            try:
                yield from _members(path, keep, limit + 1)
            except (EOFError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error):
                raise CitedynError(
                    f"{path} is not a complete zip or tar archive. Download it again."
                ) from None

    def _read_json(self, path: PurePath, content: bytes) -> None:
        try:
            if len(content) > MOST_JSON_BYTES:
                raise ValueError(f"it is above the limit of {MOST_JSON_BYTES:,} bytes")
            value = json.loads(content)
            if path.name.startswith(_RULES):
                for paper, titles in value.items():
                    self.rule_sources[paper] = {int(n): _text(text) for n, text in titles.items()}
            elif path.name.startswith(_EXAMPLE):
                lengths = {paper: len(scores) for paper, scores in value.items()}
                self.examples[path.stem.removeprefix(_EXAMPLE)] = lengths
            else:
                self._read_papers(path, value)
        except (AttributeError, RecursionError, TypeError, ValueError) as error:
            raise CitedynError(
                f"{path} is not the JSON of PST-Bench ({error}). Download it again."
            ) from error

    def _read_papers(self, path: PurePath, rows: list[Any]) -> None:
        split = path.stem.removeprefix(_PAPERS).partition("_")[0]
        for number, row in enumerate(rows, 1):
            try:
                paper = _record(row)
                if not paper.id:
                    raise ValueError
            except (AttributeError, TypeError, ValueError):
                self.malformed.append(f"record {number} of {path}")
            else:
                self.splits.setdefault(split, []).append(paper)


def _text(value: Any) -> str:
    """A missing value can be null, absent or a bare NaN."""
    return value.strip() if isinstance(value, str) else ""


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _record(row: dict[str, Any]) -> Record:
    year = str(row.get("year")).removesuffix(".0")
    names = (
        _text(one.get("name") if isinstance(one, dict) else one)
        for one in _list(row.get("authors"))
    )
    return Record(
        _text(row.get("_id")),
        _text(row.get("title")),
        int(year) if len(year) == 4 and year.isdecimal() else None,
        _text(row.get("venue")),
        _text(row.get("field")),
        [name for name in names if name],
        [name for name in map(_text, _list(row.get("references"))) if name],
        [_record(source) for source in _list(row.get("refs_trace"))],
    )


def _is_release_json(path: PurePath) -> bool:
    return path.suffix == ".json" and path.name.startswith((_PAPERS, _RULES, _EXAMPLE))


def _members(path: Path, keep: Filter, size: int) -> Iterator[tuple[PurePath, bytes]]:
    if not path.exists():
        raise CitedynError(f"There is no file or folder {path}. Check the path.")
    if path.is_dir() or path.suffix in (".json", ".xml"):
        for member in filter(keep, sorted(path.rglob("*")) if path.is_dir() else [path]):
            with member.open("rb") as file:
                yield member, file.read(size)
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as zipped:
            for name in zipped.namelist():
                if keep(PurePath(name)):
                    with zipped.open(name) as stream:
                        yield PurePath(name), stream.read(size)
    else:
        with tarfile.open(path) as tarred:
            for info in tarred:
                if (
                    info.isfile()
                    and keep(PurePath(info.name))
                    and (part := tarred.extractfile(info))
                ):
                    yield PurePath(info.name), part.read(size)
