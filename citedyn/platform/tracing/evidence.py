"""The sentence that best shows why a reference may be a source."""

from citedyn.platform.tracing.features.contexts import FLAGS, Context, read_contexts, read_flags
from citedyn.platform.tracing.tei.document import Document

# Only chooses among the sentences of one entry; no score depends on it.
_TELLING = {
    "lead_inspired": 3.0,
    "lead_builds": 2.0,
    "says_closest": 1.5,
    "says_own": 1.5,
    "says_this_work": 1.5,
    "lead_follows": 1.0,
    "lead_uses": 1.0,
    "says_inspiration": 1.0,
    "says_we": 1.0,
    "says_proposes": 0.5,
    "lead_lists": -0.5,
    "says_data": -1.0,
    "says_tool": -1.0,
    "says_detail": -0.5,
}


def supporting_sentences(document: Document) -> list[str | None]:
    """For each entry, its most telling sentence, the first on a tie; None if it has no mention."""
    return [
        " ".join(document.sentence(contexts[0].mention).split()) if contexts else None
        for contexts in telling_contexts(document)
    ]


def telling_contexts(document: Document) -> list[list[Context]]:
    """For each entry, its mentions, the most telling first."""

    def strength(context: Context) -> float:
        flags = zip(FLAGS, read_flags(context), strict=True)
        aside = document.paragraphs[context.mention.paragraph].place not in ("abstract", "body")
        cues = sum(_TELLING.get(name, 0) for name, present in flags if present)
        return cues + 1 / context.group + 1 / context.crowd - 3 * aside

    contexts: list[list[Context]] = [[] for _ in document.entries]
    for context in sorted(read_contexts(document), key=strength, reverse=True):
        contexts[context.mention.entry].append(context)
    return contexts
