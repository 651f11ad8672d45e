"""Leaving authors' citations of themselves out of a corpus."""

from dataclasses import replace

from citedyn.errors import CitedynError
from citedyn.platform.analysis.grouping import topic_column
from citedyn.platform.analysis.schema import VERSIONS
from citedyn.platform.corpus import Corpus
from citedyn.platform.groups.kinds import TOPIC, find_groups
from citedyn.platform.groups.self_citations import shares_a_group
from citedyn.platform.provenance import Provenance
from citedyn.platform.results import Result, Results


def without_self_citations(corpus: Corpus) -> Corpus:
    """References to outside works all stay, since those works' authors are not known."""
    authors = find_groups(corpus, "author")
    if len(authors) == 0:
        raise CitedynError(
            f"No authors are named in {corpus.title}, so self-citations cannot be told from "
            "others. Load it with a column of authors, or keep them."
        )
    kept = ~shares_a_group(authors, len(corpus), corpus.citing, corpus.cited)
    rest = replace(
        corpus,
        citing=corpus.citing[kept],
        cited=corpus.cited[kept],
        results=Results(),
        has_self_citations=False,
    )
    rest.remembered("author", lambda: authors)
    topics = Result("topics", Provenance(rest.fingerprint, {}, VERSIONS["topics"]), [TOPIC])
    rest.results.publish([topics], {TOPIC: topic_column(corpus)})
    return rest
