"""Rankers of references. Each is imported on use, since some need torch."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from citedyn.errors import CitedynError

if TYPE_CHECKING:
    from citedyn.platform.tracing.rankers.base import Ranker

_CLASSES = {
    "default": ("stacked", "Stacked"),
    "mentions": ("statistical", "MentionCount"),
    "rule": ("statistical", "SignalWords"),
    "forest": ("statistical", "Forest"),
    "line": ("embedding", "Line"),
    "prone": ("embedding", "ProNE"),
    "netsmf": ("embedding", "NetSMF"),
    "ccm": ("embedding", "CommunityModel"),
    "encoder": ("encoder", "Encoder"),
}
RANKER_NAMES = tuple(_CLASSES)
LLM = "llm"


def ranker_class(name: str) -> type[Ranker]:
    if name == LLM:
        raise CitedynError("A language model is not trained or saved. Give trace --ranker llm.")
    if name not in _CLASSES:
        choices = ", ".join([*_CLASSES, LLM])
        raise CitedynError(f"There is no ranker {name!r}. Choose from {choices}.")
    module, class_name = _CLASSES[name]
    ranker: type[Ranker] = getattr(import_module(f"{__name__}.{module}"), class_name)
    return ranker


def check_settings(rankers: list[str], settings: dict[str, Any]) -> None:
    known = {"device"}.union(*(ranker_class(name)().settings for name in rankers))
    for name in (name for name, value in settings.items() if value is not None):
        if name not in known:
            raise CitedynError(
                f"--{name.replace('_', '-')} is no setting of {', '.join(rankers)}. "
                "Leave it out, or choose another --ranker, such as encoder."
            )


def new_ranker(name: str, settings: dict[str, Any]) -> Ranker:
    known = {"device", *ranker_class(name)().settings}
    own = {key: value for key, value in settings.items() if key in known and value is not None}
    return ranker_class(name)(**own)
