"""Errors that a user can act on, and caveats on a result."""

import re
import shlex
from pathlib import Path

from citedyn.terminal import escaped

# A flag, unless it is part of a command to run, of code or of quoted text.
_FLAG = re.compile(r"(: citedyn .*|`[^`]*`|(?<!\w)'[^']*')|(?<![\w/-])--([a-z][a-z0-9-]*)")


class _Message(Exception):
    """Messages are written with flags. Outside the command line, those become argument names."""

    on_command_line = False

    def __str__(self) -> str:
        text = escaped(super().__str__())
        if _Message.on_command_line:
            return text
        return _FLAG.sub(lambda found: found[1] or f"`{found[2].replace('-', '_')}`", text)


def name_flags(on_command_line: bool) -> None:
    _Message.on_command_line = on_command_line


class CitedynError(_Message):
    """A fault in the input or the environment. The message names the cause and the remedy."""


class CitedynWarning(_Message, UserWarning):
    """Something to know about a result."""


class NotFoundError(CitedynError):
    """A corpus or publication that the store does not hold."""


class DamagedFileError(CitedynError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged.")


class MissingStepError(CitedynError):
    """A result that needs another command to be run first."""

    def __init__(self, what: str, command: str) -> None:
        super().__init__(f"{what}. Run: {command}")
        self.command = command


def unknown_id(corpus: str | None, id_: str) -> NotFoundError:
    search = f"citedyn search {shlex.quote(corpus)} TEXT" if corpus else "citedyn.search"
    return NotFoundError(
        f"{corpus or 'The corpus'} has no publication with the id {id_!r}. Find ids with: {search}"
    )
