"""A Neo4j Bloom perspective for the corpora in the store.

No schema is published for the file. Its shape follows perspectives that Bloom 2 exported.
"""

import re
import time
import uuid
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from citedyn.cypher import cypher
from citedyn.errors import CitedynError
from citedyn.platform.analysis.schema import DERIVED, EMBEDDING, RANKED
from citedyn.platform.graph.queries import CypherQueries
from citedyn.platform.graph.stored_metadata import own_columns
from citedyn.platform.metadata import STANDARD
from citedyn.platform.staged import SYSTEM_LABELS

Json = dict[str, Any]

BLOOM_VERSION = "2.2.0"
# In order of preference, when the user does not choose.
_USUAL_COLOURS = ("ccm_fitness", "beauty", *(name for name in RANKED if name.endswith("_fitness")))
# The file in cypher/bloom, and what the user types. The id is last, since it may hold spaces.
PHRASES = {
    "find": "Search $corpus for $words",
    "neighbourhood": "Neighbourhood in $corpus of $id",
    "sources": "Sources in $corpus of $id",
    "lineage": "Lineage in $corpus of $id",
    "inspired": "Inspired in $corpus by $id",
    "similar": "Similar in $corpus to $id",
    "beauties": "Sleeping beauties in $corpus",
}

_CATEGORY_COLOURS = {"science": "#57A7D8", "law": "#E0A458", "patents": "#6FBF9A"}
_LINK_COLOURS = {"CITES": "#A5ABB6", "HAS_SOURCE": "#C2410C"}
_LINK_PROPERTIES = {"CITES": {}, "HAS_SOURCE": {"origin": "string", "score": "number"}}
_HIDDEN = (EMBEDDING, "ordinal")
_ONE_PUBLICATION = "MATCH (p:Publication {corpus: $corpus, id: $id})"


def perspective(corpora: Sequence[CypherQueries], colour_by: str | None = None) -> Json:
    """Categories, styles, search phrases and scene actions, as Bloom imports them."""
    if colour_by is not None:
        _check_colour(corpora, colour_by)
    now = int(time.time() * 1000)
    dates = {"createdAt": now, "lastEditedAt": now}
    categories: list[Json] = [
        _category(system, [c for c in corpora if c.stored.record["system"] == system], colour_by)
        | {"id": number, **dates}
        for number, system in enumerate(SYSTEM_LABELS, 1)
    ]
    return {
        "name": "citedyn",
        "id": str(uuid.uuid4()),
        "categories": categories,
        "labels": {
            c["name"]: _keys(c["name"], {p["name"]: p["dataType"] for p in c["properties"]})
            for c in categories
        },
        "relationshipTypes": [_relationship_type(name) for name in _LINK_COLOURS],
        "palette": {"colors": list(_CATEGORY_COLOURS.values()), "currentIndex": 0},
        **dates,
        "templates": [_phrase(name, now + number) for number, name in enumerate(PHRASES)],
        "sceneActions": [_action(name, now) for name, text in PHRASES.items() if "$id" in text],
        "hiddenRelationshipTypes": [],
        "hiddenCategories": [],
        "hideUncategorisedData": True,
        "isAuto": False,
        "history": [],
        "parentPerspectiveId": None,
        "metadata": _metadata(corpora),
        "version": BLOOM_VERSION,
    }


def _check_colour(corpora: Sequence[CypherQueries], name: str) -> None:
    if name not in RANKED:
        raise CitedynError(f"Cannot colour by {name!r}. Choose from: {', '.join(RANKED)}.")
    if corpora and not any(name in corpus.results.finished for corpus in corpora):
        corpora[0].require(name)


def _category(system: str, corpora: Sequence[CypherQueries], colour_by: str | None) -> Json:
    finished = {name for corpus in corpora for name in corpus.results.finished}
    types = {field.name: field.type for field in STANDARD}
    types |= {"corpus": pa.string(), "ordinal": pa.int64()}
    for corpus in corpora:
        types |= own_columns(corpus.stored)
    types |= {name: derived.type for name, derived in DERIVED.items() if name in finished}
    colours = [name for name in ([colour_by] if colour_by else _USUAL_COLOURS) if name in finished]
    rules = [_range_rule(corpora, name, "Color") for name in colours[:1]]
    if "citations" in finished:
        rules.append(_range_rule(corpora, "citations", "Size"))
    return {
        "name": SYSTEM_LABELS[system],
        "labels": [SYSTEM_LABELS[system]],
        "properties": [
            {"name": name, "exclude": name in _HIDDEN, "dataType": _data_type(kind)}
            for name, kind in types.items()
        ],
        "color": _CATEGORY_COLOURS[system],
        "size": 1,
        "icon": "no-icon",
        "captionKeys": ["title", "year", "id"],  # many corpora have no titles
        "styleRules": rules,
    }


