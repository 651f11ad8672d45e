"""A Neo4j Bloom perspective for the corpora in the store.

No schema is published for the file. Its shape follows perspectives that Bloom 2 exported.
"""

import time
import uuid
from collections.abc import Sequence

import pyarrow as pa

from citedyn.errors import CitedynError
from citedyn.platform.analysis.schema import DERIVED, EMBEDDING, RANKED
from citedyn.platform.graph.queries import CypherQueries
from citedyn.platform.graph.stored_metadata import own_columns
from citedyn.platform.groups.kinds import NODES
from citedyn.platform.metadata import STANDARD
from citedyn.platform.staged import SYSTEM_LABELS
from citedyn.platform.stats.indicators import MEANS
from citedyn.platform.views.bloom.phrases import PHRASES, Json, action, phrase

BLOOM_VERSION = "2.2.0"
# In order of preference, when the user does not choose.
_USUAL_COLOURS = ("ccm_fitness", "beauty", *(name for name in RANKED if name.endswith("_fitness")))
_CATEGORY_COLOURS = {"science": "#57A7D8", "law": "#E0A458", "patents": "#6FBF9A"}
_GROUP_COLOURS = {
    "Author": "#C990C0",
    "Venue": "#8DCC93",
    "Institution": "#D9C8AE",
    "Topic": "#F16667",
}
_GROUP_TYPES = dict.fromkeys(("corpus", "id", "name"), pa.string())
_GROUP_TYPES |= dict.fromkeys(("publications", "citations", "h_index"), pa.int64())
_GROUP_TYPES |= dict.fromkeys(MEANS, pa.float64())
_LINK_COLOURS = {"CITES": "#A5ABB6", "HAS_SOURCE": "#C2410C"}
_LINK_COLOURS |= {node.relationship: _GROUP_COLOURS[node.label] for node in NODES.values()}
_LINK_PROPERTIES = {
    "HAS_SOURCE": {"origin": "string", "score": "number"},
    "WROTE": {"position": "bigint"},
}
_HIDDEN = (EMBEDDING, "ordinal")


def perspective(corpora: Sequence[CypherQueries], colour_by: str | None = None) -> Json:
    """Categories, styles, search phrases and scene actions, as Bloom imports them."""
    if colour_by is not None:
        _check_colour(corpora, colour_by)
    now = int(time.time() * 1000)
    dates = {"createdAt": now, "lastEditedAt": now}
    kinds = [
        _publications(
            system, [c for c in corpora if c.stored.record["system"] == system], colour_by
        )
        for system in SYSTEM_LABELS
    ]
    kinds += [_category(*kind, _GROUP_TYPES, ["name"], []) for kind in _GROUP_COLOURS.items()]
    categories: list[Json] = [
        kind | {"id": number, **dates} for number, kind in enumerate(kinds, 1)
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
        "templates": [phrase(name, now + number) for number, name in enumerate(PHRASES)],
        "sceneActions": [action(name, now) for name, text in PHRASES.items() if "$id" in text],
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


def _publications(system: str, corpora: Sequence[CypherQueries], colour_by: str | None) -> Json:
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
    captions = ["title", "year", "id"]  # many corpora have no titles
    return _category(SYSTEM_LABELS[system], _CATEGORY_COLOURS[system], types, captions, rules)


def _category(
    label: str, colour: str, types: dict[str, pa.DataType], captions: list[str], rules: list[Json]
) -> Json:
    return {
        "name": label,
        "labels": [label],
        "properties": [
            {"name": name, "exclude": name in _HIDDEN, "dataType": _data_type(kind)}
            for name, kind in types.items()
        ],
        "color": colour,
        "size": 1,
        "icon": "no-icon",
        "captionKeys": captions,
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
        "properties": _keys(name, _LINK_PROPERTIES.get(name, {})),
        "color": _LINK_COLOURS[name],
        "size": 1,
        # The caption keeps a predicted source apart from an annotated one.
        "captionKeys": ["origin" if name == "HAS_SOURCE" else "0_REL_TYPE_CAPTION_KEY"],
    }


def _metadata(corpora: Sequence[CypherQueries]) -> Json:
    counts = {
        "CITES": sum(corpus.check.citations for corpus in corpora),
        "HAS_SOURCE": sum(
            corpus.stored.rows("bloom/source_count")[0]["links"] for corpus in corpora
        ),
    }
    paths = [(label, link, label) for label in SYSTEM_LABELS.values() for link in counts]
    for node in NODES.values():
        links = (c.stored.of_kind(node.label).rows("bloom/group_links")[0][0] for c in corpora)
        counts[node.relationship] = sum(links)
        inward = [(label, node.relationship, node.label) for label in SYSTEM_LABELS.values()]
        paths += [path[::-1] if node.leads else path for path in inward]
    return {
        "pathSegments": [
            {"source": a, "relationshipType": link, "target": b} for a, link, b in paths
        ],
        "indexes": [
            {"label": label, "type": "native", "propertyKeys": ["corpus", "id"]}
            for label in ("Publication", *_GROUP_COLOURS)
        ],
        "stats": {"labels": {}, "relationshipTypes": counts},
    }
