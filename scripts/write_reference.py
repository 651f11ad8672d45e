"""Rewrite docs/commands.md from the help and the docstrings. A test checks that it is current."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

import citedyn
from citedyn.cli.main import app

REFERENCE = Path(__file__).parents[1] / "docs" / "commands.md"
HEADER = """\
# Commands

Generated from `--help` and the docstrings by `scripts/write_reference.py`. The
[Python API](#python-api) follows the commands, and explains the columns of each result.

`--json` prints one JSON value, which for a table is a list of row objects. `--out` writes CSV or
Parquet, by the file's extension. Progress and notices go to stderr.
"""
API_HEADER = """\
# Python API

Each command is a function of `citedyn`, with its options as keyword arguments. Tables are
DataFrames, whose `attrs["notes"]` say which fit they came from. Single records are dicts.
"""
# Its other methods serve the analyses.
CORPUS_METHODS = ("assign", "to_networkx", "with_thesaurus", "without_self_citations")


def render() -> str:
    sections = [HEADER, *_commands(typer.main.get_command(app), "citedyn"), *_python_api()]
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


def _python_api() -> Iterator[str]:
    yield API_HEADER
    public = {name: getattr(citedyn, name) for name in citedyn.__all__}
    for name, member in public.items():
        if inspect.isfunction(member):
            yield f"## `citedyn.{name}`\n\n`{_call(name, member)}`\n\n{_described(member)}\n"
    for name, member in public.items():
        if inspect.isclass(member):
            yield f"## class `citedyn.{name}`\n\n{_described(member)}\n"
            yield from _methods(member)


def _methods(kind: type) -> Iterator[str]:
    for name, member in vars(kind).items():
        is_public = name in CORPUS_METHODS if kind is citedyn.Corpus else name[0] != "_"
        if is_public and inspect.isfunction(member) and member.__doc__:
            yield f"### `{kind.__name__}.{_call(name, member)}`\n\n{_described(member)}\n"


def _call(name: str, function: Any) -> str:
    """The signature without its annotations."""
    parameters = inspect.signature(function).parameters.values()
    plain = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return f"{name}{inspect.Signature(plain)}"


def _described(member: Any) -> str:
    """A docstring as Markdown, in which its indented sections would be code."""
    text = re.sub(r"^    (\w+(?:, \w+)*): ", r"- `\1`: ", inspect.getdoc(member) or "", flags=re.M)
    return re.sub(r"^(Args|Returns):$", r"**\1**\n", re.sub("(?m)^    ", "", text), flags=re.M)


if __name__ == "__main__":
    REFERENCE.write_text(render(), encoding="utf-8")
