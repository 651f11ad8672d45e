"""The derived properties of a publication, gathered from the declarations of their methods."""

import shlex
from collections.abc import Callable, Iterable
from dataclasses import replace

from citedyn.errors import MissingStepError
from citedyn.platform.columns import STANDARD_COLUMNS
from citedyn.platform.groups.kinds import KINDS, NODES, VERSION
from citedyn.platform.models import MODELS
from citedyn.platform.properties import Property
from citedyn.platform.results import COMPLETE, OUTDATED, WRITING, Result
from citedyn.platform.stats.measures import MEASURES

EMBEDDING, PLACED = "ccm_embedding", "ccm_placed"
DEGREES = ("citations", "references")
# The results that are the nodes of a kind of group.
NODE_METHODS = {kind: f"{kind} nodes" for kind in NODES}

VERSIONS = {name: method.version for name, method in MEASURES.items()}
VERSIONS |= {name: method.version for name, method in MODELS.items()}
VERSIONS |= dict.fromkeys(NODE_METHODS.values(), VERSION)
# The columns that a method's values rest on, beside ids, years and citations.
COLUMNS = {name: method.columns for name, method in MEASURES.items()}
COLUMNS |= {
    method: [*(KINDS[kind].columns if kind in KINDS else ()), "field"]
    for kind, method in NODE_METHODS.items()
}
# Those that the default forecast rests on.
FORECAST_TEXTS = ("title", "keywords")
FORECAST_COLUMNS = (*KINDS["author"].columns, *KINDS["venue"].columns, *FORECAST_TEXTS, "date")
PROPERTIES = {name: method.properties for name, method in MEASURES.items()}
PROPERTIES |= {name: method.properties for name, method in MODELS.items()}

DERIVED: dict[str, Property] = {p.name: p for declared in PROPERTIES.values() for p in declared}
METHOD_OF = {p.name: method for method, declared in PROPERTIES.items() for p in declared}
OUR_PROPERTIES = (*STANDARD_COLUMNS, "corpus", "ordinal", *DERIVED)
RANKED = tuple(name for name, declared in DERIVED.items() if declared.ranked)


def property_names(method: str) -> list[str]:
    return [declared.name for declared in PROPERTIES[method]]


def columns_behind(results: Iterable[Result]) -> set[str]:
    return {name for result in results for name in COLUMNS.get(result.method, ())}


def judged(result: Result, fingerprint: Callable[..., str]) -> Result:
    """In the state that it has now. `fingerprint` gives the corpus's, with any columns."""
    if result.state == WRITING:
        return result
    inputs = fingerprint(*COLUMNS.get(result.method, ()))
    holds = result.provenance.holds(inputs, VERSIONS.get(result.method, 0))
    return replace(result, state=COMPLETE if holds else OUTDATED)


def missing_step(name: str, corpus: str) -> MissingStepError:
    """The error for a derived property that is absent, unfinished or out of date."""
    method, quoted = METHOD_OF[name], shlex.quote(corpus)
    command = f"stats {quoted}" if method in MEASURES else f"fit {quoted} --model {method}"
    return MissingStepError(f"{corpus} has no finished {name}", f"citedyn {command}")
