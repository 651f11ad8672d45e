"""OpenAlex works as JSON Lines: a snapshot, a part of one, or records saved from the API."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import json

from citedyn.errors import CitedynError
from citedyn.loaders.batches import Batch, with_columns
from citedyn.loaders.report import Report
from citedyn.loaders.tables.columns import Dialect, read_columns
from citedyn.loaders.tables.opening import find_files, first_line_has, line_blocks
from citedyn.progress import progress

SYSTEM = "science"

_NAMED = pa.struct({"display_name": pa.string()})
_WORK = pa.schema(
    {
        **dict.fromkeys(("id", "title", "publication_date", "updated_date"), pa.string()),
        "publication_year": pa.int64(),
        "referenced_works": pa.list_(pa.string()),
        "primary_location": pa.struct({"source": _NAMED}),
        "primary_topic": pa.struct({"field": _NAMED}),
        "concepts": pa.list_(pa.struct({"display_name": pa.string(), "level": pa.int64()})),
        "authorships": pa.list_(pa.struct({"author": _NAMED})),
    }
)
_PARSING = json.ParseOptions(explicit_schema=_WORK, unexpected_field_behavior="ignore")
_MERGES = {"alias": ["id"], "id": ["merge_into_id"]}
_PARTS_NAME = r"(?!manifest|.*\.csv\.).*\.(gz|bz2|xz|jsonl?|ndjson)$|part_\d+$"
_OTHER_ENTITIES = {
    *("authors", "concepts", "domains", "fields", "funders", "institutions"),
    *("publishers", "sources", "subfields", "topics", "venues"),
}


def recognises(files: Sequence[Path]) -> bool:
    """Records saved from the API may have any name, so the first file of JSON is looked into."""
    parts = (file for file in files if re.match(_PARTS_NAME, file.name, re.IGNORECASE))
    first = next((file for file in parts if _entity(file) not in _OTHER_ENTITIES), None)
    return first is not None and first_line_has(first, rb"^\W*\{.*openalex\.org/W")


def read(paths: Sequence[Path], report: Report) -> Iterator[Batch]:
    merges = _of_works(paths, r".*\.csv(\.gz)?$")
    parts = _of_works(paths, _PARTS_NAME)
    if not parts:
        raise CitedynError(
            f"There are no OpenAlex works in {', '.join(map(str, paths))}. "
            "Give the snapshot's folder, or files that end in .gz or .jsonl."
        )
    for path in merges:
        for rows in read_columns(path, report, _MERGES, Dialect()):
            rows = with_columns(rows, alias=_short(rows["alias"]), id=_short(rows["id"]))
            yield Batch("aliases", path, rows)
    with progress("Reading works", sum(path.stat().st_size for path in parts)) as advance:
        for path in parts:
            partition = re.fullmatch(r"updated_date=(.+)", path.parent.name)
            for first_line, block in line_blocks(path):
                numbered = enumerate(block.split(b"\n"), first_line)
                lines = [(row, text) for row, line in numbered if (text := line.strip())]
                if parsed := list(_parse(lines, path, report)):
                    works = pa.concat_tables(parsed).combine_chunks().to_batches()[0]
                    yield Batch(
                        "publications", path, _works(works, partition[1] if partition else "0")
                    )
                    yield Batch("citations", path, _references(works))
            advance(path.stat().st_size)


def _of_works(paths: Sequence[Path], pattern: str) -> list[Path]:
    found = find_files(paths, pattern)
    return [path for path in found if path in paths or _entity(path) not in _OTHER_ENTITIES]


def _entity(path: Path) -> str:
    """A snapshot also has folders of authors, sources and so on."""
    return (path.parent.parent if "=" in path.parent.name else path.parent).name


def _parse(lines: Sequence[tuple[int, bytes]], file: Path, report: Report) -> Iterator[pa.Table]:
    """Parse many lines at once, and halve them until a malformed one stands alone."""
    if all(text.startswith(b"{") for _, text in lines) and (works := _parse_whole(lines)):
        yield works.append_column("row", pa.array([row for row, _ in lines]))
    elif len(lines) == 1:
        report.note("malformed_rows", file, lines[0][0], lines[0][1][:200].decode(errors="replace"))
    elif lines:
        yield from _parse(lines[: len(lines) // 2], file, report)
        yield from _parse(lines[len(lines) // 2 :], file, report)


def _parse_whole(lines: Sequence[tuple[int, bytes]]) -> pa.Table | None:
    text = b"\n".join(text for _, text in lines)
    reading = json.ReadOptions(use_threads=False, block_size=len(text) + 1)
    try:
        works = json.read_json(pa.BufferReader(text), reading, _PARSING)
        works.validate(full=True)
    except pa.ArrowInvalid:
        return None
    return works if len(works) == len(lines) else None


def _works(works: pa.RecordBatch, partition: str) -> pa.Table:
    topic = pc.struct_field(works["primary_topic"], ["field", "display_name"])
    updated = pc.fill_null(works["updated_date"], partition)
    return pa.table(
        {
            "id": _short(works["id"]),
            "year": works["publication_year"],
            "date": works["publication_date"],
            "title": works["title"],
            "venue": pc.struct_field(works["primary_location"], ["source", "display_name"]),
            "field": pc.coalesce(topic, _top_concept(works["concepts"])),
            "authors": _authors(works["authorships"]),
            "version": pc.binary_join_element_wise(updated, partition, " "),
            "row": works["row"],
        }
    )


def _references(works: pa.RecordBatch) -> pa.Table:
    work = pc.list_parent_indices(works["referenced_works"])
    return pa.table(
        {
            "citing": _short(works["id"]).take(work),
            "cited": _short(works["referenced_works"].flatten()),
            "row": works["row"].take(work),
        }
    )


def _top_concept(concepts: pa.ListArray) -> pa.Array:
    """Older records have concepts, best first, where newer ones have a topic."""
    flat = concepts.flatten()
    broad = pc.fill_null(pc.equal(pc.struct_field(flat, "level"), 0), False)
    owners = pc.list_parent_indices(concepts).filter(broad)
    first = pc.index_in(pa.array(np.arange(len(concepts))), owners)
    return pc.struct_field(flat, "display_name").filter(broad).take(first)


def _authors(authorships: pa.ListArray) -> pa.Array:
    names = pc.struct_field(authorships.flatten(), ["author", "display_name"])
    owners = pc.list_parent_indices(authorships).filter(names.is_valid()).to_numpy()
    counts = np.bincount(owners, minlength=len(authorships))
    offsets = pa.array(np.concatenate([[0], np.cumsum(counts)]), pa.int32())
    return pa.ListArray.from_arrays(offsets, names.drop_null(), mask=pa.array(counts == 0))


def _short(ids: pa.Array) -> pa.Array:
    """`W123`, whether it is given so, as a URL or as a number."""
    ids = pc.replace_substring(ids, "https://openalex.org/", "")
    return pc.if_else(pc.ascii_is_decimal(ids), pc.binary_join_element_wise("W", ids, ""), ids)
