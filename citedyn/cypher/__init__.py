"""The library of named queries. Each file also runs as it is in Neo4j Browser.

A file selects a corpus's nodes with `(p:Publication {corpus: $corpus})`. citedyn runs it with the
corpus's own label in that place, which is faster and cannot match anyone else's nodes. Schema
commands take no parameters, so they name that label as `CorpusLabel`. Its outside works are
selected in the same way, by `OutsideWork` and `OutsideLabel`. A query of groups is bound to the
label that one kind has in one corpus, and `$($label)` or `GroupLabel` is then that kind's.
"""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
_ALL = re.compile(r"MATCH \(p:(\w+)\)")
_MEMBER = re.compile(r":((?:Publication|OutsideWork|\|)+) \{corpus: \$corpus(?:\}|(, ))")


def outside_label(label: str) -> str:
    """Of a corpus's outside works, given that of its publications."""
    return label.replace("Corpus_", "Outside_")


def group_label(label: str, kind: str) -> str:
    """Of a corpus's groups of a kind such as Author, given that of its publications."""
    return label.replace("Corpus_", f"{kind}_")


def among(query: str) -> str:
    """A bound query that starts from all publications, made to start from the ids `$among`."""
    return _ALL.sub(r"UNWIND $among AS id MATCH (p:\1 {id: id})", query, count=1)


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
    text = text.replace(":$($label) {corpus: $corpus})", ":CorpusLabel)")
    text = re.sub(r"\$\(\$label\)|GroupLabel", label.partition("_")[0], text)
    # Later versions of the language deprecate id() and the vector procedures.
    return "CYPHER 5\n" + text.replace("CorpusLabel", label)
