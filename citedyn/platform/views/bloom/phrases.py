"""What a user types or clicks in Bloom, and the queries behind it."""

import re
import uuid
from typing import Any

from citedyn.cypher import cypher

Json = dict[str, Any]

# The file in cypher/bloom, and what the user types. The id is last, since it may hold spaces.
PHRASES = {
    "find": "Search $corpus for $words",
    "neighbourhood": "Neighbourhood in $corpus of $id",
    "sources": "Sources in $corpus of $id",
    "lineage": "Lineage in $corpus of $id",
    "inspired": "Inspired in $corpus by $id",
    "similar": "Similar in $corpus to $id",
    "beauties": "Sleeping beauties in $corpus",
    "works": "Works in $corpus of $name",
    "coauthors": "Coauthors in $corpus of $name",
    "topics": "Topics in $corpus",
}
_ONE_PUBLICATION = "MATCH (p:Publication {corpus: $corpus, id: $id})"


def phrase(name: str, created: int) -> Json:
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


def action(name: str, created: int) -> Json:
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
