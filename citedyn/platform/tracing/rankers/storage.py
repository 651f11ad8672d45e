"""Ranker files."""

from functools import cache
from pathlib import Path

from citedyn.archives import read_archive, write_archive
from citedyn.errors import CitedynError, DamagedFileError
from citedyn.platform.tracing.rankers import ranker_class
from citedyn.platform.tracing.rankers.base import Ranker

# Any change to the features needs a new format, and new shipped weights.
RANKER_FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "weights" / "default.npz"
CREDIT = "Trained on PST-Bench (Zhang et al. 2024, ODC-BY), labelled by its reading group."


def save_ranker(ranker: Ranker, path: Path) -> None:
    about = {"ranker": ranker.name, "settings": ranker.settings, "credit": CREDIT}
    write_archive(path, {"format": RANKER_FORMAT, **about}, ranker.arrays, compress=True)


def load_ranker(path: Path, device: str = "auto") -> Ranker:
    remedy = "Make one with: citedyn tracer train"
    try:
        header, arrays = read_archive(path)
        if header["format"] != RANKER_FORMAT:
            raise CitedynError(
                f"{path} has ranker format {header['format']}, and this citedyn reads format "
                f"{RANKER_FORMAT}. {remedy}"
            )
        ranker = ranker_class(header["ranker"])(**header["settings"], device=device)
    except (DamagedFileError, KeyError, OSError, TypeError) as error:
        raise CitedynError(f"{path} is missing, damaged or not a ranker. {remedy}") from error
    ranker.arrays = arrays
    return ranker


@cache
def shipped_ranker() -> Ranker:
    return load_ranker(SHIPPED)
