"""Rewrite docs/commands.md from the commands' own help. A test checks that it is current."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

import citedyn
from citedyn.cli.main import app

REFERENCE = Path(__file__).parents[1] / "docs" / "commands.md"
HEADER = """\
# Commands

Generated from `--help` by `scripts/write_reference.py`.

`--json` prints one JSON value, which for a table is a list of row objects. `--out` writes CSV or
Parquet, by the file's extension. Progress and notices go to stderr.
"""


def render() -> str:
    sections = [HEADER, *_commands(typer.main.get_command(app), "citedyn"), *_functions()]
    return "\n".join(sections)


def _commands(command: Any, path: str) -> Iterator[str]:
    if children := getattr(command, "commands", None):
        for name, child in children.items():
            yield from _commands(child, f"{path} {name}")
        return
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    usage = " ".join([path, *(_argument(p) for p in arguments)])
    yield f"## `{usage}`\n\n{inspect.cleandoc(command.help)}\n"
    rows = [_row(p) for p in command.params if p.help and not p.hidden]
    if rows:
        yield "\n".join(["| | Meaning | Default |", "|---|---|---|", *rows, ""])


def _argument(parameter: Any) -> str:
    name = (parameter.metavar or parameter.name).upper().strip("[].")
    name += "..." if parameter.nargs == -1 else ""
    return name if parameter.required else f"[{name}]"


def _row(parameter: Any) -> str:
    is_option = parameter.param_type_name == "option"
    names = parameter.opts + parameter.secondary_opts if is_option else [_argument(parameter)]
    unset = parameter.default is None or parameter.default is False
    default = "required" if parameter.required else "" if unset else parameter.default
    meaning = parameter.help.replace("|", "\\|")
    return f"| `{' / '.join(names)}` | {meaning} | {default} |"


def _functions() -> Iterator[str]:
    yield (
        "# Python API\n\nEach command is a function of `citedyn`, with its options as keyword "
        "arguments; `help()` gives\nthe details. Tables are DataFrames, single records are dicts, "
        "and faults raise `CitedynError`.\n"
    )
    public = {name: getattr(citedyn, name) for name in citedyn.__all__}
    for heading, is_kind in (("Function", inspect.isfunction), ("Class", inspect.isclass)):
        rows = [
            f"| `{name}` | {' '.join(member.__doc__.split(chr(10) * 2)[0].split())} |"
            for name, member in public.items()
            if is_kind(member)
        ]
        yield "\n".join([f"| {heading} | Summary |", "|---|---|", *rows, ""])


if __name__ == "__main__":
    REFERENCE.write_text(render(), encoding="utf-8")
