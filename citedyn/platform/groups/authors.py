"""Telling authors apart."""

from collections.abc import Mapping

import pyarrow as pa

from citedyn.platform.groups.base import Mentions
from citedyn.platform.groups.spellings import by_id_or_name

COLUMNS = ("authors", "author_ids", "institutions")


def find_authors(columns: Mapping[str, pa.Array]) -> Mentions:
    """`columns` has those of COLUMNS that the corpus has."""
    return by_id_or_name(columns["authors"], columns.get("author_ids"))
