"""Citation dynamics on Neo4j. The public API is listed in `__init__.pyi` and imported on use."""

import lazy_loader

from citedyn.memory import importing

_imported, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__getattr__ = importing()(_imported)
