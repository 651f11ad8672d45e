"""Titles without the tags for italics, subscripts and the like that publishers leave in them."""

import re

import pyarrow as pa
import pyarrow.compute as pc

TAG = re.compile(r"(?i)</?(i|b|u|em|strong|italic|bold|sc|scp|sub|sup|inf)>")


def without_tags(titles: pa.Array) -> pa.Array:
    """
    >>> without_tags(pa.array(["<SUP>14</SUP>C in <i>Zea</i>", "x <y> z"])).to_pylist()
    ['14C in Zea', 'x <y> z']
    """
    return pc.replace_substring_regex(titles, TAG.pattern, "")
