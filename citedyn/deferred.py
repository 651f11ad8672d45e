"""NumPy, pandas and Arrow, imported when one of their names is first used.

They take longer to import than a look-up takes to answer, so the modules that a look-up needs take
them from here, with `from __future__ import annotations`. A test lists what look-ups import.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["import_without", "lacks_numpy", "np", "pa", "parquet", "pc", "pd"]

_without_numpy: set[str] = set()


class _Deferred:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # as when pytest or pickle inspects it
            raise AttributeError(name)
        return getattr(import_module(self._module), name)


if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    import pyarrow as pa
    import pyarrow.compute as pc
    from pyarrow import parquet
else:
    np, pd, pa = _Deferred("numpy"), _Deferred("pandas"), _Deferred("pyarrow")
    pc, parquet = _Deferred("pyarrow.compute"), _Deferred("pyarrow.parquet")


def import_without(module: str, *optional: str) -> None:
    """Import a library as if NumPy and these were not installed, unless NumPy is loaded already.

    It then does without them for the rest of the process, so this is only for the command line.
    """
    if module in sys.modules or "numpy" in sys.modules:
        return
    hidden = [name for name in ("numpy", *optional) if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]  # None fails an import
    try:
        import_module(module)
    finally:
        for name in hidden:
            del sys.modules[name]
    _without_numpy.add(module)


def lacks_numpy(module: str) -> bool:
    return module in _without_numpy
