"""The library of named queries. Each file also runs as it is in Neo4j Browser.

A file selects a corpus's nodes with `(p:Publication {corpus: $corpus})`. citedyn runs it with the
corpus's own label in that place, which is faster and cannot match anyone else's nodes. Schema
commands take no parameters, so they name that label as `CorpusLabel`. Its outside works are
selected in the same way, by `OutsideWork` and `OutsideLabel`.
"""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
_MEMBER = re.compile(r":((?:Publication|OutsideWork|\|)+) \{corpus: \$corpus(?:\}|(, ))")


def outside_label(label: str) -> str:
    """Of a corpus's outside works, given that of its publications."""
    return label.replace("Corpus_", "Outside_")


@cache
def cypher(name: str, label: str | None = None) -> str:
    """The text of a query, such as `top` or `store/corpora`, bound to a corpus's label."""
    text = (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")
    if label is None:
        return text

    def bind(found: re.Match[str]) -> str:
        kinds = (
            found[1].replace("Publication", "CorpusLabel").replace("OutsideWork", "OutsideLabel")
        )
        return f":{kinds} {{" if found[2] else f":{kinds}"

    text = _MEMBER.sub(bind, text).replace("OutsideLabel", outside_label(label))
    # Later versions of the language deprecate id() and the vector procedures.
    return "CYPHER 5\n" + text.replace("CorpusLabel", label)
