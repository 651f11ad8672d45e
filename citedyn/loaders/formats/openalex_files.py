"""Which files hold OpenAlex works, and in which layout. The content decides, not the name."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from citedyn.loaders.tables.columns import Dialect, is_parquet, read_header
from citedyn.loaders.tables.opening import (
    explaining_read_errors,
    find_files,
    members,
    open_bytes,
    open_member,
)

Layout = Literal["lines", "document", "parquet", "csv", "bare csv", "merges", "deletions", "zip"]
WORK_LAYOUTS = ("lines", "document", "parquet", "csv", "zip")

DATA_NAME = r"(?!manifest).*\.(gz|bz2|xz|zip|jsonl?|ndjson|csv|tsv|txt|parquet)$|part_\d+$"
_HEAD_BYTES = 1 << 18  # enough to reach the id of a work whose keys were sorted, abstract first
_MOST_MEMBERS_TRIED = 20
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


def candidates(path: Path) -> list[Path]:
    """A file itself, or those under a folder that may be about works."""
    return _without_other_parts(find_files([path], DATA_NAME), path) if path.is_dir() else [path]


def _without_other_parts(files: Sequence[Path], root: Path) -> list[Path]:
    """A snapshot also has folders of authors, awards and so on, and holds the works thrice."""
    folders = {file: (file.parent.parent if is_partition(file) else file.parent) for file in files}
    others = {
        folder
        for file, folder in folders.items()
        if (is_partition(file) or folder.parent.name == "merged_ids") and _is_of_others(folder)
    }
    files = [file for file in files if folders[file] not in others]
    files = [file for file in files if "legacy-data" not in file.parts[len(root.parts) :]] or files
    copies: dict[str, set[Path]] = {"parquet": set(), "jsonl": set()}
    for file in filter(is_partition, files):
        copies.get(folders[file].parent.name, set()).add(file.parent)
    spare = min(copies["jsonl"], copies["parquet"], key=len)  # one may be partly downloaded
    return [file for file in files if file.parent not in spare]


def _is_of_others(folder: Path) -> bool:
    is_beside_works = folder.name != "works" and (folder.parent / "works").is_dir()
    return is_beside_works or folder.name in _OTHER_ENTITIES


def is_partition(file: Path) -> bool:
    return file.parent.name.startswith("updated_date=")


def look_into(path: Path) -> Found:
    if is_parquet(path):
        columns = read_header(path, Dialect())
        return Found(path, "parquet" if {"id", "referenced_works"} <= set(columns) else None)
    if path.suffix.lower() == ".zip":
        return Found(path, "zip" if _zip_has_works(path) else None)
    with open_bytes(path) as stream:
        head = stream.read(_HEAD_BYTES)
    return Found(path, _layout(head), head.partition(b"\n")[0])


def _zip_has_works(path: Path) -> bool:
    with explaining_read_errors(path), zipfile.ZipFile(path) as archive:
        names = [name for name in members(archive) if re.match(DATA_NAME, Path(name).name, re.I)]
        if any("works/updated_date=" in name for name in names):
            return True
        for name in names[:_MOST_MEMBERS_TRIED]:
            with open_member(archive, name, path) as member:
                if _layout(member.read(_HEAD_BYTES)) in WORK_LAYOUTS:
                    return True
    return False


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
