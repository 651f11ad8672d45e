"""Which files hold OpenAlex works, and in which layout. The content decides, not the name."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from citedyn.loaders.downloads.walking import Download, contents
from citedyn.loaders.tables.columns import Dialect, is_parquet, read_header
from citedyn.loaders.tables.opening import (
    find_files,
)

Layout = Literal["lines", "document", "parquet", "csv", "bare csv", "merges", "deletions"]
WORK_LAYOUTS = ("lines", "document", "parquet", "csv")

_DATA_NAME = r"(?!manifest).*\.(gz|bz2|xz|zip|jsonl?|ndjson|csv|tsv|txt|parquet)$|part_\d+$"
_HEAD_BYTES = 1 << 18  # enough to reach the id of a work whose keys were sorted, abstract first
_OTHER_ENTITIES = {
    *("authors", "awards", "concepts", "domains", "fields", "funders", "institutions"),
    *("keywords", "publishers", "sources", "subfields", "topics", "venues"),
}
_JSON_START = rb"(\xef\xbb\xbf)?\s*[\[{]"
_JSON_WORK = rb'(?i)"id"\s*:\s*"(https?:\\?/\\?/openalex\.org\\?/)?W\d+"'
# An array, an indented object, or a page. The "results" in an abstract's index lists numbers.
_DOCUMENT = rb'^(\xef\xbb\xbf)?\s*(\[|\{\s*\n)|"results"\s*:\s*\[\s*[{\]]'
_CSV_WORK = rb"""(?m)(^|[,;\t])[ "]*(https://openalex\.org/)?W\d+[ "]*([,;\t]|\r?$)"""


class Found(NamedTuple):
    path: Path
    layout: Layout | None  # None for a file that is none of ours
    header: bytes = b""


def find_works(paths: Sequence[Path]) -> Iterator[Found]:
    """A file that was named, or lies in a snapshot, is read even if its start is damaged."""
    files = []
    for path in paths:
        files += _of_works(find_files([path], _DATA_NAME), path) if path.is_dir() else [path]
    for file in find_files(files, ""):
        for found in look_into(file):
            part = found.path
            is_due = part in paths or _is_partition(part)
            is_table = is_parquet(part) or {".csv", ".tsv"} & set(part.suffixes)
            yield Found(part, "lines") if is_due and not (found.layout or is_table) else found


def is_data(file: Path) -> bool:
    return re.match(_DATA_NAME, file.name, re.IGNORECASE) is not None


def look_into(file: Path) -> Iterator[Found]:
    """The file, or the members of a zip that may be about works."""
    if file.suffix.lower() != ".zip":
        yield _identify(Download.of(file))
        return
    wanted = set(_of_works([part.name for part in contents(file) if is_data(part.name)], file))
    yield from (_identify(part) for part in contents(file) if part.name in wanted)


def _of_works(files: Sequence[Path], root: Path) -> list[Path]:
    """A snapshot also has folders of authors, awards and so on, and holds the works thrice."""
    folders = {file: (file.parent.parent if _is_partition(file) else file.parent) for file in files}
    beside_works = {folder.parent for folder in folders.values() if folder.name == "works"}
    others = {
        folder
        for file, folder in folders.items()
        if (_is_partition(file) or folder.parent.name == "merged_ids")
        and folder.name != "works"
        and (folder.parent in beside_works or folder.name in _OTHER_ENTITIES)
    }
    files = [file for file in files if folders[file] not in others]
    files = [file for file in files if "legacy-data" not in file.parts[len(root.parts) :]] or files
    copies: dict[str, set[Path]] = {"parquet": set(), "jsonl": set()}
    for file in filter(_is_partition, files):
        copies.get(folders[file].parent.name, set()).add(file.parent)
    spare = min(copies["jsonl"], copies["parquet"], key=len)  # one may be partly downloaded
    return [file for file in files if file.parent not in spare]


def _is_partition(file: Path) -> bool:
    return file.parent.name.startswith("updated_date=")


def _identify(file: Download) -> Found:
    path = file.name
    if is_parquet(path) and file.is_member:  # which cannot be opened, as reading it will say
        return Found(path, "parquet" if _is_partition(path) else None)
    if is_parquet(path):
        columns = read_header(path, Dialect())
        return Found(path, "parquet" if {"id", "referenced_works"} <= set(columns) else None)
    head = file.start(_HEAD_BYTES)
    return Found(path, _layout(head), head.partition(b"\n")[0])


def _layout(head: bytes) -> Layout | None:
    if re.match(_JSON_START, head):
        # An id such as W1 could be anyone's.
        if not re.search(_JSON_WORK, head) or not re.search(rb"openalex|referenced_works", head):
            return None
        return "document" if re.search(_DOCUMENT, head) else "lines"
    header = head.partition(b"\n")[0].lower()
    if b"merge_into_id" in header:
        return "merges"
    if b"work_id" in header and b"deleted_date" in header:
        return "deletions"
    if not re.search(_CSV_WORK, head):
        return None
    if re.search(rb"referenced[_ -]?works\b", header):
        return "csv"
    return "bare csv" if re.search(rb"authorships\.|primary_location\.", header) else None
