"""A fitted model as an archive, which is what a model file holds."""

from pathlib import Path

from citedyn.archives import Archive
from citedyn.errors import CitedynError, DamagedFileError
from citedyn.platform.models import model_class
from citedyn.platform.models.base import Model

MODEL_FORMAT = 1


def as_archive(model: Model) -> Archive:
    header = {
        "format": MODEL_FORMAT,
        "model": model.name,
        "settings": model.settings,
        "parameters": dict(model.parameters),
        "seconds": dict(model.seconds),
    }
    return header, dict(model.arrays)


def from_archive(archive: Archive, file: str, device: str = "auto") -> Model:
    header, arrays = archive
    try:
        if header["format"] > MODEL_FORMAT:
            raise CitedynError(
                f"{file} has model format {header['format']}, and this citedyn reads up to "
                f"{MODEL_FORMAT}. Upgrade citedyn."
            )
        model = model_class(header["model"])(**header["settings"], device=device)
        model.parameters, model.seconds = dict(header["parameters"]), dict(header["seconds"])
    except (KeyError, TypeError) as error:
        raise DamagedFileError(Path(file)) from error
    model.arrays = dict(arrays)
    return model
