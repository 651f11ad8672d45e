"""The derived properties of a publication, gathered from the declarations of their methods."""

import shlex

from citedyn.errors import MissingStepError
from citedyn.platform.models import MODELS
from citedyn.platform.properties import Property
from citedyn.platform.stats.measures import MEASURES

EMBEDDING, PLACED = "ccm_embedding", "ccm_placed"
DEGREES = ("citations", "references")

VERSIONS = {name: method.version for name, method in MEASURES.items()}
VERSIONS |= {name: method.version for name, method in MODELS.items()}
PROPERTIES = {name: method.properties for name, method in MEASURES.items()}
PROPERTIES |= {name: method.properties for name, method in MODELS.items()}

DERIVED: dict[str, Property] = {p.name: p for declared in PROPERTIES.values() for p in declared}
METHOD_OF = {p.name: method for method, declared in PROPERTIES.items() for p in declared}
RANKED = tuple(name for name, declared in DERIVED.items() if declared.ranked)


def property_names(method: str) -> list[str]:
    return [declared.name for declared in PROPERTIES[method]]


def missing_step(name: str, corpus: str) -> MissingStepError:
    """The error for a derived property that is absent, unfinished or out of date."""
    method, quoted = METHOD_OF[name], shlex.quote(corpus)
    command = f"stats {quoted}" if method in MEASURES else f"fit {quoted} --model {method}"
    return MissingStepError(f"{corpus} has no finished {name}", f"citedyn {command}")
