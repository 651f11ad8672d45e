"""Printing results: tables for people, JSON for programs, or a file."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Mapping
from pathlib import Path
from types import NoneType
from typing import TYPE_CHECKING, Any

from citedyn.files import write_table
from citedyn.platform.frames import to_frame
from citedyn.platform.printed_rows import PrintedRows
from citedyn.progress import notify
from citedyn.terminal import as_one_line, escaped

if TYPE_CHECKING:
    import pandas as pd

_LONGEST_LIST = 8
_MOST_TABLE_ROWS = 1000
_PIPE_WIDTH = 200


def emit(
    frame: pd.DataFrame, as_json: bool = False, out: Path | None = None, title: str | None = None
) -> None:
    """Give a table to the user in the form that the output flags ask for."""
    if out is not None:
        write_table(_as_frame(frame), out)
        notify(f"Wrote {len(frame):,} rows to {out}")
    if as_json:
        print_json(frame)
    elif out is None:
        print_table(frame, title)
    print_notes(frame)


def print_notes(frame: pd.DataFrame) -> None:
    for note in frame.attrs.get("notes", ()):
        notify(note)


def emit_record(record: Mapping[str, Any], as_json: bool = False, title: str | None = None) -> None:
    """Print one object: as JSON, or a line for each field that has a value."""
    from rich.table import Table

    if as_json:
        print_json(record)
        return
    table = Table(show_header=False, box=None)
    table.add_column(style="bold")
    table.add_column(overflow="fold")
    for name, value in plain(record).items():
        if value is not None:
            table.add_row(_cell(name), _cell(value, name))
    _print(table, title)


def print_json(value: Any) -> None:
    print(escaped(json.dumps(plain(value), ensure_ascii=False, default=str)))


def print_table(frame: pd.DataFrame, title: str | None = None) -> None:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    rows = plain(frame.head(_MOST_TABLE_ROWS))
    for name in map(str, frame.columns):
        kinds = {type(row[name]) for row in rows} - {NoneType}
        numeric, heading = bool(kinds) and kinds <= {int, float}, _cell(name)
        if numeric and sys.stdout.isatty():
            heading.plain = heading.plain.replace("_", "\n")  # leaves the width to titles
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(_cell(value, name) for name, value in row.items()))
    _print(table, title)
    if frame.empty:
        notify("No rows.")
    elif len(frame) > _MOST_TABLE_ROWS:
        notify(f"Showing {_MOST_TABLE_ROWS:,} of {len(frame):,} rows; --out or --json gives all.")


def plain(value: Any) -> Any:
    """The same value in JSON's types: a table is a list of rows, and NaN is null."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(name): plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, PrintedRows):
        return plain(value.records())
    if hasattr(value, "columns"):
        return plain(value.astype(object).where(value.notna(), None).to_dict("records"))
    return plain(value.tolist()) if hasattr(value, "tolist") else value


def _as_frame(table: pd.DataFrame | PrintedRows) -> pd.DataFrame:
    if isinstance(table, PrintedRows):
        return to_frame(table.columns, [[*row.values()] for row in table.records()])
    return table


def _print(table: Any, title: str | None) -> None:
    from rich.console import Console

    console = Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH)
    if title:
        if title.startswith("\n"):
            console.line()
        console.print(_cell(title.removeprefix("\n")), style="bold")
    console.print(table)


def _cell(value: Any, name: str = "") -> Any:
    from rich.text import Text

    return Text(as_one_line(_describe(value, name)))


def _describe(value: Any, name: str) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 0.1 else f"{value:.3f}".rstrip("0").rstrip(".")
    if isinstance(value, list):
        shown = ", ".join(_describe(item, name) for item in value[:_LONGEST_LIST])
        return f"{shown}, ... ({len(value)} in all)" if len(value) > _LONGEST_LIST else shown
    if isinstance(value, dict):
        return ", ".join(f"{key} {_describe(item, key)}" for key, item in value.items())
    return str(value)
