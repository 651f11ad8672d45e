"""The source names its queries in strings, which no type checker follows."""

import re

from citedyn.cypher import FOLDER


def test_each_query_that_the_source_names_has_a_file():
    files = {
        path.relative_to(FOLDER).with_suffix("").as_posix() for path in FOLDER.glob("*/*.cypher")
    }
    folders = "|".join({name.partition("/")[0] for name in files})
    source = "".join(path.read_text(encoding="utf-8") for path in FOLDER.parent.rglob("*.py"))
    named = set(re.findall(rf'"((?:{folders})/\w+)"', source))
    assert "store/sizes" in named and named <= files
