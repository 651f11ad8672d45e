"""The load report: how often each kind of imperfection occurred, and where."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import CitedynError
from citedyn.loaders.naming import distinct_names

MOST_EXAMPLES = 3
_LONGEST_EXAMPLE = 100
_ALWAYS_COUNTED = (
    "duplicate_publications",
    "undated_publications",
    "duplicate_citations",
    "self_citations",
    "citations_with_unknown_ids",
    "citations_to_later_year",
    "malformed_rows",
)

Example = tuple[Path, int | None, object]  # file, row, value


class Report:
    """Counts by name. A format adds counts of its own by using a new name."""

    def __init__(self) -> None:
        self.counts: dict[str, int] = dict.fromkeys(_ALWAYS_COUNTED, 0)
        self.files: dict[Path, int] = {}  # every file that was met, numbered in that order
        self._examples: dict[str, list[Example]] = {}
        self.after_success: list[Callable[[], None]] = []  # such as deleting what was fetched
        # Plain JSON values, shown as they are.
        self.facts: dict[str, Any] = {
            "own_columns": {},
            "renamed_columns": {},
            "ignored_columns": [],
        }

    def number(self, file: Path) -> int:
        return self.files.setdefault(file, len(self.files))

    @property
    def examples(self) -> dict[str, list[dict[str, Any]]]:
        """By count. A file is named with as much of its path as tells it from the others."""
        names = distinct_names(self.files)
        return {
            count: [{"file": names[file], "row": row, "value": text} for file, row, text in found]
            for count, found in self._examples.items()
        }

    def add(self, name: str, count: int, examples: Iterable[Example] = ()) -> None:
        if not count:
            return
        self.counts[name] = self.counts.get(name, 0) + int(count)
        for file, row, value in examples:
            self.number(file)
            known = self._examples.setdefault(name, [])
            if len(known) == MOST_EXAMPLES:
                break
            known.append((file, row, str(value)[:_LONGEST_EXAMPLE]))

    def note(self, name: str, file: Path, row: int | None, value: object) -> None:
        """Count one occurrence."""
        self.add(name, 1, [(file, row, value)])

    def ignore(self, columns: Iterable[str]) -> None:
        """Name columns that are not kept."""
        self.facts["ignored_columns"] = list(
            dict.fromkeys([*self.facts["ignored_columns"], *columns])
        )

    def leave_out(
        self, name: str, file: Path, rows: pa.Table, unwanted: pa.ChunkedArray, *shown: str
    ) -> pa.Table:
        """Count the unwanted rows, quoting the `shown` columns, and return the others."""
        unwanted = pc.fill_null(unwanted, False)
        if not pc.any(unwanted).as_py():
            return rows
        found = rows.select(["row", *shown]).filter(unwanted)
        examples = [
            (file, row["row"], ", ".join(str(row[column] or "") for column in shown))
            for row in found.slice(0, MOST_EXAMPLES).to_pylist()
        ]
        self.add(name, len(found), examples)
        return rows.filter(pc.invert(unwanted))

    def first(self, name: str) -> str:
        """The first example of a count, as a sentence for a message; empty if there is none."""
        for example in self.examples.get(name, []):
            return " The first is {file}, row {row}: {value!r}.".format(**example)
        return ""

    def as_dict(self) -> dict[str, Any]:
        return {**self.facts, "counts": self.counts, "examples": self.examples}


class RefusedLoadError(CitedynError):
    """The files were read, but what they hold cannot be right. `report` is the load report."""

    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message)
        self.report = report.as_dict()
