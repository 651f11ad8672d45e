"""Citation models. Each is imported on use, since torch takes seconds to load."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from citedyn.errors import CitedynError
from citedyn.memory import importing
from citedyn.platform.properties import Property

if TYPE_CHECKING:
    from citedyn.platform.models.base import Model


class Declaration(NamedTuple):
    """What is known of a model without importing it.

    version: raise it when its fitted values change, and saved fits count as out of date.
    """

    class_name: str
    version: int
    properties: Sequence[Property] = ()


def _fitness(model: str, meaning: str, heading: str) -> Property:
    return Property(f"{model}_fitness", float, meaning, f"{heading} fitness")


MODELS = {
    "ccm": Declaration(
        "CCM",
        1,
        [
            _fitness("ccm", "Eta, of which only ratios matter; 1 is usual", "CCM"),
            Property("ccm_placed", bool, "Whether a link told the fit where it lies", ranked=False),
            Property("ccm_embedding", list, "Its place, a unit vector", ranked=False),
        ],
    ),
    "ltcm": Declaration(
        "LTCM",
        1,
        [
            _fitness("ltcm", "Lambda, its relative fitness", "LTCM"),
            Property("ltcm_mu", float, "The immediacy of its aging", "LTCM mu"),
            Property("ltcm_sigma", float, "The longevity of its aging", "LTCM sigma"),
        ],
    ),
    "hawkes": Declaration("Hawkes", 3, [_fitness("hawkes", "Eta; 1 is average", "Hawkes")]),
    "pam": Declaration("PAM", 1),
}


def model_class(name: str) -> type[Model]:
    if name not in MODELS:
        raise CitedynError(f"There is no model {name!r}. Choose from {', '.join(MODELS)}.")
    with importing():
        model: type[Model] = getattr(import_module(f"{__name__}.{name}"), MODELS[name].class_name)
    return model


def new_model(name: str, **settings: Any) -> Model:
    """An unfitted model; a setting that it lacks is an error."""
    kind = model_class(name)
    known = [setting.name for setting in fields(kind) if setting.init]
    if unknown := [setting for setting in settings if setting not in known]:
        raise CitedynError(
            f"The {name} model has no setting {unknown[0]!r}. It has: {', '.join(known)}."
        )
    return kind(**settings)