def _range_rule(corpora: Sequence[CypherQueries], name: str, aspect: str) -> Json:
    """Vary `aspect`, Size or Color, over the values that the corpora hold."""
    spans = [
        c.stored.rows("bloom/value_range", name=name)[0]
        for c in corpora
        if name in c.results.finished
    ]
    spans = [span for span in spans if span["low"] is not None]
    low = min((span["low"] for span in spans), default=0)
    high = max((span["high"] for span in spans), default=0)
    high = high if high > low else low + 1
    return {
        "id": f"rule:{uuid.uuid4()}",
        "type": "range",
        "basedOn": f"{name}_{_data_type(DERIVED[name].type)}",
        **{f"apply{kind}": kind == aspect for kind in ("Size", "Color", "Caption")},
        **dict.fromkeys(("minPoint", "minSizeValue", "minColorValue"), f"{low:.6g}"),
        **dict.fromkeys(("maxPoint", "maxSizeValue", "maxColorValue"), f"{high:.6g}"),
        "midColorValue": f"{(low + high) / 2:.6g}",
        "minSize": 0.5,
        "maxSize": 4,
        "minColor": "#DCE8F2",
        "midColor": "#F2B56B",
        "maxColor": "#C2410C",
        "captionKeys": [],
        "valuesMapper": [],
        "existingValues": [],
    }


def _data_type(kind: pa.DataType) -> str:
    if pa.types.is_list(kind):
        return "array"
    if pa.types.is_boolean(kind):
        return "boolean"
    if pa.types.is_integer(kind):
        return "bigint"
    return "number" if pa.types.is_floating(kind) else "string"


def _keys(owner: str, types: dict[str, str]) -> list[Json]:
    return [{"propertyKey": name, "type": owner, "dataType": kind} for name, kind in types.items()]


def _relationship_type(name: str) -> Json:
    return {
        "id": name,
        "name": name,
        "properties": _keys(name, _LINK_PROPERTIES[name]),
        "color": _LINK_COLOURS[name],
        "size": 1,
        # The caption keeps a predicted source apart from an annotated one.
        "captionKeys": ["origin" if name == "HAS_SOURCE" else "0_REL_TYPE_CAPTION_KEY"],
    }


def _phrase(name: str, created: int) -> Json:
    query = cypher(f"bloom/{name}")
    return {
        "name": query.splitlines()[0].removeprefix("// "),
        "id": f"tmpl:{created}",
        "createdAt": created,
        "text": PHRASES[name],
        "cypher": query,
        "isUpdateQuery": None,
        "params": [
            {
                "name": parameter,
                "dataType": "String",
                "collapsed": False,
                "suggestionLabel": None,
                "suggestionProp": None,
                "suggestionBoolean": False,
                "cypher": cypher("bloom/corpus_names") if parameter == "$corpus" else None,
            }
            for parameter in re.findall(r"\$\w+", PHRASES[name])
        ],
        "hasCypherErrors": False,
    }


def _action(name: str, created: int) -> Json:
    """A phrase's query, started from the selected nodes, so that no id has to be typed."""
    selected = cypher("bloom/selected").removesuffix("RETURN p\n").strip()
    query = cypher(f"bloom/{name}").replace(_ONE_PUBLICATION, selected)
    return {
        "name": PHRASES[name].split()[0],
        "id": str(uuid.uuid4()),
        "createdAt": created,
        "cypher": query.replace("$corpus", "p.corpus"),
        "isUpdateQuery": None,
        "categories": None,
        "relationshipTypes": None,
        "hasCypherErrors": False,
    }


def _metadata(corpora: Sequence[CypherQueries]) -> Json:
    counts = {
        "CITES": sum(corpus.check.citations for corpus in corpora),
        "HAS_SOURCE": sum(
            corpus.stored.rows("bloom/source_count")[0]["links"] for corpus in corpora
        ),
    }
    return {
        "pathSegments": [
            {"source": label, "relationshipType": link, "target": label}
            for label in SYSTEM_LABELS.values()
            for link in counts
        ],
        "indexes": [{"label": "Publication", "type": "native", "propertyKeys": ["corpus", "id"]}],
        "stats": {"labels": {}, "relationshipTypes": counts},
    }
