"""Short names for files, which still tell apart those that share a base name."""

from collections import Counter
from collections.abc import Iterable
from itertools import count
from pathlib import Path


def distinct_names(paths: Iterable[Path]) -> dict[Path, str]:
    """Each file's name, after as many of its folders as set it apart: `jan/works.jsonl`."""
    whole = {path: path.absolute().parts for path in paths}
    tails: dict[tuple[str, ...], tuple[str, ...]] = {}
    alike, depths = set(whole.values()), count(1)
    while alike:
        depth = next(depths)
        tails |= {parts: parts[-depth:] for parts in alike}
        uses = Counter(tails[parts] for parts in alike)
        alike = {parts for parts in alike if uses[tails[parts]] > 1}
    return {path: Path(*tails[parts]).as_posix() for path, parts in whole.items()}
