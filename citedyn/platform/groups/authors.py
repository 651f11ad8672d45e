"""Telling authors apart: by the source's ids, and otherwise by names and what goes with them."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.groups.base import Mentions, encoded, places_in_runs
from citedyn.platform.groups.evidence import Clues
from citedyn.platform.groups.linking import link
from citedyn.platform.groups.namesakes import UNKNOWN, Names, compare_names, first_places, numbered
from citedyn.platform.groups.personal_names import read_names
from citedyn.platform.groups.spellings import folded, listed
from citedyn.progress import caveat

_NOBODY = r"(?i)^\W*(anon(ymous)?|unknown( author)?|et\.? al|(and )?others|no authors?\b.*|n/a)\W*$"
# "Lee, A. B.", "Lee AB" and "A. B. de Lee".
_ONLY_INITIALS = r",\P{Ll}*$|^[^,]* (\p{Lu}[. -]*){1,4}$|^(\p{Lu}{1,3}[. -]+)+(\p{Ll}+ )*\S+$"
# "Ann Lee and Bo Wu" and "Ann Lee, Bo Wu", which may also be one body and one person.
_MAYBE_SEVERAL = r"\S \S.*(,| and| &) \S+ \S"
_MOST_SUSPECT = 0.25  # of the names; a judgement, well above the share of double surnames


def find_authors(columns: Mapping[str, pa.Array]) -> Mentions:
    """`columns` has those of the kind that the corpus has, with the earliest publications first."""
    mentions = listed(columns["authors"], columns.get("author_ids"))
    spelling, spellings = encoded(mentions.spelling)
    _say_if_unseparated(mentions.publication, spellings)
    is_nobody = np.asarray(pc.match_substring_regex(spellings, _NOBODY))[spelling]
    if (is_nobody := is_nobody & np.asarray(mentions.id.is_null())).any():
        texts = (texts.filter(~is_nobody) for texts in (mentions.spelling, mentions.id))
        mentions = Mentions(mentions.publication[~is_nobody], *texts)
        spelling, spellings = encoded(mentions.spelling)
    codes = pc.dictionary_encode(mentions.id)
    author = source_id = codes.indices.fill_null(UNKNOWN).to_numpy()
    ids = codes.dictionary
    if mentions.id.null_count:
        names = compare_names(read_names(spellings.to_pylist()))
        clues = _clues(columns, mentions.publication, names, spelling)
        author = link(names, spelling, mentions.publication, source_id, clues)
        told = (names.details != UNKNOWN).sum(axis=1)[spelling]
        seat = _seats(mentions.publication, author, source_id, told)
        is_new = (author >= len(ids)) | (seat > 0)
        new = numbered(author[is_new], seat[is_new])
        author[is_new] = len(ids) + new
        earliest = spelling[is_new][first_places(new)]
        ids = pa.concat_arrays([ids, _new_ids(spellings, earliest, ids)])
    name = spellings.take(_fullest(author, spelling, spellings)[author])
    return mentions._replace(id=ids.take(author), name=name)


def _say_if_unseparated(publication: np.ndarray, spellings: pa.Array) -> None:
    if np.diff(publication).all():
        suspect = spellings.filter(pc.match_substring_regex(spellings, _MAYBE_SEVERAL))
        if len(suspect) > _MOST_SUSPECT * len(spellings):
            caveat(
                f"Every publication has one author, such as {suspect[0].as_py()!r}. If that is "
                "several people, put semicolons between them and load again."
            )


def _clues(
    columns: Mapping[str, pa.Array], publication: np.ndarray, names: Names, spelling: np.ndarray
) -> list[Clues]:
    """Co-authors by surname and initial, by their whole names, and institutions."""
    size, block = len(columns["authors"]), names.block[spelling]
    whole = names.agreements[-1].key[spelling]
    # A whole name says more than its block only if the block has others.
    has_others = np.bincount(whole)[whole] < np.bincount(block)[block]
    clues = [
        Clues.of(size, publication, block, block),
        Clues.of(size, publication[has_others], whole[has_others], block[has_others]),
    ]
    if "institutions" in columns:
        places = listed(columns["institutions"])
        institution = encoded(folded(places.spelling))[0]
        nobody = np.full_like(institution, UNKNOWN)
        clues.append(Clues.of(size, places.publication, institution, nobody))
    return clues


def _seats(
    publication: np.ndarray, author: np.ndarray, source_id: np.ndarray, told: np.ndarray
) -> np.ndarray:
    """(M,) 0, or 1 and up for a publication's further mentions of what seemed one author.

    A publication's clues cannot tell its own authors apart. The source's id keeps the first seat,
    or else the name that tells most.
    """
    place = numbered(publication, author)
    rows = np.flatnonzero(np.bincount(place)[place] > 1)
    rows = rows[np.lexsort((-told[rows], source_id[rows] == UNKNOWN, place[rows]))]
    seat = np.zeros(len(author), np.int32)
    seat[rows] = places_in_runs(place[rows]) * (source_id[rows] == UNKNOWN)
    return seat


def _new_ids(spellings: pa.Array, earliest: np.ndarray, source_ids: pa.Array) -> pa.Array:
    """Each author's earliest spelling, and " (2)" and so on for those who came later to it."""
    order = np.argsort(earliest, kind="stable")
    number = np.empty_like(order)
    number[order] = places_in_runs(earliest[order]) + 1
    ids = spellings.take(earliest)
    is_later = (number > 1) | np.asarray(pc.is_in(ids, source_ids))
    taken = pa.concat_arrays([source_ids, spellings])
    while is_later.any():  # again only if the source itself has such an id or spelling
        with_number = pc.binary_join_element_wise(
            ids.filter(is_later), " (", pa.array(number[is_later]).cast(pa.string()), ")", ""
        )
        ids = pc.replace_with_mask(ids, is_later, with_number)
        is_later[is_later] = np.asarray(pc.is_in(with_number, taken))
        taken = pa.concat_arrays([taken, with_number])
    return ids


def _fullest(author: np.ndarray, spelling: np.ndarray, spellings: pa.Array) -> np.ndarray:
    """(A,) each author's commonest spelling with a first name, if any. Of equals, the longest."""
    is_short = np.asarray(pc.match_substring_regex(spellings, _ONLY_INITIALS))
    is_capitals = np.asarray(pc.utf8_is_upper(spellings))
    length = np.asarray(pc.binary_length(spellings))  # in bytes, so that accents count
    usage = numbered(author, spelling)
    author, spelling = (values[first_places(usage)] for values in (author, spelling))
    order = np.lexsort(
        (-length[spelling], -np.bincount(usage), is_short[spelling], is_capitals[spelling], author)
    )
    return np.asarray(spelling[order][np.diff(author[order], prepend=-1) != 0])
