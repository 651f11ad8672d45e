"""Authors, venues, institutions, countries, topics, and the groups of any column."""

from typing import Any

import pandas as pd

from citedyn.api.access import CorpusOrName, corpus_of, listed_in, queries_of, stored_name
from citedyn.arguments import Names, as_names
from citedyn.platform.analysis.correcting import Thesaurus, as_thesaurus, unused_labels
from citedyn.platform.analysis.group_tables import (
    USUAL_COUNTING,
    Counting,
    Ranking,
    group_table,
    group_works,
    profile,
    unknown_group,
)
from citedyn.platform.conditions import Where
from citedyn.platform.groups.kinds import unshadowed


def groups(
    corpus: CorpusOrName,
    by: str = "author",
    *,
    sort: str = "citations",
    min_publications: int | None = None,
    fractional: bool = False,
    self_citations: bool = True,
    source_citations: bool = False,
    thesaurus: Thesaurus | None = None,
    where: Where = None,
    exclude: Names = None,
    limit: int | None = None,
) -> pd.DataFrame:
    """A row for each author, venue, institution, country, keyword, topic, or value of a column.

    Rows have `id`, `name`, `publications`, `citations`, `h_index`, the mean of
    `normalised_citations`, `top10_share`, and the ends of the last two's 95% intervals.

    Args:
        sort: One of those measures, or `name`.
        min_publications: The fewest that a group needs. By default 1, or 5 to sort by a mean.
        fractional: A publication with n authors, or n groups of another kind, counts 1/n for each.
        self_citations: Whether citations between works that share an author count.
        source_citations: Count the publisher's citations in place of those within the corpus.
        thesaurus: Corrections of names for this call, in place of the corpus's own.
        where: Count only these publications. They are still compared with all of their year.
    """
    counting = Counting(fractional, source_citations, tuple(as_names(exclude)))
    ranking, queries = Ranking.of(sort, min_publications, limit), queries_of(corpus)
    is_usual = counting == USUAL_COUNTING and self_citations and thesaurus is None and not where
    table = queries.stored_groups(by, *ranking) if is_usual else None
    if table is None:
        whole = queries.corpus if thesaurus is None else queries.corpus.with_thesaurus(thesaurus)
        whole = corpus_of(whole, self_citations)
        table = group_table(whole, by, listed_in(whole, where), counting, ranking)
    if min_publications is None and ranking.least > 1:
        table.attrs["notes"] = [f"Ranked among groups with {ranking.least} publications or more."]
    return table


def group(corpus: CorpusOrName, id: str, by: str | None = None) -> dict[str, Any]:
    """One group, by its id or name. Without `by` an author, venue, institution or topic.

    Returns its row of `groups`, its kind as `by`, the table of its `works`, and its `career`: each
    year's publications, the citations received, and the h-index that they had reached.
    """
    queries = queries_of(corpus)
    if not (kind := by or queries.kind_called(str(id))):
        raise unknown_group(queries.name, None, str(id))
    found = queries.stored_group(kind, str(id))
    found = found or group_works(queries.corpus, by or unshadowed(kind), str(id))
    return profile(found, queries.coverage)


def thesaurus(corpus: CorpusOrName, corrections: Thesaurus | None = None) -> pd.DataFrame:
    """A corpus's corrections of names: each `label`, `replace_by`, and whether it is `used`.

    `corrections` replaces those of a stored corpus: a file with the columns `label` and
    `replace by`, as VOSviewer has it, or a mapping. In memory, use `Corpus.with_thesaurus`.
    """
    if corrections is not None:
        from citedyn.platform.graph.edits import keep_thesaurus

        keep_thesaurus(stored_name(corpus), as_thesaurus(corrections))
    whole = corpus_of(corpus)
    table = pd.DataFrame(whole.thesaurus.items(), columns=["label", "replace_by"])
    return table.assign(used=~table["label"].isin(unused_labels(whole)))
