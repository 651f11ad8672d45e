"""Control characters in a title or a file's name could drive the terminal, so none is printed."""

import re

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def as_one_line(text: str) -> str:
    """With a space for each control character."""
    return _CONTROL.sub(" ", text)


def escaped(text: str) -> str:
    """With each control character but the line break spelt out, as JSON spells it."""
    return _CONTROL.sub(lambda found: "\n" if found[0] == "\n" else f"\\u{ord(found[0]):04x}", text)
