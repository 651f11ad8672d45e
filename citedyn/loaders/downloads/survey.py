"""A quick look into files and archives, for the exports among them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from citedyn.errors import CitedynError
from citedyn.loaders.downloads.signatures import Signature, identify
from citedyn.loaders.downloads.walking import contents, is_tar

# A release may have millions of files, so only some of those with like names are looked into.
_MOST_WITH_LIKE_NAMES = 20
_MOST_IN_AN_ARCHIVE = 500


class Survey:
    """`known` has the files that are, or hold, something with a signature. `exports` has the first
    of each format."""

    def __init__(self, files: Sequence[Path]) -> None:
        self.known: set[Path] = set()
        self.exports: dict[str, Path] = {}
        self._found: dict[Path, Signature] = {}
        self._unreadable: list[CitedynError] = []
        self._seen: Counter[str] = Counter()
        for file in filter(self._is_sampled, files):
            try:
                self._look_into(file)
            except CitedynError as error:  # the file may have nothing to do with the others
                self._unreadable.append(error)

    @property
    def can_be_loaded(self) -> bool:
        return any(not signature.remedy for signature in self._found.values())

    def refusal(self) -> CitedynError | None:
        """What is wrong with the file that is likeliest to be meant. A PDF may just lie about."""
        names = [name for name, signature in self._found.items() if signature.remedy]
        names.sort(key=lambda name: (not self._found[name].format, name.suffix.lower() == ".pdf"))
        return (
            self._found[names[0]].refusal(names[0]) if names else next(iter(self._unreadable), None)
        )

    def _look_into(self, file: Path) -> None:
        for download in islice(contents(file), _MOST_IN_AN_ARCHIVE):
            if download.is_member and not self._is_sampled(download.name):
                continue
            if signature := identify(download):
                self.known.add(file)
                self._found[download.name] = signature
                if signature.format:
                    self.exports.setdefault(signature.format, download.name)
                    if is_tar(file):  # to see the rest of it, all must be decompressed
                        return

    def _is_sampled(self, file: Path) -> bool:
        likeness = re.sub(r"\d+", "", file.name)
        self._seen[likeness] += 1
        return self._seen[likeness] <= _MOST_WITH_LIKE_NAMES
