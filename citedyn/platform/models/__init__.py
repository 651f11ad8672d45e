"""Citation models. Each is imported on use, since torch takes seconds to load."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from citedyn.errors import CitedynError

if TYPE_CHECKING:
    from citedyn.platform.models.base import Model

_CLASS_NAMES = {"ccm": "CCM", "ltcm": "LTCM", "hawkes": "Hawkes", "pam": "PAM"}
MODEL_NAMES = tuple(_CLASS_NAMES)


def model_class(name: str) -> type[Model]:
    if name not in _CLASS_NAMES:
        raise CitedynError(f"There is no model {name!r}. Choose from {', '.join(MODEL_NAMES)}.")
    model: type[Model] = getattr(import_module(f"{__name__}.{name}"), _CLASS_NAMES[name])
    return model
